"""The places in reach of one request, and how each is presented."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from indexer.hours import is_open
from indexer.records import Mode, Position
from search_app.answers import Feature, FoundPlace, PlaceFacts, point
from search_app.dataset.clauses import Json
from search_app.dataset.snapshot import Snapshot
from search_app.queries import MAX_RADIUS_M, WithinReach
from search_app.ranking.packing import PackedDistances, pack
from search_app.routing.reach import Reach
from search_app.routing.straight_lines import StraightReach

DEFAULT_RADIUS_M: dict[Mode, int] = {"walk": 5_000, "bike": 8_000, "drive": 15_000}
DEFAULT_DETOUR_M: dict[Mode, int] = {"walk": 1_000, "bike": 2_000, "drive": 5_000}
NOTABLE_GAP_M = 100

_is_open = lru_cache(maxsize=4_096)(is_open)


@dataclass(frozen=True)
class Surroundings:
    reach: Reach | StraightReach
    radius_m: float

    @classmethod
    def of(
        cls,
        snapshot: Snapshot,
        query: WithinReach,
        *,
        destination: Position | None = None,
        farthest_m: float = MAX_RADIUS_M,
    ) -> Self:
        """Raises InputError for a position outside the data."""
        usual_m = (DEFAULT_DETOUR_M if destination else DEFAULT_RADIUS_M)[query.mode]
        if query.max_minutes and not destination:
            usual_m = MAX_RADIUS_M
        # Whole metres, so that no distance rounds up past the radius.
        radius_m = math.floor(min(query.radius_m or usual_m, farthest_m))
        reach = snapshot.router.reach(
            query.origin,
            mode=query.mode,
            max_m=radius_m,
            max_s=query.max_s,
            destination=destination,
        )
        return cls(reach, radius_m)

    @property
    def cost_m(self) -> NDArray[np.float64]:
        """What the distance factor sees, by row of `reach`: the detour if there is one."""
        return self.reach.distance_m if self.reach.detour_m is None else self.reach.detour_m

    @property
    def notes(self) -> list[str]:
        """What a visitor should know about these distances."""
        if isinstance(self.reach, StraightReach):
            return ["This data has no streets, so distances are straight lines."]
        if (gap_m := self.reach.origin_gap_m) < NOTABLE_GAP_M:
            return []
        return [f"Distances are from the nearest usable street, {gap_m:.0f} m from the start."]

    @cached_property
    def packed(self) -> PackedDistances:
        return pack(self.reach.slots, self.cost_m)

    def features(
        self, sources: Sequence[Json], scores: Sequence[float]
    ) -> list[Feature[FoundPlace]]:
        """Stored places that are in reach, each with its distance and route."""
        reach, now = self.reach, this_minute()
        slots = [source["slot"] for source in sources]
        rows = reach.slots.searchsorted(np.array(slots, np.int32))
        ways: list[Json]
        if isinstance(reach, StraightReach):
            line = {"distance_kind": "straight_line", "street_gap_m": None, "route": None}
            ways = [{"duration_s": round(each), **line} for each in reach.duration_s[rows].tolist()]
        else:
            routes = reach.routes(slots)
            durations_s = (
                [route.duration_s for route in routes]
                if reach.detour_m is None
                else reach.duration_s[rows].tolist()
            )
            ways = [
                {
                    "duration_s": round(duration_s),
                    "distance_kind": "street",
                    "street_gap_m": round(gap_m),
                    "route": {"type": "LineString", "coordinates": route.coordinates.tolist()},
                }
                for route, duration_s, gap_m in zip(
                    routes, durations_s, reach.gaps_m(slots), strict=True
                )
            ]
        for name, metres in (("distance_m", reach.distance_m), ("detour_m", reach.detour_m)):
            for way, each in zip(
                ways, () if metres is None else metres[rows].tolist(), strict=False
            ):
                way[name] = round(each)
        return [
            {
                "type": "Feature",
                "id": source["id"],
                "geometry": point(source["location"]),
                "properties": {**place_facts(source, now), "score": score, **way},  # type: ignore[typeddict-item]
            }
            for source, score, way in zip(sources, scores, ways, strict=True)
        ]


def this_minute() -> datetime:
    return datetime.now(UTC).replace(second=0, microsecond=0)


def place_facts(source: Json, now: datetime) -> PlaceFacts:
    hours = source.get("opening_hours")
    return {
        "id": source["id"],
        "name": source["name"],
        "address": source.get("address", ""),
        "categories": source.get("categories", []),
        "rating": source.get("rating"),
        "rating_count": source.get("rating_count"),
        "review_count": source["review_count"],
        "price": source.get("price"),
        "wheelchair": source.get("wheelchair"),
        "website": source.get("website"),
        "opening_hours": hours,
        "open_now": False if source["closed"] else _is_open(hours, source["time_zone"], now),
        "sentiment": source.get("sentiment"),
        "sentiment_confidence": source["sentiment_confidence"],
        "sample": source["sample"],
    }
