"""Searches between two spots on the graph itself: Dijkstra, A*, Yen, and routes that differ."""

import heapq
import itertools
import math
from collections.abc import Generator, Iterator

import numpy as np

from indexer.arrays import Array
from indexer.geometry import METRES_PER_DEGREE
from indexer.records import Algorithm, Mode
from indexer.streets.hierarchy import Scratch, forget
from indexer.streets.model import BACKWARD, FORWARD, Network, Streets
from indexer.streets.snapping import Spot
from indexer.streets.weights import FAR, LOW_HALF, UNITS_PER_DEGREE, WHOLE, unpack
from search_app.routing import search
from search_app.routing.paths import Path, draw, summit_paths
from search_app.routing.search import BLIND, INFORMED, LANE, STRAIGHT_LINE, WEIGHT, Goal

# Centimetres used of each (tail, head, length), so that two ways drawn on one line count as one.
Stretches = dict[tuple[int, ...], float]
GUESSES = {"dijkstra": BLIND, "astar": STRAIGHT_LINE, "yen": INFORMED}
NO_ARCS = np.zeros(0, np.int64)

# Slack on top of the best route's cost: a share of it, and an allowance in cm or ms.
ALTERNATIVE_SLACK, ALTERNATIVE_ALLOWANCE = 0.5, 40_000
YEN_PATHS_TRIED = 20
TOLL_ROUNDS = 16
# Beyond this length, a search with tolls would cover much of a country.
LONG_TRIP_M, SUMMITS_TRIED = 50_000, 300
# The two pavements of a street share no edge, yet nobody would call them two routes.
STREET_WIDTH_M, MOST_ALONGSIDE = 25.0, 0.8
POINTS_COMPARED = 150


