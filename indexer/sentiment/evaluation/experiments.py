"""Cross-validation on seen and unseen rows, with truncation."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from indexer.arrays import Array
from indexer.errors import InputError
from indexer.progress import Progress, silent
from indexer.sentiment.evaluation.measures import Measures, TableStatistics, describe_tables
from indexer.sentiment.evaluation.methods import DEFAULT_METHODS, TRAINERS, UNTRAINED

PAPER_FOLDS, PAPER_TRUNCATIONS = (1, 2, 5, 10), (0.0, 0.25, 0.33, 0.5, 0.67)
_SINGLE_SPLIT_PARTS = 5  # one fold is the paper's 80:20 split


@dataclass(frozen=True, slots=True, kw_only=True)
class Design:
    methods: Sequence[str] = ()  # empty for DEFAULT_METHODS
    folds: Sequence[int] = (5,)
    truncations: Sequence[float] = (0.0,)
    seen: bool = False  # also test on the training rows
    train_size: int | None = None  # rows drawn from each fold's training part
    language: str = "english"
    seed: int = 0


@dataclass(slots=True, eq=False)
class Outcome:
    """One method in one setting, pooled over the folds."""

    method: str
    folds: int
    evaluation: str  # "unseen" or "seen"
    truncation: float
    train_rows: int = 0  # in a fold
    train_s: float = 0.0  # CPU time of all folds
    label_s: float = 0.0
    rows: Array = field(default_factory=lambda: np.empty(0, np.int64))
    truth: Array = field(default_factory=lambda: np.empty(0, np.int8))
    labels: Array = field(default_factory=lambda: np.empty(0, np.int8))
    margins: Array = field(default_factory=lambda: np.empty(0))  # in bits, from code tables
    code_tables: list[TableStatistics] = field(default_factory=list)  # of the first fold
    dissimilarity: float | None = None

    @property
    def measures(self) -> Measures:
        return Measures.of(self.truth, self.labels)

    def summary(self) -> dict[str, Any]:
        plain = {
            name: value for name, value in asdict(self).items() if not isinstance(value, np.ndarray)
        }
        return {
            "method": self.method,
            **asdict(self.measures),
            "test_rows": len(self.rows),
            **plain,
        }


def evaluate(
    texts: Sequence[str], labels: Array, plan: Design, *, progress: Progress = silent
) -> list[Outcome]:
    """Rows labelled 0 are left out."""
    methods = _checked_methods(plan)
    splits = {folds: list(_splits(labels, folds, plan)) for folds in plan.folds}
    kinds = ("unseen", "seen") if plan.seen and plan.train_size != 0 else ("unseen",)
    outcomes = []
    with progress("Evaluating", len(methods) * sum(map(len, splits.values()))) as advance:
        for method in methods:
            for folds, pairs in splits.items():
                settings = [
                    Outcome(method, folds, kind, delta)
                    for kind in kinds
                    for delta in plan.truncations
                ]
                # Compiling kernels and importing libraries is no part of a method's time.
                few = pairs[0][0][:20]
                if len(set(labels[few])) == 2:
                    warm = TRAINERS[method]([texts[row] for row in few], labels[few], plan.language)
                    warm.label(texts[:1], 0)
                for training, testing in pairs:
                    _run_fold(texts, labels, training, testing, settings, plan.language)
                    advance(1)
                outcomes += settings
    return outcomes


def _checked_methods(plan: Design) -> Sequence[str]:
    methods = list(dict.fromkeys(plan.methods)) or (
        UNTRAINED if plan.train_size == 0 else DEFAULT_METHODS
    )
    for method in methods:
        if method not in TRAINERS:
            raise InputError(f"There is no method {method!r}: use one of {', '.join(TRAINERS)}.")
        if method not in UNTRAINED and plan.train_size is not None and plan.train_size < 2:
            raise InputError(f"The method {method} needs a train size of at least 2.")
    return methods


def _splits(labels: Array, folds: int, plan: Design) -> Iterator[tuple[Array, Array]]:
    """Stratified training and test rows. The training rows come in random order."""
    from sklearn.model_selection import StratifiedKFold

    parts = folds if folds > 1 else _SINGLE_SPLIT_PARTS
    rows, chance = np.flatnonzero(labels), np.random.default_rng(plan.seed)
    positive, negative = int((labels > 0).sum()), int((labels < 0).sum())
    if min(positive, negative) < parts:
        raise InputError(
            f"Testing in {parts} parts needs at least {parts} rows of each class, "
            f"and there are {positive:,} positive and {negative:,} negative."
        )
    splitter = StratifiedKFold(parts, shuffle=True, random_state=plan.seed)
    for training, testing in list(splitter.split(rows, labels[rows]))[:folds]:
        training = chance.permutation(rows[training])
        if plan.train_size is not None:
            training = _stratified_head(training, labels[training] > 0, plan.train_size)
        yield training, rows[testing]


def _stratified_head(rows: Array, positive: Array, size: int) -> Array:
    if size > len(rows):
        raise InputError(
            f"The train size is {size:,}, but a fold has only {len(rows):,} rows to train on."
        )
    positives = round(size * positive.mean())
    if size > 1:
        positives = min(max(positives, 1), size - 1)
    is_early = np.where(
        positive, positive.cumsum() <= positives, (~positive).cumsum() <= size - positives
    )
    return np.asarray(rows[is_early])


def _run_fold(
    texts: Sequence[str],
    labels: Array,
    training: Array,
    testing: Array,
    outcomes: list[Outcome],
    language: str,
) -> None:
    first, training_texts = outcomes[0], [texts[row] for row in training]
    started = time.process_time()
    trained = TRAINERS[first.method](training_texts, labels[training], language)
    train_s = time.process_time() - started
    if trained.model and not len(first.rows) and len(training) > 1:
        tables, distance = describe_tables(trained.model, training_texts, labels[training])
        first.code_tables, first.dissimilarity = tables, distance
    for outcome in outcomes:
        rows = training if outcome.evaluation == "seen" else testing
        started = time.process_time()
        answers, margins = trained.label([texts[row] for row in rows], outcome.truncation)
        outcome.label_s += time.process_time() - started
        outcome.train_s += train_s
        outcome.train_rows = len(training)
        outcome.rows = np.append(outcome.rows, rows)
        outcome.truth = np.append(outcome.truth, labels[rows])
        outcome.labels = np.append(outcome.labels, answers)
        if margins is not None:
            outcome.margins = np.append(outcome.margins, margins)
