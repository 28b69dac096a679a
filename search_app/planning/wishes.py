"""Wishes in words. The ordinary search finds the places that would grant each."""

from collections.abc import Set
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from indexer.kinds.lexicon import best_of, meanings_of
from indexer.kinds.presets import Kind, with_broader
from indexer.kinds.pursuits import pursuit_called
from indexer.kinds.words import Strength
from search_app.dataset.snapshot import Snapshot
from search_app.planning.candidates import Candidate, by_id
from search_app.planning.day import Day
from search_app.planning.requests import PlanRequest
from search_app.planning.themes import Theme, themes_of
from search_app.planning.wording import Wording, hours_of, wordings_of
from search_app.queries import MAX_QUERY_CHARACTERS, SearchQuery
from search_app.ranking.weights import Weights
from search_app.search.steps import search
from search_app.suggestions.appraisal import Appraisal
from search_app.understanding.question import Question
from search_app.understanding.reader import is_kind, understand

MOST_MATCHES = 25
MOST_CATEGORIES = 20  # that a search takes
LEAST_SHARE = 0.25  # of the best match's score

# One way to grant a wish for kinds: a place is one of each set. "Pizza restaurant" has two sets.
KindsWanted = list[Set[Kind]]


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
        is_meant = self.is_plain and _is_one_of(place.kinds, self.kinds)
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
        wishes = [self._resolve(each) for each in wordings_of(request.each_wish)]
        self.refusals = [each for each in wishes if each.is_refusal]
        self.for_stops = [
            replace(each)  # Each copy is granted by a stop of its own.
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

    def _resolve(self, wording: Wording) -> Wish:
        # "Three Brothers" and "No Name Bar" may be what places are called.
        if wording.words != wording.text and not wording.meal and _named(self._read(wording.text)):
            wording = Wording(wording.text, wording.text, wording.turns)
        question = self._read(wording.words)
        if when := question.when:
            # A search would take the time to be today's.
            words = wording.words.replace(when.text, "").strip()
            words = words or (wording.meal.usual_place if wording.meal else "")
            wording = replace(
                wording, words=words, begins=hours_of(when, self._day) or wording.begins
            )
            question = self._read(words)
        query, kinds = self._query(wording.words), _kinds_wanted(question)
        if pursued := _kinds_pursued(question):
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
            places = [each for each in places if each.slot in _named(question)]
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
            return [each for each in places if each.slot in _named(question)] or suitable
        is_said = all(word.findable for each in question.subjects for word in each.own_words)
        is_food = any(_is_food(each.text, question.languages) for each in question.subjects)
        return (
            [each for each in suitable if _is_one_of(each.kinds, kinds)]
            or [each for each in places if _is_one_of(each.kinds, kinds)]
            or [each for each in suitable if _is_one_of(each.kinds | each.housed_kinds, kinds)]
            # Where data gives no kind or no cuisine, names and reviews are all there is.
            or [
                each
                for each in suitable
                if is_said and (not each.kinds or (is_food and each.serves_meals))
            ]
        )


def _named(question: Question) -> set[int]:
    """The slots of the places that are called just that."""
    bearers = (each for subject in question.subjects for each in subject.bearers)
    return {each.source["slot"] for each in bearers if each.is_exact}


def _kinds_called(text: str, languages: tuple[str, ...]) -> Set[Kind]:
    """Whether or not the data set has any."""
    return with_broader(best_of(meanings_of(text, languages)))


def _is_food(text: str, languages: tuple[str, ...]) -> bool:
    kinds = _kinds_called(text, languages)
    is_cuisine = any(each.startswith(("cuisine/", "diet/")) for each in kinds)
    return not kinds or is_cuisine or themes_of(kinds)[0].family == "table"


def _kinds_pursued(question: Question) -> Set[Kind]:
    """On a day out "a drink" is had at a bar, though a search would find a vending machine."""
    text = question.subjects[0].text
    pursuit = pursuit_called(text) if len(question.subjects) == 1 else None
    if pursuit is None or pursuit.kinds & _kinds_called(text, question.languages):
        return set()
    return pursuit.kinds if len(pursuit.kinds) <= MOST_CATEGORIES else set()


def _kinds_wanted(question: Question) -> list[KindsWanted]:
    """For each alternative, unless one of them says more than kinds."""
    wanted: list[KindsWanted] = []
    for subject in question.subjects:
        sure = [each for each in subject.kinds if each.strength > Strength.TERM]
        if sure and subject.is_only_kinds:
            wanted.append([set(each.foremost) for each in sure])
        elif is_kind(subject.text, question.languages):
            wanted.append([set()])  # The data set has no place of this kind.
        else:
            return []
    return wanted


def _is_one_of(kinds: Set[Kind], alternatives: list[KindsWanted]) -> bool:
    return any(all(kinds & each for each in wanted) for wanted in alternatives)
