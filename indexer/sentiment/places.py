"""A place's sentiment, from its reviews' stars and labels and from its published rating."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from indexer.arrays import Array
from indexer.records import Place, Review, Sentiment
from indexer.sentiment.model import SENTIMENT_OF
from indexer.sentiment.training import DISLIKED_BELOW

# An opinion runs from -1 (one star) to 1 (five stars).
TEXT_OPINION = 0.7  # a label read from text alone is less sure than the reviewer's own stars
NEUTRAL_VOICES = 4  # every place starts with this many, so that few reviews say little
UNCOUNTED_VOICES = 3  # what a rating is taken to rest on when its count is not given
_DISLIKE = (DISLIKED_BELOW - 3) / 2
_PRIOR_VARIANCE, _VARIANCE_PER_VOICE = 2.0, 0.5


@dataclass(frozen=True, slots=True)
class PlaceSentiment:
    label: Sentiment | None
    confidence: float  # 0 to 1: how sure it is that the label is not chance
    score: float  # -1 to 1, shrunk towards 0 when there is little evidence


def judge_place(
    place: Place, reviews: Sequence[Review], labels: Sequence[int] | Array
) -> PlaceSentiment:
    """Each reviewer has one voice, and so has each rating that `rating_count` adds to theirs."""
    opinions = _opinions(reviews, np.asarray(labels).tolist())
    voices, total = float(len(opinions)), sum(opinions)
    dislikes = float(sum(opinion < _DISLIKE for opinion in opinions))
    if place.rating is not None:
        starred = sum(review.stars is not None for review in reviews)
        stated = UNCOUNTED_VOICES if place.rating_count is None else place.rating_count
        unseen, opinion = max(stated - starred, 0), (place.rating - 3) / 2
        voices += unseen
        total += unseen * opinion
        dislikes += unseen * (1 - opinion) / 2 * (opinion < 0)
    if 2 * dislikes > voices:
        # A few raptures can lift the mean, but do not outvote a majority.
        total = min(total, (voices - 2 * dislikes) / 2)
    total = round(total, 9)
    spread = math.sqrt(2 * (_PRIOR_VARIANCE + _VARIANCE_PER_VOICE * voices))
    label = SENTIMENT_OF[(total > 0) - (total < 0)]
    return PlaceSentiment(label, math.erf(abs(total) / spread), total / (voices + NEUTRAL_VOICES))


def _opinions(reviews: Sequence[Review], labels: Sequence[int]) -> list[float]:
    by_reviewer: dict[str | int, list[float]] = {}
    for number, (review, label) in enumerate(zip(reviews, labels, strict=True)):
        if review.stars is not None or label:
            opinion = label * TEXT_OPINION if review.stars is None else (review.stars - 3) / 2
            by_reviewer.setdefault(review.reviewer or number, []).append(opinion)
    return [sum(opinions) / len(opinions) for opinions in by_reviewer.values()]
