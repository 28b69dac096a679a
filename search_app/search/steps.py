"""A search from start to end: understand, measure, score, present."""

from dataclasses import replace
from functools import partial

import orjson

from indexer.records import Algorithm
from search_app.answers import SearchAnswer
from search_app.dataset.clauses import Json
from search_app.dataset.snapshot import Snapshot
from search_app.presenting import category_counts, feature_counts, found_places
from search_app.queries import MAX_RADIUS_M, SearchQuery
from search_app.ranking.paper import FARTHEST_M
from search_app.ranking.request import Ranking
from search_app.ranking.surroundings import Surroundings
from search_app.ranking.weights import Weights
from search_app.search.extras import add_explanations, add_passages, out_of_reach
from search_app.understanding.question import understand


def search(
    snapshot: Snapshot, query: SearchQuery, weights: Weights, algorithm: Algorithm | None = None
) -> SearchAnswer:
    question = understand(snapshot, query.q, literal=query.ranker != "tuned", lang=query.lang)
    ranking = Ranking.of(snapshot, query, question, weights)
    around = _measure(snapshot, ranking, algorithm)
    ranking, found = _score(snapshot, ranking, around)
    return _present(snapshot, ranking, around, found) | {"searched_for": question.correction}


def _measure(snapshot: Snapshot, ranking: Ranking, algorithm: Algorithm | None) -> Surroundings:
    query = ranking.query
    farthest_m = FARTHEST_M if query.ranker == "paper" else MAX_RADIUS_M
    measure = partial(
        Surroundings.of, snapshot, query, destination=query.destination, farthest_m=farthest_m
    )
    if algorithm is None:
        return measure()
    # The paper's algorithms search once for each place, so they are given only the matches.
    matches = [measure().signals.filter, (ranking.looser or ranking.ranker).matches()]
    return measure(algorithm=algorithm, slots=snapshot.slots(matches))


def _score(snapshot: Snapshot, ranking: Ranking, around: Surroundings) -> tuple[Ranking, Json]:
    """The engine's answer, and the ranking that gave it."""
    found = snapshot.search(ranking.request(around.signals))
    if ranking.looser is None or found["hits"]["total"]["value"]:
        return ranking, found
    return _score(snapshot, replace(ranking, ranker=ranking.looser, looser=None), around)


def _present(
    snapshot: Snapshot, ranking: Ranking, around: Surroundings, found: Json
) -> SearchAnswer:
    query, hits, total = ranking.query, found["hits"]["hits"], found["hits"]["total"]["value"]
    sources, scores = [hit["_source"] for hit in hits], [hit["_score"] for hit in hits]
    answer = found_places(
        snapshot, around, sources, scores, total=total, ranker=query.ranker, lang=query.lang
    )
    if not total:
        answer["notes"] += out_of_reach(snapshot, query, ranking.matches())
    if query.facets:
        buckets = found["aggregations"]["categories"]["buckets"]
        counts = {each["key"]: each["doc_count"] for each in buckets}
        answer["categories"] = category_counts(snapshot, counts, query.lang)
        buckets = found["aggregations"]["kept"]["features"]["buckets"]
        counts = {each["key"]: each["doc_count"] for each in buckets}
        answer["feature_counts"] = feature_counts(counts, query.lang)
    if query.show_query:
        answer["engine_query"] = (
            f"GET {snapshot.generation.places_index}/_search?search_type={snapshot.search_type}\n"
            + orjson.dumps(ranking.request(around.signals), option=orjson.OPT_INDENT_2).decode()
        )
    if query.passages:
        add_passages(snapshot, answer, ranking.question)
    if query.explain and hits:
        add_explanations(snapshot, answer, ranking.ranker, around.signals)
    return answer
