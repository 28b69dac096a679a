"""Training `end` and `smo` on people's ratings."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from indexer.suggestions.classifiers import CLASSIFIERS, Classifier, Reals
from indexer.suggestions.features import DomainPreference, triplet_features
from indexer.suggestions.people import Person
from indexer.suggestions.store import Attractions

FOLDS = 5
TREES = 10
STRENGTHS = (0.01, 1.0)  # the choices of C
MAX_VALIDATION_ROWS = 3_000

Dichotomy = tuple[tuple[int, ...], tuple[int, ...]]


class Examples(NamedTuple):
    features: Reals
    ratings: NDArray[np.int8]
    person: NDArray[np.int64]


def training_examples(attractions: Attractions, people: Sequence[Person]) -> Examples:
    """A row for each rating, in order. Its features know only the other four fifths of the
    ratings: its own is in neither the person's texts and tags nor any domain's tally."""
    person = np.repeat(np.arange(len(people)), [len(each.rows) for each in people])
    fold_of = np.arange(len(person)) % FOLDS
    folds = np.split(fold_of, np.cumsum([len(each.rows) for each in people])[:-1])
    blocks = []
    for fold in range(FOLDS):
        known = [each.only(theirs != fold) for each, theirs in zip(people, folds, strict=True)]
        domains = DomainPreference.of(attractions, known)
        blocks += [
            triplet_features(attractions, domains, rest, each.rows[theirs == fold])
            for each, rest, theirs in zip(people, known, folds, strict=True)
        ]
    features = np.vstack(blocks)[np.argsort(np.argsort(fold_of, kind="stable"))]
    return Examples(features, np.concatenate([each.ratings for each in people]), person)


def train_classifier(name: str, examples: Examples) -> Classifier:
    """With the strength that predicts best in five folds, each of which holds whole people."""
    features, ratings, person = (part[:MAX_VALIDATION_ROWS] for part in examples)
    fold_of = person % FOLDS if person[-1] >= FOLDS - 1 else np.arange(len(person)) % FOLDS

    def accuracy(strength: float) -> float:
        right = 0
        for fold in range(FOLDS):
            held = fold_of == fold
            model = _fit(name, features[~held], ratings[~held], strength)
            right += int(np.sum(model.scores(features[held]).astype(int) == ratings[held]))
        return right / len(ratings)

    accuracies = {strength: accuracy(strength) for strength in STRENGTHS}
    best = max(accuracies, key=accuracies.__getitem__)
    model = _fit(name, examples.features, examples.ratings, best)
    return replace(model, accuracy=np.asarray(accuracies[best]))


def _fit(name: str, features: Reals, ratings: NDArray[np.int8], strength: float) -> Classifier:
    classes = tuple(np.unique(ratings).tolist())
    if name == "end":
        random = np.random.default_rng(0)
        trees = [_random_tree(classes, random) for _ in range(TREES)]
    else:
        trees = [[((one,), (other,)) for one, other in combinations(classes, 2)]]
    dichotomies = sorted({dichotomy for tree in trees for dichotomy in tree})
    mean, spread = features.mean(axis=0, dtype=float), features.std(axis=0, dtype=float) + 1e-6
    standard = (features - mean) / spread
    weights, intercepts = np.zeros((len(mean), len(dichotomies))), np.zeros(len(dichotomies))
    sides = np.zeros((len(trees), len(dichotomies), len(classes)))
    for number, (first, second) in enumerate(dichotomies):
        chosen = np.isin(ratings, first + second)
        fit = _logistic if name == "end" else _machine
        weights[:, number], intercepts[number] = fit(
            standard[chosen], np.isin(ratings[chosen], first), strength
        )
        holders = [(first, second) in tree for tree in trees]
        sides[holders, number] = [(each in first) - (each in second) for each in classes]
    weights /= spread[:, None]
    return CLASSIFIERS[name](
        np.array(classes, np.int8), weights, intercepts - mean @ weights, sides, np.asarray(np.nan)
    )


def _random_tree(classes: tuple[int, ...], random: np.random.Generator) -> list[Dichotomy]:
    if len(classes) < 2:
        return []
    pattern = int(random.integers(1, 2 ** (len(classes) - 1)))
    first = tuple(each for bit, each in enumerate(classes) if pattern >> bit & 1)
    second = tuple(each for each in classes if each not in first)
    return [(first, second), *_random_tree(first, random), *_random_tree(second, random)]


def _logistic(features: Reals, is_first: NDArray[Any], strength: float) -> tuple[Reals, float]:
    # Weighing every row does what `C` does, which scikit-learn 1.10 deprecates.
    model = LogisticRegression(solver="newton-cholesky").fit(features, is_first, strength)
    return model.coef_[0], model.intercept_[0]


def _machine(features: Reals, is_first: NDArray[Any], strength: float) -> tuple[Reals, float]:
    """A linear machine, its margin turned into log odds by Platt's sigmoid."""
    model = LinearSVC(C=strength, dual=False).fit(features, is_first)
    slope, offset = _logistic(model.decision_function(features)[:, None], is_first, 1.0)
    return slope * model.coef_[0], slope[0] * model.intercept_[0] + offset
