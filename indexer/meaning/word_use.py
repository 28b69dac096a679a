"""Which categories' reviews say each word. So the data itself tells what "jukebox" is about."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from indexer.arrays import Array, load_array, load_facts, save_arrays, save_facts, starts_of

MOST_CATEGORIES = 400
FEWEST_PLACES = 3  # A rarer category shows no habit, and its name might outlive a take-down.
CHANCE_MENTIONS = 2  # Added to those seen and to those expected, so that a few prove little.
# A word's focus starts from the usual one, as if so many places had shown it.
USUAL_FOCUS, USUAL_PLACES = 0.2, 3


@dataclass(frozen=True, eq=False)
class WordUse:
    """A row for each of the reviews' words."""

    categories: list[str]
    lifts: NDArray[np.float16]  # by category: the logarithm of places that say it over chance
    focus: NDArray[np.float16]  # near 0 for a word that all say alike, such as "friend"

    @classmethod
    def none(cls) -> Self:
        return cls([], np.zeros((0, 0), np.float16), np.zeros(0, np.float16))

    @classmethod
    def load(cls, folder: Path) -> Self:
        categories = load_facts(folder / "categories.json")["categories"]
        return cls(categories, load_array(folder, "lifts"), load_array(folder, "focus"))

    def save(self, folder: Path) -> None:
        save_facts(folder / "categories.json", {"categories": self.categories})
        save_arrays(folder, lifts=self.lifts, focus=self.focus)

    def of_rows(self, rows: Sequence[int]) -> Self:
        return type(self)(self.categories, self.lifts[rows], self.focus[rows])

    def with_unseen(self, words: int) -> Self:
        """With rows for more words, of whose use nothing is known."""
        focus = np.pad(self.focus, (0, words), constant_values=USUAL_FOCUS)
        return type(self)(self.categories, np.pad(self.lifts, ((0, words), (0, 0))), focus)


class UseCounter:
    def __init__(self) -> None:
        self._number_of: defaultdict[str, int] = defaultdict(count().__next__)
        self._said: list[Array] = []
        self._categories: list[Sequence[str]] = []

    def add(self, words: Collection[str], categories: Sequence[str]) -> None:
        """The distinct words of one place."""
        if words and categories:
            self._said.append(np.fromiter(map(self._number_of.__getitem__, words), np.int32))
            self._categories.append(categories)

    @property
    def words(self) -> list[str]:
        return list(self._number_of)

    def use_of(self, stems: Sequence[str], own_stems: Sequence[str]) -> WordUse:
        """A row for each of `stems`. `own_stems` are those of `words`."""
        from scipy.sparse import csr_array

        places_of = Counter(each for some in self._categories for each in some)
        commonest = places_of.most_common(MOST_CATEGORIES)
        categories = [each for each, places in commonest if places >= FEWEST_PLACES]
        if not categories or not stems:
            return WordUse.none().with_unseen(len(stems))

        def incidence(rows: Sequence[Array], width: int) -> csr_array:
            """The last column takes what is not counted."""
            columns = np.concatenate(rows)
            ones = np.ones(len(columns), bool), columns, starts_of(map(len, rows))
            table = csr_array(ones, shape=(len(rows), width + 1))
            table.sum_duplicates()
            return table[:, :width].astype(np.float32)

        row_of = _numbered(stems)
        rows = np.array([row_of.get(s, len(stems)) for s in own_stems], np.int32)
        says = incidence([rows[each] for each in self._said], len(stems))
        column_of = _numbered(categories)
        columns = [[column_of.get(c, len(categories)) for c in some] for some in self._categories]
        is_in = incidence(list(map(np.array, columns)), len(categories))
        seen = (says.T @ is_in).toarray()
        return WordUse(categories, *_lifts_and_focus(seen, says.sum(axis=0)))


def _numbered(names: Sequence[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}


def _lifts_and_focus(seen: Array, places: Array) -> tuple[Array, Array]:
    """`seen` counts the places that say each word, by category, and `places` counts them all."""
    expected = np.outer(places / max(places.sum(), 1), seen.sum(axis=0))
    lifts = np.log((seen + CHANCE_MENTIONS) / (expected + CHANCE_MENTIONS))
    # The log-likelihood ratio of the category that is most above chance.
    excess = seen * np.log((seen + 1) / (expected + 1)) - (seen - expected)
    surprise = excess.max(axis=1, where=seen > np.maximum(expected, 1), initial=0)
    focus = np.sqrt((surprise + USUAL_PLACES * USUAL_FOCUS**2) / (places + USUAL_PLACES))
    return lifts.astype(np.float16), focus.astype(np.float16)
