"""Which shortcuts a node's removal needs: those with no witness, a path as good that avoids it."""

from typing import NamedTuple, Self

import numpy as np

from indexer.arrays import Array
from indexer.compiling import helper
from indexer.streets.links import COUNT, NEIGHBOUR, START, WEIGHT, Links
from indexer.streets.weights import FAR, LOW_HALF

MOST_SETTLES = 3_000  # a search cut short only costs a needless shortcut


class Witnessing(NamedTuple):
    """Working memory. Labels and wants are zero between searches."""

    label: Array  # by node
    wanted: Array  # by node: the label that a witness must match
    touched: Array  # the nodes that have labels
    heap: Array  # a label's high half, with the node as the low half

    @classmethod
    def for_nodes(cls, count: int) -> Self:
        return cls(*(np.zeros(count + 1, np.int64) for _ in cls._fields))


@helper
def find_shortcuts(
    links: Links, memory: Witnessing, node: int, symmetric: bool, shortcuts: list[tuple[int, int]]
) -> None:
    """List the pairs of links (in, out) that need a shortcut.

    A `symmetric` node's links are equal both ways. One search then serves both directions of a
    pair, provided that the witness is made of such links too.
    """
    (span, rows, _), (label, wanted, touched, heap) = links, memory
    shortcuts.clear()
    start, end = span[node, START], span[node, START] + span[node, COUNT]
    label[node] = -FAR
    for inward in range(start, end):
        if rows[inward, WEIGHT + 1] == FAR:
            continue
        first_out = inward + 1 if symmetric else start
        missing, bound = 0, -FAR
        for out in range(first_out, end):
            if out != inward and rows[out, WEIGHT] < FAR:
                through = rows[inward, WEIGHT + 1] - FAR + rows[out, WEIGHT]
                wanted[rows[out, NEIGHBOUR]] = through
                missing, bound = missing + 1, max(bound, through)

        source = rows[inward, NEIGHBOUR]
        label[source], touched[0], heap[0] = -FAR, source, -FAR | source
        labelled, waiting, left = 1, 1, MOST_SETTLES
        while waiting and missing and left and heap[0] & ~LOW_HALF <= bound:
            here = heap[0] & LOW_HALF
            reached, is_stale = label[here], heap[0] & ~LOW_HALF > label[here]
            waiting -= 1
            _sink(heap, waiting)
            if is_stale:
                continue
            left -= 1
            before = missing
            for row in range(span[here, START], span[here, START] + span[here, COUNT]):
                there = np.uint32(rows[np.uint32(row), NEIGHBOUR])
                onward = reached + rows[np.uint32(row), WEIGHT]
                if (onward <= bound) & (onward < label[there]):
                    if symmetric and rows[row, WEIGHT] != rows[row, WEIGHT + 1]:
                        continue
                    touched[labelled] = there
                    labelled += label[there] == 0
                    label[there] = onward
                    if waiting < len(heap):
                        _rise(heap, waiting, onward & ~LOW_HALF | rows[row, NEIGHBOUR])
                        waiting += 1
                    if onward <= wanted[there] < 0:
                        wanted[there] = 0
                        missing -= 1
            if missing < before:
                # The search need only go as far as the witnesses that are still missing.
                bound = -FAR
                for out in range(first_out, end):
                    bound = max(bound, wanted[rows[out, NEIGHBOUR]] or -FAR)

        for out in range(first_out, end):
            if wanted[rows[out, NEIGHBOUR]] < 0:
                wanted[rows[out, NEIGHBOUR]] = 0
                shortcuts.append((inward, out))
        for i in range(labelled):
            label[touched[i]] = 0
    label[node] = 0


# Much of a build's time goes on this heap, and numba's heapq is slower.


@helper
def _rise(heap: Array, at: int, key: int) -> None:
    """Add a key to a heap that has `at` of them."""
    while at and heap[np.uint32((at - 1) >> 1)] > key:
        heap[np.uint32(at)] = heap[np.uint32((at - 1) >> 1)]
        at = (at - 1) >> 1
    heap[np.uint32(at)] = key


@helper
def _sink(heap: Array, count: int) -> None:
    """Drop the least key, leaving `count`."""
    key, at, child = heap[count], 0, 1
    while child < count:
        child += heap[np.uint32(child + 1)] < heap[np.uint32(child)]
        if heap[np.uint32(child)] >= key:
            break
        heap[np.uint32(at)] = heap[np.uint32(child)]
        at, child = child, 2 * child + 1
    heap[np.uint32(at)] = key
