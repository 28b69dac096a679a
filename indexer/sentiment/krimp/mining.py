"""KRIMP's candidates: the frequent itemsets, or only the closed ones, in standard order."""

import numpy as np

from indexer.arrays import Array
from indexer.compiling import kernel
from indexer.errors import InputError
from indexer.sentiment.krimp.bitmaps import Bitmaps, count_bits
from indexer.sentiment.krimp.itemsets import Itemsets

MAX_CANDIDATES = 10_000_000
_ITEMS_PER_CANDIDATE = 20  # room is reserved for this average; untouched pages cost nothing


class TooManyCandidatesError(InputError):
    """Mining would not end in reasonable time or memory."""


def mine_candidates(
    bitmaps: Bitmaps, *, min_support: int, closed: bool, limit: int = MAX_CANDIDATES
) -> tuple[Itemsets, Array]:
    """Itemsets of two items or more, and their standard candidate order.

    That order is by support falling, then length falling, then lexicographic.
    """
    item_count, blocks = bitmaps.rows.shape
    depth = int(bitmaps.transactions.lengths.max(initial=0)) + 2
    items = np.empty(limit * _ITEMS_PER_CANDIDATE + depth, np.int32)
    starts, supports = np.zeros(limit + 1, np.int64), np.empty(limit, np.int64)
    count = _mine(
        bitmaps.rows,
        len(bitmaps.transactions),
        min_support,
        closed,
        np.empty((depth, blocks), np.int64),
        np.empty((depth, blocks), np.int64),
        np.empty((depth, item_count), np.int32),
        np.zeros((depth, 4), np.int64),
        np.empty(depth, np.int32),
        items,
        starts,
        supports,
    )
    if count < 0:
        raise TooManyCandidatesError(
            f"There are too many candidate itemsets (the limit is {limit:,}): "
            "raise the minimum support, or use SLIM."
        )
    found = Itemsets(items[: starts[count]], starts[: count + 1])
    # The search meets itemsets of one length in lexicographic order, and this sort is stable.
    return found, np.argsort(-(supports[:count] * depth + found.lengths), kind="stable")


@kernel
def _mine(
    rows: Array,
    row_count: int,
    min_support: int,
    closed: bool,
    blocks: Array,
    masks: Array,
    others: Array,
    levels: Array,
    chosen: Array,
    items: Array,
    starts: Array,
    supports: Array,
) -> int:
    """Depth-first search by prefix-preserving closure extension. Gives the count, or -1 if full.

    A level holds an itemset's rows (`blocks`, `masks`) and the `others` that are frequent in them.
    """
    for block in range(rows.shape[1]):
        blocks[0, block], masks[0, block] = block, -1
    for item in range(len(rows)):
        others[0, item] = item
    # Level 0 stands above the empty set, so that the first step finds the empty set's closure.
    levels[0, 0], levels[0, 1], levels[0, 2] = rows.shape[1], len(rows), -1
    count = level = 0
    while level >= 0:
        width, other_count, turn = levels[level, 0], levels[level, 1], levels[level, 2]
        if turn == other_count or (level == 0 and turn == 0):
            level -= 1
            continue
        levels[level, 2] += 1
        size, below, new_width, support = levels[level, 3], level + 1, 0, 0
        for at in range(width):
            mask = masks[level, at]
            if level:
                mask &= rows[others[level, turn], blocks[level, at]]
            if mask:
                blocks[below, new_width], masks[below, new_width] = blocks[level, at], mask
                new_width += 1
                support += count_bits(mask)
        if not level:
            support = row_count

        met_before = False
        for other in range(turn if closed else 0):
            item, at = others[level, other], 0
            while at < new_width and not masks[below, at] & ~rows[item, blocks[below, at]]:
                at += 1
            if at == new_width:
                met_before = True
                break
        if met_before or support < min_support:
            continue

        if level:
            chosen[size] = others[level, turn]
            size += 1
        kept = earlier = 0
        for other in range(0 if closed else turn + 1, other_count):
            item, shared = others[level, other], 0
            if other == turn:
                continue
            for at in range(new_width):
                shared += count_bits(masks[below, at] & rows[item, blocks[below, at]])
                if other < turn and shared >= min_support:
                    break
            if closed and other > turn and shared == support:
                chosen[size] = item
                size += 1
            elif shared >= min_support:
                others[below, kept] = item
                kept += 1
                earlier += other < turn
        if size > 1:
            start = starts[count]
            if count == len(supports) or start + size > len(items):
                return -1
            for part in range(size):
                place = start + part
                while place > start and items[place - 1] > chosen[part]:
                    items[place] = items[place - 1]
                    place -= 1
                items[place] = chosen[part]
            supports[count], starts[count + 1] = support, start + size
            count += 1
        levels[below, 0], levels[below, 1] = new_width, kept
        levels[below, 2], levels[below, 3] = earlier, size
        level = below
    return count
