"""The places in range of a position, or within a detour of the way between two."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from indexer.arrays import Array, batches, ranges
from indexer.errors import NotFoundError
from indexer.geometry import METRES_PER_DEGREE
from indexer.records import Algorithm
from indexer.streets.anchors import BLOCK_SLOTS, Blocks, Doors
from indexer.streets.model import BACKWARD, FORWARD
from indexer.streets.snapping import Spot
from indexer.streets.weights import FAR, LOW_HALF, UNITS_PER_DEGREE, unpack
from search_app.locales.saying import distance, say
from search_app.routing import sweep
from search_app.routing.navigator import Navigator
from search_app.routing.paths import spot_point
from search_app.routing.protocol import Approach
from search_app.routing.route import Route

MOST_HALF = (FAR >> 32) - 1
NOTABLE_GAP_M = 100
BLOCKS_AT_ONCE = 2_048


@dataclass(frozen=True, eq=False)
class Reach:
    slots: Array  # ascending
    distance_m: Array  # from the origin to each place
    detour_m: Array | None  # what passing through each place adds; None without a destination
    origin_gap_m: float
    _search: "ReachSearch" = field(repr=False)
    _doors: Array = field(repr=False)
    _weights: Array = field(repr=False)

    @cached_property
    def duration_s(self) -> Array:
        by_length = self._search.navigator.network.by_length
        return np.asarray(unpack(by_length, self._weights)[1])

    @property
    def notes(self) -> list[str]:
        if (gap_m := self.origin_gap_m) < NOTABLE_GAP_M:
            return []
        gap = distance(gap_m)
        return [say("Distances are from the nearest usable street, {gap} from the start.", gap=gap)]

    def approaches(self, rows: Array) -> list[Approach]:
        slots = self.slots[rows].tolist()
        routes = self.routes(slots)
        # With a destination a route goes on past the place, and its own time is too long.
        durations_s = (
            [route.duration_s for route in routes]
            if self.detour_m is None
            else self.duration_s[rows].tolist()
        )
        lines = [route.coordinates for route in routes]
        return list(map(Approach, durations_s, self.gaps_m(slots), lines))

    def gaps_m(self, slots: Iterable[int]) -> list[float]:
        """How far each place, or its entrance, lies from the street."""
        gaps_m = self._search.doors.gap_m[self._doors[self._find(slots)]]
        return [round(gap_m, 1) for gap_m in gaps_m.tolist()]

    def routes(self, slots: Iterable[int]) -> list[Route]:
        """The route to each of these slots. With a destination, it goes on to there."""
        search, at = self._search, self._find(slots)
        navigator, doors, chosen, end = search.navigator, search.doors, self._doors[at], search.end
        ends = np.empty((len(at), 3), np.int64)
        ends[:, 0], ends[:, 1] = doors.edge[chosen], doors.share[chosen]
        ends[:, 2] = self._weights[at]
        there = navigator.paths(search.start.edge, search.start.share, ends)
        if end is None:
            return [
                navigator.route((path,), line, self.origin_gap_m, gap_m)
                for (path, line), gap_m in zip(there, doors.gap_m[chosen].tolist(), strict=True)
            ]
        routes = []
        for (path, line), (edge, share, _) in zip(there, ends.tolist(), strict=True):
            [(onward, rest)] = navigator.paths(edge, share, [(end.edge, end.share, FAR)])
            whole = np.concatenate([line, rest[1:]])
            routes.append(navigator.route((path, onward), whole, self.origin_gap_m, end.gap_m))
        return routes

    def _find(self, slots: Iterable[int]) -> Array:
        wanted = np.fromiter(slots, np.int32)
        at = self.slots.searchsorted(wanted)
        if len(wanted) and not (
            len(self.slots) and (self.slots.take(at, mode="clip") == wanted).all()
        ):
            raise NotFoundError(
                "A route was asked for to a place that is out of reach.", code="unreachable"
            )
        return at


@dataclass(frozen=True, slots=True)
class ReachSearch:
    navigator: Navigator
    doors: Doors
    blocks: Blocks
    start: Spot
    end: Spot | None
    algorithm: Algorithm | None

    def run(self, max_m: float, max_s: float, direct: int, slots: Array | None) -> Reach:
        """`direct` is the weight of the way to the destination, if there is one."""
        by_length = self.navigator.network.by_length
        direct_m, _ = unpack(by_length, direct)
        most_cm = round(direct_m * 100) + math.floor(min(max_m * 100 + 1e-6, MOST_HALF))
        most_ms = math.floor(min(max_s * 1000 + 1e-6, MOST_HALF))
        bound = min(most_cm if by_length else most_ms, MOST_HALF) << 32 | LOW_HALF
        chosen = self._blocks_near(most_cm / 100, most_ms / 1000)

        def within(some: Array) -> list[Array]:
            weights = totals = self._weights(some, FORWARD, self.start, bound, slots)
            if self.end is not None:
                onward = self._weights(some, BACKWARD, self.end, bound if by_length else FAR, slots)
                totals = np.minimum(weights - FAR + onward, 0) + FAR
            found, doors, rows, metres = sweep.best_doors(
                self.doors.first, self.blocks.first_slot, some, weights, totals,
                32 * by_length, most_cm, most_ms,
            )  # fmt: skip
            columns = [found, metres, doors, weights.take(rows)]
            if self.end is None:
                return columns
            # The quickest way through a place can be shorter than the quickest way of all.
            detour_m = np.round(unpack(by_length, totals[rows])[0] - direct_m, 2)
            return [*columns, np.maximum(detour_m, 0)]

        is_one_search = len(chosen) <= BLOCKS_AT_ONCE or self.algorithm is not None
        columns = within(chosen) if is_one_search else _in_turns(within, chosen)
        found, distance_m, doors, weights = columns[:4]
        detour_m = None if self.end is None else columns[4]
        return Reach(found, distance_m, detour_m, round(self.start.gap_m, 1), self, doors, weights)

    def _blocks_near(self, most_m: float, most_s: float) -> Array:
        pace, start, end = self.navigator.network.pace, self.start, self.end or self.start
        span_m = most_m / pace.metres
        if self.end is None:
            span_m = 2 * min(span_m, most_s / pace.seconds)
        # Degrees of longitude are reckoned where they are shortest, so no block is missed.
        poleward = abs(start.lat) / UNITS_PER_DEGREE + span_m / METRES_PER_DEGREE
        squeeze = math.cos(math.radians(min(poleward, 90)))
        return sweep.blocks_within(
            self.blocks.tree, start.lat, start.lon, end.lat, end.lon, squeeze, span_m + 2
        )

    def _weights(
        self, chosen: Array, direction: int, spot: Spot, bound: int, slots: Array | None
    ) -> Array:
        """By door of the chosen blocks. FAR for those of other slots than `slots`."""
        navigator, network = self.navigator, self.navigator.network
        if self.algorithm is None:
            memory = navigator.borrow()
            weights = sweep.sweep(
                network.lanes, network.hierarchy, self.doors, self.blocks, memory.scratch,
                chosen, direction, spot.edge, spot.share, bound,
            )  # fmt: skip
            navigator.give_back(memory, len(weights))
        elif self.algorithm == "dijkstra" and direction == FORWARD:
            with navigator.trip(spot, None, "dijkstra") as trip:
                trip.explore(bound)
                weights = sweep.door_weights(
                    network.lanes, self.doors, self.blocks.first_slot,
                    trip.scratch.label[FORWARD], chosen, direction, spot.edge, spot.share,
                )  # fmt: skip
        else:
            return self._one_by_one(*self._doors_of(chosen, slots), direction, spot)
        if slots is not None:
            weights[~self._doors_of(chosen, slots)[1]] = FAR
        return weights

    def _doors_of(self, chosen: Array, slots: Array | None) -> tuple[Array, Array]:
        """The chosen blocks' doors, and whether each belongs to one of the slots."""
        starts, ends = (self.blocks.first_slot[chosen + i].astype(np.int64) for i in (0, 1))
        near = ranges(starts, ends - starts)
        first, last = (self.doors.first[near + i].astype(np.int64) for i in (0, 1))
        wanted = np.ones(len(near), bool) if slots is None else np.isin(near, slots)
        return ranges(first, last - first), np.repeat(wanted, last - first)

    def _one_by_one(self, doors: Array, wanted: Array, direction: int, spot: Spot) -> Array:
        weights = np.full(len(doors), FAR)
        for row in np.flatnonzero(wanted):
            door = door_spot(self.navigator, self.doors, doors[row])
            start, end = (spot, door) if direction == FORWARD else (door, spot)
            if found := self.navigator.best_path(start, end, self.algorithm):
                weights[row] = found[0].weight
        return weights


def _in_turns(within: Callable[[Array], list[Array]], blocks: Array) -> list[Array]:
    """A trip across a country passes millions of places. Only what is found is ever held whole."""
    columns: list[Array] = []
    count = 0
    for turn in batches(len(blocks), BLOCKS_AT_ONCE):
        found = within(blocks[turn])
        # Rows that are never written take no memory.
        columns = columns or [np.empty(len(blocks) * BLOCK_SLOTS, each.dtype) for each in found]
        for column, part in zip(columns, found, strict=True):
            column[count : count + len(part)] = part
        count += len(found[0])
    return [column[:count] for column in columns]


def door_spot(navigator: Navigator, doors: Doors, door: int) -> Spot:
    edge, share = int(doors.edge[door]), int(doors.share[door])
    lat, lon = spot_point(navigator.streets.shapes, edge, share)
    return Spot(edge, share, float(doors.gap_m[door]), lat, lon, 0)
