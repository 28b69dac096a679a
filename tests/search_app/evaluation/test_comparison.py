import pytest

from indexer.errors import InputError
from search_app.evaluation.comparison import Side, compare_pair, parse_side
from search_app.evaluation.plots import draw_comparison

RANKERS = ["tuned", "paper", "distance"]


@pytest.fixture
def pair():
    return compare_pair(
        "paper", "distance", ["abcde", "abcde", "abcde", ""], ["abcde", "abcdx", "vwxyz", ""], k=5
    )


def test_sides_name_a_ranker_an_algorithm_or_both():
    sides = [parse_side(name, RANKERS) for name in ("tuned", "A*", "distance:yen")]
    assert sides == [Side("tuned"), Side("paper", "astar"), Side("distance", "yen")]


@pytest.mark.parametrize("name", ["bm25", "paper:floyd", "yen:paper", ""])
def test_an_unknown_side_lists_the_choices(name):
    with pytest.raises(InputError, match="tuned, paper, distance"):
        parse_side(name, RANKERS)


def test_means_leave_out_what_is_undefined(pair):
    assert pair.per_query[3] is None
    assert pair.overall.measures["overlap"].mean == pytest.approx(0.6)
    assert (pair.overall.queries, pair.overall.measures["F"].count) == (3, 2)


def test_an_interval_of_overlap_includes_its_lower_end(pair):
    assert [each.queries for each in pair.by_overlap.values()] == [2, 0, 0, 0, 1]


def test_the_plot_draws_the_means(pair):
    by_overlap, by_pair = draw_comparison([pair]).axes
    means = [each.mean for each in pair.overall.measures.values()]
    assert [bar.get_height() for bar in by_pair.patches] == pytest.approx(means)
    assert by_overlap.patches[5].get_height() == pair.by_overlap["0.8–1"].measures["G"].mean
