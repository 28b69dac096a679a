"""General appeal: how much people like a place, whoever they are. It is stored for each place.

A baseline comes from the place's stars, their number, its kind and its fame. Where there are
profiles, a ridge regression on everyone's ratings corrects it.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack
from scipy.sparse.linalg import lsqr

from indexer.arrays import ranges, starts_of
from indexer.suggestions.classifiers import Reals
from indexer.suggestions.people import BEST_RATING, Person
from indexer.suggestions.store import Attractions
from indexer.suggestions.vectors.field import Rows
from indexer.suggestions.vectors.topics import inverse_frequencies, scaled, unit_rows

# The baseline, on the scale of a rating from 0 to 1.
MIDDLE, USUAL_STARS = 0.5, 3.8
PER_STAR = 0.12
PER_LOG_FAN, FEW_FANS = 0.12, 10
PER_KIND_APPEAL, PER_KIND_APPEAL_UNRATED = 0.02, 0.15
PER_FAME_SQUARED = 0.9  # A town has many places that are a little known, and few that all come for.
STARS_SHRINKAGE = 4  # opinions' worth of what is expected from the place's words
WORD_STARS_SCALE = 0.4

# How far each group of features may move the regression: the prior's standard deviation over
# the noise's. Chosen by cross-validation on the profiles.
TERM_SCALE, GRAM_SCALE, CHAIN_SCALE, PLACE_SCALE, PERSON_SCALE = 0.25, 0.35, 0.25, 0.5, 0.5
GRAM_CHARS, GRAM_BUCKETS = 4, 2**16
# A rater's weight grows with the correlation between their ratings and everyone's.
RATER_WEIGHT_BASE, RATER_WEIGHT_SLOPE, RATER_WEIGHT_FLOOR = 0.4, 1.5, 0.2

MAX_SAMPLE = 20_000
CHUNK_ROWS = 20_000


@dataclass(frozen=True)
class AppealModel:
    mean_stars: Reals  # one number
    stars_by_term: Reals
    chains: NDArray[np.uint32]  # the chains that any profile rates, ascending
    places: NDArray[np.uint64]
    gram_idf: Reals
    weights: Reals  # of the columns of _features; empty with no profiles


def learn_appeal(attractions: Attractions, people: Sequence[Person]) -> AppealModel:
    facts, nothing = attractions.facts, np.zeros(0, np.float32)
    rated = _sample(np.flatnonzero(facts["evidence"]))
    stars, evidence = facts["stars"][rated], facts["evidence"][rated]
    mean = (stars.sum() + USUAL_STARS) / (len(rated) + 1)
    by_term = WORD_STARS_SCALE * ridge(
        WORD_STARS_SCALE * _term_vectors(attractions, rated),
        stars - mean,
        evidence / (evidence + STARS_SHRINKAGE),
    )
    rows = np.concatenate([person.rows for person in people] or [np.zeros(0, np.int32)])
    chains, places = np.unique(facts["chain"][rows]), np.unique(facts["key"][rows])
    model = AppealModel(np.asarray(mean), by_term, chains, places, nothing, nothing)
    return _learn_from_profiles(model, attractions, people, rows) if people else model


def general_appeal(model: AppealModel, attractions: Attractions, rows: Rows) -> Reals:
    grams = _grams_of_terms(attractions) if len(model.weights) else None
    appeal = np.zeros(len(rows))
    for start in range(0, len(rows), CHUNK_ROWS):
        chunk = slice(start, start + CHUNK_ROWS)
        appeal[chunk] = _baseline(model, attractions, rows[chunk])
        if grams is not None:
            appeal[chunk] += _features(model, attractions, grams, rows[chunk]) @ model.weights
    return appeal


def ridge(features: csr_array, targets: Reals, weights: Reals) -> Reals:
    """Weighted least squares with a penalty of one on each squared coefficient."""
    if not features.nnz:
        return np.zeros(features.shape[1], np.float32)
    root = np.sqrt(weights, dtype=np.float64)
    solution = lsqr(features * root[:, None], targets * root, damp=1, atol=1e-7, btol=1e-7)[0]
    return np.asarray(solution, np.float32)


def _baseline(model: AppealModel, attractions: Attractions, rows: Rows) -> Reals:
    facts = attractions.facts[rows]
    evidence = facts["evidence"]
    expected = model.mean_stars + _term_vectors(attractions, rows, model) @ model.stars_by_term
    stars = (evidence * facts["stars"] + STARS_SHRINKAGE * expected) / (evidence + STARS_SHRINKAGE)
    fans = evidence * np.clip((facts["stars"] - 1.5) / 3.3, 0, 1)  # 1.5 stars: none; 4.8: all
    per_kind = PER_KIND_APPEAL + PER_KIND_APPEAL_UNRATED / (1 + evidence) ** 2
    return np.asarray(
        MIDDLE
        + PER_STAR * (stars - model.mean_stars)
        + PER_LOG_FAN * np.log1p(fans / FEW_FANS)
        + per_kind * (facts["category_appeal"] + facts["name_appeal"] / 2)
        + PER_FAME_SQUARED * facts["fame"] ** 2
    )


def _learn_from_profiles(
    model: AppealModel, attractions: Attractions, people: Sequence[Person], rows: Rows
) -> AppealModel:
    grams = _grams_of_terms(attractions)
    sample = _sample(np.arange(len(attractions.facts)))
    holders = np.bincount((_terms(attractions, sample) @ grams).indices, minlength=GRAM_BUCKETS)
    model = replace(model, gram_idf=inverse_frequencies(holders, len(sample)))
    ratings = np.concatenate([person.ratings for person in people]) / BEST_RATING
    who = np.repeat(np.arange(len(people)), [len(person.rows) for person in people])
    baseline = _baseline(model, attractions, rows)
    features = _features(model, attractions, grams, rows)
    design = hstack([features, PERSON_SCALE * _one_hot(who, np.arange(len(people)))], format="csr")

    def fit(weights: Reals) -> Reals:
        return ridge(design, ratings - baseline, weights)[: features.shape[1]]

    agreement = _correlations(ratings, baseline + features @ fit(np.ones(len(rows))), who)
    trust = np.maximum(RATER_WEIGHT_BASE + RATER_WEIGHT_SLOPE * agreement, RATER_WEIGHT_FLOOR)[who]
    return replace(model, weights=fit(trust / trust.mean()))


def _features(
    model: AppealModel, attractions: Attractions, grams: csr_array, rows: Rows
) -> csr_array:
    facts = attractions.facts[rows]
    is_rated = facts["evidence"] > 0
    numbers = [
        np.ones(len(rows)),
        is_rated,
        is_rated * (facts["stars"] - model.mean_stars),
        facts["category_appeal"],
        facts["name_appeal"],
        facts["fame"],
        facts["errand"],
    ]
    spelling = unit_rows(scaled((_terms(attractions, rows) @ grams).sign(), model.gram_idf))
    groups = [
        csr_array(np.column_stack(numbers)),
        TERM_SCALE * _term_vectors(attractions, rows, model),
        GRAM_SCALE * spelling,
        CHAIN_SCALE * _one_hot(facts["chain"], model.chains),
        PLACE_SCALE * _one_hot(facts["key"], model.places),
    ]
    return hstack(groups, format="csr")


def _terms(attractions: Attractions, rows: NDArray[Any]) -> csr_array:
    """The term counts of the rows' names and categories."""
    kind = attractions.fields["kind"].texts
    lengths = kind.starts[rows + 1] - kind.starts[rows]
    starts, entries = starts_of(lengths), ranges(kind.starts[rows], lengths)
    counts = kind.counts[entries].astype(np.float32)
    return csr_array((counts, kind.terms[entries], starts), (len(rows), len(attractions.terms)))


