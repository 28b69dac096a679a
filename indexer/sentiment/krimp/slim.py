"""SLIM (Smets and Vreeken): candidates come from the code table itself, so nothing is mined."""

import numpy as np
from scipy import sparse

from indexer.arrays import Array, starts_of
from indexer.sentiment.krimp.bitmaps import Bitmaps
from indexer.sentiment.krimp.code_table import CodeTable, shannon_bits
from indexer.sentiment.krimp.itemsets import Itemsets
from indexer.sentiment.krimp.selection import Selection


def slim(
    database: Itemsets,
    item_count: int,
    *,
    min_support: int = 1,
    growth: float = 0.02,
    max_rounds: int | None = None,
) -> CodeTable:
    """Offer unions of two codes that are used together, best estimated gain first.

    The estimates are renewed whenever the table has grown by the fraction `growth` of its used
    codes. With 0 that is after every accepted pattern, as SLIM was published.
    """
    selection = Selection(Bitmaps.of(database, item_count))
    rounds = 0
    while rounds != max_rounds:
        table = selection.table()
        candidates = _promising_unions(table, selection.bitmaps, min_support)
        quota = 1 + int(growth * np.count_nonzero(table.usages))
        if not selection.offer(candidates, np.arange(len(candidates)), quota):
            break
        rounds += 1
    return selection.finished(item_count)


def incidence(sets: Itemsets, item_count: int) -> sparse.csr_array:
    """A row of ones for each set."""
    ones = np.ones(len(sets.items), np.int32)
    return sparse.csr_array((ones, sets.items, sets.starts), shape=(len(sets), item_count))


def spelling_matrix(patterns: Itemsets, item_count: int) -> sparse.csr_array:
    """The items of each code."""
    codes = Itemsets(
        np.concatenate([np.arange(item_count, dtype=np.int32), patterns.items]),
        starts_of(np.concatenate([np.ones(item_count, np.int64), patterns.lengths])),
    )
    return incidence(codes, item_count)


def _promising_unions(table: CodeTable, bitmaps: Bitmaps, min_support: int) -> Itemsets:
    used = incidence(table.coverer.cover(bitmaps.transactions), len(table.usages))
    pairs = (used.T @ used).tocoo()
    # A pattern used once never pays for its place in the table.
    wanted = (pairs.row < pairs.col) & (pairs.data >= max(min_support, 2))
    first, second, together = pairs.row[wanted], pairs.col[wanted], pairs.data[wanted]
    spelling = spelling_matrix(table.patterns, table.item_count)
    spelling_bits = spelling @ shannon_bits(bitmaps.supports)
    gain_bits = _estimated_gain_bits(table.usages, spelling_bits, first, second, together)
    best = np.argsort(-gain_bits, kind="stable")[: np.count_nonzero(gain_bits > 0)]
    unions = spelling[first[best]] + spelling[second[best]]
    unions.sort_indices()
    return Itemsets(unions.indices.astype(np.int32), unions.indptr.astype(np.int64))


def _estimated_gain_bits(
    usages: Array, spelling_bits: Array, first: Array, second: Array, together: Array
) -> Array:
    """The fall in L(D, CT) if a union took over just the rows where both its parts are used."""

    def term(usage: Array) -> Array:
        return np.asarray((usage + 1) * np.log2(np.maximum(usage, 1)))

    total, used = usages.sum(), np.count_nonzero(usages)
    gain_bits, used_after = term(together), used + 1
    for part in (first, second):
        left = usages[part] - together
        gain_bits += term(left) - term(usages[part]) - (left > 0) * spelling_bits[part]
        used_after = used_after - (left == 0)
    before = (total + used) * np.log2(max(total, 1))
    after = (total - together + used_after) * np.log2(total - together)
    return np.asarray(gain_bits + before - after)
