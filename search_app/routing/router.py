"""Routes, places in range and outlines. One Router serves any number of threads."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from indexer.arrays import Array
from indexer.errors import InputError, NotFoundError
from indexer.records import Algorithm, Mode, Position
from indexer.streets.anchors import Anchors
from indexer.streets.model import ACTIVITIES, MODES, Streets
from indexer.streets.rules import BIKE_KMH, TOWN_DRIVE_KMH, WALK_KMH
from indexer.streets.snapping import Spot
from indexer.streets.weights import FAR, UNITS_PER_DEGREE
from search_app.answers import DistanceKind
from search_app.routing.navigator import ARRIVING, LEAVING, NEAREST, Navigator
from search_app.routing.paths import Path, draw, spot_point
from search_app.routing.reach import Reach, ReachSearch, door_spot
from search_app.routing.route import Route
from search_app.routing.table import best_doors, travel_table_s
from search_app.routing.trip import GUESSES

SPEED_M_PER_S: dict[Mode, float] = {
    "walk": WALK_KMH / 3.6,
    "bike": BIKE_KMH / 3.6,
    "drive": TOWN_DRIVE_KMH / 3.6,
}
MAX_OVERLAP = 0.7
MOST_ALTERNATIVES = 100


class Router:
    """Walking takes the shortest way unless a slow ferry would tempt it; the rest, the quickest.

    Every method raises InputError for a position outside the data, or a mode it has no streets for.
    """

    distance_kind: DistanceKind = "street"

    def __init__(self, streets: Streets, anchors: Anchors | None = None) -> None:
        self.streets, self.anchors = streets, anchors
        self._navigators = {mode: Navigator(streets, mode) for mode in streets.modes}

    def reach(
        self,
        origin: Position,
        *,
        mode: Mode = "walk",
        max_m: float,
        max_s: float | None = None,
        destination: Position | None = None,
        algorithm: Algorithm | None = None,
        slots: Iterable[int] | None = None,
    ) -> Reach:
        """The places whose route is at most `max_m` long and takes at most `max_s`.

        With a destination, `max_m` limits the detour instead. `slots` narrows the places. An
        `algorithm` gives the same answer far more slowly: A* and Yen search once for each place.
        """
        navigator, anchors = self._navigator(mode, algorithm), self._anchors()
        max_s = math.inf if max_s is None else max_s
        if not (max_m >= 0 and max_s >= 0):
            raise InputError("max_m and max_s must be zero or more.")
        start, end, direct = navigator.snap(origin, LEAVING, "position"), None, 0
        if destination is not None:
            end = navigator.snap(destination, ARRIVING, "destination")
            direct = _first_connected(navigator, [(start, [end])], None)[2].weight
        search = ReachSearch(
            navigator, anchors.doors[mode], anchors.blocks[mode], start, end, algorithm
        )
        return search.run(max_m, max_s, direct, None if slots is None else np.fromiter(slots, int))

    def route(
        self,
        origin: Position | Spot,
        destination: Position | Spot | int,
        *,
        mode: Mode = "walk",
        algorithm: Algorithm | None = None,
        alternatives: int = 0,
        max_overlap: float = MAX_OVERLAP,
        then: Position | None = None,
    ) -> list[Route]:
        """The best route to a position, a door or a slot, then up to `alternatives` others.

        No two share more than `max_overlap` of the shorter one's length. At 1 there is no limit,
        and they are Yen's k shortest loopless paths. Where the trip goes on to `then`, they end at
        the door that `onward` starts from. Raises NotFoundError when there is no route.
        """
        navigator = self._navigator(mode, algorithm)
        if not (0 <= alternatives <= MOST_ALTERNATIVES and 0 <= max_overlap <= 1):
            raise InputError(
                f"alternatives must be from 0 to {MOST_ALTERNATIVES}, and max_overlap from 0 to 1."
            )
        attempts: Iterable[tuple[Spot, list[Spot]]] = self._attempts(navigator, origin, destination)
        if then is not None:
            start, door, _ = self._stops(navigator, origin, destination, then)
            attempts = [(start, [door])]
        # Yen finds the best path again on its way to the others.
        first_by = None if alternatives and algorithm == "yen" else algorithm
        start, end, best, line = _first_connected(navigator, attempts, first_by)
        drawn = [(best, line)]
        if alternatives:
            with navigator.trip(start, end, "yen") as trip:
                paths = trip.alternatives(best, alternatives, max_overlap, yen=algorithm == "yen")
            drawn = [(path, draw(self.streets, path)) for path in paths]
        return [navigator.route((path,), line, start.gap_m, end.gap_m) for path, line in drawn]

    def travel_s(
        self,
        origins: Sequence[Position | Spot],
        destinations: Sequence[Position | Spot | int],
        *,
        mode: Mode,
    ) -> Array:
        """How long `route` takes from each origin to each destination. Else infinity."""
        navigator = self._navigator(mode, None)
        return travel_table_s(navigator, self._anchors().doors[mode], origins, destinations)

    def doors(
        self, origin: Position, slots: Sequence[int], then: Position, *, mode: Mode
    ) -> list[Spot]:
        """Where the best trip from `origin` through each place to `then` reaches and leaves it."""
        navigator = self._navigator(mode, None)
        start = navigator.snap(origin, LEAVING, "start")
        end = navigator.snap(then, ARRIVING, "destination")
        return best_doors(navigator, start, [self._doors_of(navigator, s) for s in slots], end)

    def onward(self, origin: Position, slot: int, then: Position, *, mode: Mode = "walk") -> Route:
        """The second leg of the best trip from `origin` through a place to `then`."""
        navigator = self._navigator(mode, None)
        _, door, end = self._stops(navigator, origin, slot, then)
        _, _, path, line = _first_connected(navigator, [(door, [end])], None)
        return navigator.route((path,), line, door.gap_m, end.gap_m)

    def outline(self, origin: Position, *, mode: Mode = "walk", max_s: float) -> dict[str, Any]:
        """What can be reached in a time, as a GeoJSON Polygon or MultiPolygon."""
        from search_app.routing.outline import outline

        navigator = self._navigator(mode, None)
        if not 0 < max_s < math.inf:
            raise InputError("max_s must be above zero.")
        return outline(navigator, navigator.snap(origin, LEAVING, "position"), max_s)

    def warm_up(self) -> None:
        """Compile or load every kernel now, so that no request waits for one."""
        mode, navigator = next(iter(self._navigators.items()))
        shapes, edge = self.streets.shapes, navigator.network.index.edge[0]
        here = Position(*shapes.point[shapes.first_point[edge]] / UNITS_PER_DEGREE)
        self.route(here, here, mode=mode, alternatives=1, max_overlap=1)
        spot_point(shapes, int(edge), 0)
        navigator.paths(int(edge), 0, [(edge, 0, FAR - 1)])
        self.outline(here, mode=mode, max_s=1)
        spot = navigator.snap(here, NEAREST, "position")
        with navigator.trip(spot, spot, "dijkstra") as trip:
            list(trip.over_other_summits(0))
        if self.anchors is not None:
            for algorithm in (None, "dijkstra"):
                self.reach(here, mode=mode, max_m=1, max_s=1, algorithm=algorithm)
            self.travel_s([here], [here], mode=mode)

    def _navigator(self, mode: Mode, algorithm: Algorithm | None) -> Navigator:
        if algorithm is not None and algorithm not in GUESSES:
            raise InputError(f"algorithm must be one of {', '.join(GUESSES)}.")
        if mode in self._navigators:
            return self._navigators[mode]
        if mode not in MODES:
            raise InputError(f"mode must be one of {', '.join(MODES)}.")
        modes = " or ".join(self._navigators)
        raise InputError(
            f"The data has no streets for {ACTIVITIES[mode]}: use mode {modes}.", code="no_streets"
        )

    def _anchors(self) -> Anchors:
        if self.anchors is None:
            raise InputError("This router has no places: pass it the anchors from snap_places.")
        return self.anchors

    def _doors_of(self, navigator: Navigator, slot: int) -> list[Spot]:
        anchors = self._anchors()
        if not 0 <= slot < len(anchors):
            raise NotFoundError("There is no such place.", code="unknown_place")
        doors = anchors.doors[navigator.mode]
        return [door_spot(navigator, doors, door) for door in range(*doors.first[slot : slot + 2])]

    def _stops(
        self,
        navigator: Navigator,
        origin: Position | Spot,
        stop: Position | Spot | int,
        then: Position,
    ) -> tuple[Spot, Spot, Spot]:
        """The start, the door that is best for the whole trip, as in `reach`, and the end."""
        *_, (start, doors) = self._attempts(navigator, origin, stop)
        end = navigator.snap(then, ARRIVING, "destination")
        if not doors:
            raise _unreachable(navigator)
        return start, best_doors(navigator, start, [doors], end)[0], end

    def _attempts(
        self, navigator: Navigator, origin: Position | Spot, destination: Position | Spot | int
    ) -> Iterator[tuple[Spot, list[Spot]]]:
        """Starts, each with the ends to choose from.

        Two positions on one cut-off path are best served by it, so the nearest streets come first.
        """
        if isinstance(destination, (int, np.integer)):
            doors = self._doors_of(navigator, destination)
            yield navigator.snap(origin, LEAVING, "start"), doors
            return
        for leaving, arriving in ((NEAREST, NEAREST), (LEAVING, ARRIVING)):
            start = navigator.snap(origin, leaving, "start")
            yield start, [navigator.snap(destination, arriving, "destination")]


def _first_connected(
    navigator: Navigator, attempts: Iterable[tuple[Spot, list[Spot]]], algorithm: Algorithm | None
) -> tuple[Spot, Spot, Path, Array]:
    for start, ends in attempts:
        best = None
        for end in ends:
            # A place with no street near it has NOWHERE for its door.
            way = min(start.edge, end.edge) >= 0 and navigator.best_path(start, end, algorithm)
            if way and (best is None or way[0].weight < best[2].weight):
                best = (start, end, *way)
        if best:
            return best
    raise _unreachable(navigator)


def _unreachable(navigator: Navigator) -> NotFoundError:
    activity = ACTIVITIES[navigator.mode]
    return NotFoundError(
        f"The destination is unreachable: no {activity} route leads there.", code="unreachable"
    )
