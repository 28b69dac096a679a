"""Lay out a contraction hierarchy for sweeping, and search it upwards.

A set of nodes is a bitset in two layers: `marks` has a bit for each node, and `summary` a bit for
each word of marks. Going through it in order costs next to nothing where it is empty.
"""

import math
import mmap
from typing import Any, NamedTuple, Self

import numpy as np
from numba.cpython.unsafe import numbers

from indexer.arrays import Array, frozen, ranges, starts_of
from indexer.compiling import helper, kernel
from indexer.progress import Advance
from indexer.streets.contraction import Removed, Shortcuts
from indexer.streets.model import BACKWARD, FORWARD, Arcs, Hierarchy, Lanes
from indexer.streets.regions import Contraction
from indexer.streets.weights import FAR, lane_part

NEIGHBOURHOOD_NODES = 4096
SPARE = 2
leading_zeros: Any = numbers.leading_zeros
trailing_zeros: Any = numbers.trailing_zeros


class Scratch(NamedTuple):
    """Working memory for one search at a time. Labels and marks are zero between searches."""

    label: Array  # [row, node], where the rows are FORWARD, BACKWARD and SPARE
    parent: Array  # [row, node]: the node before it << 32 | the arc from there
    visited: Array  # [row]: the nodes that have labels
    marks: Array
    summary: Array

    @classmethod
    def for_nodes(cls, count: int) -> Self:
        words = count // 64 + 2
        label, parent, visited = (
            _sparse_zeros((3, 64 * words), kind) for kind in ("i8", "i8", "i4")
        )
        marks, summary = np.zeros(words, np.int64), np.zeros(words // 64 + 1, np.int64)
        return cls(label, parent, visited, marks, summary)


def _sparse_zeros(shape: tuple[int, int], kind: str) -> Array:
    """Only the pages that are written take memory. numpy would ask for pages of 2 MB."""
    size = np.dtype(kind).itemsize * math.prod(shape)
    return np.frombuffer(mmap.mmap(-1, size, access=mmap.ACCESS_COPY), kind).reshape(shape)


def build_hierarchy(
    node_count: int, arcs: Arcs, advance: Advance, *, two_way: bool
) -> tuple[Hierarchy, Array]:
    """The hierarchy, and each node's number in it. Neighbours must come with nearby numbers.

    Nodes are numbered level by level from the top. Within a level, a neighbourhood's nodes lie
    together, sorted by degree so that the processor can predict the sweep's inner loop.
    """
    hops = np.broadcast_to(np.int32(1), len(arcs.lane))
    done = Contraction(node_count, Shortcuts(*arcs[:3], -2 - arcs.lane, hops), two_way=two_way)
    done.run(advance)
    degree = np.zeros((2, node_count), np.int32)
    for removed in done.removed:
        for direction in (FORWARD, BACKWARD):
            degree[direction, removed.node] = _open_links(removed, direction)[1]
    neighbourhood = np.arange(node_count, dtype=np.int32) // NEIGHBOURHOOD_NODES
    order = np.lexsort((degree[BACKWARD], neighbourhood, -done.level))
    number = inverse_of(order)

    # A symmetric graph's arcs up are its arcs down, so both directions share them.
    symmetric = all(np.array_equal(*each.weight.T) for each in done.removed)
    directions = (FORWARD,) if symmetric else (FORWARD, BACKWARD)
    firsts, total = [], 0
    for direction in directions:
        firsts.append((total + starts_of(degree[direction, order])).astype(np.uint32))
        total = int(firsts[-1][-1])
    upper, weight = np.empty(total, np.uint32), np.empty(total, np.int64)
    content = np.empty((total, 2), np.int32)
    while done.removed:
        removed = done.removed.pop()
        for direction in directions:
            kept, counts = _open_links(removed, direction)
            rows = ranges(firsts[direction][number[removed.node]].astype(np.int64), counts)
            upper[rows] = number[removed.neighbour[kept]]
            weight[rows], content[rows] = removed.weight[kept, direction], removed.content[kept]
    hierarchy = Hierarchy(
        first=frozen([firsts[0], firsts[-1]], np.uint32),
        upper=frozen(upper, np.uint32),
        weight=frozen(weight, np.int64),
        content=frozen(content, np.int32),
        halves=frozen(np.concatenate(done.halves), np.int32),
    )
    return hierarchy, number


def inverse_of(order: Array) -> Array:
    """Where each row stands in an order."""
    place = np.empty(len(order), np.int32)
    place[order] = np.arange(len(order), dtype=np.int32)
    return place


def _open_links(removed: Removed, direction: int) -> tuple[Array, Array]:
    """Which links have an arc in this direction, and how many each node has."""
    kept = removed.weight[:, direction] < FAR
    return kept, np.diff(starts_of(kept)[starts_of(removed.link_count)])


@helper
def mark(scratch: Scratch, word: int, bits: int) -> None:
    scratch.marks[word] |= bits
    scratch.summary[word >> 6] |= 1 << (word & 63)


@helper
def seed(scratch: Scratch, direction: int, node: int, weight: int, tag: int) -> None:
    """Start a climb at a node. Its parent becomes -1 - tag."""
    if weight - FAR < scratch.label[direction, node]:
        scratch.label[direction, node], scratch.parent[direction, node] = weight - FAR, -1 - tag
        mark(scratch, node >> 6, 1 << (node & 63))


@helper
def seed_spot(lanes: Lanes, scratch: Scratch, direction: int, edge: int, share: int) -> None:
    """Start a climb from a spot on an edge, or towards it. The lanes are the seeds' tags."""
    for lane in range(2 * edge, 2 * edge + 2):
        weight = lane_part(lanes.weight, lane, share, 1 - direction)
        seed(scratch, direction, lanes.node[lane, 1 - direction], weight, lane)


@helper
def climb(hierarchy: Hierarchy, scratch: Scratch, direction: int, bound: int) -> int:
    """Label all that lies above the seeds within a weight. Gives the count of visited nodes.

    Arcs only lead to lower numbers, so going by number needs no priority queue.
    """
    first, upper, weight = hierarchy.first[direction], hierarchy.upper, hierarchy.weight
    label, parent = scratch.label[direction], scratch.parent[direction]
    marks, summary, count = scratch.marks, scratch.summary, 0
    for top in range(len(summary) - 1, -1, -1):
        while summary[top]:
            word = top * 64 + 63 - leading_zeros(summary[top])
            while marks[word]:
                node = word * 64 + 63 - leading_zeros(marks[word])
                marks[word] ^= 1 << (node & 63)
                scratch.visited[direction, count] = node
                count += 1
                reached = label[node]
                if reached > bound - FAR:
                    continue
                arc, end = first[node], first[node + 1]
                while arc != end:
                    above, onward = upper[arc], reached + weight[arc]
                    before = label[above]
                    if before == 0:
                        marks[above >> 6] |= 1 << (above & 63)
                        summary[above >> 12] |= 1 << (above >> 6 & 63)
                    # Which arc wins is a coin toss to the processor, so no branch depends on it.
                    loses = (before - onward - 1) >> 63
                    parent[above] = parent[above] & loses | (node << 32 | arc) & ~loses
                    label[above] = min(before, onward)
                    arc = np.uint32(arc + 1)
            summary[top] ^= 1 << (word & 63)
    return count


@kernel
def forget(scratch: Scratch, direction: int, count: int) -> None:
    for i in range(count):
        scratch.label[direction, scratch.visited[direction, i]] = 0
