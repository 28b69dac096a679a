"""Spares the engine a call where no place can be called by some words, as with a description."""

import re
from collections.abc import Sequence

from rapidfuzz.distance import Prefix

from indexer.text.folding import ANALYSIS
from indexer.writing.name_starts import ADDRESS, NAME, PART_NAME, NameStarts, loosened
from search_app.dataset.snapshot import Snapshot
from search_app.dataset.vocabulary import Word

SHORTEST_START = 3  # letters
# The engine takes these for other words, such as "st" for "saint".
_ABBREVIATED = frozenset(re.findall(r"\w+", " ".join(ANALYSIS["filter"]["abbreviate"]["rules"])))


def may_be_a_name(
    snapshot: Snapshot, words: Sequence[Word], closed_up: Sequence[str], *, with_address: bool
) -> bool:
    """False only if no place's names hold all the words, and none is one of `closed_up`."""
    table = snapshot.cached(_load)
    starts = [start for word in words if len(start := _start_of(word)) >= SHORTEST_START]
    fields = (NAME, ADDRESS) if with_address else (NAME,)
    return any(map(table.may_start_a_name, closed_up)) or table.may_share_a_place(starts, fields)


def may_start_a_name(snapshot: Snapshot, closed_up: str) -> bool:
    return snapshot.cached(_load).may_start_a_name(closed_up)


def _load(snapshot: Snapshot) -> NameStarts:
    return NameStarts(snapshot.generation.file(PART_NAME, "entries.npy").parent)


def _start_of(word: Word) -> bytes:
    """What every form of the word begins with, or nothing if that cannot be told."""
    if not (word.folded.isascii() and word.folded.isalpha()) or word.folded in _ABBREVIATED:
        return b""
    typed = loosened(word.folded.removesuffix("asse"))  # "Poststraße" is also "Poststr."
    return typed[: Prefix.similarity(typed, loosened(word.term))]
