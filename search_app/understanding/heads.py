"""Which words of a short phrase say what is sought: "boutique hotel", "escuela de surf"."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from indexer.kinds.presets import OF_FOOD, Kind, with_broader
from indexer.kinds.vague import is_vague
from indexer.kinds.words import Strength
from indexer.text.word_lists import DESCRIBING, SMALL_WORDS, VAGUE_WORDS
from search_app.dataset.vocabulary import Word
from search_app.understanding.errands import verb_rows
from search_app.understanding.kinds import Mention
from search_app.understanding.wording import Wording

LONGEST_PHRASE = 3  # words beside the head
# The head comes before these, and otherwise last.
OF_WORDS = frozenset(
    {"de", "di", "da", "do", "du", "des", "del", "dos", "aux", "para", "per", "pour"}
)
_ADJECTIVE_ENDINGS = ("ed", "al", "ic", "ful", "ous", "able", "ible", "ive", "ish", "ly")
SHORTEST_ADJECTIVE = 6  # letters, for its ending to tell: "seed" and "music" are none
PARKING = "amenity/parking"
_FOR_PASTIMES = ("sport/", "leisure/")
_ALSO_CALLED = {
    "shop": ("craft/", "amenity/cafe", "amenity/ice_cream", "amenity/pharmacy", *OF_FOOD),
    "office": ("amenity/", "tourism/information"),
    **dict.fromkeys(("club", "amenity/school", "leisure/pitch", "leisure/track"), _FOR_PASTIMES),
}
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
        others = [each for each in mentions if each != self.head]
        if self.is_another_thing:
            unlike = [m for m in others if not any(map(self._may_be_called_so, m.foremost))]
            # The hotel of "hotel parking" only says where.
            is_sited = bool(unlike) and PARKING in self.head.foremost
            return _rows(unlike if is_sited else [self.head, *unlike])
        if self.head.rows.start and not self._is_venue:
            return set()  # Either word of "hotel station" may be the one that is sought.
        # A salad bar, though, is sooner a place for salad than a bar.
        return _rows(m for m in others if not any(k.startswith(OF_FOOD) for k in m.foremost))

    def narrowed(self, serving: Mapping[Kind, float]) -> Mapping[Kind, float]:
        """The kinds of a need that the head allows: a medieval church is no castle."""
        if self.is_another_thing:
            return {kind: each for kind, each in serving.items() if self._may_be_called_so(kind)}
        if (self.sorting and not self._is_venue) or self.head.strength < Strength.ALIAS:
            return serving
        allowed = {*self.head.foremost, *(kind for kind in serving if kind.startswith(OF_FOOD))}
        return {kind: each for kind, each in serving.items() if allowed & with_broader([kind])}

    @property
    def _is_venue(self) -> bool:
        return not _VENUES.isdisjoint(self.head.foremost)

    def _may_be_called_so(self, kind: Kind) -> bool:
        """A language school is a school, and so is a place for yoga. An art shop is not."""
        heads = self.head.foremost
        also = tuple(start for head in heads for start in _ALSO_CALLED.get(head, ()))
        return kind.startswith(also) or any(head.rpartition("/")[2] in kind for head in heads)


def vague_ending(words: Sequence[Word], mentions: Sequence[Mention]) -> set[int]:
    """The row of a last word that says nothing alone, as in "submarine dealer"."""
    last = len(words) - 1
    if last < 1 or words[last].folded not in VAGUE_WORDS or words[-2].typed in SMALL_WORDS:
        return set()
    is_in_a_phrase = any(last in each.rows and len(each.rows) > 1 for each in mentions)
    return set() if is_in_a_phrase or describes(words[-2]) else {last}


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
    return Headed(head, [r for r in others if r not in qualities and not describes(words[r])])


def _head(words: Sequence[Word], mentions: Sequence[Mention]) -> Mention | None:
    for mention in mentions:
        after = words[mention.rows.stop :]
        if mention.rows.start == 0 and after and after[0].typed in OF_WORDS:
            return mention if mention.strength > Strength.TERM else None
    is_small = [word.typed in SMALL_WORDS for word in words]
    if is_small != sorted(is_small, reverse=True):
        return None
    ending = (each for each in mentions if each.rows.stop == len(words))
    return next((each for each in ending if each.strength >= Strength.ALIAS), None)


def describes(word: Word) -> bool:
    is_adjective = len(word.folded) >= SHORTEST_ADJECTIVE and word.folded.endswith(
        _ADJECTIVE_ENDINGS
    )
    return is_adjective or word.folded in DESCRIBING


def _rows(mentions: Iterable[Mention]) -> set[int]:
    return {row for each in mentions for row in each.rows}
