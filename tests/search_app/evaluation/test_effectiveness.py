from math import log2

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.errors import InputError
from search_app.evaluation import score_run
from search_app.evaluation.effectiveness import ndcg

QRELS = {"1": {"a": 2, "b": 0, "c": 1, "d": 1, "e": -1}, "2": {"a": 1}}


def test_a_worked_query():
    values = score_run(QRELS, {"1": ["e", "x", "c", "a"]}, cutoff=3).per_query["1"]
    ideal = 2 + 1 / log2(3) + 1 / log2(4)
    assert values == pytest.approx(
        {
            "P@3": 1 / 3,
            "MRR": 1 / 3,
            "nDCG@3": 1 / log2(4) / ideal,
            "nDCG": (1 / log2(4) + 2 / log2(5)) / ideal,
        }
    )


def test_a_short_ranking_is_still_divided_by_the_cutoff():
    assert score_run(QRELS, {"2": ["a"]}).per_query["2"]["P@5"] == 0.2


def test_min_grade_decides_what_is_relevant():
    assert score_run(QRELS, {"1": ["c", "a"]}, min_grade=2).per_query["1"]["MRR"] == 0.5


def test_leaving_a_query_out_does_not_help_and_an_unjudged_one_does_not_count():
    score = score_run(QRELS, {"2": ["a"], "3": ["a"]})
    assert (score.unanswered, score.unjudged) == (["1"], ["3"])
    assert score.measures["MRR"].mean == 0.5
    assert score.measures["MRR"].standard_error == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("run", "message"), [({"q1": ["a"]}, "no query id in common"), ({"2": ["a", "a"]}, "twice")]
)
def test_a_run_that_cannot_be_scored_is_refused(run, message):
    with pytest.raises(InputError, match=message):
        score_run(QRELS, run)


@given(st.lists(st.integers(-1, 3), min_size=1, max_size=12), st.integers(1, 12))
def test_no_order_beats_the_order_of_the_grades(values, cutoff):
    grades = {str(index): grade for index, grade in enumerate(values)}
    best = ndcg(sorted(grades, key=grades.get, reverse=True), grades, cutoff)
    assert best == (1 if max(values) > 0 else 0)
    assert 0 <= ndcg(list(grades), grades, cutoff) <= best
