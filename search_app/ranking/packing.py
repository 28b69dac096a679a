"""Distances to thousands of places, in a form that costs the engine almost nothing to parse.

Places near each other have slots near each other, so those in reach fall in a few ranges of
slots. The request filters on the ranges, and carries one character for each slot in them.
painless_scripts/distance_m.painless reads it.
"""

import sys
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from indexer.compiling import kernel
from indexer.streets.weights import Array
from search_app.dataset.clauses import NOTHING, Json, any_of

MAX_RANGES = 6
SHORTEST_GAP = 512  # fewer slots than this are cheaper to send than to skip
ZERO_METRES = 93  # the first code past those that JSON escapes
OUT_OF_REACH = 32  # a space: one byte in UTF-8, and under ZERO_METRES
NATIVE_UTF_16 = f"utf-16-{sys.byteorder[0]}e"


@dataclass(frozen=True)
class PackedDistances:
    filter: Json
    params: Json


def pack(slots: NDArray[np.int32], metres: NDArray[np.floating]) -> PackedDistances:
    """`slots` ascend. `metres` stay under 55,203, where the surrogate code points begin."""
    if not len(slots):
        return PackedDistances(NOTHING, {"packed": ""})
    codes, firsts, lasts = _encode(
        np.require(slots, np.int32, ["C", "W"]), np.require(metres, float, ["C", "W"])
    )
    ranges = list(zip(firsts.tolist(), lasts.tolist(), strict=True))
    lengths = accumulate((last - first + 1 for first, last in ranges), initial=0)
    return PackedDistances(
        filter=any_of({"range": {"slot": {"gte": first, "lte": last}}} for first, last in ranges),
        params={
            "packed": str(codes.data, NATIVE_UTF_16),
            "range_lasts": [last for _, last in ranges],
            "range_shifts": [first - at for (first, _), at in zip(ranges, lengths, strict=False)],
        },
    )


@kernel
def _encode(slots: Array, metres: Array) -> tuple[Array, Array, Array]:
    """The characters, and the first and last slot of each range. Ranges end at the widest gaps."""
    widths = np.full(MAX_RANGES - 1, SHORTEST_GAP)
    for row in range(1, len(slots)):
        gap = slots[row] - slots[row - 1]
        if gap > widths[0]:  # the narrowest of those kept; an insertion keeps it so
            at = 0
            while at + 1 < len(widths) and widths[at + 1] < gap:
                widths[at] = widths[at + 1]
                at += 1
            widths[at] = gap
    firsts, lasts = np.empty(MAX_RANGES, np.int64), np.empty(MAX_RANGES, np.int64)
    codes = np.empty(slots[-1] - slots[0] + 1, np.uint16)  # only the part written takes memory
    firsts[0], count, length = slots[0], 1, 0
    for row in range(len(slots)):
        gap = slots[row] - slots[max(row - 1, 0)]
        if gap > SHORTEST_GAP and gap >= widths[0] and count < MAX_RANGES:
            lasts[count - 1], firsts[count] = slots[row - 1], slots[row]
            count += 1
        else:
            for _ in range(gap - 1):
                codes[length] = OUT_OF_REACH
                length += 1
        codes[length] = np.rint(metres[row]) + ZERO_METRES
        length += 1
    lasts[count - 1] = slots[-1]
    return codes[:length], firsts[:count], lasts[:count]
