"""KRIMP (Vreeken, van Leeuwen and Siebes) and SLIM (Smets and Vreeken)."""

import numpy as np
from scipy import sparse

from indexer.sentiment.krimp.bitmaps import Bitmaps
from indexer.sentiment.krimp.code_table import CodeTable, shannon_bits
from indexer.sentiment.krimp.itemsets import Array, Itemsets, starts_of
from indexer.sentiment.krimp.mining import MAX_CANDIDATES, mine_candidates
from indexer.sentiment.krimp.selection import Selection


def krimp(
    database: Itemsets,
    item_count: int,
    *,
    min_support: int = 1,
    closed: bool = True,
    max_candidates: int = MAX_CANDIDATES,
) -> CodeTable:
    """Offer every frequent (or closed frequent) itemset, in standard candidate order."""
    bitmaps = Bitmaps.of(database, item_count)
    selection = Selection(bitmaps)
    selection.offer(
        *mine_candidates(bitmaps, min_support=min_support, closed=closed, limit=max_candidates)
    )
    return _with_original_items(selection, item_count)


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
    return _with_original_items(selection, item_count)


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


def _with_original_items(selection: Selection, item_count: int) -> CodeTable:
    table, original_items = selection.table(), selection.bitmaps.original_items
    usages = np.zeros(item_count + len(table.patterns), np.int64)
    usages[original_items] = table.usages[: table.item_count]
    usages[item_count:] = table.usages[table.item_count :]
    return CodeTable(table.patterns.renumbered(original_items), usages, table.candidates)
