"""How a number that is worked out beside the engine, one for each place, reaches its scripts.

Places near each other have slots near each other, so those in reach fall in a few ranges of
slots. The request filters on the ranges, and carries for each signal one string with a character
for each slot in them, which costs the engine almost nothing to parse. Scripts read it with
painless_scripts/unpack.painless.
"""

import sys
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from indexer.arrays import Array
from indexer.compiling import kernel
from search_app.dataset.clauses import NOTHING, Json, any_of

MAX_RANGES = 6
SHORTEST_GAP = 512  # fewer slots than this are cheaper to send than to skip
ZERO = 93  # the first code past those that JSON escapes
OUT_OF_REACH = 32  # a space: one byte in UTF-8, and under ZERO
SIGNAL_STEPS = 1_900  # few enough that each takes two bytes of UTF-8
NATIVE_UTF_16 = f"utf-16-{sys.byteorder[0]}e"


@dataclass(frozen=True)
class Signals:
    filter: Json  # every script that reads them needs it
    params: Json


def pack(slots: NDArray[np.int32], *, metres: Array | None = None, **shares: Array) -> Signals:
    """`slots` ascend. Each of `shares` runs from 0 to 1, and arrives by name in SIGNAL_STEPS.

    `metres` arrive whole, and stay under 55,203, where the surrogate code points begin.
    """
    if not len(slots):
        return Signals(NOTHING, {})
    wholes = {name: share * SIGNAL_STEPS for name, share in shares.items()}
    if metres is not None:
        wholes["metres"] = metres
    packed = {}
    for name, values in wholes.items():
        codes, firsts, lasts = _encode(
            np.require(slots, np.int32, ["C", "W"]), np.require(values, float, ["C", "W"])
        )
        packed[name] = str(codes.data, NATIVE_UTF_16)
    ranges = list(zip(firsts.tolist(), lasts.tolist(), strict=True))
    lengths = accumulate((last - first + 1 for first, last in ranges), initial=0)
    return Signals(
        filter=any_of({"range": {"slot": {"gte": first, "lte": last}}} for first, last in ranges),
        params={
            **packed,
            "range_lasts": [last for _, last in ranges],
            "range_shifts": [first - at for (first, _), at in zip(ranges, lengths, strict=False)],
        },
    )


@kernel
def _encode(slots: Array, values: Array) -> tuple[Array, Array, Array]:
    """The characters, and the first and last slot of each range. Ranges end at the widest gaps."""
    widths = np.full(MAX_RANGES - 1, SHORTEST_GAP)
    for row in range(1, len(slots)):
        gap = slots[row] - slots[row - 1]
        if gap > widths[0]:  # `widths` holds the widest gaps so far, the narrowest first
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
        codes[length] = np.rint(values[row]) + ZERO
        length += 1
    lasts[count - 1] = slots[-1]
    return codes[:length], firsts[:count], lasts[:count]
