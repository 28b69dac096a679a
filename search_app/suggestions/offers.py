"""Open suggestions: which places may be offered to a person, and their scores."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from indexer.suggestions.people import Person
from indexer.suggestions.store import NO_ROW
from indexer.suggestions.vectors.field import Rows
from search_app.suggestions.interests import NEARLY, traits_meeting
from search_app.suggestions.models import Suggester
from search_app.suggestions.requests import ModelName
from search_app.suggestions.taste import default_scoring
from search_app.suggestions.trips import ADULT, Mask

# A branch of a liked chain is the closest match there is, and the least news.
KNOWN_CHAIN_PENALTY = 0.35
ALIKE = 0.3  # the cosine from which a place stands for one that was liked
SAME_ERRAND = 0.6
MOST_LIKES_WITH_TURNS = 5  # More than these are a profile, and no longer a list of wishes.
WORTH_A_STOP_UNNAMED = ("kind:leisure/playground",)  # Few have a name on the map.


class Offers(NamedTuple):
    kept: NDArray[np.intp]  # positions in the slots that were given
    scores: NDArray[Any]
    serves: Mask  # a row for each offer, and a column for each tag or liked example


def open_offers(
    suggester: Suggester,
    model: ModelName,
    person: Person,
    slots: NDArray[Any],
    *,
    sort_is_named: bool = False,
    as_stops: bool = False,
) -> Offers:
    """The places that are not closed for good, rated below three stars or rated by this person.

    The default model also leaves out what the trip rules out. With `sort_is_named` the caller
    keeps only categories that the person named, and so any of those is asked for.

    `as_stops` is for a plan, whose stops are not picked from a list but simply followed. So those
    rules hold for every model, and a place must be known to be an outing.
    """
    attractions = suggester.attractions
    rows = attractions.row_of_slot[slots]
    is_offered = attractions.is_offered.copy()
    if as_stops:
        needs_no_name = attractions.traits.having(WORTH_A_STOP_UNNAMED)
        is_offered |= needs_no_name & ~attractions.facts["poorly_rated"]
        is_offered &= sort_is_named or suggester.trips.is_outing
    is_offered[person.rows] = False
    if model == "default" or as_stops:
        is_offered &= ~_ruled_out(suggester, person, sort_is_named=sort_is_named)
    kept = np.flatnonzero((rows != NO_ROW) & is_offered[rows])
    rows = rows[kept]
    if model != "default":
        return Offers(kept, suggester.scores(model, person, rows), np.zeros((len(rows), 0), bool))
    scoring = default_scoring(attractions, suggester.trips, person, rows)
    scores, wishes = scoring.total, []
    if scoring.interests:
        # A place takes the turn of a tag that it only nearly meets if it meets none better.
        matches = scoring.matches
        wishes = list((matches > NEARLY) | ((matches > 0) & (matches == matches.max(axis=0))))
    if person.gave_examples and len(person.liked):
        is_known = np.isin(attractions.chains[rows], attractions.chains[person.liked])
        scores -= np.float32(KNOWN_CHAIN_PENALTY) * is_known
        if len(person.liked) <= MOST_LIKES_WITH_TURNS:
            wishes += list(attractions.traits.field.pair_cosines(person.liked, rows) >= ALIKE)
    return Offers(kept, scores, np.array(wishes, bool).reshape(len(wishes), len(rows)).T)


def _ruled_out(suggester: Suggester, person: Person, *, sort_is_named: bool) -> Mask:
    """For every row."""
    attractions, trips = suggester.attractions, suggester.trips
    wanted = {
        trait
        for tag in person.tags
        for trait, share in traits_meeting(person, tag).items()
        # A dentist with wifi does not become an outing, but one that is asked for does.
        if share > NEARLY and trait.startswith(("kind:", "category:", "pursuit:"))
    }
    is_asked = attractions.traits.having(wanted)
    needless = attractions.is_errand & ~_like_a_liked_errand(suggester, person)
    forbidden = np.zeros_like(needless)
    for piece in person.trip.items():
        needless |= trips.has_no_use_for(piece)
        forbidden |= trips.forbids(piece)
    if sort_is_named:
        return forbidden
    if ADULT not in wanted:
        forbidden |= trips.is_adult
    return forbidden | (needless & ~is_asked)


def _like_a_liked_errand(suggester: Suggester, person: Person) -> Mask:
    """For every row. Who picks a gym as an example wants gyms."""
    attractions = suggester.attractions
    found = np.zeros_like(attractions.is_errand)
    liked: Rows = person.liked[attractions.is_errand[person.liked]]
    if person.gave_examples and 0 < len(liked) <= MOST_LIKES_WITH_TURNS:
        errands = np.flatnonzero(attractions.is_errand).astype(np.int32)
        cosines = attractions.traits.field.pair_cosines(liked, errands)
        found[errands] = cosines.max(axis=0) >= SAME_ERRAND
    return found
