"""Which words of a short phrase say what is sought: "boutique hotel", "escuela de surf"."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from indexer.kinds.presets import Kind, with_broader
from indexer.kinds.vague import is_vague
from indexer.kinds.words import Strength
from indexer.text.word_lists import DESCRIBING, SMALL_WORDS
from search_app.dataset.vocabulary import Word
from search_app.understanding.errands import OF_FOOD, verb_rows
from search_app.understanding.kinds import Mention
from search_app.understanding.wording import Wording

LONGEST_PHRASE = 3  # words beside the head
# The head comes before these, and otherwise last.
_OF = frozenset({"de", "di", "da", "do", "du", "des", "del", "dos", "aux", "para", "per", "pour"})
_ADJECTIVE_ENDINGS = ("ed", "al", "ic", "ful", "ous", "able", "ible", "ive", "ish", "ly")
SHORTEST_ADJECTIVE = 6  # letters, for its ending to tell: "seed" and "music" are none
_VENUES = frozenset({
    "amenity/bar", "amenity/pub", "amenity/cafe", "amenity/restaurant", "tourism/hotel",
    "tourism/hostel", "tourism/museum",
})  # fmt: skip


@dataclass(frozen=True)
class Headed:
    """A word for a kind, and the words that go with it."""

    head: Mention
    sorting: Sequence[int]  # the rows of those that say which sort, and do not merely describe

    @property
    def is_another_thing(self) -> bool:
        """As a surf school is no school."""
        return bool(self.sorting) and is_vague(self.head.foremost)

    def lesser_rows(self, mentions: Sequence[Mention]) -> set[int]:
        """The words that find no place by themselves."""
        if self.is_another_thing:
            return set(self.head.rows)
        is_goods = self.head.rows.start == 0 and self.head.strength == Strength.EVERYDAY
        if not is_goods and _VENUES.isdisjoint(self.head.foremost):
            return set()
        # A salad bar, though, is sooner a place for salad than a bar.
        others = (m for m in mentions if not any(k.startswith(OF_FOOD) for k in m.foremost))
        return {row for each in others if each != self.head for row in each.rows}

    def narrowed(self, serving: Mapping[Kind, float]) -> Mapping[Kind, float]:
        """The kinds of a need that the head allows: a medieval church is no castle."""
        if self.is_another_thing:  # A language school is still called a school.
            names = [kind.rpartition("/")[2] for kind in self.head.foremost]
            return {k: each for k, each in serving.items() if any(name in k for name in names)}
        if self.sorting or self.head.strength < Strength.ALIAS:
            return serving
        named = set(self.head.foremost)
        return {kind: each for kind, each in serving.items() if named & with_broader([kind])}


def headed(
    wording: Wording, ordinary: Collection[int], qualities: Collection[int]
) -> Headed | None:
    """None for a sentence, and where a word may be a name."""
    words, mentions = wording.words, wording.kinds
    if verb_rows(words, mentions) or not (head := _head(words, mentions)):
        return None
    others = [r for r, w in enumerate(words) if r not in head.rows and w.typed not in SMALL_WORDS]
    if not 0 < len(others) <= LONGEST_PHRASE or any(row not in ordinary for row in others):
        return None
    return Headed(head, [r for r in others if r not in qualities and not _describes(words[r])])


def _head(words: Sequence[Word], mentions: Sequence[Mention]) -> Mention | None:
    for mention in mentions:
        after = words[mention.rows.stop :]
        if mention.rows.start == 0 and after and after[0].typed in _OF:
            return mention if mention.strength > Strength.TERM else None
    is_small = [word.typed in SMALL_WORDS for word in words]
    if is_small != sorted(is_small, reverse=True):
        return None
    ending = (each for each in mentions if each.rows.stop == len(words))
    return next((each for each in ending if each.strength >= Strength.ALIAS), None)


def _describes(word: Word) -> bool:
    is_adjective = len(word.folded) >= SHORTEST_ADJECTIVE and word.folded.endswith(
        _ADJECTIVE_ENDINGS
    )
    return is_adjective or word.folded in DESCRIBING
