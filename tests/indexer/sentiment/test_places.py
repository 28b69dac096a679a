import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.records import Place, Review
from indexer.sentiment.places import judge_place


def judge(stars=(), labels=(), reviewer=None, **fields):
    given_stars = [*stars, *[None] * len(labels)]
    reviews = [Review(id="", place_id="", text="", stars=s, reviewer=reviewer) for s in given_stars]
    place = Place(id="", name="", lat=0, lon=0, **fields)
    return judge_place(
        place, reviews, [*[0] * len(stars), *labels], np.zeros((len(reviews), 6), int)
    )


@pytest.mark.parametrize("one", [judge([5]), judge(rating=5, rating_count=1), judge(rating=5)])
@pytest.mark.parametrize(
    "many",
    [
        judge([5] * 140 + [4] * 60),
        judge(rating=4.7, rating_count=200),
        judge([5, 2], rating=4.7, rating_count=200),
    ],
)
def test_one_five_star_review_counts_for_less_than_200_that_average_4_7(one, many):
    assert one.label == many.label == "positive"
    assert one.score < many.score
    assert one.confidence < many.confidence


@pytest.mark.parametrize(
    "place",
    [
        judge([2] * 6 + [5] * 5),
        judge([2] * 6 + [5] * 5, rating=3.4, rating_count=11),
        judge([2] * 6 + [5] * 5, rating=3.4),
        judge([5, 5], [-1, -1, -1]),
        judge(rating=2.1, rating_count=80),
        judge([5, 5], rating=1.8, rating_count=300),
    ],
)
def test_a_place_that_most_dislike_is_negative(place):
    assert place.label == "negative"


@pytest.mark.parametrize(
    "place",
    [judge(), judge([3]), judge([1, 5]), judge(labels=[0]), judge(rating=5, rating_count=0)],
)
def test_no_evidence_or_a_tie_gives_no_label(place):
    assert (place.label, place.confidence, place.score) == (None, 0, 0)


def test_one_person_has_one_voice():
    assert judge([5] * 50, reviewer="same") == judge([5])


def test_ratings_that_are_there_as_reviews_are_not_counted_twice():
    assert judge([4, 5], rating=4.5, rating_count=2) == judge([4, 5])


@given(st.lists(st.integers(1, 5), max_size=30), st.lists(st.integers(-1, 1), max_size=30))
def test_the_score_is_bounded_agrees_with_the_label_and_never_falls_with_praise(stars, labels):
    place = judge(stars, labels)
    assert -1 < place.score < 1
    assert 0 <= place.confidence <= 1
    assert place.label == ("positive" if place.score > 0 else "negative" if place.score else None)
    assert judge([*stars, 5], labels).score >= place.score
