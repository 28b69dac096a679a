"""Contract a graph: remove its nodes one by one, adding shortcuts that keep all distances.

The next to go is the node that lies lowest and whose removal adds the fewest arcs.
"""

import heapq
from typing import NamedTuple

import numpy as np

from indexer.arrays import Array
from indexer.compiling import helper, kernel
from indexer.streets.weights import FAR

# A link holds both arcs between a node and one neighbour: column WEIGHT is the arc out, and
# WEIGHT + 1 the arc in. Likewise for CONTENT.
NEIGHBOUR, HOPS, WEIGHT, CONTENT, LINK_COLUMNS = 0, 1, 2, 4, 6
START, COUNT, ROOM = 0, 1, 2
WITNESS_SETTLES = 300  # a search cut short only costs a needless shortcut


class Contracted(NamedTuple):
    level: Array  # by node; every link leads to a higher level
    span: Array  # by node: the START and COUNT of its links
    links: Array
    halves: Array


def contract(
    node_count: int, tail: Array, head: Array, weight: Array, content: Array, *, two_way: bool
) -> Contracted:
    """`two_way` says that nearly every arc has an equal one back, which halves the searches."""
    arcs = np.c_[tail, head, weight, content].astype(np.int64)[tail != head]
    room = np.bincount(arcs[:, :2].ravel(), minlength=node_count) // (1 + two_way) + 1
    capacity = 8 * int(room.sum()) + 64
    while True:
        level, span = np.zeros(node_count, np.int64), np.zeros((node_count, 3), np.int64)
        span[:, START], span[:, ROOM] = np.cumsum(room) - room, room
        links = np.empty((capacity, LINK_COLUMNS), np.int64)
        halves = np.empty((capacity, 2), np.int32)
        # The first free link and the first free row of halves.
        free = np.array([room.sum(), 0], np.int64)
        label = np.zeros(node_count, np.int64)
        if _contract(arcs, two_way, level, span, links, halves, free, label, label.copy()):
            return Contracted(level, span, links, halves[: free[1]])
        capacity *= 4


@helper
def _link(span: Array, links: Array, free: Array, node: int, neighbour: int) -> int:
    """The row of the node's link to a neighbour, made if need be. -1 when out of room."""
    start, count = span[node, START], span[node, COUNT]
    for row in range(start, start + count):
        if links[row, NEIGHBOUR] == neighbour:
            return row
    if count == span[node, ROOM]:
        if free[0] + 2 * count > len(links):
            return -1
        for i in range(count):
            for column in range(LINK_COLUMNS):
                links[free[0] + i, column] = links[start + i, column]
        start = span[node, START] = free[0]
        span[node, ROOM] = 2 * count
        free[0] += 2 * count
    span[node, COUNT] += 1
    new: int = start + count
    links[new, NEIGHBOUR], links[new, WEIGHT], links[new, WEIGHT + 1] = neighbour, FAR, FAR
    # A closed direction is never read, but it is stored, and equal builds must give equal files.
    links[new, CONTENT], links[new, CONTENT + 1] = 0, 0
    return new


@helper
def _add_arc(
    span: Array, links: Array, free: Array,
    tail: int, head: int, weight: int, content: int, hops: int,
) -> bool:  # fmt: skip
    for side in range(2):
        row = _link(span, links, free, head if side else tail, tail if side else head)
        if row < 0:
            return False
        if weight < links[row, WEIGHT + side]:
            links[row, WEIGHT + side], links[row, CONTENT + side] = weight, content
            links[row, HOPS] = hops
    return True


