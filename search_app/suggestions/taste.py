"""The default model: general appeal, plus a person's own taste, their tags and their trip.

Taste is a kernel ridge regression on the person's ratings. Its kernel is the cosine of places'
traits, so it folds into one vector, and a candidate costs a single sparse product.
"""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from indexer.suggestions.people import BEST_RATING, Person
from indexer.suggestions.store import Attractions
from indexer.suggestions.vectors.field import Rows, unit
from indexer.suggestions.vectors.kernels import Floats
from search_app.suggestions.interests import Match, interest_in, listed_traits
from search_app.suggestions.trips import Piece, Trips

# Weights on the scale of a rating from 0 to 1.
TASTE_VARIANCE = 0.5  # as a multiple of the variance of the noise in a rating
EXAMPLES_VARIANCE = 3.0  # shared among the examples: who names one place wants more like it
GENEROSITY_VARIANCE = 0.05  # for each rating: a long profile shows how its author uses the scale
EXPECTED_RATINGS = (0.25, 0.7)  # so that a like always draws, even of a place that all like
EXAMPLES_GAIN = 3.0
OWN_TRIP_GAIN = 1.6  # Who picks a trip means more by it than one who was handed it with a survey.
LIKED_TAGS_WEIGHT = 0.1
TAG_WEIGHT, FURTHER_TAGS_SHARE = 0.9, 0.4
TRIP_WEIGHT, TRIP_WEIGHT_HALVED_AT_RATINGS = 0.3, 5


@dataclass(frozen=True)
class Scoring:
    """The terms of some places' scores. Reasons are read from the same terms."""

    appeal: Floats
    taste: Floats
    rating_weights: Floats  # how much each rated place draws places like it up, or pushes them down
    interests: dict[str, Match]
    trip: dict[Piece, Floats]

    @property
    def total(self) -> Floats:
        total = self.appeal + self.taste
        for term in self.trip.values():
            total += term
        return total + self.interest if self.interests else total

    @property
    def matches(self) -> Floats:
        """A row for each tag."""
        return np.array([match.best for match in self.interests.values()], np.float32)

    @property
    def interest(self) -> Floats:
        """Meeting one tag fully is worth more than nearly meeting several."""
        matches = self.matches
        best = matches.max(axis=0)
        others = ((matches**2).sum(axis=0) - best**2) * FURTHER_TAGS_SHARE
        return np.asarray(TAG_WEIGHT * (best + others), np.float32)


def default_scoring(attractions: Attractions, trips: Trips, person: Person, rows: Rows) -> Scoring:
    traits, weights = attractions.traits.field, taste_weights(attractions, person)
    vector = traits.blend(person.rows, weights) + _liked_tags_vector(attractions, person)
    per_piece = np.float32(piece_weight(person))
    return Scoring(
        appeal=attractions.appeal[rows],
        taste=traits.products(rows, vector),
        rating_weights=weights,
        interests={tag: interest_in(attractions, person, tag, rows) for tag in person.tags},
        trip={piece: per_piece * trips.fit(piece)[rows] for piece in person.trip.items()},
    )


def piece_weight(person: Person) -> float:
    """Of each piece of the trip, which counts for less as ratings say more."""
    trip_weight = TRIP_WEIGHT / (1 + len(person.rows) / TRIP_WEIGHT_HALVED_AT_RATINGS)
    trip_weight *= OWN_TRIP_GAIN if person.gave_examples else 1
    return trip_weight / sqrt(max(len(person.trip), 1))


def taste_weights(attractions: Attractions, person: Person) -> Floats:
    rows = person.rows
    surprise = person.ratings / BEST_RATING - np.clip(attractions.appeal[rows], *EXPECTED_RATINGS)
    variance = TASTE_VARIANCE + person.gave_examples * EXAMPLES_VARIANCE / max(len(rows), 1)
    kernel = variance * attractions.traits.field.pair_cosines(rows, rows)
    if len(person.liked) and len(person.liked) < len(rows):
        kernel += GENEROSITY_VARIANCE * (len(rows) - 2)
    weights = variance * np.linalg.solve(kernel + np.eye(len(rows)), surprise)
    return np.asarray(weights * (EXAMPLES_GAIN if person.gave_examples else 1), np.float32)


def _liked_tags_vector(attractions: Attractions, person: Person) -> Floats:
    """The traits meant by the tags that a profile gives to the places it likes."""
    numbers, idf = attractions.traits.numbers, attractions.traits.field.model.idf
    counts = np.zeros(len(idf), np.float32)
    for tag in person.liked_tags:
        for trait, share in listed_traits(tag).items():
            if trait in numbers:
                counts[numbers[trait]] += share
    return np.float32(LIKED_TAGS_WEIGHT) * unit(counts * idf)
