"""Costs as exact integers, so that every algorithm agrees to the centimetre.

A weight packs two sums into one int64: what a network minimises in the high half, and the other
quantity in the low half. It minimises centimetres if it goes `by_length`, and else milliseconds.
Adding and comparing weights then carries both, and breaks ties by the second.

A search's label is its weight minus FAR. Zero thus means "not reached", and freshly allocated
memory is a clean slate whose untouched pages cost nothing.
"""

from typing import Any

from indexer.arrays import Array
from indexer.compiling import helper

FAR = 1 << 62  # the weight of a closed direction, and of no route at all
LOW_HALF = (1 << 32) - 1
WHOLE = 1 << 30  # a spot on an edge is a share of it, from 0 to WHOLE
UNITS_PER_DEGREE = 10_000_000  # points are int32 (lat, lon), as OpenStreetMap stores them


def pack(by_length: bool, length_cm: Any, duration_ms: Any) -> Any:
    high, low = (length_cm, duration_ms) if by_length else (duration_ms, length_cm)
    return high << 32 | low


def unpack(by_length: bool, weight: Any) -> tuple[Any, Any]:
    """Metres and seconds of a weight, or of an array of them."""
    high, low = weight >> 32, weight & LOW_HALF
    return (high / 100, low / 1000) if by_length else (low / 100, high / 1000)


@helper
def part(weight: int, share: int) -> int:
    """The weight of a share of an edge. Standing at its end is free even where it is closed."""
    high = ((weight >> 32) * share + WHOLE // 2) >> 30
    low = ((weight & LOW_HALF) * share + WHOLE // 2) >> 30
    return FAR if (weight == FAR) & (share > 0) else high << 32 | low


@helper
def lane_part(lane_weight: Array, lane: int, share: int, after: int) -> int:
    """The weight of a lane before a spot on its edge, or after it. Odd lanes run backwards."""
    return part(lane_weight[lane], WHOLE - share if (lane ^ after) & 1 else share)


@helper
def along_edge(lane_weight: Array, edge: int, start: int, end: int) -> int:
    """The weight of going straight from one share of an edge to another."""
    return part(lane_weight[2 * edge + (end < start)], abs(end - start))
