"""A database turned on its side: for each item, one bit a transaction, in blocks of 64."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from indexer.arrays import Array
from indexer.compiling import kernel
from indexer.errors import InputError
from indexer.sentiment.krimp.itemsets import Itemsets

MAX_BITMAP_BYTES = 2 << 30
_SORTING_ITEMS = 256


@dataclass(frozen=True, slots=True, eq=False)
class Bitmaps:
    """Items are renumbered from the most frequent down, and "lexicographic" follows that."""

    rows: Array  # int64, items x blocks
    supports: Array
    original_items: Array
    transactions: Itemsets  # renumbered

    @classmethod
    def of(cls, database: Itemsets, item_count: int) -> Self:
        supports = np.bincount(database.items, minlength=item_count)
        original_items = np.argsort(-supports, kind="stable")[: np.count_nonzero(supports)]
        blocks = len(database) // 64 + 1
        if len(original_items) * blocks * 8 > MAX_BITMAP_BYTES:
            raise InputError(
                f"{len(database):,} transactions of {len(original_items):,} different items need "
                f"more than {MAX_BITMAP_BYTES >> 30} GiB to compress: use a sample of them."
            )
        new_items = np.full(item_count, -1)
        new_items[original_items] = np.arange(len(original_items))
        transactions = database.renumbered(new_items)
        places = _similar_rows_together(transactions, supports[original_items])[transactions.owners]
        rows = np.zeros((len(original_items), blocks), np.int64)
        np.bitwise_or.at(rows, (transactions.items, places >> 6), 1 << (places & 63))
        return cls(rows, supports[original_items], original_items, transactions)


def _similar_rows_together(transactions: Itemsets, supports: Array) -> Array:
    """A new place for each row, so that an itemset's rows fall into few blocks."""
    evenness = np.abs(supports - len(transactions) / 2)
    rank = np.argsort(np.argsort(evenness, kind="stable"))[transactions.items]
    sorting = rank < _SORTING_ITEMS
    keys = np.zeros((_SORTING_ITEMS // 32, len(transactions)), np.int64)
    at = (rank[sorting] >> 5, transactions.owners[sorting])
    np.bitwise_or.at(keys, at, 1 << (31 - (rank[sorting] & 31)))
    return np.argsort(np.lexsort(keys[::-1]))


@kernel
def count_bits(word: int) -> int:
    """LLVM knows this idiom, and compiles it to one instruction."""
    count = 0
    while word:
        word &= word - 1
        count += 1
    return count
