"""One mode's network, with working memory for as many threads as use it at once."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from indexer.arrays import Array
from indexer.errors import outside_data
from indexer.geometry import within_bounds
from indexer.records import Algorithm, Mode, Position
from indexer.streets.boxes import METRES_PER_UNIT
from indexer.streets.hierarchy import Scratch
from indexer.streets.model import ACTIVITIES, CAN_ARRIVE, CAN_LEAVE, Streets
from indexer.streets.snapping import SnapRule, Spot, nearest
from indexer.streets.weights import FAR, UNITS_PER_DEGREE, unpack
from search_app.routing.paths import Path, draw, hierarchy_path, hierarchy_paths, trace
from search_app.routing.route import Route
from search_app.routing.trip import PathSearch

MOST_GAP_M = 1_000.0
# A position is in a tunnel only if there is no other street.
NEAREST = SnapRule(MOST_GAP_M, underground_m=MOST_GAP_M)
LEAVING = NEAREST._replace(needs=CAN_LEAVE, cut_off_m=500.0)
ARRIVING = LEAVING._replace(needs=CAN_ARRIVE)
# What few routes exceed for each metre as the crow flies.
LIKELY_CM_PER_M = 125
LIKELY_MS_PER_M = {"walk": 900, "bike": 360, "drive": 200}


# A page of a scratch takes memory from when it is first written. So on a large map, a scratch is
# dropped once it has held this many labels. A climb counts for more, since its nodes are scattered.
LABELS_OF_A_LIFE, LABELS_OF_A_CLIMB = 500_000, 5_000


@dataclass(slots=True)
class Memory:
    scratch: Scratch
    tolls: Array  # by edge
    labels: int = 0  # that it has held so far


class Navigator:
    def __init__(self, streets: Streets, mode: Mode) -> None:
        self.streets, self.mode, self.network = streets, mode, streets.networks[mode]
        # A list's pop and append are atomic. A scratch that saw a failure is not put back.
        self._idle: list[Memory] = []

    def borrow(self) -> Memory:
        try:
            return self._idle.pop()
        except IndexError:
            tolls = np.zeros(len(self.streets.labels.length_cm), np.uint8)
            return Memory(Scratch.for_nodes(len(self.network.graph.point)), tolls)

    def give_back(self, memory: Memory, labels: int = 0) -> None:
        memory.labels += LABELS_OF_A_CLIMB + labels
        if min(memory.labels, len(self.network.graph.point)) < LABELS_OF_A_LIFE:
            self._idle.append(memory)

    @contextmanager
    def trip(self, start: Spot, end: Spot | None, algorithm: Algorithm) -> Iterator[PathSearch]:
        memory = self.borrow()
        trip = PathSearch(
            self.streets, self.mode, memory.scratch, memory.tolls, start, end, algorithm
        )
        yield trip
        trip.close()
        self.give_back(memory, trip.most_labels)

    def snap(self, position: Position | Spot, preference: SnapRule, what: str) -> Spot:
        """Raises InputError, naming the position as `what`, when no street is near."""
        if isinstance(position, Spot):
            return position
        lat, lon = position
        spot = self.nearest_spot(lat, lon, preference)
        if spot is not None:
            return spot
        south, west, north, east = self.streets.bounds
        if within_bounds(position, self.streets.bounds):
            problem = f"is outside the street data: no street for {ACTIVITIES[self.mode]} lies "
            problem += f"within {MOST_GAP_M:.0f} m"
        else:
            problem = f"is outside the street data, which covers lat {south:.4f} to {north:.4f} "
            problem += f"and lon {west:.4f} to {east:.4f}"
        hint = (
            "; it would fit if you swap lat and lon"
            if self.nearest_spot(lon, lat, preference)
            else ""
        )
        raise outside_data(what, f"(lat {lat}, lon {lon}) {problem}{hint}")

    def nearest_spot(self, lat: float, lon: float, preference: SnapRule) -> Spot | None:
        if not (abs(lat) <= 90 and abs(lon) <= 180):
            return None
        spot = nearest(self.streets.shapes, self.network.index, float(lat), float(lon), preference)
        return Spot._make(spot) if spot[0] >= 0 else None

    def paths(self, edge: int, share: int, ends: Any) -> list[tuple[Path, Array]]:
        """Best paths and their lines, to rows of (edge, share, bound). No way weighs FAR."""
        ends, network, memory = np.asarray(ends, np.int64), self.network, self.borrow()
        lanes, first, weights = hierarchy_paths(
            network.lanes, network.hierarchy, memory.scratch, edge, share, ends
        )
        self.give_back(memory)
        line, starts = trace(self.streets.shapes, lanes, first, share, ends)
        return [
            (
                Path(lanes[first[i] : first[i + 1]], share, ends.item(i, 1), weight),
                line[starts[i] : starts[i + 1]],
            )
            for i, weight in enumerate(weights.tolist())
        ]

    def best_path(
        self, start: Spot, end: Spot, algorithm: Algorithm | None
    ) -> tuple[Path, Array] | None:
        if algorithm is None:
            network, memory = self.network, self.borrow()
            weight, lanes, line = hierarchy_path(
                network.lanes, network.hierarchy, self.streets.shapes, memory.scratch,
                start.edge, start.share, end.edge, end.share, self._likely_bound(start, end),
            )  # fmt: skip
            self.give_back(memory)
            return (Path(lanes, start.share, end.share, weight), line) if weight < FAR else None
        with self.trip(start, end, algorithm) as trip:
            path = trip.best()
        return None if path is None else (path, draw(self.streets, path))

    def _likely_bound(self, start: Spot, end: Spot) -> int:
        east = (start.lon - end.lon) * math.cos(math.radians(start.lat / UNITS_PER_DEGREE))
        straight_m = math.hypot(start.lat - end.lat, east) * METRES_PER_UNIT
        cost_per_m = LIKELY_CM_PER_M if self.network.by_length else LIKELY_MS_PER_M[self.mode]
        return min(int((straight_m + 300) * cost_per_m) << 32, FAR - 1)

    def route(self, legs: tuple[Path, ...], line: Array, gap_m: float, end_gap_m: float) -> Route:
        distance_m, duration_s = unpack(self.network.by_length, sum([leg.weight for leg in legs]))
        gaps_m = round(gap_m, 1), round(end_gap_m, 1)
        return Route(line, distance_m, duration_s, *gaps_m, self.mode, legs, self.streets)