class PathSearch:
    """Borrows a clean scratch, which is clean again after `close`."""

    def __init__(
        self,
        streets: Streets,
        mode: Mode,
        scratch: Scratch,
        tolls: Array,
        start: Spot,
        end: Spot | None,
        algorithm: Algorithm,
    ) -> None:
        self.streets = streets
        self.network: Network = streets.networks[mode]
        self.length_cm, self.scratch, self.tolls = streets.labels.length_cm, scratch, tolls
        self.start, self.end = start, end or start._replace(edge=-1)
        lanes, graph, pace = self.network.lanes, self.network.graph, self.network.pace
        self.source = len(graph.point)
        self.extra = search.extra_arcs(lanes, self.source, *start[:2], *self.end[:2])
        self.counts, self.most_labels = np.zeros(3, np.int64), 0
        if algorithm == "yen":
            hierarchy = self.network.hierarchy
            self.counts[BACKWARD] = search.inform(lanes, hierarchy, scratch, *self.end[:2])
        squeeze = math.cos(math.radians(max(map(abs, streets.bounds[::2]))))
        cost_per_m = pace.metres * 100 if self.network.by_length else pace.seconds * 1000
        ends = (self._own_edge(start, 0), self._own_edge(end, 1)) if end else (-1, -1)
        goal = Goal(GUESSES[algorithm], self.end.lat, self.end.lon, squeeze, cost_per_m, *ends)
        self.setting = (graph, self.network.hierarchy, scratch, self.counts, goal, self.extra)

    def close(self) -> None:
        for row in range(len(self.counts)):
            self._forget(row)

    def explore(self, bound: int, low_bound: int = LOW_HALF) -> Array:
        """Label the nodes within a weight, and give them."""
        search.best_first(*self.setting, self.source, 0, NO_ARCS, self.tolls, bound, low_bound)
        return self.scratch.visited[FORWARD, 1 : self.counts[FORWARD]]  # The first is the source.

    def best(self) -> Path | None:
        weight, arcs = self._search()
        return None if weight == FAR else self._path(arcs, weight)

    def shortest_paths(self, count: int, most: int = FAR) -> list[Path]:
        """Yen's k best loopless paths. A bound widens, up to `most`, until it holds enough."""
        best, arcs = self._search()
        if best == FAR:
            return []
        slack = best // 64 + (100 << 32)
        while True:
            bound = min(best + slack, most)
            # Where a junction has several nodes, several paths can run along the same lanes.
            found: dict[bytes, Path] = {}
            for weight, its_arcs in self._yen(best, arcs, bound):
                path = self._path(its_arcs, weight)
                found.setdefault(path.lanes.tobytes(), path)
                if len(found) == count:
                    break
            if len(found) == count or bound == most:
                return list(found.values())
            slack *= 4

    def alternatives(self, best: Path, count: int, max_overlap: float, *, yen: bool) -> list[Path]:
        """The best path and up to `count` more. No two overlap by more than `max_overlap`."""
        if max_overlap >= 1:
            return self.shortest_paths(count + 1)
        most = min(int(best.weight * (1 + ALTERNATIVE_SLACK)) + (ALTERNATIVE_ALLOWANCE << 32), FAR)
        kept = [(best, self._edge_cm(best), self._points_m(best))]
        most_alongside = max(max_overlap, MOST_ALONGSIDE)
        is_long = unpack(self.network.by_length, best.weight)[0] > LONG_TRIP_M
        others = self.over_other_summits(most) if is_long else self._ever_more_tolled(best)
        runners_up = self.shortest_paths(YEN_PATHS_TRIED, most) if yen and not is_long else []
        for path in itertools.chain(runners_up, others):
            own = self._edge_cm(path)
            if path.weight <= most and all(_overlap(own, each[1]) <= max_overlap for each in kept):
                points_m = self._points_m(path)
                if all(_alongside(points_m, each[2]) <= most_alongside for each in kept):
                    kept.append((path, own, points_m))
            if len(kept) > count:
                break
        others.close()
        return sorted((path for path, _, _ in kept), key=lambda path: path.weight)

    def _own_edge(self, spot: Spot, arriving: int) -> int:
        """The edge that only this end's extra arcs run along, or -1 for an end at a junction.

        There the extra arc along the edge goes, or Yen could come back through the junction.
        """
        side, node = spot.share // WHOLE, self.network.lanes.node[2 * spot.edge :]
        if spot.share % WHOLE or node[side, 0] != node[1 - side, 1]:
            return spot.edge
        self.extra[[2 * arriving + (side ^ arriving), -1], WEIGHT] = FAR
        return -1

    def _search(self) -> tuple[int, Array]:
        found = search.best_first(*self.setting, self.source, 0, NO_ARCS, self.tolls, FAR, LOW_HALF)
        self._forget(FORWARD)
        return found

    def _forget(self, row: int) -> None:
        self.most_labels = max(self.most_labels, self.counts[row])
        forget(self.scratch, row, self.counts[row])
        self.counts[row] = 0

    def _yen(self, weight: int, arcs: Array, bound: int) -> Iterator[tuple[int, Array]]:
        """Each candidate recalls where it forked and what was banned there, so none repeats."""
        fork, banned, order = 0, NO_ARCS, itertools.count()
        candidates: list[tuple[int, int, int, Array, Array, Array]] = []
        while True:
            yield weight, arcs
            banned = np.append(banned, arcs[fork])
            rows, spurs = search.spur_paths(*self.setting, arcs, fork, banned, self.tolls, bound)
            for total, at, start, end in rows.tolist():
                avoided = banned if at == fork else arcs[at : at + 1]
                heapq.heappush(
                    candidates, (total, next(order), at, avoided, arcs, spurs[start:end])
                )
            if not candidates:
                return
            weight, _, fork, banned, root, spur = heapq.heappop(candidates)
            arcs = np.concatenate([root[:fork], spur])

    def _ever_more_tolled(self, path: Path) -> Generator[Path, None, None]:
        """Make each path found dearer, and search again."""
        charged = []
        try:
            for round_number in range(TOLL_ROUNDS):
                charged.append(path.lanes >> 1)
                self.tolls[charged[-1]] += 2 + round_number // 2
                _, arcs = self._search()
                path = self._path(arcs, int(self._column(arcs, WEIGHT).sum()))
                yield path
        finally:
            for edges in charged:
                self.tolls[edges] = 0

    def over_other_summits(self, most: int) -> Generator[Path, None, None]:
        """The hierarchy's other paths, but for those that pass a junction twice."""
        network, start, end = self.network, self.start, self.end
        self.close()
        lanes, first, weights = summit_paths(
            network.lanes, network.hierarchy, self.scratch,
            start.edge, start.share, end.edge, end.share, most, SUMMITS_TRIED,
        )  # fmt: skip
        for own, weight in zip(np.split(lanes, first[1:-1]), weights.tolist(), strict=False):
            # A junction may be several nodes, so its position tells it.
            passed = network.graph.point[network.lanes.node[own[:-1], 1]].view(np.int64)
            if len(np.unique(passed)) == len(passed):
                yield Path(own, start.share, end.share, weight)

    def _column(self, arcs: Array, column: int) -> Array:
        """The arcs' WEIGHT or LANE. The first and the last are extra arcs."""
        graph = self.network.graph
        values = np.empty(len(arcs), np.int64)
        values[1:-1] = (graph.lane if column == LANE else graph.weight)[arcs[1:-1]]
        for i in (0, -1):
            values[i] = self.extra[arcs[i] - len(graph.head), column]
        return values

    def _path(self, arcs: Array, weight: int) -> Path:
        lanes = self._column(arcs, LANE)
        return Path(lanes[lanes >= 0], self.start.share, self.end.share, weight)

    def _edge_cm(self, path: Path) -> Stretches:
        length_cm = self.length_cm[path.lanes >> 1]
        stretches = map(tuple, np.c_[self.network.lanes.node[path.lanes], length_cm].tolist())
        return dict(zip(stretches, (length_cm * path.shares() / WHOLE).tolist(), strict=True))

    def _points_m(self, path: Path) -> Array:
        """Evenly spaced along the path, as complex numbers."""
        lon, lat = draw(self.streets, path).T
        squeeze = math.cos(math.radians(self.start.lat / UNITS_PER_DEGREE))
        line = (lon * squeeze + 1j * lat) * METRES_PER_DEGREE
        along_m = np.append(0, np.cumsum(np.abs(np.diff(line))))
        return np.asarray(np.interp(np.linspace(0, along_m[-1], POINTS_COMPARED), along_m, line))


def _alongside(one: Array, other: Array) -> float:
    """The larger share of either path that runs within a street's width of the other."""
    near = np.abs(one[:, None] - other) <= STREET_WIDTH_M
    return float(max(near.any(axis=0).mean(), near.any(axis=1).mean()))


def _overlap(one: Stretches, other: Stretches) -> float:
    """The share of the shorter path that the other takes too."""
    shorter = min(sum(one.values()), sum(other.values()))
    shared = sum(min(one[each], other[each]) for each in one.keys() & other.keys())
    return shared / shorter if shorter else 1.0
