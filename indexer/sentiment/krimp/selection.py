"""The step that KRIMP and SLIM share: keep a candidate if the total shrinks, then prune.

The cover of the whole database is kept up to date 64 transactions at a time. Each block lists the
patterns that occur in it, in cover order, with the rows that hold them and the rows that use them.
Trying a pattern covers again only the rows that would use it, and most candidates have none.
"""

from typing import NamedTuple

import numpy as np

from indexer.arrays import Array
from indexer.compiling import kernel
from indexer.sentiment.krimp.bitmaps import Bitmaps, count_bits
from indexer.sentiment.krimp.code_table import CodeTable, shannon_bits
from indexer.sentiment.krimp.itemsets import Itemsets

# Columns of `codes`. RANK holds length and support in one number: higher covers first.
START, END, RANK, USAGE, CHANGE, TOUCHED, PRUNABLE, DROPPED = range(8)
# Columns of `entries`.
CODE, HOLDING, USING = range(3)
# Places in `totals`.
CODE_COUNT, ALL_USAGE, USED_CODES, FULLEST_BLOCK, ACCEPTED = range(5)
_ROUNDING_BITS = 1e-7


class _State(NamedTuple):
    rows: Array
    item_bits: Array
    usage_terms: Array  # (u + 1) log2(u): what a code of usage u takes off the total
    entries: Array  # blocks x room x 3
    entry_counts: Array
    codes: Array
    items: Array
    totals: Array
    # Scratch space:
    blocks: Array
    masks: Array
    taken: Array
    touched: Array
    prunable: Array


class Selection:
    """A code table in the making, over the renumbered items of `bitmaps`."""

    def __init__(self, bitmaps: Bitmaps) -> None:
        self.bitmaps = bitmaps
        self.tried = 0
        item_count, blocks = bitmaps.rows.shape
        room = item_count + 256
        codes = np.zeros((room, 8), np.int64)
        codes[:item_count, START] = np.arange(item_count)
        codes[:item_count, END] = np.arange(item_count) + 1
        codes[:item_count, USAGE] = bitmaps.supports
        usage = np.arange(len(bitmaps.transactions) + 1)
        self._state = _State(
            rows=bitmaps.rows,
            item_bits=shannon_bits(bitmaps.supports),
            usage_terms=(usage + 1) * np.log2(np.maximum(usage, 1)),
            entries=np.zeros((blocks, 32, 3), np.int64),
            entry_counts=np.zeros(blocks, np.int64),
            codes=codes,
            items=np.arange(2 * room, dtype=np.int32),
            totals=np.array([item_count, bitmaps.supports.sum(), item_count, 0, 0], np.int64),
            blocks=np.zeros(blocks, np.int64),
            masks=np.zeros(blocks, np.int64),
            taken=np.zeros(item_count, np.int64),
            touched=np.zeros(room, np.int64),
            prunable=np.zeros(room, np.int64),
        )

    def offer(self, candidates: Itemsets, order: Array, quota: int | None = None) -> int:
        """Try candidates in this order until `quota` are accepted. Gives how many were."""
        totals = self._state.totals
        before = int(totals[ACCEPTED])
        goal = before + (len(order) if quota is None else quota)
        done = 0
        while True:
            done += _offer(self._state, candidates.items, candidates.starts, order[done:], goal)
            if done == len(order) or totals[ACCEPTED] == goal:
                self.tried += done
                return int(totals[ACCEPTED]) - before
            self._make_room()

    def _make_room(self) -> None:
        state = self._state
        if state.totals[FULLEST_BLOCK] == state.entries.shape[1]:
            self._state = state._replace(entries=np.hstack([state.entries, state.entries]))
        else:
            grown = ("codes", "items", "touched", "prunable")
            arrays = {name: getattr(state, name) for name in grown}
            self._state = state._replace(
                **{name: np.concatenate([old, np.zeros_like(old)]) for name, old in arrays.items()}
            )

    def table(self) -> CodeTable:
        state, item_count = self._state, len(self.bitmaps.supports)
        codes = state.codes[: state.totals[CODE_COUNT]]
        everything = Itemsets(state.items, np.append(codes[:, START], codes[-1:, END]))
        kept = np.flatnonzero(codes[item_count:, DROPPED] == 0) + item_count
        keys = list(zip((-codes[kept, RANK]).tolist(), everything.take(kept), strict=True))
        kept = kept[sorted(range(len(kept)), key=keys.__getitem__)]
        usages = np.concatenate([codes[:item_count, USAGE], codes[kept, USAGE]])
        return CodeTable(everything.take(kept), usages, self.tried)

    def finished(self, item_count: int) -> CodeTable:
        """The table with the database's own item numbers."""
        table, original_items = self.table(), self.bitmaps.original_items
        usages = np.zeros(item_count + len(table.patterns), np.int64)
        usages[original_items] = table.usages[: table.item_count]
        usages[item_count:] = table.usages[table.item_count :]
        return CodeTable(table.patterns.renumbered(original_items), usages, table.candidates)


