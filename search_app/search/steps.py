"""A search from start to end: understand, locate, measure, score, present."""

from dataclasses import replace
from functools import partial

import numpy as np
import orjson

from indexer.geometry import straight_line_m
from indexer.records import Algorithm
from search_app.answers import SearchAnswer
from search_app.dataset.clauses import Json
from search_app.dataset.kinds import HeldKinds
from search_app.dataset.snapshot import Snapshot
from search_app.presenting import category_counts, feature_counts, found_places
from search_app.queries import MAX_RADIUS_M, SearchQuery
from search_app.ranking.paper import FARTHEST_M
from search_app.ranking.request import Ranking
from search_app.ranking.surroundings import DEFAULT_RADIUS_M, Surroundings
from search_app.ranking.weights import Weights
from search_app.search.extras import add_explanations, add_passages
from search_app.search.locating import Located, locate
from search_app.search.nothing import why_none_of_its_kind, why_nothing
from search_app.understanding.kinds import language_of_kind
from search_app.understanding.reader import understand
from search_app.understanding.report import understood_in


def search(
    snapshot: Snapshot, query: SearchQuery, weights: Weights, algorithm: Algorithm | None = None
) -> SearchAnswer:
    question = understand(snapshot, query)
    located = locate(snapshot, query, question)
    far_place = located.named.source["id"] if located.named and located.is_far else None
    ranking = Ranking.of(snapshot, located.query, question, weights, far_place)
    around = _measure(snapshot, ranking, located, algorithm)
    ranking, found = _score(snapshot, ranking, around)
    if not query.lang and (own := language_of_kind(question.subjects[0].text, question.languages)):
        query = query.model_copy(update={"lang": own})  # "Spielplatz" is answered in German.
    answer = _present(snapshot, ranking, around, found, query.lang)
    answer["searched_for"] = question.correction
    answer["understood"] = understood_in(question, snapshot.cached(HeldKinds), query)
    answer["notes"] = [*located.notes, *answer["notes"]]
    if located.near:
        answer["near"] = located.near
    return answer


def _measure(
    snapshot: Snapshot, ranking: Ranking, located: Located, algorithm: Algorithm | None
) -> Surroundings:
    query = ranking.query
    measure = partial(
        Surroundings.of,
        snapshot,
        query,
        destination=query.destination,
        farthest_m=FARTHEST_M if query.ranker == "paper" else MAX_RADIUS_M,
        usual_m=located.usual_m,
    )
    around = measure(slots=located.slots)
    if (named := located.named) and (slot := named.source["slot"]) not in around.reach.slots:
        if straight_line_m(*query.origin, *named.position) > DEFAULT_RADIUS_M[query.mode]:
            return Surroundings.of_far_place(snapshot, query, slot, named.position)
        bearers = ranking.question.subjects[0].bearers
        if not any(each.source["slot"] in around.reach.slots for each in bearers):
            # It may be close by, and yet a long way round, as across a harbour.
            alone = measure(slots=np.array([slot], np.int32), usual_m=MAX_RADIUS_M)
            around = alone if len(alone.reach.slots) else around
    if algorithm is None:
        return around
    # The paper's algorithms search once for each place, so they are given only the matches.
    matching = snapshot.slots([around.signals.filter, (ranking.looser or ranking.ranker).matches()])
    return measure(algorithm=algorithm, slots=np.intersect1d(matching, around.reach.slots))


def _score(snapshot: Snapshot, ranking: Ranking, around: Surroundings) -> tuple[Ranking, Json]:
    """The engine's answer, and the ranking that gave it."""
    found = snapshot.search(ranking.request(around.signals))
    if ranking.looser is None or found["hits"]["total"]["value"]:
        return ranking, found
    return _score(snapshot, replace(ranking, ranker=ranking.looser, looser=None), around)


def _present(
    snapshot: Snapshot, ranking: Ranking, around: Surroundings, found: Json, lang: str | None
) -> SearchAnswer:
    query, hits, total = ranking.query, found["hits"]["hits"], found["hits"]["total"]["value"]
    sources, scores = [hit["_source"] for hit in hits], [hit["_score"] for hit in hits]
    answer = found_places(
        snapshot, around, sources, scores, total=total, ranker=query.ranker, lang=lang
    )
    for place, hit in zip(answer["features"], hits, strict=True):
        place["properties"]["unconfirmed"] = ranking.unconfirmed(hit)
    if not total:
        answer["notes"] += why_nothing(snapshot, ranking)
    else:
        answer["notes"] += why_none_of_its_kind(snapshot, ranking, around, sources)
    if query.facets:
        buckets = found["aggregations"]["categories"]["buckets"]
        counts = {each["key"]: each["doc_count"] for each in buckets}
        answer["categories"] = category_counts(snapshot, counts, lang)
        buckets = found["aggregations"]["kept"]["features"]["buckets"]
        counts = {each["key"]: each["doc_count"] for each in buckets}
        answer["feature_counts"] = feature_counts(counts, lang)
    if query.show_query:
        answer["engine_query"] = (
            f"GET {snapshot.generation.places_index}/_search?search_type={snapshot.search_type}\n"
            + orjson.dumps(ranking.request(around.signals), option=orjson.OPT_INDENT_2).decode()
        )
    if query.passages:
        add_passages(snapshot, answer, ranking.question.subjects)
    if query.explain and hits:
        add_explanations(snapshot, answer, ranking.ranker, around.signals)
    return answer
