"""Wishes in words. The ordinary search finds the places that would grant each."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from search_app.dataset.snapshot import Snapshot
from search_app.planning.candidates import Candidate, by_id
from search_app.planning.day import Day
from search_app.planning.meanings import (
    KindsWanted,
    is_food,
    is_one_of,
    is_only_access,
    kinds_hinted,
    kinds_pursued,
    kinds_wanted,
    slots_named,
)
from search_app.planning.requests import PlanRequest
from search_app.planning.themes import Theme
from search_app.planning.wording import Wording, asks_for_short_ways, hours_of, wordings_of
from search_app.queries import MAX_QUERY_CHARACTERS, SearchQuery
from search_app.ranking.weights import Weights
from search_app.search.steps import search
from search_app.suggestions.appraisal import Appraisal
from search_app.understanding.question import Question
from search_app.understanding.reader import understand

MOST_MATCHES = 25
LEAST_SHARE = 0.25  # of the best match's score


@dataclass(frozen=True, eq=False, kw_only=True)
class Wish(Wording):
    """For one stop or, if it is a refusal, for none of these places."""

    places: list[Candidate]
    shares: dict[int, float]  # by slot, how well each of them matches: 1 for the best
    kinds: list[KindsWanted]
    is_plain: bool  # Nothing more is wished for, so any place of those kinds will do.
    unconfirmed: bool = False  # The data does not say that they have all that is wished for.

    def share_of(self, place: Candidate) -> float:
        """0 if the place is not meant."""
        is_meant = self.is_plain and is_one_of(place.kinds, self.kinds)
        return 1.0 if is_meant else self.shares.get(place.slot, 0)

    def themes_at(self, place: Candidate) -> list[Theme]:
        """Coffee at a restaurant that is also a cafe takes as long as it does at a cafe."""
        if self.meal:
            return place.themes[:1]
        named = place.kinds & {kind for wanted in self.kinds for each in wanted for kind in each}
        return [each for each in place.themes if named & each.stays.keys()] or place.themes[:1]


class Wishes:
    """Reads one request's wishes. `way_m` is its radius, or its longest detour."""

    def __init__(
        self,
        snapshot: Snapshot,
        request: PlanRequest,
        day: Day,
        appraisal: Appraisal,
        way_m: float,
        weights: Weights,
    ) -> None:
        self._snapshot, self._appraisal, self._weights = snapshot, appraisal, weights
        self._day, self._refused_ids = day, {*request.refuse, *request.dislike}
        shared = {"lat", "lon", "mode", "lang", "bbox", "feature", "max_minutes"}
        shared |= {"to_lat", "to_lon"} if request.end != request.origin else set()
        self._options = request.model_dump(include=shared, exclude_none=True)
        self._options |= {"limit": MOST_MATCHES, "radius_m": way_m}
        texts = [each for each in request.each_wish if not asks_for_short_ways(each)]
        for_access = [each for each in texts if is_only_access(self._read(each))]
        self.need_access = self._options["wheelchair"] = request.wheelchair or bool(for_access)
        wordings = wordings_of(each for each in texts if each not in for_access)
        wishes = [self._resolve(self._settled(each)) for each in wordings]
        self.refusals = [each for each in wishes if each.is_refusal]
        # Each copy of a wish is granted by a stop of its own.
        self.for_stops = [
            replace(each, places=[place for place in each.places if not self.refuse(place)])
            for each in wishes
            if not each.is_refusal
            for _ in range(each.count)
        ]

    def refuse(self, place: Candidate) -> bool:
        return any(each.share_of(place) for each in self.refusals)

    def _query(self, words: str, **more: Any) -> SearchQuery:
        return SearchQuery(q=words[:MAX_QUERY_CHARACTERS], **self._options, **more)

    def _read(self, words: str) -> Question:
        return understand(self._snapshot, self._query(words))

    def _settled(self, wording: Wording) -> Wording:
        """With what only the search's own reading can tell."""
        is_changed = wording.words != wording.text and not wording.meal
        if is_changed and slots_named(self._read(wording.text)):
            # "Three Brothers" and "No Name Bar" may be what places are called.
            return Wording(wording.text, wording.text, wording.turns)
        asked = self._read(wording.text).wishes if wording.is_refusal else ()
        if any(each.about == "quality" for each in asked):
            return Wording(wording.text, wording.text)  # A "not noisy cafe" is a quiet one.
        words, begins, question = wording.words, wording.begins, self._read(wording.words)
        if question.when:  # A search would take the time to be today's.
            words = words.replace(question.when.text, "").strip()
            begins = hours_of(question.when, self._day) or begins
        says_how = question.wishes or any(each.qualities for each in question.subjects)
        if wording.meal and (not words or (says_how and not kinds_wanted(question))):
            words = f"{wording.meal.usual_place} {words}".strip()  # "A cheap lunch".
        return replace(wording, words=words, begins=begins)

    def _resolve(self, wording: Wording) -> Wish:
        question = self._read(wording.words)
        query, kinds = self._query(wording.words), kinds_wanted(question)
        if pursued := kinds_pursued(question):
            words = wording.words.replace(question.subjects[0].text, "")
            query, kinds = self._query(words, category=sorted(pursued)), [[pursued]]
        has_conditions = question.wishes or question.settings or question.start
        is_plain = not has_conditions and not any(each.qualities for each in question.subjects)

        is_empty = not (query.q or pursued)  # "At noon" asks for no place.
        hits = [] if is_empty else search(self._snapshot, query, self._weights)["features"]
        found = {each["id"]: each["properties"] for each in hits}
        stored = by_id(self._snapshot, found)
        places = [stored[name] for name in found if name in stored]
        wish = partial(Wish, **vars(wording), kinds=kinds, is_plain=is_plain)
        if wording.is_refusal:
            places = [each for each in places if each.slot in slots_named(question)]
            return wish(places=places, shares={each.slot: 1.0 for each in places})
        places = self._meant(question, kinds, places)
        places = [each for each in places if self._refused_ids.isdisjoint(each.ids)]
        confirmed = [each for each in places if not found[each.ids[0]].get("unconfirmed")]
        places = confirmed or places
        places = [each for each in places if not each.source.get("unnamed")] or places

        scores = {each.slot: found[each.ids[0]]["score"] for each in places}
        best = max(scores.values(), default=0) or 1
        shares = {slot: each / best for slot, each in scores.items() if each >= LEAST_SHARE * best}
        places = [each for each in places if each.slot in shares]
        return wish(places=places, shares=shares, unconfirmed=bool(places) and not confirmed)

    def _meant(
        self, question: Question, kinds: list[KindsWanted], places: list[Candidate]
    ) -> list[Candidate]:
        """A list of results may end in loose matches, but a shoe shop called Zoom is no zoo."""
        is_unfit = self._appraisal.is_unfit
        places = [each for each in places if not is_unfit(each.slot, is_asked_for=True)]
        suitable = [each for each in places if not is_unfit(each.slot, is_asked_for=False)]
        if not kinds:
            # An office whose name happens to hold a word of the wish does not grant it.
            hinted = kinds_hinted(question)
            # Nor does a vending machine or a tree, unless a word names its kind.
            is_a_guess = not any(each.kinds for each in question.subjects)
            return [each for each in places if each.slot in slots_named(question)] or [
                each
                for each in suitable
                if each.themes[0].stays or not each.kinds or each.kinds & hinted
                if not (each.source.get("minor") and is_a_guess)
            ]
        is_said = all(word.findable for each in question.subjects for word in each.own_words)
        is_a_dish = any(is_food(each.text, question.languages) for each in question.subjects)
        return (
            [each for each in suitable if is_one_of(each.kinds, kinds)]
            or [each for each in places if is_one_of(each.kinds, kinds)]
            or [each for each in suitable if is_one_of(each.kinds | each.housed_kinds, kinds)]
            # Where data gives no kind or no cuisine, names and reviews are all there is.
            or [
                each
                for each in suitable
                if is_said and (not each.kinds or (is_a_dish and each.serves_meals))
            ]
        )
