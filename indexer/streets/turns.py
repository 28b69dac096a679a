"""Turn restrictions, built into the graph so that no algorithm needs to know of them.

A restricted junction is replaced by one node for each way of arriving at it, and each of those
gets arcs for its allowed turns alone. Where a restriction runs via ways, "a way of arriving" is
the whole sequence of lanes since its start.
"""

from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from indexer.arrays import Array
from indexer.records import Mode
from indexer.streets.edges import Edges
from indexer.streets.model import PUSH_AGAINST, PUSH_ALONG, Arcs
from indexer.streets.ways import Restriction
from indexer.streets.weights import FAR

Sequence = tuple[int, ...]  # of lanes
LONGEST_VIA = 50  # lanes


@dataclass(frozen=True)
class Turns:
    replaced_lanes: list[int]  # their plain arcs give way to `arcs`
    arcs: Arcs
    junctions: list[int]  # by new node
    restrictions: int  # how many fitted the streets


def split_junctions(
    edges: Edges,
    mode: Mode,
    restrictions: list[Restriction],
    lane_weight: Array,
    lane_node: Array,
    *,
    first_node: int,
    u_turn_weight: int,
) -> Turns:
    """Add nodes from `first_node` on, and point `lane_node` at them."""
    streets = _Streets(edges, mode, lane_weight)
    banned, fitted = set(), 0
    for restriction in dict.fromkeys(restrictions):
        found = {each for each in streets.banned_by(restriction) if not streets.is_walked(each)}
        banned |= found
        fitted += bool(found)
    beginnings = {each[:length] for each in banned for length in range(2, len(each))}

    # Nobody turns round in a restricted junction that has another way out. Its neighbours are
    # split too, so that turning round there to dodge the ban has a price.
    restricted = {streets.head[lane] for each in banned for lane in each[:-1]}
    split = restricted | {streets.head[out] for j in restricted for out in streets.leaving(j)}
    split = {junction for junction in split if not edges.blocked[mode][junction]}
    exits = [lane for junction in sorted(split) for lane in streets.leaving(junction)]
    arrivals: list[Sequence] = [(lane ^ 1,) for lane in exits]
    arrivals += sorted(each for each in beginnings if streets.head[each[-1]] in split)

    # A lane's own tail leads nowhere: it only serves routes that end on the lane.
    node_of = {arrival: node for node, arrival in enumerate(arrivals, first_node + len(exits))}
    for node, lane in enumerate(exits, first_node):
        lane_node[lane, 0], lane_node[lane ^ 1, 1] = node, node_of[lane ^ 1,]

    arcs = array("q")
    for arrival, node in node_of.items():
        junction, back = streets.head[arrival[-1]], arrival[-1] ^ 1
        allowed = [
            lane for lane in streets.leaving(junction) if banned.isdisjoint(_endings(arrival, lane))
        ]
        driven = streets.is_open[arrival[-1]]  # or else the trip starts at the junction
        if (
            driven
            and junction in restricted
            and any(streets.is_open[a] for a in allowed if a != back)
        ):
            allowed = [lane for lane in allowed if lane != back]
        for lane in allowed:
            endings, is_open = _endings(arrival, lane), streets.is_open[lane]
            turns_round = is_open and lane == back and driven
            turn = u_turn_weight if turns_round else 0
            arcs.extend((node, int(lane_node[lane, 0]), turn, -1))
            if is_open:
                onward = next((node_of[e] for e in endings if e in node_of), lane_node[lane, 1])
                arcs.extend((node, int(onward), turn + int(lane_weight[lane]), lane))
    junctions = [streets.head[lane ^ 1] for lane in exits] + [streets.head[a[-1]] for a in arrivals]
    return Turns(exits, Arcs(*np.asarray(arcs).reshape(-1, 4).T), junctions, fitted)


def _endings(arrival: Sequence, lane: int) -> list[Sequence]:
    """The sequences that end by going on into a lane, longest first."""
    return [(*arrival[start:], lane) for start in range(len(arrival))]


def _lookup(lanes: Array, key_of_lane: Array) -> Callable[[int], list[int]]:
    """A function from a key to those of the lanes that have it."""
    lanes = lanes[np.argsort(key_of_lane[lanes], kind="stable")]
    keys = key_of_lane[lanes]

    @cache
    def having(key: int) -> list[int]:
        # With a key of another type, numpy would convert all the keys for each search.
        start, end = keys.searchsorted(np.array([key, key + 1], keys.dtype))
        return list(lanes[start:end].tolist())

    return having


class _Streets:
    """The lanes of the edges that a mode may use, by junction and by way."""

    def __init__(self, edges: Edges, mode: Mode, lane_weight: Array) -> None:
        self.edges, self.mode = edges, mode
        is_open, way = lane_weight < FAR, np.repeat(edges.way_id, 2)
        # A view gives Python's own numbers as quickly as a list, and holds none of them.
        self.is_open, self.way = is_open.data, way.data
        self.head = edges.junctions[:, ::-1].ravel().data
        usable = np.flatnonzero(np.repeat(is_open[::2] | is_open[1::2], 2))
        self.leaving = _lookup(usable, edges.junctions.ravel())
        self.of_way = _lookup(usable, way)

    def is_walked(self, lanes: Sequence) -> bool:
        """Whoever pushes a bike is a walker, and may turn anywhere."""
        kind, pushed = self.edges.labels.kind, (PUSH_ALONG, PUSH_AGAINST)
        return self.mode == "bike" and any(kind[lane >> 1] & pushed[lane & 1] for lane in lanes)

    def onward(self, lane: int) -> list[int]:
        return [each for each in self.leaving(self.head[lane]) if self.is_open[each]]

    def banned_by(self, restriction: Restriction) -> Iterator[Sequence]:
        source, *via, target = restriction.ways
        approaches: Iterable[Sequence] = [
            (lane,) for lane in self.of_way(source) if self.is_open[lane]
        ]
        if via:
            approaches = [each for start in approaches for each in self.through(start, set(via))]
        elif restriction.via_node is not None:
            ids = self.edges.junction_id
            approaches = [a for a in approaches if ids[self.head[a[0]]] == restriction.via_node]
        else:
            return
        for approach in approaches:
            choices = self.onward(approach[-1])
            named = [lane for lane in choices if self.way[lane] == target]
            if source == target and not via and not restriction.only:
                named = [lane for lane in named if lane == approach[-1] ^ 1]
            if named:
                yield from ((*approach, c) for c in choices if (c in named) != restriction.only)

    def through(self, lanes: Sequence, via: set[int]) -> Iterator[Sequence]:
        """Continuations of `lanes` that use every via way and no other."""
        if via <= {self.way[lane] for lane in lanes[1:]}:
            yield lanes
        for lane in self.onward(lanes[-1]):
            fresh = lane not in lanes and lane ^ 1 not in lanes
            if self.way[lane] in via and fresh and len(lanes) < LONGEST_VIA:
                yield from self.through((*lanes, lane), via)
