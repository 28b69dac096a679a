"""Stored places as answers show them, for searches and suggestions alike."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, TypeVar, cast, get_origin

import numpy as np

from indexer.hours.clock import MINUTES_PER_DAY
from indexer.hours.open_times import is_open, local_time
from indexer.hours.week import week_from
from indexer.kinds.features import feature_labels
from indexer.kinds.of_places import label_of_category
from indexer.kinds.osm_tags import MAP_FEATURE
from indexer.kinds.words import label
from search_app.answers import (
    CategoryCount,
    Feature,
    FeatureCount,
    FoundPlace,
    OpeningDay,
    PlaceDetails,
    PlaceFacts,
    SearchAnswer,
    point,
)
from search_app.dataset.clauses import Json
from search_app.dataset.kinds import HeldKinds
from search_app.dataset.names import name_in
from search_app.dataset.snapshot import Snapshot
from search_app.locales.saying import say
from search_app.ranking.surroundings import Surroundings
from search_app.routing.lines import line_string

Facts = TypeVar("Facts", bound=PlaceFacts)

# A document leaves out empty values. Answers show them as null, but for texts, lists and tables.
_HINTS: dict[str, Any] = PlaceDetails.__annotations__
_EMPTY = {
    key: hint for key, hint in _HINTS.items() if hint is str or get_origin(hint) in (list, dict)
}
_is_open = lru_cache(maxsize=4_096)(is_open)


def found_places(
    snapshot: Snapshot,
    around: Surroundings,
    sources: Sequence[Json],
    scores: Sequence[float],
    *,
    total: int,
    ranker: str,
    lang: str | None = None,
) -> SearchAnswer:
    """Places that are in reach, each with its distance and route."""
    reach, now, distance_kind = around.reach, this_minute(), snapshot.router.distance_kind
    notes = reach.notes
    if around.is_far_place:
        distance_kind, notes = (
            "straight_line",
            [say("It is too far for a route, so its distance is a straight line.")],
        )
    rows = reach.slots.searchsorted(np.array([source["slot"] for source in sources], np.int32))
    features: list[Feature[FoundPlace]] = []
    for source, score, row, (duration_s, gap_m, line) in zip(
        sources, scores, rows.tolist(), reach.approaches(rows), strict=True
    ):
        place: FoundPlace = {
            **place_facts(source, now, PlaceFacts, lang),  # type: ignore[typeddict-item]
            "score": score,
            "duration_s": round(duration_s),
            "distance_kind": distance_kind,
            "street_gap_m": None if gap_m is None else round(gap_m),
            "route": None if line is None else line_string(line),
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
        "notes": notes,
        "generation": snapshot.generation.id,
    }


def category_counts(
    snapshot: Snapshot, counts: Mapping[str, int], lang: str | None
) -> list[CategoryCount]:
    counted: list[CategoryCount] = [
        {"name": name, "count": each} for name, each in counts.items() if name != MAP_FEATURE
    ]
    if lang is not None:
        languages = snapshot.cached(HeldKinds).languages(None)
        for category in counted:
            category["label"] = label_of_category(category["name"], languages, lang)
    return counted


def feature_counts(counts: Mapping[str, int], lang: str | None = None) -> list[FeatureCount]:
    labels = feature_labels(counts, lang)
    return [{"name": name, "label": labels[name], "count": counts[name]} for name in counts]


def this_minute() -> datetime:
    return datetime.now(UTC).replace(second=0, microsecond=0)


def place_facts(source: Json, now: datetime, shape: type[Facts], lang: str | None = None) -> Facts:
    """The stored value for each key of `shape`."""
    facts = {key: source.get(key) for key in shape.__annotations__}
    facts |= {key: empty() for key, empty in _EMPTY.items() if key in facts and key not in source}
    facts["name"] = name_in(source, lang)
    facts["kind_label"] = label(source["kind"], lang) if "kind" in source else None
    if lang is None:
        del facts["category_labels"]
    else:
        categories = source.get("categories", ())
        facts["category_labels"] = [label_of_category(each, (), lang) for each in categories]
    closed_from = source.get("closed_from")
    is_closed = source["closed"] or bool(closed_from and datetime.fromisoformat(closed_from) <= now)
    if "closed" in facts:
        facts["closed"] = is_closed
    if is_closed or "temporary_closure" in source:
        facts["open_now"] = False
    else:
        facts["open_now"] = _is_open(source.get("opening_hours"), source["time_zone"], now)
        if "week" in facts and "opening_hours" in source:
            facts["week"] = _week(source["opening_hours"], source["time_zone"], now)
    return cast(Facts, facts)


def _week(opening_hours: str, zone: str, now: datetime) -> list[OpeningDay]:
    def clock(minute: int) -> str:
        hour, past = divmod(minute - MINUTES_PER_DAY if minute > MINUTES_PER_DAY else minute, 60)
        return f"{hour:02}:{past:02}"

    return [
        {
            "date": each.day.isoformat(),
            "open": [(clock(start), clock(end)) for start, end in each.spans],
            "certain": each.is_certain,
        }
        for each in week_from(local_time(now, zone).date(), opening_hours, zone)
    ]
