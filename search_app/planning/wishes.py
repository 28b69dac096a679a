"""Wishes in words. The ordinary search finds the places that would grant each."""

import re
from dataclasses import dataclass

from search_app.dataset.snapshot import Snapshot
from search_app.planning.requests import PlanRequest
from search_app.planning.themes import MEALS, Meal
from search_app.queries import MAX_QUERY_CHARACTERS, SearchQuery
from search_app.ranking.weights import Weights
from search_app.search.steps import search

MOST_MATCHES = 25
LEAST_SHARE = 0.25  # of the best match's score

_OPENING = re.compile(r"(?i)^(?:(?:and|then|und|dann) )*(?:(?:an?|some|ein|eine|einen) )?")
_BEFORE_A_MEAL = r"(?:\b(?:for|zum|pour le|para|per|a) )?"
_AT = re.compile(r"(?i)^(?:at|in|beim|im) (?:(?:an?|einem|einer) )?")
_ONLY_A_CONDITION = re.compile(r"(?i)^(?:with|without|near|by|mit|ohne|avec|con|com)\b|^$")


@dataclass(frozen=True, eq=False)
class Wish:
    text: str
    meal: Meal | None
    matches: dict[str, float]  # by id, each as a share of the best match's score
    unconfirmed: bool  # The data does not say that they have all that is wished for.


def resolve(
    snapshot: Snapshot, request: PlanRequest, text: str, way_m: float, weights: Weights
) -> Wish:
    """`way_m` is the radius or, if the plan ends elsewhere, the longest detour."""
    meal, words = meal_and_words(text)
    shared = {"lat", "lon", "to_lat", "to_lon", "mode", "lang", "bbox", "feature", "max_minutes"}
    asked = request.model_dump(include=shared, exclude_none=True)
    query = SearchQuery(q=words[:MAX_QUERY_CHARACTERS], limit=MOST_MATCHES, radius_m=way_m, **asked)
    found = [each["properties"] for each in search(snapshot, query, weights)["features"]]
    confirmed = [each for each in found if not each.get("unconfirmed")]
    found = confirmed or found
    found = [each for each in found if not each["unnamed"]] or found
    best = max((each["score"] for each in found), default=0) or 1
    shares = {each["id"]: each["score"] / best for each in found}
    matches = {name: share for name, share in shares.items() if share >= LEAST_SHARE}
    return Wish(text, meal, matches, unconfirmed=not confirmed)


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
