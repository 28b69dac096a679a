"""Dijkstra's algorithm and A*, which differ only in their guess of what remains.

A trip's two ends are extra nodes, joined to the graph by five extra arcs: out along either lane
of the first edge, in along either lane of the last, and straight along a shared edge.
"""

import heapq
import math
from typing import NamedTuple

import numpy as np

from indexer.arrays import Array
from indexer.compiling import helper, kernel, signed
from indexer.streets.boxes import METRES_PER_UNIT
from indexer.streets.hierarchy import SPARE, Scratch, climb, forget, seed_spot
from indexer.streets.model import BACKWARD, FORWARD, Graph, Hierarchy, Lanes
from indexer.streets.weights import FAR, LOW_HALF, along_edge, lane_part

# Guesses: nothing (Dijkstra), as the crow flies (A*), or the truth as the hierarchy knows it.
BLIND, STRAIGHT_LINE, INFORMED = 0, 1, 2
TAIL, HEAD, WEIGHT, LANE = 0, 1, 2, 3
EXTRA_ARCS = 5
UNREACHABLE = 1  # a remembered guess; labels are negative and 0 is "not worked out"
TOLL_STEPS = 8  # each toll on a lane adds an eighth to its cost


class Goal(NamedTuple):
    guess: int
    lat: float
    lon: float
    squeeze: float
    cost_per_m: float  # of the high half of a weight
    edge: int  # the edges of the two ends. Only the extra arcs run along them.
    end_edge: int


@kernel
def extra_arcs(
    lanes: Lanes, node_count: int, edge: int, share: int, end_edge: int, end_share: int
) -> Array:
    """Rows of TAIL, HEAD, WEIGHT and LANE. An `end_edge` of -1 makes a search with no end."""
    arcs, start, end = np.empty((EXTRA_ARCS, 4), np.int64), node_count, node_count + 1
    for i in range(EXTRA_ARCS):
        if i < 2:
            lane = 2 * edge + i
            arc = (
                start,
                signed(lanes.node[lane, 1]),
                lane_part(lanes.weight, lane, share, 1),
                lane,
            )
        elif i < 4 and end_edge >= 0:
            lane = 2 * end_edge + i - 2
            arc = (
                signed(lanes.node[lane, 0]),
                end,
                lane_part(lanes.weight, lane, end_share, 0),
                lane,
            )
        else:
            weight = along_edge(lanes.weight, edge, share, end_share) if edge == end_edge else FAR
            arc = (start, end, weight, 2 * edge + (end_share < share))
        arcs[i, TAIL], arcs[i, HEAD], arcs[i, WEIGHT], arcs[i, LANE] = arc
    return arcs


@kernel
def inform(lanes: Lanes, hierarchy: Hierarchy, scratch: Scratch, edge: int, share: int) -> int:
    """Prepare INFORMED guesses towards a spot. Gives the count of BACKWARD labels to forget."""
    seed_spot(lanes, scratch, BACKWARD, edge, share)
    return climb(hierarchy, scratch, BACKWARD, FAR)


@kernel
def best_first(
    graph: Graph, hierarchy: Hierarchy, scratch: Scratch, counts: Array, goal: Goal, extra: Array,
    source: int, spent: int, banned: Array, tolls: Array, bound: int, low_bound: int,
) -> tuple[int, Array]:  # fmt: skip
    """The weight and arcs of the best path from `source`, where `spent` is already used up.

    It takes none of the `banned` arcs out of the source, and passes no node that has a label. It
    gives up, with FAR, past `bound` or once every open path's low half is past `low_bound`. The
    labels stay in the scratch, and `counts` says how many there are in each row.
    """
    first_arc, arc_head, arc_weight, arc_lane, _ = graph
    label, parent = scratch.label[FORWARD], scratch.parent[FORWARD]
    start, end, arc_count = len(first_arc) - 1, len(first_arc), len(arc_head)
    label[source] = spent - FAR
    scratch.visited[FORWARD, counts[FORWARD]] = source
    counts[FORWARD] += 1
    # Of equal keys, the path that has come furthest goes first.
    queue, promising = [(0, FAR - spent, source)], 1
    while queue and promising:
        _, left, node = heapq.heappop(queue)
        promising -= -left & LOW_HALF <= low_bound
        if -left > label[node]:
            continue
        if node == end:
            return label[end] + FAR, _arcs_between(parent, source, end)
        low, high = (
            (0, 0) if node == start else (signed(first_arc[node]), signed(first_arc[node + 1]))
        )
        for i in range(low, high + EXTRA_ARCS):
            if i < high:
                arc, head, weight, lane = i, signed(arc_head[i]), arc_weight[i], signed(arc_lane[i])
                if lane >= 0 and (lane >> 1 == goal.edge or lane >> 1 == goal.end_edge):
                    continue
            elif extra[i - high, TAIL] == node:
                arc, head = arc_count + i - high, extra[i - high, HEAD]
                weight, lane = extra[i - high, WEIGHT], extra[i - high, LANE]
            else:
                continue
            if lane >= 0 and weight < FAR and tolls[lane >> 1]:
                weight += (weight >> 32) * tolls[lane >> 1] // TOLL_STEPS << 32
            onward = weight - left
            if onward >= label[head] or (node == source and _holds(banned, arc)):
                continue
            guess = 0 if head == end else _guess(graph, hierarchy, scratch, counts, goal, head)
            if guess == FAR or onward + guess > bound - FAR:
                continue
            if label[head] == 0:
                scratch.visited[FORWARD, counts[FORWARD]] = head
                counts[FORWARD] += 1
            label[head], parent[head] = onward, node << 32 | arc
            promising += onward & LOW_HALF <= low_bound
            heapq.heappush(queue, (onward + guess, -onward, head))
    return FAR, np.empty(0, np.int64)


