"""Training a model from whatever there is: both classes, one, or nothing at all."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from indexer.arrays import Array
from indexer.errors import InputError
from indexer.records import Review
from indexer.sentiment.clauses import batches
from indexer.sentiment.mdl import prior_model
from indexer.sentiment.model import SentimentModel

METHODS = ("mdl", "paper")
MAX_ROWS = {"mdl": 40_000, "paper": 10_000}
MAX_CHARACTERS = 5_000  # of each training text
DISLIKED_BELOW, LIKED_ABOVE = 2.5, 3.5  # stars


def class_of_stars(stars: float | None) -> int:
    """1 for 4 or 5 stars, -1 for 1 or 2, and 0 between them or without stars."""
    return 0 if stars is None else (stars > LIKED_ABOVE) - (stars < DISLIKED_BELOW)


def train_on_reviews(reviews: Sequence[Review], *, language: str = "english") -> SentimentModel:
    """The default model, from the reviews' stars. With none it is the lexicon prior."""
    labels = [class_of_stars(review.stars) for review in reviews]
    return train([review.text for review in reviews], labels, language=language)


def train(
    texts: Sequence[str],
    labels: Sequence[int] | Array,
    *,
    method: str = "mdl",
    language: str = "english",
) -> SentimentModel:
    """Labels are 1 or -1. Rows labelled 0 are left out, and very many rows are sampled."""
    if method not in METHODS:
        raise InputError(f"There is no sentiment method {method!r}: use {' or '.join(METHODS)}.")
    if len(texts) != len(labels):
        raise InputError(f"There are {len(texts):,} texts but {len(labels):,} labels.")
    signs = np.asarray(labels)
    rows = np.flatnonzero(signs)
    rows = np.random.default_rng(0).permutation(rows)[: MAX_ROWS[method]]
    chosen, positive = [texts[row][:MAX_CHARACTERS] for row in rows.tolist()], signs[rows] > 0
    if method == "paper":
        from indexer.sentiment.paper import fit_paper

        return fit_paper(chosen, positive, language)
    language, own = _main_language(chosen, language)
    chosen, positive = [chosen[row] for row in own], positive[own]
    if positive.all() or not positive.any():
        return prior_model(language)  # one class alone cannot show what sets it apart
    from indexer.sentiment.fitting import fit_mdl

    return fit_mdl(chosen, positive, language)


def _main_language(texts: Sequence[str], given: str) -> tuple[str, list[int]]:
    """The language of most texts, and their rows. The others are left to their lexicons."""
    by_language = _rows_by_language(texts, given)
    most = max(by_language, key=lambda each: len(by_language[each]), default=given)
    # A text that is too short to tell belongs to the main language.
    return most, (by_language if most == given else _rows_by_language(texts, most))[most]


def _rows_by_language(texts: Sequence[str], usual: str) -> dict[str, list[int]]:
    found: dict[str, list[int]] = defaultdict(list)
    for run in batches(texts):
        for tables, rows in prior_model(usual).by_language(texts[run]).items():
            found[tables.language] += (rows + run.start).tolist()
    return found
