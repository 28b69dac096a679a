"""One place in full, and the way to it."""

from indexer.errors import InputError, NotFoundError
from indexer.geometry import straight_line_m
from indexer.records import Position
from search_app.answers import (
    Collection,
    Feature,
    PlaceDetails,
    RouteFacts,
    collection,
    feature,
    point,
)
from search_app.dataset.clauses import Json, any_of, term
from search_app.dataset.snapshot import Snapshot
from search_app.queries import PlaceQuery, RouteQuery
from search_app.ranking.surroundings import place_facts, this_minute
from search_app.routing.formats import route_feature
from search_app.routing.route import Route
from search_app.routing.router import SPEED_M_PER_S, Router
from search_app.routing.straight_lines import StraightLines

_SHOWN_OF_A_REVIEW = ["text", "stars", "date", "sentiment"]  # never the reviewer


def place_details(snapshot: Snapshot, query: PlaceQuery) -> Collection[PlaceDetails]:
    source = _stored_place(snapshot, query.id)
    page = {
        "query": term("place_id", source["id"]),
        "sort": [{"date": {"order": "desc", "missing": "_last"}}, "id"],
        "from": query.offset,
        "size": query.limit,
        "_source": _SHOWN_OF_A_REVIEW,
    }
    reviews = snapshot.search(page, index=snapshot.generation.reviews_index)["hits"]["hits"]
    details: PlaceDetails = {
        **place_facts(source, this_minute()),
        "description": source.get("description", ""),
        "time_zone": source["time_zone"],
        "closed": source["closed"],
        "praise": source.get("praise", []),
        "complaints": source.get("complaints", []),
        "reviews": [hit["_source"] for hit in reviews],
    }
    return collection([{**feature(point(source["location"]), details), "id": source["id"]}])


def route_answer(snapshot: Snapshot, query: RouteQuery) -> Collection[RouteFacts]:
    if isinstance(snapshot.router, StraightLines):
        return collection(
            [_straight_line(snapshot.router, query, _destination(snapshot, query)[0])]
        )
    features = [route_feature(route) for route in street_routes(snapshot, query)]
    return collection([feature(each["geometry"], each["properties"]) for each in features])


def street_routes(snapshot: Snapshot, query: RouteQuery) -> list[Route]:
    if not isinstance(snapshot.router, Router):
        raise InputError("format=gpx needs streets, and this data set has none.")
    position, slot = _destination(snapshot, query)
    routes = snapshot.router.route(
        Position(query.from_lat, query.from_lon),
        position if slot is None else slot,
        mode=query.mode,
        algorithm=query.algorithm,
        alternatives=query.alternatives,
    )
    if query.only is None:
        return routes
    if query.only >= len(routes):
        raise NotFoundError(f"only must be under {len(routes)}, the number of routes found.")
    return [routes[query.only]]


def _destination(snapshot: Snapshot, query: RouteQuery) -> tuple[Position, int | None]:
    if query.to_lat is not None and query.to_lon is not None:
        return Position(query.to_lat, query.to_lon), None
    source = _stored_place(snapshot, query.to_place or "")
    return Position(**source["location"]), source["slot"]


def _straight_line(lines: StraightLines, query: RouteQuery, end: Position) -> Feature[RouteFacts]:
    start = Position(query.from_lat, query.from_lon)
    lines.check_inside(start, "start")
    lines.check_inside(end, "destination")
    distance_m = float(straight_line_m(*start, *end))
    facts: RouteFacts = {
        "distance_m": round(distance_m, 1),
        "duration_s": round(distance_m / SPEED_M_PER_S[query.mode], 1),
        "distance_kind": "straight_line",
        "start_gap_m": 0,
        "end_gap_m": 0,
        "steps": [],
    }
    line = [[start.lon, start.lat], [end.lon, end.lat]]
    return feature({"type": "LineString", "coordinates": line}, facts)


def _stored_place(snapshot: Snapshot, place_id: str) -> Json:
    """By its id, or by one that it had before it was merged with another."""
    known_as = any_of([term("id", {"value": place_id, "boost": 100}), term("other_ids", place_id)])
    for hit in snapshot.search({"query": known_as, "size": 1})["hits"]["hits"]:
        source: Json = hit["_source"]
        return source
    raise NotFoundError("There is no place with that id.")
