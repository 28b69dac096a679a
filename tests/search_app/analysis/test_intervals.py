import numpy as np
import pytest

from search_app.analysis.intervals import Spread, Tally


def tallies(random, places, mean):
    """Places differ, and so do their numbers of reviews."""
    liked = np.clip(random.normal((mean + 1) / 2, 0.15, places), 0, 1)
    counts = 1 + random.geometric(0.05, places) * random.integers(2, size=places)
    opinions = (2.0 * (random.random(n) < p) - 1 for p, n in zip(liked, counts, strict=True))
    return [Tally(each.mean(), len(each), each.var()) for each in opinions]


@pytest.mark.parametrize("places", [1, 4, 30])
@pytest.mark.parametrize("is_ranked", [False, True])
def test_intervals_hold_the_true_mean(places, is_ranked):
    random = np.random.default_rng(places)
    others = tallies(random, 100, 0.3)
    held = []
    for truth in random.uniform(-0.1, 0.5, 300):
        group = tallies(random, places, truth)
        spread = Spread.of(others + group)
        found = spread.pool(group).interval(spread.pool(others + group) if is_ranked else None)
        held.append(found["low"] <= truth <= found["high"])
    assert np.mean(held) >= 0.92
    assert is_ranked or np.mean(held) < 0.995


def test_many_reviews_of_one_place_say_less_than_a_few_of_many():
    spread = Spread(between=0.1, within=0.5)
    one, many = spread.pool([Tally(0, 10_000)]), spread.pool([Tally(0, 2)] * 11)
    assert one.interval()["high"] == pytest.approx(1.96 * 0.1**0.5, abs=0.002)
    assert many.interval()["high"] == pytest.approx(1.96 * (0.35 / 11) ** 0.5, abs=0.002)


def test_a_much_reviewed_place_is_still_one_place_among_little_reviewed_ones():
    spread = Spread(between=0.05, within=0.8)
    average = spread.pool([Tally(0, 1)] * 100)
    one, eleven = spread.pool([Tally(-1, 500)]), spread.pool([Tally(-0.4, 1)] * 11)
    assert eleven.interval(average)["estimate"] < one.interval(average)["estimate"] == -0.25
