"""Answering the track's requests. Live answers and batch runs both come from here."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from indexer.errors import InputError
from indexer.geometry import METRES_PER_DEGREE, straight_line_m
from indexer.kinds.appeal import kind_appeal
from indexer.suggestions.people import BEST_RATING
from indexer.suggestions.profiles import person_of
from indexer.suggestions.requests import CITY_RADIUS_M, Body, Candidate, City
from search_app.suggestions.models import Suggester
from search_app.suggestions.offers import open_offers
from search_app.suggestions.requests import ModelName
from search_app.suggestions.variety import varied

MAX_SUGGESTIONS = 50

# In the 2016 form a candidate has tags, which may be all that is known of it.
TAG_TASTE_WEIGHT, TAG_TASTE_SHRINKAGE = 0.5, 2
UNKNOWN_PLACE_QUANTILE, PER_TAG_APPEAL = 0.25, 0.15


def rank_candidates(
    suggester: Suggester, model: ModelName, body: Body, candidates: Sequence[Candidate]
) -> list[str]:
    """Every candidate once, best first. The paper's models put unknown ones last."""
    attractions = suggester.attractions
    by_id = {each.id: each for each in sorted(candidates, key=lambda each: each.id)}
    ids, person = list(by_id), person_of(body, attractions)
    slots = attractions.slots_of(ids)
    is_known = slots >= 0
    scores = np.full(len(ids), -np.inf)
    scores[is_known] = suggester.scores(model, person, attractions.row_of_slot[slots[is_known]])
    if model == "default":
        modest = np.quantile(scores[is_known], UNKNOWN_PLACE_QUANTILE) if is_known.any() else 0
        taste = _taste_by_tag(body)
        for number, candidate in enumerate(by_id.values()):
            tags = tuple(tag.casefold() for tag in candidate.tags)
            if tags and not is_known[number]:
                scores[number] = modest + PER_TAG_APPEAL * kind_appeal(tags)
            if tags:
                scores[number] += TAG_TASTE_WEIGHT * sum(taste.get(t, 0) for t in tags) / len(tags)
    return [ids[number] for number in np.argsort(-scores, kind="stable")]


def suggest_in_city(
    suggester: Suggester,
    model: ModelName,
    body: Body,
    cities: NDArray[np.int32],
    positions: NDArray[Any],
) -> NDArray[np.int32]:
    """The slots to suggest when a request lists no candidates. `cities` and `positions` by slot."""
    attractions = suggester.attractions
    slots = _slots_in(body.location, cities, positions)
    person = person_of(body, attractions)
    kept, scores, _ = open_offers(suggester, model, person, slots)
    slots = slots[kept].astype(np.int32)
    return slots.take(varied(attractions, attractions.row_of_slot[slots], scores, MAX_SUGGESTIONS))


def _slots_in(
    city: City | None, cities: NDArray[np.int32], positions: NDArray[Any]
) -> NDArray[Any]:
    if city and city.id and len(slots := np.flatnonzero(cities == city.id)):
        return slots
    if not city or (not city.id and (city.lat is None or city.lng is None)):
        raise InputError("body.location needs an id, or lat and lng, when there are no candidates.")
    if city.lat is None or city.lng is None:
        return np.zeros(0, np.int32)
    band = np.flatnonzero(np.abs(positions[:, 0] - city.lat) < CITY_RADIUS_M / METRES_PER_DEGREE)
    distance_m = straight_line_m(positions[band, 0], positions[band, 1], city.lat, city.lng)
    return band[distance_m <= CITY_RADIUS_M]


def _taste_by_tag(body: Body) -> dict[str, float]:
    """How far above their own mean the person rates places with each tag."""
    rated = [each for each in body.person.preferences if each.rating >= 0]
    mean = sum(each.rating for each in rated) / max(len(rated), 1)
    offsets = defaultdict(list)
    for each in rated:
        for tag in each.tags:
            offsets[tag.casefold()].append((each.rating - mean) / BEST_RATING)
    return {tag: sum(seen) / (len(seen) + TAG_TASTE_SHRINKAGE) for tag, seen in offsets.items()}
