"""The default model: general appeal, plus a person's own taste, their tags and their trip.

Taste is a kernel ridge regression on the person's ratings. Its kernel is the tf-idf cosine of
names and categories, so it folds into one vector with the trip's words, and a candidate
costs a single sparse product.
"""

import numpy as np

from indexer.suggestions.people import BEST_RATING, Person
from indexer.suggestions.store import Attractions
from indexer.suggestions.vectors.field import Rows, unit
from indexer.suggestions.vectors.kernels import Floats
from search_app.suggestions.interests import interest_in

# Weights on the scale of a rating from 0 to 1.
TASTE_VARIANCE = 0.5  # as a multiple of the variance of the noise in a rating
FIRST_RATINGS_VARIANCE = 3.0  # shared among the ratings: who names one place wants more like it
GENEROSITY_VARIANCE = 0.05  # for each rating: a long profile shows how its author uses the scale
EXPECTED_RATINGS = (0.25, 0.7)  # so that a like always draws, even of a place that all like
EXAMPLES_GAIN = 3.0
LIKED_TAGS_WEIGHT = 0.2
TRIP_WEIGHT, TRIP_WEIGHT_HALVED_AT_RATINGS = 0.25, 5


def default_scores(attractions: Attractions, person: Person, rows: Rows) -> Floats:
    kind = attractions.fields["kind"]
    vector = kind.blend(person.rows, taste_weights(attractions, person))
    vector += wish_vector(attractions, person)
    scores = attractions.appeal[rows] + kind.products(rows, vector)
    for tag in person.tags:
        scores += interest_in(attractions, person, tag, rows)[0] / len(person.tags) ** 0.5
    return scores


def taste_weights(attractions: Attractions, person: Person) -> Floats:
    """How much each rated place draws places like it up, or pushes them down."""
    rows = person.rows
    surprise = person.ratings / BEST_RATING - np.clip(attractions.appeal[rows], *EXPECTED_RATINGS)
    variance = TASTE_VARIANCE + FIRST_RATINGS_VARIANCE / max(len(rows), 1)
    kernel = variance * attractions.fields["kind"].pair_cosines(rows, rows)
    if len(person.liked) and len(person.liked) < len(rows):
        kernel += GENEROSITY_VARIANCE * (len(rows) - 2)
    weights = variance * np.linalg.solve(kernel + np.eye(len(rows)), surprise)
    return np.asarray(weights * (EXAMPLES_GAIN if person.gave_examples else 1), np.float32)


def wish_vector(attractions: Attractions, person: Person) -> Floats:
    """The terms of liked places' tags, and of the trip, which counts less as ratings say more."""
    idf = attractions.fields["kind"].model.idf
    vector = np.zeros(len(idf), np.float32)
    if tags := person.liked_tags:
        vector += LIKED_TAGS_WEIGHT * unit(attractions.count(tags) * idf)
    trip_weight = TRIP_WEIGHT / (1 + len(person.rows) / TRIP_WEIGHT_HALVED_AT_RATINGS)
    for piece, value in person.trip.items():
        vector[attractions.trip_terms[piece, value]] += trip_weight / len(person.trip)
    return vector