@helper
def _find_shortcuts(
    span: Array, links: Array, node: int, symmetric: bool, label: Array, wanted: Array,
    queue: list[tuple[int, int]], touched: list[int], shortcuts: list[tuple[int, int]],
) -> None:  # fmt: skip
    """List the pairs of links (in, out) with no witness: a path as good that avoids the node.

    A `symmetric` node's links are equal both ways. One search then serves both directions of a
    pair, provided that the witness is made of such links too.
    """
    shortcuts.clear()
    start, end = span[node, START], span[node, START] + span[node, COUNT]
    for inward in range(start, end):
        if links[inward, WEIGHT + 1] == FAR:
            continue
        first_out = inward + 1 if symmetric else start
        missing, bound = 0, -FAR
        for out in range(first_out, end):
            if out != inward and links[out, WEIGHT] < FAR:
                through = links[inward, WEIGHT + 1] - FAR + links[out, WEIGHT]
                wanted[links[out, NEIGHBOUR]] = through
                missing, bound = missing + 1, max(bound, through)

        source = links[inward, NEIGHBOUR]
        label[source], label[node] = -FAR, -FAR
        touched.append(source)
        queue.append((-FAR, source))
        settles = WITNESS_SETTLES
        while queue and missing and settles:
            reached, here = heapq.heappop(queue)
            if reached > label[here]:
                continue
            settles -= 1
            for row in range(span[here, START], span[here, START] + span[here, COUNT]):
                there, onward = links[row, NEIGHBOUR], reached + links[row, WEIGHT]
                if onward <= bound and onward < label[there]:
                    if symmetric and links[row, WEIGHT] != links[row, WEIGHT + 1]:
                        continue
                    label[there] = onward
                    touched.append(there)
                    heapq.heappush(queue, (onward, there))
                    if onward <= wanted[there] < 0:
                        wanted[there] = 0
                        missing -= 1

        for out in range(first_out, end):
            if wanted[links[out, NEIGHBOUR]] < 0:
                wanted[links[out, NEIGHBOUR]] = 0
                shortcuts.append((inward, out))
        queue.clear()
        while touched:
            label[touched.pop()] = 0
    label[node] = 0


@kernel
def _contract(
    arcs: Array, two_way: bool, level: Array, span: Array, links: Array, halves: Array,
    free: Array, label: Array, wanted: Array,
) -> bool:  # fmt: skip
    for i in range(len(arcs)):
        if not _add_arc(span, links, free, arcs[i, 0], arcs[i, 1], arcs[i, 2], arcs[i, 3], 1):
            return False
    queue, touched, shortcuts = [(0, 0)][:0], [0][:0], [(0, 0)][:0]
    # Priorities are refreshed lazily, when a node comes up. All start at zero.
    waiting = [(0, node) for node in range(len(level))]
    while waiting:
        _, node = heapq.heappop(waiting)
        start, end = span[node, START], span[node, START] + span[node, COUNT]
        symmetric = two_way
        for row in range(start, end):
            symmetric &= links[row, WEIGHT] == links[row, WEIGHT + 1]
        _find_shortcuts(span, links, node, symmetric, label, wanted, queue, touched, shortcuts)
        removed, removed_hops, added_hops = 1, 1, 0
        for row in range(start, end):
            ways = 1 if symmetric else (links[row, WEIGHT] < FAR) + (links[row, WEIGHT + 1] < FAR)
            removed, removed_hops = removed + ways, removed_hops + ways * links[row, HOPS]
        for inward, out in shortcuts:
            added_hops += links[inward, HOPS] + links[out, HOPS]
        cost = level[node] + 4 * len(shortcuts) / removed + 2 * added_hops / removed_hops
        if waiting and int(1000 * cost) > waiting[0][0]:
            heapq.heappush(waiting, (int(1000 * cost), node))
            continue

        for row in range(start, end):
            neighbour = links[row, NEIGHBOUR]
            level[neighbour] = max(level[neighbour], level[node] + 1)
            gone = _link(span, links, free, neighbour, node)
            span[neighbour, COUNT] -= 1
            for column in range(LINK_COLUMNS):
                links[gone, column] = links[span[neighbour, START] + span[neighbour, COUNT], column]
        for first, second in shortcuts:
            for mirrored in range(1 + symmetric):
                inward, out = (second, first) if mirrored else (first, second)
                tail, head = links[inward, NEIGHBOUR], links[out, NEIGHBOUR]
                weight = links[inward, WEIGHT + 1] + links[out, WEIGHT]
                hops, new = links[inward, HOPS] + links[out, HOPS], free[1]
                if new == len(halves):
                    return False
                if not _add_arc(span, links, free, tail, head, weight, new, hops):
                    return False
                halves[new, 0], halves[new, 1] = links[inward, CONTENT + 1], links[out, CONTENT]
                free[1] += 1
    return True