def _term_vectors(
    attractions: Attractions, rows: NDArray[Any], model: AppealModel | None = None
) -> csr_array:
    """Unit tf-idf vectors, less any terms that an update brought after `model` was learnt."""
    vectors = unit_rows(scaled(_terms(attractions, rows), attractions.fields["kind"].model.idf))
    return vectors if model is None else vectors[:, : len(model.stars_by_term)]


def _grams_of_terms(attractions: Attractions) -> csr_array:
    """Each term's runs of four letters, by which "artmuseum" learns from "museum"."""
    pairs = [
        (number, zlib.crc32(f" {term} "[start : start + GRAM_CHARS].encode()) % GRAM_BUCKETS)
        for term, number in attractions.terms.items()
        for start in range(len(term) + 3 - GRAM_CHARS)
    ]
    cells = tuple(np.array(pairs, np.int32).reshape(-1, 2).T)
    shape = len(attractions.terms), GRAM_BUCKETS
    return csr_array((np.ones(len(pairs), np.float32), cells), shape)


def _one_hot(values: NDArray[Any], known: NDArray[Any]) -> csr_array:
    columns = np.minimum(np.searchsorted(known, values), len(known) - 1)
    rows = np.flatnonzero(known[columns] == values)
    return csr_array((np.ones(len(rows)), (rows, columns[rows])), (len(values), len(known)))


def _correlations(one: Reals, other: Reals, group: NDArray[Any]) -> Reals:
    """Pearson's correlation within each group, or 0 where it has none."""
    sizes = np.bincount(group)
    a, b = (values - (np.bincount(group, values) / sizes)[group] for values in (one, other))
    spread = np.sqrt(np.bincount(group, a * a) * np.bincount(group, b * b))
    return np.asarray(np.bincount(group, a * b) / np.maximum(spread, 1e-9))


def _sample(rows: NDArray[Any]) -> NDArray[Any]:
    return rows[:: len(rows) // MAX_SAMPLE + 1]
