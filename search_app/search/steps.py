"""A search from start to end: street distances, words, one scored request, then routes."""

from collections.abc import Sequence
from dataclasses import replace

import orjson

from indexer.geometry import straight_line_m
from indexer.records import Algorithm
from search_app.answers import SearchAnswer
from search_app.dataset.clauses import NOTHING, Json, all_of, stored_script
from search_app.dataset.passages import passages
from search_app.dataset.snapshot import Snapshot
from search_app.dataset.vocabulary import Vocabulary
from search_app.queries import MAX_RADIUS_M, SearchQuery
from search_app.ranking.filters import attribute_filters, availability_filters, category_filters
from search_app.ranking.paper import FARTHEST_M, DistanceRanker, PaperRanker
from search_app.ranking.ranker import Ranker
from search_app.ranking.surroundings import Surroundings
from search_app.ranking.tuned import TunedRanker
from search_app.ranking.weights import Weights
from search_app.routing.router import Router
from search_app.understanding.small_words import NEAR_ME, SMALL_WORDS
from search_app.understanding.spelling import corrected

CATEGORY_COUNTS = 20


def search(
    snapshot: Snapshot, query: SearchQuery, weights: Weights, algorithm: Algorithm | None = None
) -> SearchAnswer:
    farthest_m = FARTHEST_M if query.ranker == "paper" else MAX_RADIUS_M
    around = Surroundings.of(snapshot, query, destination=query.destination, farthest_m=farthest_m)
    ranker, searched_for = _ranker(snapshot, query, weights)
    if algorithm:
        around = _measured_again(snapshot, query, around, ranker, algorithm)
    request = _request(snapshot, query, ranker, around)
    found = snapshot.search(request)
    if isinstance(ranker, TunedRanker) and ranker.strict and not found["hits"]["total"]["value"]:
        ranker = replace(ranker, strict=False)
        request = _request(snapshot, query, ranker, around)
        found = snapshot.search(request)

    hits, total = found["hits"]["hits"], found["hits"]["total"]["value"]
    answer: SearchAnswer = {
        "type": "FeatureCollection",
        "features": around.features(
            [hit["_source"] for hit in hits], [hit["_score"] for hit in hits]
        ),
        "total": total,
        "ranker": query.ranker,
        "mode": query.mode,
        "distance_kind": snapshot.distance_kind,
        "searched_for": searched_for,
        "notes": around.notes + ([] if total else _out_of_reach(snapshot, query, ranker)),
        "generation": snapshot.generation.id,
    }
    if query.facets:
        buckets = found["aggregations"]["categories"]["buckets"]
        answer["categories"] = [
            {"name": each["key"], "count": each["doc_count"]} for each in buckets
        ]
    if query.show_query:
        answer["engine_query"] = (
            f"GET {snapshot.generation.places_index}/_search?search_type={snapshot.search_type}\n"
            + orjson.dumps(request, option=orjson.OPT_INDENT_2).decode()
        )
    if query.passages:
        _add_passages(snapshot, answer, ranker)
    if query.explain and hits:
        _add_explanations(snapshot, answer, ranker, around)
    return answer


def _ranker(snapshot: Snapshot, query: SearchQuery, weights: Weights) -> tuple[Ranker, str | None]:
    """The ranker for the query's words, and the text searched for if that was corrected."""
    vocabulary, places = snapshot.part(Vocabulary), snapshot.generation.place_count
    if query.ranker == "paper":
        return PaperRanker(vocabulary.words(query.q), places), None
    if query.ranker == "distance":
        return DistanceRanker(vocabulary.words(query.q)), None
    text = NEAR_ME.sub(" ", query.q)
    correction = corrected(snapshot, text, vocabulary.words(text))
    text = correction or text
    # Only the best order can push partial matches down, so the others leave them out.
    strict = query.sort != "best"
    words = vocabulary.words(text)
    tuned = TunedRanker(text, words, places, weights, query.mode, vocabulary.empty_fields, strict)
    return tuned, correction