@kernel
def _offer(state: _State, items: Array, starts: Array, order: Array, goal: int) -> int:
    """Gives how many candidates it dealt with: fewer than all if the goal is met or room ends."""
    codes, totals, prunable = state.codes, state.totals, state.prunable
    for done in range(len(order)):
        first, length = starts[order[done]], starts[order[done] + 1] - starts[order[done]]
        code = totals[CODE_COUNT]
        start = codes[code - 1, END]
        if (
            totals[ACCEPTED] == goal
            or totals[FULLEST_BLOCK] == state.entries.shape[1]
            or code == len(codes)
            or start + length > len(state.items)
        ):
            return done
        for part in range(length):
            state.items[start + part] = items[first + part]
        codes[code, START], codes[code, END] = start, start + length

        # First the candidate. Once it is in, each pattern whose usage fell, the least used first.
        waiting = 0
        while True:
            adding = code == totals[CODE_COUNT]
            width = _find_rows(state, code, adding)
            touched = _cover_again(state, code, width, adding, False)
            change_bits = _change_bits(state, touched)
            keep = change_bits < -_ROUNDING_BITS or (not adding and touched == 0)
            for at in range(touched):
                other = state.touched[at]
                change = codes[other, CHANGE]
                codes[other, CHANGE] = codes[other, TOUCHED] = 0
                if keep:
                    totals[USED_CODES] -= codes[other, USAGE] > 0
                    codes[other, USAGE] += change
                    totals[USED_CODES] += codes[other, USAGE] > 0
                    totals[ALL_USAGE] += change
                    is_pattern = other >= len(state.rows) and other != code
                    if change < 0 and is_pattern and not codes[other, PRUNABLE]:
                        codes[other, PRUNABLE], prunable[waiting] = 1, other
                        waiting += 1
            if keep:
                _cover_again(state, code, width, adding, True)
                codes[code, DROPPED] = not adding
                totals[CODE_COUNT] += adding
                totals[ACCEPTED] += adding
            if not waiting:
                break
            least = 0
            for at in range(waiting):
                if codes[prunable[at], USAGE] < codes[prunable[least], USAGE]:
                    least = at
            code, waiting = prunable[least], waiting - 1
            codes[code, PRUNABLE], prunable[least] = 0, prunable[waiting]
    return len(order)


@kernel
def _find_rows(state: _State, code: int, adding: bool) -> int:
    """Put the rows that hold a pattern into `blocks` and `masks`. Gives the number of blocks."""
    rows, blocks, masks, codes = state.rows, state.blocks, state.masks, state.codes
    start, end = codes[code, START], codes[code, END]
    for block in range(len(masks)):
        masks[block] = -1
    for part in range(start, end):
        item = state.items[part]
        for block in range(len(masks)):
            masks[block] &= rows[item, block]
    width = support = 0
    for block in range(len(masks)):
        mask = masks[block]
        if mask:
            blocks[width], masks[width] = block, mask
            width += 1
            support += count_bits(mask)
    codes[code, RANK] = (end - start) << 32 | support
    return width


