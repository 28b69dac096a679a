"""People whose ratings a build learns from: the track's profiles, or the index's reviewers."""

import zlib
from array import array
from collections.abc import Sequence

import numpy as np

from indexer.records import Review
from indexer.suggestions.facts import Facts
from indexer.suggestions.people import Person
from indexer.suggestions.requests import Body, TrackRequest
from indexer.suggestions.store import Attractions
from indexer.suggestions.trips import MAX_AGE, Gender

GENDERS: dict[str, Gender] = {
    **dict.fromkeys(("f", "female", "woman"), "female"),
    **dict.fromkeys(("m", "male", "man"), "male"),
}

# The weight of someone with one, two, and three or more reviews. People who write once mostly do
# so in anger or delight, and foretell the regulars' ratings less well.
TRUST = np.array([0.3, 0.55, 1.0])
GENEROSITY_SHRINKAGE = 3


def person_of(body: Body, attractions: Attractions) -> Person:
    """Ratings of unknown places are left out. Of two ratings of one place, the later holds."""
    traveller = body.person
    rated = {each.id: each for each in traveller.preferences if each.rating >= 0}
    slots = attractions.slots_of(list(rated))
    known = [each for each, slot in zip(rated.values(), slots, strict=True) if slot >= 0]
    return Person(
        rows=attractions.row_of_slot[slots[slots >= 0]],
        ratings=np.array([each.rating for each in known], np.int8),
        rating_tags=tuple(tuple(each.tags) for each in known),
        trip=body.pieces(),
        age=traveller.age if traveller.age and 0 < traveller.age <= MAX_AGE else None,
        gender=GENDERS.get((traveller.gender or "").strip().casefold()),
    )


def people_of(requests: Sequence[TrackRequest], attractions: Attractions) -> list[Person]:
    """Everyone with a rating, once: a person who asks several times has the ratings of all."""
    bodies: dict[object, Body] = {}
    for number, request in enumerate(requests):
        body = request.body
        if earlier := bodies.get(key := body.person.id or number):
            both = {each.id: each for each in earlier.person.preferences + body.person.preferences}
            traveller = body.person.model_copy(update={"preferences": list(both.values())})
            body = body.model_copy(update={"person": traveller})
        bodies[key] = body
    people = (person_of(body, attractions) for body in bodies.values())
    return [person for person in people if len(person.rows)]


class Reviewers:
    """Who gave which place how many stars, in twelve bytes a review."""

    def __init__(self) -> None:
        self._who, self._rows, self._stars = array("I"), array("i"), array("f")

    def add(self, row: int, reviews: Sequence[Review]) -> None:
        for review in reviews:
            if review.reviewer and review.stars is not None:
                self._who.append(zlib.crc32(review.reviewer.encode()))
                self._rows.append(row)
                self._stars.append(review.stars)

    def adjust(self, facts: Facts) -> None:
        """Correct places' stars for who gave them: regulars or not, generous or harsh."""
        if not self._who:
            return
        rows, stars = np.asarray(self._rows), np.asarray(self._stars)
        _, who, written = np.unique(self._who, return_inverse=True, return_counts=True)
        given = np.bincount(rows, minlength=len(facts))
        mean = np.bincount(rows, stars, len(facts)) / np.maximum(given, 1)
        generosity = np.bincount(who, stars - mean[rows]) / (written + GENEROSITY_SHRINKAGE)
        trust = TRUST[np.minimum(written, len(TRUST)) - 1][who]
        trust /= trust.mean()
        say = np.bincount(rows, trust, len(facts))
        fair = np.bincount(rows, trust * (stars - generosity[who]), len(facts))
        # A place's rating may rest on more reviews than the index has.
        share = np.minimum(given / np.maximum(facts["evidence"], 1), 1)
        facts["stars"] += share * (fair / np.maximum(say, 1e-9) - mean)
        facts["evidence"] *= 1 + share * (say / np.maximum(given, 1) - 1)

    def regulars(self, *, least: int, most: int, limit: int) -> list[Person]:
        """Up to `limit` reviewers of at least `least` places, with up to `most` ratings each."""
        who, rows, stars = np.asarray(self._who), np.asarray(self._rows), np.asarray(self._stars)
        everyone, written = np.unique(who, return_counts=True)
        chosen = everyone[written >= least][:limit]  # hashes, so the first are a fair sample
        theirs = np.flatnonzero(np.isin(who, chosen))
        people = []
        for reviewer in chosen:
            reviews = theirs[who[theirs] == reviewer]
            places, first = np.unique(rows[reviews], return_index=True)
            ratings = np.rint(stars[reviews[first]] - 1).astype(np.int8)
            people.append(Person(rows=places[:most], ratings=ratings[:most]))
        return people
