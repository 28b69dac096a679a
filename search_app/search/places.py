"""One place in full, and the way to it."""

from indexer.errors import NotFoundError
from indexer.kinds.features import feature_labels
from indexer.records import Position
from search_app.answers import (
    Collection,
    PlaceDetails,
    collection,
    feature,
    point,
)
from search_app.dataset.clauses import Json, any_of, term
from search_app.dataset.snapshot import Snapshot
from search_app.presenting import place_facts, this_minute
from search_app.queries import PlaceQuery, RouteQuery
from search_app.routing.route import Route

_SHOWN_OF_A_REVIEW = ["text", "stars", "date", "sentiment", "aspects"]  # never the reviewer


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
    details = place_facts(source, this_minute(), PlaceDetails, query.lang)
    known = [*details["features"], *details["lacks"]]
    details["feature_labels"] = feature_labels(known, query.lang)
    details["reviews"] = [hit["_source"] for hit in reviews]
    for review in details["reviews"]:
        review.setdefault("aspects", {})
    return collection([{**feature(point(source["location"]), details), "id": source["id"]}])


def routes(snapshot: Snapshot, query: RouteQuery) -> list[Route]:
    origin, destination = Position(query.from_lat, query.from_lon), _destination(snapshot, query)
    then = None
    if query.then_lat is not None and query.then_lon is not None:
        then = Position(query.then_lat, query.then_lon)
    if query.onward and then is not None and isinstance(destination, int):
        found = [snapshot.router.onward(origin, destination, then, mode=query.mode)]
    else:
        found = snapshot.router.route(
            origin,
            destination,
            mode=query.mode,
            algorithm=query.algorithm,
            alternatives=query.alternatives,
            then=then,
        )
    if query.only is None:
        return found
    if query.only >= len(found):
        raise NotFoundError(f"only must be under {len(found)}, the number of routes found.")
    return [found[query.only]]


def _destination(snapshot: Snapshot, query: RouteQuery) -> Position | int:
    if query.to_lat is not None and query.to_lon is not None:
        return Position(query.to_lat, query.to_lon)
    return int(_stored_place(snapshot, query.to_place or "")["slot"])


def _stored_place(snapshot: Snapshot, place_id: str) -> Json:
    """By its id, or by one that it had before it was merged with another."""
    known_as = any_of([term("id", {"value": place_id, "boost": 100}), term("other_ids", place_id)])
    for hit in snapshot.search({"query": known_as, "size": 1})["hits"]["hits"]:
        source: Json = hit["_source"]
        return source
    raise NotFoundError("There is no place with that id.", code="unknown_place")
