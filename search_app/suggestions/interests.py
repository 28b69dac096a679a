"""How well places meet an interest in the person's own words, such as "live music"."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from indexer.kinds.everyday_words import EverydayWords, singular
from indexer.records import Place
from indexer.suggestions.people import Person
from indexer.suggestions.store import Attractions
from indexer.suggestions.vectors.field import Field, Rows
from indexer.suggestions.vectors.kernels import Floats
from indexer.text.folding import close_up
from indexer.text.terms import stems_of

KIND_WEIGHT, REVIEWS_WEIGHT = 1.2, 1.5  # on the scale of a rating from 0 to 1
# Past this a match is a match, so that appeal and variety choose and each interest gets its turn.
MOST_GAIN = 0.7
SOME_WORDS_SHARE = 0.3  # a music shop has half of "live music"
OTHER_NAME_SHARE = 0.7  # for a category that the interest is only an everyday word for
MOST_CATEGORIES = 8


class CategoryNames:
    """The categories that an everyday word stands for. Give them commonest first."""

    def __init__(self, categories: Iterable[str]) -> None:
        words = EverydayWords()
        self._by_word: dict[str, list[str]] = defaultdict(list)
        for category in categories:
            for word in words.kinds(Place(id="", name="", lat=0, lon=0, categories=(category,))):
                self._by_word[word].append(category)

    def meant_by(self, tag: str) -> tuple[str, ...]:
        word = close_up(tag)
        spellings = (word, singular(word), word.removesuffix("food"), word.removesuffix("cuisine"))
        found = next((self._by_word[each] for each in spellings if each in self._by_word), [])
        return tuple(found[:MOST_CATEGORIES])


def interest_in(
    attractions: Attractions, person: Person, tag: str, rows: Rows
) -> tuple[Floats, NDArray[np.bool_]]:
    """What one tag adds to each place's score, and whether the place meets the whole of it."""
    kind, praise = attractions.fields["kind"], attractions.fields["positive"]
    by_kind, in_kind = _fit(attractions, kind, tag, rows)
    by_praise, in_praise = _fit(attractions, praise, tag, rows)
    for category in person.tag_categories.get(tag, ()):
        cosines, whole = _fit(attractions, kind, category, rows)
        by_kind = np.maximum(by_kind, np.float32(OTHER_NAME_SHARE) * cosines * whole)
        in_kind |= whole
    gain = np.minimum(KIND_WEIGHT * by_kind + REVIEWS_WEIGHT * by_praise, MOST_GAIN)
    whole = in_kind | in_praise
    return np.where(whole, gain, SOME_WORDS_SHARE * gain).astype(np.float32), whole


def _fit(
    attractions: Attractions, field: Field, phrase: str, rows: Rows
) -> tuple[Floats, NDArray[np.bool_]]:
    """Each row's cosine with the phrase, and whether it holds every word."""
    counts = attractions.count([phrase])
    cosines, terms = field.cosines(rows, counts, "tfidf"), np.flatnonzero(counts)
    all_known = len(terms) == len(set(stems_of(phrase, attractions.language)))
    whole = (cosines > 0) & all_known
    for term in terms:
        one_word = np.zeros_like(counts)
        one_word[term] = 1
        whole[whole.copy()] = field.products(rows[whole], one_word) > 0
    return cosines, whole
