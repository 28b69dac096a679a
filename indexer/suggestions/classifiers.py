"""The paper's two rating classifiers as they are stored. Both are built of linear dichotomies."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Reals = NDArray[np.floating[Any]]


@dataclass(frozen=True)
class Classifier(ABC):
    ratings: NDArray[np.int8]  # the classes
    weights: Reals  # features x dichotomies: the log odds of a dichotomy's first side
    intercepts: Reals
    # Trees x dichotomies x classes: +1 or -1 for the side a class is on, 0 if it is on neither
    # or the tree lacks the dichotomy.
    sides: Reals
    accuracy: Reals  # one number, cross-validated

    @abstractmethod
    def probabilities(self, features: Reals) -> Reals:
        """The chance of each rating, a row for each place."""

    def scores(self, features: Reals) -> Reals:
        """The predicted rating, plus its probability to order equal ratings."""
        chances = self.probabilities(features)
        return np.asarray(self.ratings[chances.argmax(axis=1)] + 0.999 * chances.max(axis=1))

    def _odds(self, features: Reals) -> Reals:
        return np.asarray(np.exp(np.clip(features @ self.weights + self.intercepts, -30, 30)))


class NestedDichotomies(Classifier):
    """END (Frank and Kramer, 2004): the product along a class's path, averaged over trees."""

    def probabilities(self, features: Reals) -> Reals:
        odds = self._odds(features)
        log_first, log_second = -np.log1p(1 / odds), -np.log1p(odds)
        paths = log_first @ (self.sides > 0) + log_second @ (self.sides < 0)
        return np.asarray(np.exp(paths).mean(axis=0))


class PairwiseMachines(Classifier):
    """A support vector machine for each pair of classes, coupled as by Price et al., 1994."""

    def probabilities(self, features: Reals) -> Reals:
        odds = self._odds(features)
        chances = 1 / (1 + (1 / odds) @ (self.sides[0] > 0) + odds @ (self.sides[0] < 0))
        return np.asarray(chances / chances.sum(axis=1, keepdims=True))


CLASSIFIERS: dict[str, type[Classifier]] = {"end": NestedDichotomies, "smo": PairwiseMachines}
