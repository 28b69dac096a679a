"""Stored places as answers show them, for searches and suggestions alike."""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import lru_cache

import numpy as np

from indexer.hours import is_open
from search_app.answers import Feature, FoundPlace, PlaceFacts, SearchAnswer, point
from search_app.dataset.clauses import Json
from search_app.dataset.snapshot import Snapshot
from search_app.ranking.surroundings import Surroundings

_is_open = lru_cache(maxsize=4_096)(is_open)


def found_places(
    snapshot: Snapshot,
    around: Surroundings,
    sources: Sequence[Json],
    scores: Sequence[float],
    *,
    total: int,
    ranker: str,
) -> SearchAnswer:
    """Places that are in reach, each with its distance and route."""
    reach, now, distance_kind = around.reach, this_minute(), snapshot.router.distance_kind
    rows = reach.slots.searchsorted(np.array([source["slot"] for source in sources], np.int32))
    features: list[Feature[FoundPlace]] = []
    for source, score, row, (duration_s, gap_m, line) in zip(
        sources, scores, rows.tolist(), reach.approaches(rows), strict=True
    ):
        place: FoundPlace = {
            **place_facts(source, now),  # type: ignore[typeddict-item]
            "score": score,
            "duration_s": round(duration_s),
            "distance_kind": distance_kind,
            "street_gap_m": None if gap_m is None else round(gap_m),
            "route": None if line is None else {"type": "LineString", "coordinates": line.tolist()},
            "distance_m": round(reach.distance_m.item(row)),
        }
        if reach.detour_m is not None:
            place["detour_m"] = round(reach.detour_m.item(row))
        where = point(source["location"])
        features.append(
            {"type": "Feature", "id": source["id"], "geometry": where, "properties": place}
        )
    return {
        "type": "FeatureCollection",
        "features": features,
        "total": total,
        "ranker": ranker,
        "mode": around.mode,
        "distance_kind": distance_kind,
        "searched_for": None,
        "notes": reach.notes,
        "generation": snapshot.generation.id,
    }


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