@kernel
def spur_paths(
    graph: Graph, hierarchy: Hierarchy, scratch: Scratch, counts: Array, goal: Goal, extra: Array,
    path: Array, fork: int, banned: Array, tolls: Array, bound: int,
) -> tuple[Array, Array]:  # fmt: skip
    """One round of Yen's algorithm: the best way to leave `path` at each arc from `fork` on.

    Gives rows of (weight, the arc left at, start, end), and the arcs that start and end index.
    """
    arc_count, node, spent = len(graph.head), len(graph.point), signed(0)
    rows, found, count = np.empty((len(path), 4), np.int64), [0][:0], 0
    for i in range(len(path)):
        if i >= fork:
            avoided = banned if i == fork else path[i : i + 1]
            weight, arcs = best_first(
                graph, hierarchy, scratch, counts, goal, extra,
                node, spent, avoided, tolls, bound, signed(LOW_HALF),
            )  # fmt: skip
            if weight < FAR:
                rows[count, 0], rows[count, 1], rows[count, 2] = weight, i, len(found)
                for arc in arcs:
                    found.append(arc)
                rows[count, 3] = len(found)
                count += 1
            while counts[FORWARD] > i:
                counts[FORWARD] -= 1
                scratch.label[FORWARD, scratch.visited[FORWARD, counts[FORWARD]]] = 0
        # The path so far keeps the best of labels, so that no spur loops back onto it.
        scratch.label[FORWARD, node], scratch.visited[FORWARD, i] = -FAR, node
        counts[FORWARD] = i + 1
        if path[i] < arc_count:
            node, spent = signed(graph.head[path[i]]), spent + graph.weight[path[i]]
        else:
            node, spent = (
                extra[path[i] - arc_count, HEAD],
                spent + extra[path[i] - arc_count, WEIGHT],
            )
    forget(scratch, FORWARD, counts[FORWARD])
    counts[FORWARD] = 0
    return rows[:count], np.array(found)


@helper
def _holds(values: Array, wanted: int) -> bool:
    held = False
    for value in values:
        held |= value == wanted
    return held


@helper
def _arcs_between(parent: Array, source: int, end: int) -> Array:
    arcs = [0][:0]
    while end != source:
        arcs.append(parent[end] & LOW_HALF)
        end = parent[end] >> 32
    arcs.reverse()
    return np.array(arcs)


@helper
def _guess(
    graph: Graph, hierarchy: Hierarchy, scratch: Scratch, counts: Array, goal: Goal, node: int
) -> int:
    """A lower bound on the weight from a node to the goal. FAR if there is no way."""
    if goal.guess == BLIND:
        return 0
    if goal.guess == STRAIGHT_LINE:
        north, east = graph.point[node, 0] - goal.lat, graph.point[node, 1] - goal.lon
        metres = math.sqrt(north**2 + (east * goal.squeeze) ** 2) * METRES_PER_UNIT
        # A metre is given away for rounding, and for ends that were moved onto a junction.
        return int(max(metres - 1, 0) * goal.cost_per_m) << 32

    # The way on from a node is down to the goal, or up one arc and on from there.
    first, upper = hierarchy.first[FORWARD], hierarchy.upper
    known, stack, depth = scratch.label[SPARE], scratch.parent[SPARE], 0
    arc = signed(first[node])
    while known[node] == 0:
        while arc < first[node + 1] and known[upper[arc]]:
            arc += 1
        if arc < first[node + 1]:
            stack[depth], depth = node << 32 | arc, depth + 1
            node, arc = signed(upper[arc]), signed(first[upper[arc]])
            continue
        best = scratch.label[BACKWARD, node]
        for each in range(first[node], first[node + 1]):
            best = min(best, known[upper[each]] + hierarchy.weight[each])
        known[node] = best if best < 0 else UNREACHABLE
        scratch.visited[SPARE, counts[SPARE]] = node
        counts[SPARE] += 1
        if depth:
            depth -= 1
            node, arc = stack[depth] >> 32, stack[depth] & LOW_HALF
    return FAR if known[node] == UNREACHABLE else int(known[node]) + FAR
