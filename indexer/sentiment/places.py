"""A place's sentiment, from its reviews' stars, labels and aspects, and its published rating."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from indexer.arrays import Array
from indexer.records import ASPECTS, Aspect, AspectLabel, Place, Review, Sentiment, Trend
from indexer.sentiment.aspects import NEUTRAL, SIGNS, UNMENTIONED
from indexer.sentiment.model import SENTIMENT_OF
from indexer.sentiment.training import DISLIKED_BELOW
from indexer.sentiment.trends import trend_of
from indexer.sentiment.voices import Panel, Voice, opinion_of

NEUTRAL_VOICES = 4  # every place starts with this many, so that few reviews say little
UNCOUNTED_VOICES = 3  # what a rating is taken to rest on when its count is not given
CLEAR_MEAN = 1 / 3  # An aspect takes a side once two voices in three do. Until then it is mixed.
_DISLIKE = (DISLIKED_BELOW - 3) / 2
_PRIOR_VARIANCE, _VARIANCE_PER_VOICE = 2.0, 0.5


@dataclass(frozen=True, slots=True)
class AspectScore:
    label: AspectLabel
    score: float  # these two are as for the whole place
    confidence: float
    count: int  # of the reviewers who judge it


@dataclass(frozen=True, slots=True)
class PlaceSentiment:
    label: Sentiment | None
    confidence: float  # 0 to 1: how sure it is that the label is not chance
    score: float  # -1 to 1, shrunk towards 0 when there is little evidence
    trend: Trend | None
    aspects: Mapping[Aspect, AspectScore]


def judge_place(
    place: Place, reviews: Sequence[Review], labels: Sequence[int] | Array, aspects: Array
) -> PlaceSentiment:
    """Each reviewer has one voice, and so has each rating that `rating_count` adds to theirs."""
    panel, opinions = Panel(reviews), map(opinion_of, reviews, np.asarray(labels).tolist())
    heard = panel.voices((row, each) for row, each in enumerate(opinions) if each is not None)
    voices, total = float(len(heard)), _total(heard)
    dislikes = float(sum(weight for opinion, weight, _ in heard if opinion < _DISLIKE))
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
    return PlaceSentiment(
        SENTIMENT_OF[(total > 0) - (total < 0)],
        _confidence(total, voices),
        total / (voices + NEUTRAL_VOICES),
        trend_of(heard),
        _judge_aspects(panel, aspects) if reviews else {},
    )


def _judge_aspects(panel: Panel, aspects: Array) -> dict[Aspect, AspectScore]:
    """A neutral mention, such as "I had the soup", is no verdict, and so has no voice."""
    verdicts = {
        aspect: [
            (row, SIGNS[label])
            for row, label in enumerate(column)
            if label not in (UNMENTIONED, NEUTRAL)
        ]
        for aspect, column in zip(ASPECTS, aspects.T.tolist(), strict=True)
        if any(column)
    }
    return {aspect: _score(panel.voices(each)) for aspect, each in verdicts.items() if each}


def _score(voices: Sequence[Voice]) -> AspectScore:
    total, count = round(_total(voices), 9), len(voices)
    is_clear = abs(total) >= round(CLEAR_MEAN * count, 9)
    return AspectScore(
        ("positive" if total > 0 else "negative") if is_clear else "mixed",
        round(total / (count + NEUTRAL_VOICES), 3),
        round(_confidence(total, count), 3),
        count,
    )


def _total(voices: Sequence[Voice]) -> float:
    return sum([opinion * weight for opinion, weight, _ in voices])


def _confidence(total: float, voices: float) -> float:
    return math.erf(abs(total) / math.sqrt(2 * (_PRIOR_VARIANCE + _VARIANCE_PER_VOICE * voices)))
