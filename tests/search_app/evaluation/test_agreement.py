from dataclasses import astuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.errors import InputError
from search_app.evaluation.agreement import Agreement, compare_rankings

TEN = list("abcdefghij")
rankings = st.lists(st.integers(0, 15), unique=True, max_size=12)


@pytest.mark.parametrize(
    ("other", "overlap", "f", "g", "m"),
    [
        ("abcdefghij", 1, 1, 1, 1),
        ("klmnopqrst", 0, None, 0, 0),
        ("jihgfedcba", 1, 0, 0.5455, 0.1892),
        ("bacdefghij", 1, 0.96, 0.9818, 0.7525),
        ("zbcdefghij", 0.9, 1, 0.8182, 0.5499),
    ],
    ids=["equal", "disjoint", "reversed", "top two swapped", "first replaced"],
)
def test_worked_values_for_ten_results(other, overlap, f, g, m):
    measures = astuple(compare_rankings(TEN, list(other)))
    assert measures == pytest.approx((overlap, f, g, m), abs=5e-5)


def test_the_papers_constant_is_the_normaliser_for_ten():
    top_two_swapped = compare_rankings(TEN, list("bacdefghij"))
    assert pytest.approx(4.03975, abs=1e-5) == 1 / (1 - top_two_swapped.M)


def test_only_the_top_k_count():
    assert compare_rankings("abcx", "abcy", k=3) == Agreement(1, 1, 1, 1)


@pytest.mark.parametrize(
    ("one", "other"), [("a", "b"), ("", "a"), ("", TEN), ("z", TEN), ("xyz", "abcd")]
)
def test_lists_with_nothing_in_common_score_nothing_whatever_their_lengths(one, other):
    assert compare_rankings(one, other, k=10) == Agreement(0, None, 0, 0)


def test_a_repeated_id_is_refused():
    with pytest.raises(InputError, match="twice"):
        compare_rankings("aba", "abc")


@given(rankings, rankings, st.integers(1, 12))
def test_measures_are_symmetric_within_0_and_1_and_reach_1_only_for_equal_lists(first, second, k):
    agreement = compare_rankings(first, second, k)
    assert agreement == compare_rankings(second, first, k)
    assert all(0 <= value <= 1 for value in astuple(agreement) if value is not None)
    assert (agreement.G == 1) == (agreement.M == 1) == (first[:k] == second[:k])
