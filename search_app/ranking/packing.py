"""Distances to thousands of places, in a form that costs the engine almost nothing to parse.

Places near each other have slots near each other, so those in reach fall in a few ranges of
slots. The request filters on the ranges, and carries one character for each slot in them.
painless_scripts/distance_m.painless reads it.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from search_app.ranking.clauses import NOTHING, Json, any_of

MAX_RANGES = 6
SHORTEST_GAP = 512  # fewer slots than this are cheaper to send than to skip
ZERO_METRES = 93  # the first code past those that JSON escapes
OUT_OF_REACH = 32  # a space: one byte in UTF-8, and under ZERO_METRES


@dataclass(frozen=True)
class PackedDistances:
    filter: Json
    params: Json


def pack(slots: NDArray[np.int32], metres: NDArray[np.floating]) -> PackedDistances:
    """`slots` ascend. `metres` stay under 55,203, where the surrogate code points begin."""
    if not len(slots):
        return PackedDistances(NOTHING, {"packed": ""})
    gaps = np.diff(slots)
    wide = np.flatnonzero(gaps > SHORTEST_GAP)
    ends = sorted(wide[np.argsort(gaps[wide])[1 - MAX_RANGES :]].tolist())
    rows = list(zip([0, *(end + 1 for end in ends)], [*ends, len(slots) - 1], strict=True))
    codes = np.rint(metres).astype("<u2")
    codes += ZERO_METRES
    pieces, ranges, shifts, length = [], [], [], 0
    for first_row, last_row in rows:
        first, last = int(slots[first_row]), int(slots[last_row])
        piece = np.full(last - first + 1, OUT_OF_REACH, "<u2")
        piece[slots[first_row : last_row + 1] - first] = codes[first_row : last_row + 1]
        pieces.append(piece)
        ranges.append({"gte": first, "lte": last})
        shifts.append(first - length)
        length += len(piece)
    return PackedDistances(
        filter=any_of({"range": {"slot": each}} for each in ranges),
        params={
            "packed": np.concatenate(pieces).tobytes().decode("utf-16-le"),
            "range_lasts": [each["lte"] for each in ranges],
            "range_shifts": shifts,
        },
    )
