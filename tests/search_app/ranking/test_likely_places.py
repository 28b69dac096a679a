"""Where no word settles it: a place's record, what its category is known for, and its name."""

from math import prod

import pytest

from indexer import update_index
from search_app import Worthwalk
from search_app.ranking.meaning import NAMED_LIKE
from search_app.ranking.weights import Weights
from tests.support.meaning import with_model
from tests.support.searching import HERE, facts, found, opened
from tests.support.worlds import place, reviews_of


def pair(category):
    """The further one has many more ratings."""
    return [
        place(f"{category}-{id}", name, north_m=metres, categories=(category,), **rated)
        for id, name, metres, rated in (
            ("near", "Alder", 100, {"rating": 4.0, "rating_count": 2}),
            ("tried", "Birch", 300, {"rating": 4.0, "rating_count": 150}),
        )
    ]


MUSICAL = [place(f"pub{n}", "Cedar", north_m=900 + n, categories=("pub",)) for n in range(6)]
OTHERS = [place(f"bank{n}", "Larch", north_m=800 + n, categories=("bank",)) for n in range(6)]
PLACES = [
    *pair("restaurant"),
    *pair("pharmacy"),
    *MUSICAL,
    *OTHERS,
    place("china", "China One", north_m=500),
    place("smith", "Smith and Sons", north_m=50),
    place("beer", "Platform Beer Co", north_m=60),
]
REVIEWS = [
    *(review for each in MUSICAL for review in reviews_of(each.id, "A saxophone. My friend came.")),
    *(review for each in OTHERS for review in reviews_of(each.id, "A mortgage. My friend came.")),
]


@pytest.fixture(scope="module")
def town(module_settings):
    with opened(with_model(module_settings), PLACES, REVIEWS) as worthwalk:
        yield worthwalk


@pytest.mark.parametrize(
    ("text", "winner"),
    [
        ("a birthday meal with my parents", "restaurant-tried"),
        ("supper", "restaurant-near"),
        ("restaurant", "restaurant-near"),
        ("headache tablets", "pharmacy-near"),
    ],
)
def test_many_ratings_count_for_an_outing_but_not_for_a_kind_or_an_errand(town, text, winner):
    assert found(town, text)[0] == winner


def test_a_category_whose_reviews_say_a_need_is_lifted(town, module_settings):
    def score(worthwalk):
        return facts(worthwalk.search("jazz saxophonist", **HERE))[0]["score"]

    with Worthwalk(module_settings, weights=Weights(reviewed_alike=1)) as without:
        assert score(town) > 1.5 * score(without)


def test_a_name_suggests_a_category_and_explain_says_so(town):
    (first, *_) = facts(town.search("szechuan", **HERE, explain=True))
    assert (first["id"], [each["term"] for each in first["explain"]["terms"]]) == (
        "china",
        [NAMED_LIKE],
    )
    factors = (each["value"] for each in first["explain"]["factors"])
    assert prod(factors) == pytest.approx(first["score"], rel=1e-4)


@pytest.mark.parametrize("text", ["xqzt", "helicopter rental", "synagogue"])
def test_a_name_suggests_nothing_far_fetched(town, text):
    assert found(town, text) == []


def test_an_update_reads_a_new_name(town, module_settings):
    update_index(module_settings, places=[place("new", "Maha's Falafil", north_m=700)])
    town.refresh()
    assert found(town, "hummus") == ["new"]
