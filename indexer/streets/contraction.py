"""Contract one region: remove its nodes one by one, adding shortcuts that keep all distances.

The next to go is the node that lies lowest and whose removal adds the fewest arcs.
"""

import heapq
from typing import NamedTuple

import numpy as np

from indexer.arrays import Array, ranges
from indexer.compiling import helper, kernel, signed
from indexer.streets.links import (
    CONTENT,
    COUNT,
    HOPS,
    LINK_COLUMNS,
    NEIGHBOUR,
    ROOM,
    START,
    WEIGHT,
    Links,
    add_arc,
    unlink,
)
from indexer.streets.weights import FAR, LOW_HALF
from indexer.streets.witnesses import Witnessing, find_shortcuts

# What makes a node wait: each level below it, and the arcs and hops that its removal adds for each
# that it takes away.
LEVEL_COST, ARC_COST, HOP_COST = 1000, 4000, 2000
# A node goes if it is within this of the best, which spares many second looks.
TOLERATED_COST = 500


class Shortcuts(NamedTuple):
    """Arcs, each of which stands for `hops` arcs of the graph."""

    tail: Array
    head: Array
    weight: Array
    content: Array  # as in Hierarchy
    hops: Array


class Removed(NamedTuple):
    """Nodes, with the links that each had when it went. They all lead to higher levels."""

    node: Array
    link_count: Array
    neighbour: Array  # by link
    weight: Array  # by link: out, in
    content: Array


class Contracted(NamedTuple):
    removed: Removed
    remaining: Shortcuts
    halves: Array
    level: Array


def contract(
    arcs: Shortcuts, level: Array, removable: Array, spared: int, first_half: int, *, two_way: bool
) -> Contracted:
    """Remove all but `spared` of the `removable` nodes. New shortcuts count from `first_half`.

    `two_way` says that nearly every arc has an equal one back, which halves the searches.
    """
    count = len(level)
    room = np.bincount(np.r_[arcs.tail, arcs.head], minlength=count) // (1 + two_way) + 1
    capacity = 8 * int(room.sum()) + 64
    while True:
        span, raised, is_gone = np.zeros((count, 3), np.int64), level.copy(), np.zeros(count, bool)
        span[:, START], span[:, ROOM] = np.cumsum(room) - room, room
        links = Links(span, np.empty((capacity, LINK_COLUMNS), np.int64), np.array([room.sum()]))
        halves = np.empty((capacity, 2), np.int32)
        added = _contract(
            arcs, two_way, removable, spared, first_half,
            links, raised, is_gone, halves, Witnessing.for_nodes(count),
        )  # fmt: skip
        if added >= 0:
            break
        capacity *= 4
    gone, kept = _removed(links, np.flatnonzero(is_gone)), np.flatnonzero(~is_gone)
    return Contracted(gone, _arcs_out_of(links, kept), halves[:added].copy(), raised)


def _rows_of(links: Links, nodes: Array) -> tuple[Array, Array]:
    counts = links.span[nodes, COUNT]
    return links.rows[ranges(links.span[nodes, START], counts)], counts


def _removed(links: Links, nodes: Array) -> Removed:
    rows, counts = _rows_of(links, nodes)
    neighbour, content = rows[:, NEIGHBOUR].astype(np.int32), rows[:, CONTENT:].astype(np.int32)
    weight = rows[:, WEIGHT : WEIGHT + 2].copy()
    return Removed(nodes, counts.astype(np.int32), neighbour, weight, content)


def _arcs_out_of(links: Links, nodes: Array) -> Shortcuts:
    rows, counts = _rows_of(links, nodes)
    is_open = rows[:, WEIGHT] < FAR
    head, content, hops = rows[is_open][:, [NEIGHBOUR, CONTENT, HOPS]].T.astype(np.int32, "C")
    tail = np.repeat(nodes, counts)[is_open].astype(np.int32)
    return Shortcuts(tail, head, rows[is_open, WEIGHT], content, hops)


@kernel
def _contract(
    arcs: Shortcuts, two_way: bool, removable: Array, spared: int, first_half: int,
    links: Links, level: Array, is_gone: Array, halves: Array, memory: Witnessing,
) -> int:  # fmt: skip
    """Gives the count of shortcuts that it added, or -1 when out of room."""
    span, rows, _ = links
    for i in range(len(arcs.tail)):
        tail, head = signed(arcs.tail[i]), signed(arcs.head[i])
        content, hops = signed(arcs.content[i]), signed(arcs.hops[i])
        if tail != head and not add_arc(links, tail, head, arcs.weight[i], content, hops):
            return -1
    shortcuts, added = [(0, 0)][:0], 0
    # A key is a cost above a node. Costs start at zero, and are refreshed when a node comes up.
    waiting = [signed(node) for node in removable]
    while len(waiting) > spared:
        node = heapq.heappop(waiting) & LOW_HALF
        start, end = span[node, START], span[node, START] + span[node, COUNT]
        symmetric = two_way
        for row in range(start, end):
            symmetric &= rows[row, WEIGHT] == rows[row, WEIGHT + 1]
        find_shortcuts(links, memory, node, symmetric, shortcuts)
        cost = LEVEL_COST * level[node] + _burden(rows, start, end, symmetric, shortcuts)
        if waiting and cost > (waiting[0] >> 32) + TOLERATED_COST:
            heapq.heappush(waiting, cost << 32 | node)
            continue

        is_gone[node] = True
        for row in range(start, end):
            neighbour = rows[row, NEIGHBOUR]
            level[neighbour] = max(level[neighbour], level[node] + 1)
            unlink(links, neighbour, node)
        for one, other in shortcuts:
            for mirrored in range(1 + symmetric):
                inward, out = (other, one) if mirrored else (one, other)
                tail, head = rows[inward, NEIGHBOUR], rows[out, NEIGHBOUR]
                weight = rows[inward, WEIGHT + 1] + rows[out, WEIGHT]
                hops = rows[inward, HOPS] + rows[out, HOPS]
                if added == len(halves):
                    return -1
                if not add_arc(links, tail, head, weight, first_half + added, hops):
                    return -1
                halves[added, 0], halves[added, 1] = rows[inward, CONTENT + 1], rows[out, CONTENT]
                added += 1
    return added


@helper
def _burden(
    rows: Array, start: int, end: int, symmetric: bool, shortcuts: list[tuple[int, int]]
) -> int:
    """What the shortcuts cost that would replace the links from `start` to `end`."""
    removed, removed_hops, added_hops = 1, 1, 0
    for row in range(start, end):
        ways = 1 if symmetric else (rows[row, WEIGHT] < FAR) + (rows[row, WEIGHT + 1] < FAR)
        removed, removed_hops = removed + ways, removed_hops + ways * rows[row, HOPS]
    for inward, out in shortcuts:
        added_hops += rows[inward, HOPS] + rows[out, HOPS]
    return ARC_COST * len(shortcuts) // removed + HOP_COST * added_hops // removed_hops
