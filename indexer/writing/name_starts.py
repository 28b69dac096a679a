"""How the words of each place's names and address begin, in one sorted array.

It shows that no place is called by some words, in a hundredth of the time that the engine takes to
say so. It cannot show that one is: keys are short, and ignore what the engine's analysis may.
"""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from indexer.arrays import Array, load_array, save_arrays
from indexer.compiling import kernel
from indexer.progress import Advance, unheard
from indexer.records import Findings, Place, Review
from indexer.text.spellings import spellings_of

PART_NAME = "name_starts"
# An entry is a field, a key and a slot. A key is a word's first letters, or a whole name's hash.
NAME, ADDRESS, WHOLE_NAME = range(3)
LETTERS, LETTER_BITS, SLOT_BITS = 6, 5, 31
KEY_BITS = LETTERS * LETTER_BITS
MOST_COMPARED = 50_000  # places. A commoner word costs more to compare than it rules out.
KEYS_AT_ONCE = 1 << 18

_CODES = bytes(1 + (ord("i") if byte == ord("y") else byte) % 31 for byte in range(256))
_SHIFTS = LETTER_BITS * np.arange(LETTERS)[::-1]


def loosened(folded: str) -> bytes:
    """A small number for each letter. Analysis may drop an e, or turn a y into an i."""
    return folded.encode(errors="replace").translate(_CODES, b"e")


class NameStarts:
    def __init__(self, folder: Path) -> None:
        self._entries = load_array(folder, "entries")

    def may_start_a_name(self, closed_up: str) -> bool:
        """Whether it may be a name, or the first words of one."""
        return len(self._slots(WHOLE_NAME, _hash(closed_up), 0)) > 0

    def may_share_a_place(self, starts: Iterable[bytes], fields: Sequence[int]) -> bool:
        """Whether one place may have a word that begins with each of these `loosened` starts."""
        shared: Array | None = None
        for start in starts:
            free_bits = LETTER_BITS * max(LETTERS - len(start), 0)
            key = sum(code << shift for code, shift in zip(start, _SHIFTS.tolist(), strict=False))
            found = [self._slots(field, key, free_bits) for field in fields]
            if sum(map(len, found)) <= MOST_COMPARED:
                slots = np.concatenate(found) & ((1 << SLOT_BITS) - 1)
                shared = slots if shared is None else _in_both(shared, slots)
                if not len(shared):
                    return False
        return True

    def _slots(self, field: int, key: int, free_bits: int) -> Array:
        least = (field << KEY_BITS | key) << SLOT_BITS
        first, end = self._entries.searchsorted([least, least + (1 << free_bits + SLOT_BITS)])
        return self._entries[first:end]


class NameStartsPart:
    name = PART_NAME

    def __init__(self) -> None:
        self._kept = np.zeros(0, np.int64)
        self._batches: list[Array] = []
        self._starts: list[bytes] = []
        self._start_entries: list[int] = []  # without their keys
        self._whole_entries: list[int] = []
        self._replaced: list[int] = []

    def resume(self, folder: Path, vacated_slots: Sequence[int]) -> None:
        self._kept, self._replaced = load_array(folder, "entries"), list(vacated_slots)

    def add(
        self,
        slot: int,
        place: Place,
        reviews: Sequence[Review],
        labels: NDArray[np.int8],
        findings: Findings,
    ) -> None:
        if len(self._kept):
            self._replaced.append(slot)
        for name in filter(None, (place.name, *place.other_names, place.brand)):
            for words in map(str.split, spellings_of(name)):
                self._add_starts(NAME, slot, words)
                whole = (WHOLE_NAME << KEY_BITS | _hash(each) for each in accumulate(words))
                self._whole_entries += (each << SLOT_BITS | slot for each in whole)
        for spelling in spellings_of(place.address):
            self._add_starts(ADDRESS, slot, spelling.split())
        if len(self._starts) >= KEYS_AT_ONCE:
            self._close_batch()

    def write(self, folder: Path, advance: Advance = unheard) -> None:
        self._close_batch()
        is_replaced = np.isin(self._kept & ((1 << SLOT_BITS) - 1), self._replaced)
        entries = np.concatenate([self._kept[~is_replaced], *self._batches])
        entries.sort(kind="stable")  # This merges the sorted batches.
        save_arrays(folder, entries=entries)

    def _add_starts(self, field: int, slot: int, words: Sequence[str]) -> None:
        """Each runs on into the next words, since people close names up."""
        rest = b""
        for word in reversed(words):
            rest = (loosened(word) + rest)[:LETTERS]
            self._starts.append(rest)
        self._start_entries += [field << KEY_BITS + SLOT_BITS | slot] * len(words)

    def _close_batch(self) -> None:
        codes = np.array(self._starts, f"S{LETTERS}").view(np.uint8).reshape(-1, LETTERS)
        keys = (codes.astype(np.int64) << _SHIFTS).sum(axis=1)
        entries = np.array(self._start_entries, np.int64) | keys << SLOT_BITS
        self._batches.append(np.unique(np.append(entries, np.array(self._whole_entries, np.int64))))
        self._starts, self._start_entries, self._whole_entries = [], [], []


def warm_up() -> None:
    _in_both(np.zeros(1, np.int64), np.zeros(1, np.int64))


def _hash(closed_up: str) -> int:
    return xxh3_64_intdigest(closed_up.encode(errors="replace")) % (1 << KEY_BITS)


@kernel
def _in_both(some: Array, others: Array) -> Array:
    """As np.isin would select them, but it sorts, and takes twenty times as long."""
    bits = np.zeros(some.max() // 8 + 1, np.uint8)
    for slot in some:
        bits[slot // 8] |= 1 << slot % 8
    shared, count = np.empty_like(others), 0
    for slot in others:
        if slot // 8 < len(bits) and bits[slot // 8] >> slot % 8 & 1:
            shared[count] = slot
            count += 1
    return shared[:count]
