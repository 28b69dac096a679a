"""Suggestions from the live index.

Every place in reach is scored here, from mapped arrays. The engine applies the filters and
supplies the places that are chosen.
"""

from datetime import UTC, datetime
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from indexer.suggestions.people import Person
from search_app.answers import SearchAnswer, TrecAnswer
from search_app.dataset.clauses import STILL_TRADING, Json, everything, scored_by, times_all
from search_app.dataset.snapshot import Snapshot
from search_app.locales.saying import say
from search_app.presenting import found_places
from search_app.ranking.filters import attribute_filters, availability_filters, category_filters
from search_app.ranking.hours import OpenHours
from search_app.ranking.signals import pack
from search_app.ranking.surroundings import Surroundings
from search_app.routing.router import SPEED_M_PER_S
from search_app.suggestions.appraisal import Appraisal, load_suggester, stored_places
from search_app.suggestions.offers import open_offers
from search_app.suggestions.requests import SuggestRequest, TrecRequest
from search_app.suggestions.track import MAX_SUGGESTIONS, rank_candidates, suggest_in_city
from search_app.suggestions.trips import Mask
from search_app.suggestions.variety import best_for_each_wish, varied
from search_app.understanding.reading import When

PER_SECOND_AWAY = 0.2 / 3600  # what travel takes off the default model's score
TIE_BREAK_PER_M = 1e-9  # the paper's models know no distance, but the nearer of equals is first
FILTERED_POOL = 150
TONIGHT = When("tonight", first=22 * 60, last=23 * 60, ideally=22 * 60)


class Candidates(NamedTuple):
    slots: NDArray[np.int32]
    scores: NDArray[np.float64]
    serves: Mask  # as in Offers


def suggest(snapshot: Snapshot, request: SuggestRequest) -> SearchAnswer:
    around, appraisal = Surroundings.of(snapshot, request), Appraisal(snapshot, request)
    attractions = snapshot.cached(load_suggester).attractions
    (slots, scores, serves), total = _candidates(snapshot, request, appraisal, around)
    while True:
        chosen = varied(attractions, attractions.row_of_slot[slots], scores, request.limit, serves)
        best = slots[chosen].tolist()
        stored, reasons = appraisal.explained(best)
        # The index may be a second ahead of this snapshot: choose again without what has gone.
        gone = chosen[np.array([slot not in stored for slot in best], np.bool_)]
        if not len(gone):
            break
        slots, scores, total = np.delete(slots, gone), np.delete(scores, gone), total - len(gone)
        serves = np.delete(serves, gone, axis=0)
    places = [stored[slot] for slot in best]
    best_scores = scores[chosen].round(6).tolist()
    answer = found_places(
        snapshot, around, places, best_scores, total=total, ranker=request.model, lang=request.lang
    )
    for feature, slot in zip(answer["features"], best, strict=True):
        feature["properties"]["reason"] = reasons[slot]
    # The first columns are the tags', and the paper's models have none.
    for tag, serving in zip(dict.fromkeys(request.tags), serves.T, strict=False):
        if not serving.any():
            note = say('Nothing on offer matches your interest in "{tag}".', tag=tag)
            answer["notes"] = [*answer["notes"], note]
    answer["unknown_ids"] = appraisal.unknown_ids
    return answer


def answer_trec(snapshot: Snapshot, request: TrecRequest) -> TrecAnswer:
    """The request's candidates in order or, if it lists none, the best places of its city."""
    suggester = snapshot.cached(load_suggester)
    if request.candidates is not None:
        ranked = rank_candidates(suggester, request.model, request.body, request.candidates)
        return {"suggestions": ranked[:MAX_SUGGESTIONS]}
    slots = suggest_in_city(suggester, request.model, request.body, *snapshot.cached(_whereabouts))
    stored = stored_places(snapshot, slots.tolist())
    return {"suggestions": [stored[slot]["id"] for slot in slots.tolist() if slot in stored]}


def warm_up(snapshot: Snapshot) -> None:
    """Load the models and kernels that a first request would otherwise wait for."""
    suggester = snapshot.cached(load_suggester)
    attractions = suggester.attractions
    slots = attractions.slots_of([""])[:0]  # the first look-up sorts the ids
    person = Person(rows=slots, ratings=np.zeros(0, np.int8), trip={"season": "summer"})
    varied(attractions, slots, open_offers(suggester, "default", person, slots).scores, 1)
    attractions.traits.field.pair_cosines(slots, slots)


def _whereabouts(snapshot: Snapshot) -> tuple[NDArray[np.int32], NDArray[Any]]:
    attractions = snapshot.cached(load_suggester).attractions
    return attractions.facts["city"][attractions.row_of_slot], snapshot.generation.positions()


def _candidates(
    snapshot: Snapshot, request: SuggestRequest, appraisal: Appraisal, around: Surroundings
) -> tuple[Candidates, int]:
    """Also how many places could have been offered."""
    reach = around.reach
    kept, scores, serves = appraisal.offers(reach.slots)
    per_m = PER_SECOND_AWAY / SPEED_M_PER_S[request.mode]
    away = (per_m if request.model == "default" else TIE_BREAK_PER_M) * reach.distance_m[kept]
    slots, scores = reach.slots[kept], np.subtract(scores, away, dtype=np.float64)
    filters = [
        *availability_filters(snapshot, request),
        *_night_filters(snapshot, request),
        *attribute_filters(request),
        *category_filters(snapshot, request.category, request.lang),
    ]
    if filters == [STILL_TRADING] or not len(slots):
        return Candidates(slots, scores, serves), len(slots)
    # Given the scores, the engine filters every candidate and still sends back only the best.
    signals = pack(slots, suggestion=best_for_each_wish(scores, serves))
    best_first = scored_by("by_signal", signals.params | {"by": "suggestion"})
    query = times_all(everything(), [signals.filter, *filters], [best_first])
    hits = snapshot.search(
        {
            "query": query,
            "sort": ["_score", "slot"],
            "size": FILTERED_POOL,
            "track_total_hits": True,
            "stored_fields": "_none_",
        }
    )["hits"]
    passing = slots.searchsorted(sorted(hit["sort"][1] for hit in hits["hits"]))
    return Candidates(slots[passing], scores[passing], serves[passing]), hits["total"]["value"]


def _night_filters(snapshot: Snapshot, request: SuggestRequest) -> list[Json]:
    """A night out that is given no time is tonight. Unknown hours rule nothing out."""
    is_timed = request.open_now or request.open_at
    if request.model != "default" or request.duration != "night out" or is_timed:
        return []
    _, closed = snapshot.cached(OpenHours).during(TONIGHT, datetime.now(UTC))
    return [{"bool": {"must_not": closed}}]
