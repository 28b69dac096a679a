"""What to say when no place in reach fits."""

from dataclasses import replace

from indexer.geometry import straight_line_m
from search_app.dataset.clauses import Json
from search_app.dataset.snapshot import Snapshot
from search_app.queries import SearchQuery
from search_app.ranking.request import Ranking


def why_nothing(snapshot: Snapshot, ranking: Ranking) -> list[str]:
    """Names the nearest place that fits, or else the nearest that would but for a condition."""
    query = ranking.query
    if nearest := _nearest(snapshot, query, ranking.matches()):
        is_straight = snapshot.router.distance_kind == "straight_line"
        cause = "too far" if is_straight else "too far or off the streets"
        return [f"The nearest match is {nearest}: {cause} for this search."]
    if ranking.conditions and (
        nearest := _nearest(snapshot, query, replace(ranking, conditions=()).matches())
    ):
        asked = ", ".join(each.label for each in ranking.conditions)
        return [
            f"No match fits what was asked for ({asked}). The nearest that does not is {nearest}."
        ]
    return [] if ranking.question.is_literal else ["Nothing in this data set fits."]


def _nearest(snapshot: Snapshot, query: SearchQuery, matches: Json) -> str | None:
    by_distance = {"_geo_distance": {"location": query.origin._asdict()}}
    for hit in snapshot.search({"query": matches, "sort": [by_distance], "size": 1})["hits"][
        "hits"
    ]:
        place = hit["_source"]
        away_m = straight_line_m(*query.origin, place["location"]["lat"], place["location"]["lon"])
        name = place["name"] + (" (a sample)" if place["sample"] else "")
        way = f"{away_m:.0f} m" if away_m < 100 else f"{away_m / 1000:.1f} km"
        return f"{name}, {way} away in a straight line"
    return None
