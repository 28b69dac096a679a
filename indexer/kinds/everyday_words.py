"""The words people use for a kind of place, such as "coffee" for a cafe."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from importlib.resources.abc import Traversable

from indexer.kinds.word_lines import BUILT_IN, lines_of
from indexer.kinds.words import schema_names
from indexer.records import Place, Review
from indexer.text.folding import close_up, fold, words_of

LONGEST_PHRASE_WORDS = 3
REVIEWS_READ, OPENING_LENGTH, SHARE_OF_REVIEWS = 40, 250, 0.15

_SHOP = re.compile(" (shop|store|office)$")
_PLURAL = re.compile(r"(?<=\w\w[^s\W])s\b")


def singular(folded: str) -> str:
    """Each word without a plural s, which is how a kind is looked up. "Bus" and "glass" stay."""
    return _PLURAL.sub("", folded)


class EverydayWords:
    """The built-in list with the schema's names, extended by an operator's file in that form."""

    def __init__(self, extra: Traversable | None = None) -> None:
        self._of_category: dict[str, set[str]] = defaultdict(set)
        self._implied_by: dict[str, set[str]] = defaultdict(set)  # its category and broader words
        self._alike: dict[str, set[str]] = defaultdict(set)  # the rest of its line
        lines = list(lines_of(BUILT_IN))
        heads = {category for categories, _, _ in lines for category in categories}
        for categories, same, broader in lines:
            named = (each for each in schema_names(categories) if each not in heads)
            self._add(categories, [*same, *named], broader)
        for line in lines_of(extra) if extra else ():
            self._add(*line)
        self._single_words = {
            phrase + ending: implied
            for phrase, implied in self._implied_by.items()
            for ending in ("", "s")
        }
        self._for_categories = lru_cache(maxsize=65_536)(self._look_up)

    def kinds(self, place: Place) -> list[str]:
        """What the place's categories are also called, each phrase closed up into one word."""
        return self._for_categories(place.categories)[0]

    def guessed_kinds(self, place: Place) -> list[str]:
        """The same for categories that we do not list, or for its name if it has none."""
        if place.categories:
            return self._for_categories(place.categories)[1]
        return sorted(self._guess(place.name))

    def discussed_kinds(self, place: Place, reviews: Sequence[Review]) -> list[str]:
        """For a place with no category, the kinds that a good part of its reviews suggest."""
        if place.categories:
            return []
        read = reviews[:REVIEWS_READ]
        votes: Counter[str] = Counter()
        for review in read:
            said = self._single_words.keys() & words_of(review.text[:OPENING_LENGTH])
            votes.update(set().union(*(self._single_words[word] for word in said)))
        needed = max(2, SHARE_OF_REVIEWS * len(read))
        return sorted(word for word, count in votes.items() if count >= needed)

    def whole_names(self, name: str) -> set[str]:
        """The name closed up into one word, with and without an ending such as "Coffee"."""
        words = words_of(name)
        names = {"".join(words)}
        while len(words) > 1 and words.pop() in self._single_words:
            names.add("".join(words))
        return names

    def _look_up(self, categories: tuple[str, ...]) -> tuple[list[str], list[str]]:
        known: set[str] = set()
        guessed: set[str] = set()
        for category in categories:
            known.add(close_up(category))
            key = singular(fold(category))
            if words := self._of_category.get(key) or self._of_category.get(_SHOP.sub("", key)):
                known |= words
            else:
                guessed |= self._guess(category)
        return sorted(known), sorted(guessed - known - {*words_of(" ".join(categories))})

    def _guess(self, text: str) -> set[str]:
        """The last telling word decides: Fuel Coffee Bar sells no petrol."""
        phrases = list(self._telling_phrases(singular(fold(text)).split()))
        return {
            word
            for phrase in phrases
            if self._implied_by[phrase] & self._implied_by[phrases[-1]]
            for word in self._implied_by[phrase] | self._alike[phrase]
        }

    def _telling_phrases(self, words: list[str]) -> Iterator[str]:
        """The longest phrase wins, so that an animal hospital is no hospital."""
        start = 0
        while start < len(words):
            for length in range(min(LONGEST_PHRASE_WORDS, len(words) - start), 0, -1):
                if (phrase := " ".join(words[start : start + length])) in self._implied_by:
                    yield phrase
                    break
            start += length

    def _add(self, categories: list[str], same: list[str], broader: list[str]) -> None:
        words = {close_up(each) for each in (categories[0], *same, *broader)}
        for category in categories:
            self._of_category[singular(category)] |= words
        implied = {
            word for each in (categories[0], *broader) for word in (*each.split(), close_up(each))
        }
        for phrase in (categories[0], *same):
            self._implied_by[singular(phrase)] |= implied
            self._alike[singular(phrase)] |= words
