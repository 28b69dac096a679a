"""Distances for a data set that has no streets, with the same calls as the street router."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from indexer.errors import outside_data
from indexer.geometry import METRES_PER_DEGREE, longitude_near, straight_line_m
from indexer.records import Algorithm, Mode, Position
from search_app.answers import DistanceKind
from search_app.locales.saying import say
from search_app.routing.protocol import Approach
from search_app.routing.route import Route
from search_app.routing.router import SPEED_M_PER_S

BLOCK = 256  # slots that share a bounding circle; they are neighbours on the map
FAR_OUTSIDE_M = 50_000
CIRCLE_POINTS = 64


@dataclass(frozen=True)
class StraightReach:
    slots: NDArray[np.int32]  # ascending
    distance_m: NDArray[np.float64]
    duration_s: NDArray[np.float64]
    detour_m: NDArray[np.float64] | None

    @property
    def notes(self) -> list[str]:
        return [say("This data has no streets, so distances are straight lines.")]

    def approaches(self, rows: NDArray[np.intp]) -> list[Approach]:
        return list(map(Approach, self.duration_s[rows].tolist()))


class StraightLines:
    """There is one way to each place, so `algorithm`, `alternatives` and `then` change nothing."""

    distance_kind: DistanceKind = "straight_line"

    def __init__(self, positions: NDArray[np.float64]) -> None:
        self._lat, self._lon = np.ascontiguousarray(positions.T)
        firsts = np.arange(0, len(positions), BLOCK)
        middles = np.minimum(firsts + BLOCK // 2, len(positions) - 1)
        self._hubs = positions[middles].T
        hub_of_slot = self._hubs.repeat(BLOCK, axis=1)[:, : len(positions)]
        spokes_m = straight_line_m(self._lat, self._lon, *hub_of_slot)
        self._block_radius_m = np.maximum.reduceat(spokes_m, firsts)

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
    ) -> StraightReach:
        """The places within `max_m` or, with a destination, within a detour of `max_m`."""
        self._check_inside(origin)
        direct_m = 0.0
        if destination is not None:
            self._check_inside(destination, "destination")
            direct_m = float(straight_line_m(*origin, *destination))
        near = self._near(origin, max_m + direct_m)
        if slots is not None:
            near = near[np.isin(near, list(slots))]
        lat, lon = self._lat[near], self._lon[near]
        distance_m = cost_m = straight_line_m(*origin, lat, lon)
        if destination is not None:
            cost_m = np.maximum(distance_m + straight_line_m(lat, lon, *destination) - direct_m, 0)
        duration_s = distance_m / SPEED_M_PER_S[mode]
        kept = (cost_m <= max_m) & (duration_s <= (max_s or np.inf))
        detour_m = None if destination is None else cost_m[kept]
        return StraightReach(near[kept], distance_m[kept], duration_s[kept], detour_m)

    def route(
        self,
        origin: Position,
        destination: Position | int,
        *,
        mode: Mode = "walk",
        algorithm: Algorithm | None = None,
        alternatives: int = 0,
        then: Position | None = None,
    ) -> list[Route]:
        if isinstance(destination, int):
            destination = Position(self._lat[destination], self._lon[destination])
        self._check_inside(origin, "start")
        self._check_inside(destination, "destination")
        distance_m = float(straight_line_m(*origin, *destination))
        end_lon = float(longitude_near(destination.lon, origin.lon))
        line = np.array([origin[::-1], (round(end_lon, 7), destination.lat)])
        return [Route(line, round(distance_m, 1), distance_m / SPEED_M_PER_S[mode], 0, 0, mode)]

    def travel_s(
        self, origins: Sequence[Position], destinations: Sequence[Position | int], *, mode: Mode
    ) -> NDArray[np.float64]:
        ends = [
            (self._lat[each], self._lon[each]) if isinstance(each, int) else each
            for each in destinations
        ]
        lat, lon = np.reshape(origins, (-1, 2)).T[:, :, None]
        to_lat, to_lon = np.reshape(ends, (-1, 2)).T
        return np.asarray(straight_line_m(lat, lon, to_lat, to_lon) / SPEED_M_PER_S[mode])

    def doors(
        self, origin: Position, slots: Sequence[int], then: Position, *, mode: Mode
    ) -> list[Position]:
        return [Position(self._lat[slot], self._lon[slot]) for slot in slots]

    def onward(self, origin: Position, slot: int, then: Position, *, mode: Mode = "walk") -> Route:
        return self.route(Position(self._lat[slot], self._lon[slot]), then, mode=mode)[0]

    def warm_up(self) -> None:
        """Nothing here is compiled."""

    def outline(self, origin: Position, *, mode: Mode = "walk", max_s: float) -> dict[str, Any]:
        self._check_inside(origin)
        radius = max_s * SPEED_M_PER_S[mode] / METRES_PER_DEGREE
        turn = np.arange(CIRCLE_POINTS + 1) % CIRCLE_POINTS * 2 * np.pi / CIRCLE_POINTS
        lat = np.clip(origin.lat + radius * np.sin(turn), -90, 90)
        lon = origin.lon + radius * np.cos(turn) / max(np.cos(np.radians(origin.lat)), 0.01)
        return {"type": "Polygon", "coordinates": [np.column_stack([lon, lat]).round(6).tolist()]}

    def _check_inside(self, position: Position, role: str = "position") -> None:
        if self._is_inside(position):
            return
        swapped = Position(position.lon, position.lat)
        fits = abs(swapped.lat) <= 90 and self._is_inside(swapped)
        advice = "it would fit with lat and lon swapped" if fits else "check lat and lon"
        raise outside_data(
            role, f"is outside the data, over {FAR_OUTSIDE_M // 1000} km from any place: {advice}"
        )

    def _is_inside(self, position: Position) -> bool:
        if straight_line_m(*position, *self._hubs).min() <= FAR_OUTSIDE_M:
            return True
        slots = self._near(position, FAR_OUTSIDE_M)
        distance_m = straight_line_m(*position, self._lat[slots], self._lon[slots])
        return bool((distance_m <= FAR_OUTSIDE_M).any())

    def _near(self, origin: Position, max_m: float) -> NDArray[np.int32]:
        """The slots of every block that might hold a place within `max_m`."""
        edge_m = straight_line_m(*origin, *self._hubs) - self._block_radius_m
        firsts = np.flatnonzero(edge_m <= max_m) * BLOCK
        slots = (firsts[:, None] + np.arange(BLOCK)).ravel()
        return slots[slots < len(self._lat)].astype(np.int32)
