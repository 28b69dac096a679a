"""A code table, the cover that it gives a transaction, and the sizes that MDL compares.

With `n` items, code `i < n` is the single item `i` and code `n + j` is pattern `j`.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from indexer.arrays import Array
from indexer.compiling import kernel
from indexer.sentiment.krimp.itemsets import Itemsets


class Coverer:
    """Covers transactions with patterns, which are given in cover order."""

    def __init__(self, patterns: Itemsets, item_count: int) -> None:
        self.patterns = patterns
        self.item_count = item_count
        # A pattern is tried only where the one of its items that fewest patterns share occurs.
        sharing = np.bincount(patterns.items, minlength=item_count)[patterns.items]
        keys = patterns.items[np.lexsort((sharing, patterns.owners))[patterns.starts[:-1]]]
        self._by_item = Itemsets.gather(keys, np.arange(len(patterns)), item_count)

    def cover(self, transactions: Itemsets) -> Itemsets:
        """Each transaction's codes: every pattern that still fits, in order, then single items.

        Items may come in any order and repeat. Negative ones, which have no code, are passed over.
        """
        codes = np.empty(len(transactions.items), np.int32)
        starts = np.zeros(len(transactions.starts), np.int64)
        _cover(
            transactions.items,
            transactions.starts,
            self.patterns.items,
            self.patterns.starts,
            self._by_item.items,
            self._by_item.starts,
            np.zeros(self.item_count, np.uint8),
            np.empty(len(self.patterns), np.int32),
            codes,
            starts,
        )
        return Itemsets(codes[: starts[-1]], starts)


@kernel
def _cover(
    items: Array,
    starts: Array,
    pattern_items: Array,
    pattern_starts: Array,
    keyed: Array,
    keyed_starts: Array,
    free: Array,
    matches: Array,
    codes: Array,
    code_starts: Array,
) -> None:
    written = 0
    for row in range(len(starts) - 1):
        found = 0
        for at in range(starts[row], starts[row + 1]):
            if items[at] >= 0:
                free[items[at]] = 1
        for at in range(starts[row], starts[row + 1]):
            item = items[at]
            if item < 0 or free[item] == 2:
                continue
            free[item] = 2  # its patterns are looked at once, however often it repeats
            for key in range(keyed_starts[item], keyed_starts[item + 1]):
                pattern = keyed[key]
                part = pattern_starts[pattern]
                while part < pattern_starts[pattern + 1] and free[pattern_items[part]]:
                    part += 1
                if part == pattern_starts[pattern + 1]:
                    place = found
                    while place and matches[place - 1] > pattern:
                        matches[place] = matches[place - 1]
                        place -= 1
                    matches[place] = pattern
                    found += 1
        for match in range(found):
            first, end = pattern_starts[matches[match]], pattern_starts[matches[match] + 1]
            part = first
            while part < end and free[pattern_items[part]]:
                part += 1
            if part == end:
                for part in range(first, end):
                    free[pattern_items[part]] = 0
                codes[written] = len(free) + matches[match]
                written += 1
        for at in range(starts[row], starts[row + 1]):
            if items[at] >= 0 and free[items[at]]:
                free[items[at]] = 0
                codes[written] = items[at]
                written += 1
        code_starts[row + 1] = written


def shannon_bits(usages: Array) -> Array:
    """The optimal length of each code. An unused one has none, and counts as 0."""
    used = usages > 0
    bits = np.zeros(len(usages))
    bits[used] = -np.log2(usages[used] / usages.sum())
    return bits


@dataclass(frozen=True, eq=False)
class CodeTable:
    patterns: Itemsets  # of two items or more, in standard cover order
    usages: Array  # by code, in the cover of the database that the table was made from
    candidates: int = 0  # how many were tried in making it

    @property
    def item_count(self) -> int:
        return len(self.usages) - len(self.patterns)

    @cached_property
    def coverer(self) -> Coverer:
        return Coverer(self.patterns, self.item_count)

    @property
    def item_supports(self) -> Array:
        count = self.item_count
        in_patterns = self.usages[count:][self.patterns.owners]
        return np.asarray(
            self.usages[:count] + np.bincount(self.patterns.items, in_patterns, count)
        )

    @property
    def data_bits(self) -> float:
        """L(D | CT)."""
        return float(np.sum(self.usages * shannon_bits(self.usages)))

    @property
    def table_bits(self) -> float:
        """L(CT | D): each used code, and its items spelt in the code of single items."""
        item_bits = shannon_bits(self.item_supports)
        spelling = np.concatenate([item_bits, self.patterns.sums(item_bits)])
        return float((spelling + shannon_bits(self.usages))[self.usages > 0].sum())

    @property
    def total_bits(self) -> float:
        """L(D, CT), which KRIMP minimises."""
        return self.data_bits + self.table_bits

    @property
    def standard_bits(self) -> float:
        """L(D, ST): the total with single items alone."""
        return CodeTable(Itemsets.of([]), self.item_supports).total_bits

    @property
    def stranger_bits(self) -> float:
        """An item that the table has never met costs what an unused code does."""
        return float(np.log2(max((self.usages + 1).sum(), 1)))

    def encoded_bits(self, transactions: Itemsets) -> Array:
        """L(t | CT) with one added to every usage, so that any transaction can be encoded.

        A negative item is one that the table has never met.
        """
        strangers = np.bincount(transactions.owners, transactions.items < 0, len(transactions))
        known_bits = self.coverer.cover(transactions).sums(shannon_bits(self.usages + 1))
        return np.asarray(known_bits + strangers * self.stranger_bits)
