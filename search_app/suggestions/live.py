"""Suggestions from the live index.

Every place in reach is scored here, from mapped arrays. The engine applies the filters and
supplies the places that are chosen.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from indexer.errors import EngineError
from indexer.suggestions.people import BEST_RATING, WORST_RATING, Person
from indexer.suggestions.store import PART_NAME, Attractions
from search_app.answers import SearchAnswer, TrecAnswer
from search_app.dataset.clauses import STILL_TRADING, Json, all_of, everything, scored_by, times_all
from search_app.dataset.inventory import Holdings
from search_app.dataset.snapshot import Snapshot
from search_app.presenting import found_places
from search_app.ranking.filters import attribute_filters, availability_filters, category_filters
from search_app.ranking.signals import pack
from search_app.ranking.surroundings import Surroundings
from search_app.routing.router import SPEED_M_PER_S
from search_app.suggestions.interests import CategoryNames
from search_app.suggestions.models import Suggester
from search_app.suggestions.reasons import most_like, reasons
from search_app.suggestions.requests import SuggestRequest, TrecRequest
from search_app.suggestions.track import MAX_SUGGESTIONS, rank_candidates, suggest_in_city
from search_app.suggestions.variety import open_scores, varied

PER_SECOND_AWAY = 0.2 / 3600  # what travel takes off the default model's score
TIE_BREAK_PER_M = 1e-9  # the paper's models know no distance, but the nearer of equals is first
FILTERED_POOL = 150


class Appraisal:
    """What one person on one trip would make of places. Day plans know suggestions only by this."""

    def __init__(self, snapshot: Snapshot, request: SuggestRequest) -> None:
        self._snapshot, self._model = snapshot, request.model
        self._suggester = snapshot.cached(_suggester)
        slot_of = _slots_by_id(snapshot, [*request.like, *request.dislike])
        ratings = {slot_of[each]: WORST_RATING for each in request.dislike if each in slot_of}
        ratings |= {slot_of[each]: BEST_RATING for each in request.like if each in slot_of}
        self.person = Person(
            rows=self._suggester.attractions.row_of_slot[list(ratings)],
            ratings=np.array(list(ratings.values()), np.int8),
            gave_examples=True,
            tags=tuple(request.tags),
            tag_categories={
                tag: snapshot.cached(_category_names).meant_by(tag) for tag in request.tags
            },
            trip=request.pieces(),
            age=request.age,
            gender=request.gender,
        )
        self._liked_slots = [slot for slot, rating in ratings.items() if rating == BEST_RATING]
        given = dict.fromkeys((*request.like, *request.dislike))
        self.unknown_ids = [each for each in given if each not in slot_of]

    def scores(self, slots: NDArray[np.int32]) -> tuple[NDArray[np.intp], NDArray[Any]]:
        """The positions in `slots` of the places that may be offered, and their scores."""
        return open_scores(self._suggester, self._model, self.person, slots)

    def reasons(self, places: Sequence[Json]) -> list[str]:
        """Why each of these stored places is offered."""
        attractions = self._suggester.attractions
        rows = attractions.row_of_slot[[place["slot"] for place in places]]
        alike = [
            -1 if each < 0 else self._liked_slots[each]
            for each in most_like(attractions, self.person, rows)
        ]
        liked = _stored(self._snapshot, set(alike)) if max(alike, default=-1) >= 0 else {}
        return reasons(attractions, self.person, rows, places, [liked.get(slot) for slot in alike])


def suggest(snapshot: Snapshot, request: SuggestRequest) -> SearchAnswer:
    around, appraisal = Surroundings.of(snapshot, request), Appraisal(snapshot, request)
    attractions = snapshot.cached(_suggester).attractions
    slots, scores, total = _candidates(snapshot, request, appraisal, around)
    while True:
        chosen = varied(attractions, attractions.row_of_slot[slots], scores, request.limit)
        best = slots[chosen].tolist()
        stored = _stored(snapshot, best)
        # The index may be a second ahead of this snapshot: choose again without what has gone.
        gone = chosen[np.array([slot not in stored for slot in best], np.bool_)]
        if not len(gone):
            break
        slots, scores, total = np.delete(slots, gone), np.delete(scores, gone), total - len(gone)
    places = [stored[slot] for slot in best]
    best_scores = scores[chosen].round(6).tolist()
    answer = found_places(
        snapshot, around, places, best_scores, total=total, ranker=request.model, lang=request.lang
    )
    for feature, why in zip(answer["features"], appraisal.reasons(places), strict=True):
        feature["properties"]["reason"] = why
    answer["unknown_ids"] = appraisal.unknown_ids
    return answer


def answer_trec(snapshot: Snapshot, request: TrecRequest) -> TrecAnswer:
    """The request's candidates in order or, if it lists none, the best places of its city."""
    suggester = snapshot.cached(_suggester)
    if request.candidates is not None:
        ranked = rank_candidates(suggester, request.model, request.body, request.candidates)
        return {"suggestions": ranked[:MAX_SUGGESTIONS]}
    slots = suggest_in_city(suggester, request.model, request.body, *snapshot.cached(_whereabouts))
    stored = _stored(snapshot, slots.tolist())
    return {"suggestions": [stored[slot]["id"] for slot in slots.tolist() if slot in stored]}


