"""What to say when no place in reach fits."""

from dataclasses import replace

from indexer.geometry import straight_line_m
from search_app.dataset.clauses import Json
from search_app.dataset.names import name_in
from search_app.dataset.snapshot import Snapshot
from search_app.locales.saying import distance, name_of, say
from search_app.queries import SearchQuery
from search_app.ranking.request import Ranking


def why_nothing(snapshot: Snapshot, ranking: Ranking) -> list[str]:
    """Names the nearest place that fits, or else the nearest that would but for a condition."""
    query = ranking.query
    if nearest := _nearest(snapshot, query, ranking.matches()):
        if snapshot.router.distance_kind == "straight_line":
            return [say("The nearest match is {place}: too far for this search.", place=nearest)]
        return [
            say(
                "The nearest match is {place}: too far or off the streets for this search.",
                place=nearest,
            )
        ]
    if ranking.conditions and (
        nearest := _nearest(snapshot, query, replace(ranking, conditions=()).matches())
    ):
        asked = ", ".join(each.label for each in ranking.conditions)
        return [
            say(
                "No match fits what was asked for ({asked}). The nearest that does not is {place}.",
                asked=asked,
                place=nearest,
            )
        ]
    return [] if ranking.question.is_literal else [say("Nothing in this data set fits.")]


def _nearest(snapshot: Snapshot, query: SearchQuery, matches: Json) -> str | None:
    by_distance = {"_geo_distance": {"location": query.origin._asdict()}}
    for hit in snapshot.search({"query": matches, "sort": [by_distance], "size": 1})["hits"][
        "hits"
    ]:
        place = hit["_source"]
        away_m = straight_line_m(*query.origin, place["location"]["lat"], place["location"]["lon"])
        name = name_of(name_in(place, query.lang), place["sample"])
        return say("{name}, {way} away in a straight line", name=name, way=distance(away_m))
    return None