@kernel
def _cover_again(state: _State, code: int, width: int, adding: bool, for_good: bool) -> int:
    """Cover the rows that adding or dropping a pattern affects.

    As a trial, it notes each code's CHANGE in usage and gives the number of `touched` codes.
    """
    entries, codes, items, taken = state.entries, state.codes, state.items, state.taken
    start, end, rank = codes[code, START], codes[code, END], codes[code, RANK]
    touched = 0
    for at in range(width):
        block, affected = state.blocks[at], state.masks[at]
        count = state.entry_counts[block]
        # Patterns that come earlier keep their rows.
        place = 0
        while place < count:
            other = entries[block, place, CODE]
            if other == code or codes[other, RANK] < rank:
                break
            first, last = codes[other, START], codes[other, END]
            if codes[other, RANK] == rank:
                part = 0
                while part < end - start and items[first + part] == items[start + part]:
                    part += 1
                if part < end - start and items[first + part] > items[start + part]:
                    break
            if entries[block, place, USING] & affected:
                mine = start
                while first < last and mine < end and items[first] != items[mine]:
                    if items[first] < items[mine]:
                        first += 1
                    else:
                        mine += 1
                if first < last and mine < end:
                    affected &= ~entries[block, place, USING]
                    if not affected and not for_good:
                        break
            place += 1
        if not affected and not for_good:
            continue

        # The pattern sits in the list during a trial too, so one loop covers with and without it.
        if adding:
            for entry in range(count, place, -1):
                for column in range(3):
                    entries[block, entry, column] = entries[block, entry - 1, column]
            entries[block, place, CODE], entries[block, place, USING] = code, 0
            entries[block, place, HOLDING] = state.masks[at]
            count += 1
        for entry in range(count):
            using = entries[block, entry, HOLDING] & affected
            if not using:
                continue
            other = entries[block, entry, CODE]
            first, last = codes[other, START], codes[other, END]
            if other == code and not adding:
                using = 0
            part = first
            while using and part < last:
                using &= ~taken[items[part]]
                part += 1
            if using:
                for part in range(first, last):
                    taken[items[part]] |= using
            before = entries[block, entry, USING] & affected
            if for_good:
                entries[block, entry, USING] ^= before ^ using
            elif before != using:
                codes[other, CHANGE] += count_bits(using) - count_bits(before)
                if not codes[other, TOUCHED]:
                    codes[other, TOUCHED], state.touched[touched] = 1, other
                    touched += 1
        for entry in range(count):
            if entries[block, entry, HOLDING] & affected:
                other = entries[block, entry, CODE]
                for part in range(codes[other, START], codes[other, END]):
                    taken[items[part]] = 0
        if adding != for_good:
            count -= 1
            for entry in range(place, count):
                for column in range(3):
                    entries[block, entry, column] = entries[block, entry + 1, column]
        state.entry_counts[block] = count
        state.totals[FULLEST_BLOCK] = max(state.totals[FULLEST_BLOCK], count)

    # What patterns gain, their single items lose.
    for at in range(touched):
        other = state.touched[at]
        for part in range(codes[other, START], codes[other, END]):
            item = items[part]
            codes[item, CHANGE] -= codes[other, CHANGE]
            if not codes[item, TOUCHED]:
                codes[item, TOUCHED], state.touched[touched] = 1, item
                touched += 1
    return touched


@kernel
def _change_bits(state: _State, touched: int) -> float:
    """L(D, CT) = (U + k) log U - sum of (u + 1) log u + the spelling of the k used codes."""
    codes, totals = state.codes, state.totals
    if not touched:
        return 0.0
    usage, used = totals[ALL_USAGE], totals[USED_CODES]
    bits = -(usage + used) * np.log2(usage)
    for at in range(touched):
        code = state.touched[at]
        old, new = codes[code, USAGE], codes[code, USAGE] + codes[code, CHANGE]
        usage += new - old
        bits -= state.usage_terms[new] - state.usage_terms[old]
        if (old > 0) != (new > 0):
            sign = 1 if new else -1
            used += sign
            for part in range(codes[code, START], codes[code, END]):
                bits += sign * state.item_bits[state.items[part]]
    return float(bits + (usage + used) * np.log2(usage))
