"""Many sets of small integers in two flat arrays: transactions, candidates and patterns alike."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Self

import numpy as np

from indexer.arrays import Array, owners_of, ranges, starts_of


@dataclass(frozen=True, slots=True, eq=False)
class Itemsets:
    """Set `i` is `items[starts[i]:starts[i + 1]]`."""

    items: Array  # int32
    starts: Array  # int64

    @classmethod
    def of(cls, sets: Iterable[Iterable[int]]) -> Self:
        rows = [sorted(set(row)) for row in sets]
        return cls(np.fromiter(chain.from_iterable(rows), np.int32), starts_of(map(len, rows)))

    @classmethod
    def gather(cls, owners: Array, items: Array, count: int) -> Self:
        """`count` ascending sets from (set number, item) pairs in any order, repeats dropped."""
        pairs = np.sort(owners.astype(np.int64) << 32 | items)
        pairs = pairs[np.diff(pairs, prepend=-1) > 0]
        lengths = np.bincount(pairs >> 32, minlength=count)
        return cls((pairs & 0xFFFFFFFF).astype(np.int32), starts_of(lengths))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, index: int) -> tuple[int, ...]:
        return tuple(self.items[self.starts[index] : self.starts[index + 1]].tolist())

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        items = self.items.tolist()
        return (tuple(items[start:end]) for start, end in pairwise(self.starts.tolist()))

    @property
    def lengths(self) -> Array:
        return np.diff(self.starts)

    @property
    def owners(self) -> Array:
        return owners_of(self.starts)

    def take(self, chosen: Array) -> "Itemsets":
        lengths = self.lengths[chosen]
        return Itemsets(self.items[ranges(self.starts[chosen], lengths)], starts_of(lengths))

    def renumbered(self, new_items: Array) -> "Itemsets":
        """Item `i` becomes `new_items[i]`, and is dropped where that is negative."""
        items = new_items[self.items]
        return Itemsets.gather(self.owners[items >= 0], items[items >= 0], len(self))

    def sums(self, item_values: Array) -> Array:
        return np.bincount(self.owners, item_values[self.items], minlength=len(self))