def _request(snapshot: Snapshot, query: SearchQuery, ranker: Ranker, around: Surroundings) -> Json:
    distances = around.packed.params
    filters = [around.packed.filter, *_filters(snapshot, query, ranker)]
    categories = category_filters(snapshot, query.category)
    request: Json = {
        "from": query.offset,
        "size": query.limit,
        "track_total_hits": True,
        "sort": _order(query, ranker, distances),
    }
    if query.sort != "best":
        request["track_scores"] = True
    if query.facets:
        # The chosen category is applied after counting, so that the others can be offered.
        request["aggs"] = {
            "categories": {"terms": {"field": "categories", "size": CATEGORY_COUNTS}}
        }
        if categories:
            request["post_filter"] = categories.pop()
    return request | {"query": ranker.query(filters + categories, distances)}


def _filters(snapshot: Snapshot, query: SearchQuery, ranker: Ranker) -> list[Json]:
    filters = [*availability_filters(snapshot, query), *attribute_filters(query)]
    only_signs = not ranker.words and NEAR_ME.sub("", query.q).strip()
    return [*filters, NOTHING] if only_signs else filters


def _order(query: SearchQuery, ranker: Ranker, distances: Json) -> list[Json | str]:
    nearness = stored_script("nearness", distances)
    nearest = {"_script": {"type": "number", "script": nearness, "order": "desc"}}
    if query.sort == "nearest":
        return [nearest, "_score", "id"]
    best: list[Json | str] = ["_score", nearest] if ranker.has_distance_ties else ["_score"]
    if query.sort == "rating":
        return [{"trusted_rating": {"order": "desc", "missing": "_last"}}, *best, "id"]
    return [*best, "id"]


def _out_of_reach(snapshot: Snapshot, query: SearchQuery, ranker: Ranker) -> list[str]:
    """Nothing was found. If something matches further off, say so."""
    filters = [*_filters(snapshot, query, ranker), *category_filters(snapshot, query.category)]
    nearest = {"_geo_distance": {"location": {"lat": query.lat, "lon": query.lon}}}
    request = {"query": all_of([ranker.matches(), *filters]), "sort": [nearest], "size": 1}
    for hit in snapshot.search(request)["hits"]["hits"]:
        place = hit["_source"]
        away_m = straight_line_m(*query.origin, place["location"]["lat"], place["location"]["lon"])
        name = place["name"] + (" (a sample)" if place["sample"] else "")
        cause = (
            "too far" if snapshot.distance_kind == "straight_line" else "too far or off the streets"
        )
        return [
            f"The nearest match is {name}, {away_m / 1000:.1f} km away in a straight line: "
            f"{cause} for this search."
        ]
    return []


def _add_passages(snapshot: Snapshot, answer: SearchAnswer, ranker: Ranker) -> None:
    places = [feature["properties"] for feature in answer["features"]]
    terms = [word.term for word in ranker.words if word.places and word.typed not in SMALL_WORDS]
    found = passages(snapshot, [place["id"] for place in places if place["review_count"]], terms)
    for place in places:
        place["passage"] = found.get(place["id"])


def _add_explanations(
    snapshot: Snapshot, answer: SearchAnswer, ranker: Ranker, around: Surroundings
) -> None:
    places = [feature["properties"] for feature in answer["features"]]
    ids = [place["id"] for place in places]

    def probe(queries: Sequence[Json]) -> list[dict[str, Json]]:
        among = [{"ids": {"values": ids}}, around.packed.filter]
        requests = [
            {
                "query": {"bool": {"must": each, "filter": among}},
                "size": len(ids),
                "_source": False,
                "explain": "term" in each,
            }
            for each in queries
        ]
        answers = snapshot.search_each(requests)
        return [{hit["_id"]: hit for hit in each["hits"]["hits"]} for each in answers]

    for place, why in zip(places, ranker.explain(ids, around.packed.params, probe), strict=True):
        place["explain"] = why


def _measured_again(
    snapshot: Snapshot,
    query: SearchQuery,
    around: Surroundings,
    ranker: Ranker,
    algorithm: Algorithm,
) -> Surroundings:
    """The distances to the matching places alone, by one of the paper's algorithms."""
    if not isinstance(snapshot.router, Router):
        return around
    reach = snapshot.router.reach(
        query.origin,
        mode=query.mode,
        max_m=around.radius_m,
        max_s=query.max_s,
        destination=query.destination,
        algorithm=algorithm,
        slots=snapshot.slots([around.packed.filter, ranker.matches()]),
    )
    return replace(around, reach=reach)
