"""What a place with no category probably is, by what its name means: "China One" is Chinese.

The guesses are the categories that head the lines of everyday words.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from indexer.arrays import Array, load_array, load_facts, save_arrays, save_facts, starts_of
from indexer.kinds.word_lines import listed_lines
from indexer.meaning.cosines import cosines
from indexer.meaning.encoder import Encoder, Vectors, packed, unit
from indexer.records import Place
from indexer.text.folding import words_of
from indexer.text.word_lists import SMALL_WORDS

# The odds of a category grow e-fold with each step of cosine. "None of them" has the second.
COSINE_STEP, NO_CATEGORY = 1 / 30, 0.4
LEAST_PROBABILITY = 0.4
REMEMBERED_WORDS = 50_000


@dataclass(frozen=True, eq=False)
class CategoryVectors:
    categories: list[str]
    starts: Array  # by category: its first row of `vectors`
    vectors: NDArray[np.int8]

    @classmethod
    def embedded(cls, encoder: Encoder) -> Self:
        lines = [list(dict.fromkeys([*names, *words])) for names, words in listed_lines()]
        starts = starts_of(map(len, lines))
        phrases = encoder.vectors([phrase for line in lines for phrase in line])
        # Each leans towards the rest of its line, so that "subs" are no submarines.
        means = np.repeat(unit(np.add.reduceat(phrases, starts[:-1])), np.diff(starts), axis=0)
        return cls([line[0] for line in lines], starts, packed(phrases + means))

    @classmethod
    def load(cls, folder: Path) -> Self:
        categories = load_facts(folder / "categories.json")["categories"]
        return cls(categories, load_array(folder, "line_starts"), load_array(folder, "phrases"))

    def save(self, folder: Path) -> None:
        save_facts(folder / "categories.json", {"categories": self.categories})
        save_arrays(folder, line_starts=self.starts, phrases=self.vectors)

    def likeness(self, vector: Vectors) -> Vectors:
        """For each category, the cosine of its nearest phrase."""
        return np.maximum.reduceat(cosines(self.vectors, vector), self.starts[:-1])


class NameReader:
    """It loads the model in `folder` only once it meets a place with no category."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # Names share their words, so there are fewer of those to embed.
        self._vector_of = lru_cache(REMEMBERED_WORDS)(self._embedded)

    def categories_of(self, place: Place) -> Sequence[str]:
        if place.categories or place.unnamed:
            return ()
        words = [word for word in words_of(place.name) if _may_tell(word)]
        if not words:
            return ()
        name = unit(unit(np.concatenate([self._vector_of(word) for word in words])).sum(axis=0))
        odds = np.exp((self._known.likeness(name) - NO_CATEGORY) / COSINE_STEP)
        likely = np.flatnonzero(odds > LEAST_PROBABILITY * (1 + odds.sum()))
        return [self._known.categories[row] for row in likely]

    @cached_property
    def _known(self) -> CategoryVectors:
        return CategoryVectors.load(self._folder)

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self._folder)

    def _embedded(self, word: str) -> NDArray[np.int8]:
        return packed(self._encoder.vectors([word]))


def _may_tell(word: str) -> bool:
    return len(word) > 1 and word.isascii() and word.isalpha() and word not in SMALL_WORDS
