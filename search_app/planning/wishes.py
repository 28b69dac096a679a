"""Wishes in words. The ordinary search finds the places that would grant each."""

import re
from collections.abc import Set
from dataclasses import dataclass

from indexer.kinds.presets import Kind
from indexer.kinds.words import Strength
from search_app.dataset.snapshot import Snapshot
from search_app.planning.candidates import Candidate, by_id
from search_app.planning.requests import PlanRequest
from search_app.planning.themes import MEALS, Meal
from search_app.queries import MAX_QUERY_CHARACTERS, SearchQuery
from search_app.ranking.weights import Weights
from search_app.search.steps import search
from search_app.understanding.question import Question
from search_app.understanding.reader import is_kind, understand

MOST_MATCHES = 25
LEAST_SHARE = 0.25  # of the best match's score

_OPENING = re.compile(r"(?i)^(?:(?:and|then|und|dann) )*(?:(?:an?|some|ein|eine|einen) )?")
_BEFORE_A_MEAL = r"(?:\b(?:for|zum|pour le|para|per|a) )?"
_AT = re.compile(r"(?i)^(?:at|in|beim|im) (?:(?:an?|einem|einer) )?")
_ONLY_A_CONDITION = re.compile(r"(?i)^(?:with|without|near|by|mit|ohne|avec|con|com)\b|^$")


# One way to grant a wish for kinds: a place is one of each set. "Pizza restaurant" has two sets.
KindsWanted = list[Set[Kind]]


@dataclass(frozen=True, eq=False)
class Wish:
    text: str
    meal: Meal | None
    places: list[Candidate]
    shares: dict[int, float]  # by slot, how well each of them matches: 1 for the best
    any_of_kinds: list[KindsWanted]  # if nothing more is wished for, so that any such place will do
    unconfirmed: bool  # The data does not say that the places have all that is wished for.

    def share_of(self, place: Candidate) -> float:
        """0 if the place does not grant it."""
        return 1.0 if _is_one_of(place.kinds, self.any_of_kinds) else self.shares.get(place.slot, 0)


def resolve(
    snapshot: Snapshot, request: PlanRequest, text: str, way_m: float, weights: Weights
) -> Wish:
    """`way_m` is the radius or, if the plan ends elsewhere, the longest detour."""
    meal, words = meal_and_words(text)
    shared = {"lat", "lon", "mode", "lang", "bbox", "feature", "max_minutes"}
    shared |= {"to_lat", "to_lon"} if request.end != request.origin else set()
    asked = request.model_dump(include=shared, exclude_none=True)
    query = SearchQuery(q=words[:MAX_QUERY_CHARACTERS], limit=MOST_MATCHES, radius_m=way_m, **asked)
    found = {
        each["id"]: each["properties"] for each in search(snapshot, query, weights)["features"]
    }
    stored, question = by_id(snapshot, found), understand(snapshot, query)
    places = [stored[name] for name in found if name in stored]
    places = _meant(question, places)
    refused = {*request.refuse, *request.dislike}
    places = [each for each in places if refused.isdisjoint(each.ids)]
    confirmed = [each for each in places if not found[each.ids[0]].get("unconfirmed")]
    places = confirmed or places
    places = [each for each in places if not each.source.get("unnamed")] or places

    scores = {each.slot: found[each.ids[0]]["score"] for each in places}
    best = max(scores.values(), default=0) or 1
    shares = {slot: score / best for slot, score in scores.items() if score >= LEAST_SHARE * best}
    has_conditions = question.wishes or question.when or question.settings or question.start
    is_plain = not has_conditions and not any(each.qualities for each in question.subjects)
    return Wish(
        text=text,
        meal=meal,
        places=[each for each in places if each.slot in shares],
        shares=shares,
        any_of_kinds=_kinds_wanted(question) if is_plain else [],
        unconfirmed=bool(places) and not confirmed,
    )


def _meant(question: Question, places: list[Candidate]) -> list[Candidate]:
    """A list of results may end in loose matches, but a shoe shop called Zoom is no zoo."""
    if wanted := _kinds_wanted(question):
        is_said = all(word.findable for each in question.subjects for word in each.own_words)
        return (
            [each for each in places if _is_one_of(each.kinds, wanted)]
            or [each for each in places if _is_one_of(each.kinds | each.housed_kinds, wanted)]
            # Where data gives no kind or no cuisine, names and reviews are all there is.
            or [each for each in places if is_said and (not each.kinds or each.theme.serves)]
        )
    bearers = (each for subject in question.subjects for each in subject.bearers)
    named = {each.source["slot"] for each in bearers if each.is_exact}
    return [each for each in places if each.slot in named] or places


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


def meal_and_words(text: str) -> tuple[Meal | None, str]:
    """The meal that a wish names, and what to search for: "pizza for lunch" is pizza."""
    words = _OPENING.sub("", text) or text
    for meal in MEALS:
        named = rf"(?i){_BEFORE_A_MEAL}(?<![\w-])(?:{'|'.join(meal.words)})(?![\w-])"
        rest, count = re.subn(named, "", words)
        if count:
            rest = _AT.sub("", " ".join(rest.split()))
            is_bare = _ONLY_A_CONDITION.match(rest)
            return meal, f"{meal.usual_place} {rest}".strip() if is_bare else rest
    return None, words
