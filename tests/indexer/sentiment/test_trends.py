import random
from datetime import date, timedelta

import numpy as np
import pytest

from indexer.records import ASPECTS, Place, Review
from indexer.sentiment.places import judge_place


def judge(stars, *, days_apart=40, first=date(2015, 1, 1)):
    days = [(first + timedelta(days_apart * n)).isoformat() for n in range(len(stars))]
    reviews = [
        Review(id="", place_id="", text="", stars=each, date=day)
        for each, day in zip(stars, days, strict=True)
    ]
    none = np.zeros((len(stars), len(ASPECTS)), int)
    return judge_place(Place(id="", name="", lat=0, lon=0), reviews, none[:, 0], none)


def test_recent_reviews_count_for_more():
    assert judge([1] * 5 + [5] * 5, days_apart=200).label == "positive"
    assert judge([5] * 5 + [1] * 5, days_apart=200).label == "negative"


def test_one_new_review_does_not_outvote_many_old_ones():
    assert judge([5] * 8 + [1], days_apart=3000).label == "positive"


def test_only_the_datas_own_dates_matter():
    assert judge([2, 5, 4], first=date(1999, 1, 1)) == judge([2, 5, 4], first=date(2024, 1, 1))


@pytest.mark.parametrize(
    ("stars", "days_apart", "trend"),
    [
        ([2, 1, 2, 3, 1, 2, 5, 4, 5, 5, 4, 5], 40, "improving"),
        ([5, 4] * 15 + [1, 2, 2, 1, 3, 1, 2], 40, "declining"),
        ([1, 1, 5, 5], 400, None),
        ([1] * 8 + [5] * 8, 1, None),
        ([5] * 200 + [4.5] * 200, 10, None),
    ],
)
def test_a_trend_needs_a_large_change_many_voices_and_time(stars, days_apart, trend):
    assert judge(stars, days_apart=days_apart).trend == trend


def test_a_steady_place_seldom_has_a_trend():
    chance = random.Random(0)
    trends = [judge(chance.choices([1, 2, 3, 4, 5, 5], k=40)).trend for _ in range(500)]
    assert trends.count(None) >= 490
