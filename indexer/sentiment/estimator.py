"""The classifiers as scikit-learn estimators, for pipelines, grid searches and cross-validation."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from indexer import values
from indexer.arrays import Array, starts_of
from indexer.sentiment.krimp.classifier import KrimpClassifier
from indexer.sentiment.krimp.itemsets import Itemsets
from indexer.sentiment.label_values import Reading, classes_of
from indexer.sentiment.training import train


class SentimentClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Takes texts, and two classes such as 0 and 1, or "negative" and "positive".

    Where the classes' names do not tell, the greater is the positive one. `predict` has to name a
    class, so a text with no evidence gets the more frequent; its `decision_function` is 0.
    """

    def __init__(self, method: str = "mdl", language: str = "english") -> None:
        self.method = method
        self.language = language

    def fit(self, X: Iterable[str], y: Any) -> Self:  # noqa: N803
        texts = _texts(X)
        check_consistent_length(texts, y)
        self.classes_, numbers = np.unique(y, return_inverse=True)
        if len(self.classes_) != 2:
            raise ValueError(f"SentimentClassifier needs two classes, not {len(self.classes_)}.")
        first = values.keyword(str(self.classes_[0]))
        names = Counter(values.keyword(str(name)) for name in self.classes_)
        # "like" sorts after "dislike", but "good" does not sort after "poor".
        self._sign = -1 if classes_of(names, False, Reading())[first] == 1 else 1
        self._fallback = np.bincount(numbers).argmax()
        labels = self._sign * (2 * numbers - 1)
        self.model_ = train(texts, labels, method=self.method, language=self.language)
        return self

    def decision_function(self, X: Iterable[str]) -> Array:  # noqa: N803
        """Bits in favour of `classes_[1]`."""
        check_is_fitted(self)
        return self._sign * self.model_.label(_texts(X))[1]

    def predict_proba(self, X: Iterable[str]) -> Array:  # noqa: N803
        bits = self.decision_function(X)
        return np.asarray(np.exp2(-np.logaddexp2(0, np.column_stack([bits, -bits]))))

    def predict(self, X: Iterable[str]) -> Array:  # noqa: N803
        bits = self.decision_function(X)
        return np.asarray(self.classes_[np.where(bits == 0, self._fallback, bits > 0)])


class ItemsetClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The KRIMP classifier on transactions of any hashable items, for any number of classes."""

    def __init__(self, min_support: int = 1) -> None:
        self.min_support = min_support

    def fit(self, X: Iterable[Iterable[Hashable]], y: Any) -> Self:  # noqa: N803
        items: dict[Hashable, int] = {}
        rows = Itemsets.of([items.setdefault(item, len(items)) for item in row] for row in X)
        check_consistent_length(rows.lengths, y)
        self.classes_, numbers = np.unique(y, return_inverse=True)
        databases = [rows.take(np.flatnonzero(numbers == k)) for k in range(len(self.classes_))]
        self.items_ = items
        self.classifier_ = KrimpClassifier.fit(databases, len(items), min_support=self.min_support)
        return self

    def predict(self, X: Iterable[Iterable[Hashable]]) -> Array:  # noqa: N803
        check_is_fitted(self)
        rows = [[self.items_.get(item, -1) for item in set(row)] for row in X]
        items = np.array([item for row in rows for item in row], np.int32)
        winners = self.classifier_.classify(Itemsets(items, starts_of(map(len, rows))))
        return np.asarray(self.classes_[winners])


def _texts(texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str) or getattr(texts, "ndim", 1) != 1:
        raise ValueError("Give a list or a single column of texts.")
    return [text if isinstance(text, str) else values.prose(text) for text in texts]