def warm_up(snapshot: Snapshot) -> None:
    """Load the models and kernels that a first request would otherwise wait for."""
    suggester = snapshot.cached(_suggester)
    attractions = suggester.attractions
    slots = attractions.slots_of([""])[:0]  # the first look-up sorts the ids
    person = Person(rows=slots, ratings=np.zeros(0, np.int8), trip={"season": "summer"})
    varied(attractions, slots, open_scores(suggester, "default", person, slots)[1], 1)


def _suggester(snapshot: Snapshot) -> Suggester:
    if (folder := snapshot.generation.folder(PART_NAME)) is None:
        raise EngineError(
            "This data set has no models for suggestions, so run `worthwalk reindex`."
        )
    return Suggester(Attractions.load(folder))


def _category_names(snapshot: Snapshot) -> CategoryNames:
    return CategoryNames(snapshot.cached(Holdings).category_counts)


def _whereabouts(snapshot: Snapshot) -> tuple[NDArray[np.int32], NDArray[Any]]:
    attractions = snapshot.cached(_suggester).attractions
    return attractions.facts["city"][attractions.row_of_slot], snapshot.generation.positions()


def _slots_by_id(snapshot: Snapshot, ids: list[str]) -> dict[str, int]:
    """A place that was merged from several sources also answers to the id it had in each."""
    attractions = snapshot.cached(_suggester).attractions
    slots = zip(ids, attractions.slots_of(ids).tolist(), strict=True)
    found = {each: slot for each, slot in slots if slot >= 0}
    if rest := sorted(set(ids) - found.keys()):
        query = all_of([{"terms": {"other_ids": rest}}])
        for hit in snapshot.search({"query": query, "size": len(rest)})["hits"]["hits"]:
            if (slot := int(attractions.slots_of([hit["_id"]])[0])) >= 0:
                found = dict.fromkeys(hit["_source"]["other_ids"], slot) | found
    return found


def _candidates(
    snapshot: Snapshot, request: SuggestRequest, appraisal: Appraisal, around: Surroundings
) -> tuple[NDArray[np.int32], NDArray[np.float64], int]:
    """The slots to choose from, their scores, and how many places could have been offered."""
    reach = around.reach
    kept, scores = appraisal.scores(reach.slots)
    per_m = PER_SECOND_AWAY / SPEED_M_PER_S[request.mode]
    away = (per_m if request.model == "default" else TIE_BREAK_PER_M) * reach.distance_m[kept]
    slots, scores = reach.slots[kept], np.subtract(scores, away, dtype=np.float64)
    filters = [
        *availability_filters(snapshot, request),
        *attribute_filters(request),
        *category_filters(snapshot, request.category, request.lang),
    ]
    if filters == [STILL_TRADING] or not len(slots):
        return slots, scores, len(slots)
    # Given the scores, the engine filters every candidate and still sends back only the best.
    signals = pack(slots, suggestion=(scores - scores.min()) / max(np.ptp(scores), 1e-12))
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
    return slots[passing], scores[passing], hits["total"]["value"]


def _stored(snapshot: Snapshot, slots: Iterable[int]) -> dict[int, Json]:
    """By slot, the places that are there and still trading."""
    wanted = sorted(slots)
    query = all_of([{"terms": {"slot": wanted}}, STILL_TRADING])
    hits = snapshot.search({"query": query, "size": len(wanted)})["hits"]["hits"]
    return {hit["_source"]["slot"]: hit["_source"] for hit in hits}
