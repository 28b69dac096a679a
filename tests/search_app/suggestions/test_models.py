import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.errors import InputError
from indexer.records import Review
from search_app.suggestions import variety
from search_app.suggestions.models import INTERPOLATION, Suggester
from tests.support.suggestions import KINDS, person, rows, spot, stored


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    """Place n is of kind n % 6 and of chain n % 20."""
    places = [spot(f"p{n}", f"Chain{n % 20}", KINDS[n % 6]) for n in range(60)]
    return Suggester(stored(tmp_path_factory.mktemp("town"), places))


def test_the_published_weights_add_up_to_one():
    assert [2 * sum(each.values()) for each in INTERPOLATION.values()] == pytest.approx(
        [1, 1], abs=1e-3
    )


def test_irkm_scores_are_the_papers_weighted_sums(tmp_path):
    places = [spot(each, "Alder", description="garden") for each in "ab"]
    places += [spot(each, "Birch", description="cellar") for each in "cd"]
    reviews = [Review(id=each, place_id=each, text="lemonade", stars=5) for each in "ab"]
    reviews += [Review(id=each, place_id=each, text="noise", stars=1) for each in "cd"]
    suggester = Suggester(stored(tmp_path, places, reviews))
    visitor = person({0: 4, 2: 0}, trip={"season": "summer"}, tags=("lemonade",))
    assert suggester.scores("irkm1", visitor, rows(1, 3)) == pytest.approx([1.4, -0.4], abs=0.01)
    twin, foe = suggester.scores("irkm2", visitor, rows(1, 3))
    without_keywords = suggester.scores("irkm2", person({0: 4, 2: 0}), rows(1))[0]
    assert (without_keywords, foe) == pytest.approx([0.9332, -0.2666], abs=0.01)
    assert 0.25 < twin - without_keywords < 0.34


@given(st.integers(0, 59))
def test_a_like_draws_its_kind_and_a_dislike_pushes_it_away(town, row):
    same_kind = rows(*range(row % 6, 60, 6))
    liked, neither, disliked = (
        town.scores("default", person(each), same_kind) for each in ({row: 4}, {}, {row: 0})
    )
    assert (liked > neither).all()
    assert (neither > disliked).all()


def test_with_no_ratings_the_trip_and_tags_decide(town):
    def best(**fields):
        return KINDS[town.scores("default", person(**fields), rows(*range(6))).argmax()]

    assert best() == "museum"
    assert best(trip={"duration": "night out", "group": "friends"}) in ("pub", "pizza")
    assert best(tags=("Sushi",)) == "sushi"


def test_a_classifier_with_nothing_to_learn_from_says_so(town):
    with pytest.raises(InputError, match="model end had too few ratings"):
        town.scores("end", person(), rows(0))


@given(st.lists(st.integers(0, 9), max_size=60), st.integers(1, 70))
def test_a_varied_list_repeats_no_chain_early_and_is_the_head_of_a_longer_one(town, scores, limit):
    everywhere, scores = rows(*range(len(scores))), np.array(scores, float)
    chosen, whole = (variety.varied(town.attractions, everywhere, scores, n) for n in (limit, 99))
    assert chosen.tolist() == whole[:limit].tolist()
    assert sorted(whole) == list(range(len(scores)))
    assert len(set(whole[:20] % 20)) == len(whole[:20])
    assert not len(scores) or scores[chosen[0]] == scores.max()


def test_a_chain_that_fills_the_top_does_not_crowd_out_the_rest(town, monkeypatch):
    monkeypatch.setattr(variety, "POOL", 2)
    chosen = variety.varied(town.attractions, rows(*[0] * 9, 1), np.arange(10.0)[::-1], 2)
    assert chosen.tolist() == [0, 9]


def test_without_profiles_the_classifiers_learn_from_regular_reviewers(tmp_path):
    places = [spot(f"p{n}", f"Name{n}", ("museum", "pub")[n % 2]) for n in range(12)]
    reviews = [
        Review(
            id=f"{who}-{n}",
            place_id=f"p{n}",
            text="",
            stars=1 + 4 * ((who + n) % 2),
            reviewer=f"r{who}",
        )
        for who in range(20)
        for n in range(10)
    ]
    suggester = Suggester(stored(tmp_path, places, reviews))
    for model in "end", "smo":
        scores = suggester.scores(model, person({0: 4, 1: 0, 2: 4, 3: 0}), rows(10, 11))
        assert scores.astype(int).tolist() == [4, 0]
