"""A read-only hash table from 64-bit keys to their positions, which kernels can use."""

import numpy as np

from indexer.arrays import Array
from indexer.compiling import helper, kernel


def key_table(keys: Array) -> Array:
    """Rows of (key, position), with open addressing. Of equal keys, the first is found."""
    table = np.full((1 << (3 * len(keys) + 1).bit_length(), 2), -1, np.int64)
    waiting = np.arange(len(keys))[::-1]
    slots = keys[waiting] >> 24
    while len(waiting):
        slots &= len(table) - 1
        free = table[slots, 1] < 0
        table[slots[free], 1] = waiting[free]
        unplaced = table[slots, 1] != waiting
        waiting, slots = waiting[unplaced], slots[unplaced] + 1
    taken = table[:, 1] >= 0
    table[taken, 0] = keys[table[taken, 1]]
    return table


@helper
def find(table: Array, key: int) -> int:
    """The key's position, or -1."""
    slot = (key >> 24) & (len(table) - 1)
    while table[slot, 1] >= 0 and table[slot, 0] != key:
        slot = (slot + 1) & (len(table) - 1)
    return int(table[slot, 1])


def find_all(table: Array, keys: Array) -> Array:
    positions = np.empty(len(keys), np.int32)
    _find_all(table, keys, positions)
    return positions


@kernel
def _find_all(table: Array, keys: Array, positions: Array) -> None:
    for at in range(len(keys)):
        positions[at] = find(table, keys[at])
