"""Outlines that are walked only where they are needed.

A square drawn as a multipolygon, or tagged only as a place, usually has paths mapped across it,
and its outline hugs walls and fountains. So a piece of outline becomes a way only if doing
without it would mean a detour.
"""

import heapq

import numpy as np

from indexer.arrays import Array, starts_of
from indexer.streets.edges import Edges
from indexer.streets.model import OUTLINE

TOLERATED_DETOUR_CM = 50_000


def needless_outlines(edges: Edges, usable: Array) -> list[int]:
    """The outline edges to leave out. Short ones are considered first."""
    is_outline, length_cm = edges.labels.kind & OUTLINE > 0, edges.labels.length_cm
    outlines = np.flatnonzero(usable & is_outline)
    if len(outlines) == 0:
        return []
    ends = edges.junctions.ravel()
    by_junction, first = np.argsort(ends, kind="stable"), starts_of(np.bincount(ends))
    walked = usable & ~is_outline

    def joined(start: int, goal: int, within_cm: int) -> bool:
        queue, settled = [(0, start)], set()
        while queue:
            so_far_cm, junction = heapq.heappop(queue)
            if junction == goal:
                return True
            if junction not in settled:
                settled.add(junction)
                for end in by_junction[first[junction] : first[junction + 1]].tolist():
                    onward_cm = so_far_cm + int(length_cm[end >> 1])
                    if walked[end >> 1] and onward_cm <= within_cm:
                        heapq.heappush(queue, (onward_cm, int(ends[end ^ 1])))
        return False

    for edge in outlines[np.argsort(length_cm[outlines], kind="stable")].tolist():
        start, goal = edges.junctions[edge].tolist()
        walked[edge] = not joined(start, goal, int(length_cm[edge]) + TOLERATED_DETOUR_CM)
    return [int(edge) for edge in outlines if not walked[edge]]
