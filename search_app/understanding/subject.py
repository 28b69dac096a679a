"""What is sought: the words that the grammar leaves, with the kinds and names that they mean."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from indexer.kinds.chains import Chain
from indexer.kinds.presets import Kind
from indexer.kinds.words import Strength
from indexer.text.word_lists import SMALL_WORDS, STOP_WORDS
from search_app.dataset.vocabulary import Word
from search_app.understanding.kinds import Mention, covers
from search_app.understanding.names import Bearer
from search_app.understanding.needs import Need
from search_app.understanding.reading import Wish
from search_app.understanding.real_words import is_rare_in_english
from search_app.understanding.wording import Wording

SURE_NEED = 0.5
_NEVER_MISSED = SMALL_WORDS | {*STOP_WORDS["english"]}


@dataclass(frozen=True)
class Subject(Wording):
    """`words` are those of `text`, and then those of the wishes."""

    wishes: Mapping[int, Wish] = field(default_factory=dict)  # by row of `words`
    qualities: Mapping[int, str] = field(default_factory=dict)  # the same
    need: Need | None = None
    bearers: Sequence[Bearer] = ()  # the places that `text` may be the name of
    ordinary_rows: frozenset[int] = frozenset()  # words that a name may hold by chance
    lesser_rows: frozenset[int] = frozenset()  # words that find no place by themselves
    needs_several_words: bool = False  # No place is an answer for holding just one.
    absent_kinds: Sequence[Kind] = ()  # those of `absent_rows`
    chain: Chain | None = None  # that is asked for. `bearers` are its branches, if it has any.

    @property
    def own_words(self) -> Sequence[Word]:
        return self.words[: len(self.words) - len(self.wishes)]

    @property
    def is_only_kinds(self) -> bool:
        return covers(
            [each for each in self.kinds if each.strength > Strength.TERM], self.own_words
        )

    @property
    def telling_kinds(self) -> list[Mention]:
        return [each for each in self.kinds if self.lesser_rows.isdisjoint(each.rows)]

    @property
    def is_written_as_a_name(self) -> bool:
        is_sentence = any(word.typed in SMALL_WORDS for word in self.own_words[1:])
        return len(self.own_words) > 1 and self.text.istitle() and not is_sentence

    @property
    def is_title(self) -> bool:
        """With capitals, "The Egg" and "Lighthouse Supermarket" are more than words for kinds."""
        is_one_phrase = any(len(each.rows) == len(self.own_words) for each in self.kinds)
        return (self.is_cued or not is_one_phrase) and has_capitals(self.text)

    @property
    def is_absent_name(self) -> bool:
        """Such as a chain with no branch here, for which the need finds places of its kind."""
        if self.bearers or not (self.need and self.need.kinds):
            return False
        is_proper = all(not w.findable and is_rare_in_english(w.typed) for w in self.own_words)
        return is_proper or (self.is_written_as_a_name and not self.is_only_kinds)

    @property
    def unmatched_words(self) -> list[str]:
        """Those that no place has, and that nothing else has explained."""
        read = {row for each in self.kinds for row in each.rows} | self.qualities.keys()
        named = {kind for each in self.kinds for kind in each.foremost}
        is_explained = self.need and (self.need.words or not named.issuperset(self.need.kinds))
        names_a_kind = any(each.strength >= Strength.ALIAS for each in self.kinds)
        own = enumerate(self.own_words if names_a_kind and not is_explained else ())
        if any(word.typed in SMALL_WORDS for word in self.own_words):
            read |= self.ordinary_rows  # A sentence has many words that no place need have.
        lost = (word.typed for row, word in own if row not in read and not word.findable)
        return [word for word in lost if word not in _NEVER_MISSED]


def has_capitals(text: str) -> bool:
    main = [each for each in text.split() if each not in SMALL_WORDS and each[0].isalpha()]
    return len(main) > 1 and all(each[0].isupper() for each in main)
