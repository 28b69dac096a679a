"""Where no tag settles it: a feature that reviews speak of, and how many have tried a place."""

import pytest

from indexer.kinds.features import all_features
from indexer.meaning.qualities import NO_QUALITY, qualities_asked_by_words, qualities_read_in
from search_app.ranking.conditions import PRICES
from search_app.ranking.meaning import RELATED_WORDS
from search_app.understanding.qualities import quality_granting
from search_app.understanding.reading import Wish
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


SAID = {
    "denied": "There is no patio, and no wifi. Noisy and crowded.",
    "silent": "We had two beers, and heard a saxophone.",
    "vouched": "We sat outside all evening. Free Wi-Fi, and a vegan stew. So elegant and snug. "
    "Peaceful, and never crowded.",
}
BARS = [
    place(id, "Cedar", north_m=400 * (row + 1), categories=("bar",)) for row, id in enumerate(SAID)
]


@pytest.fixture(scope="module")
def town(module_settings):
    reviews = [review for id, text in SAID.items() for review in reviews_of(id, text)]
    places = [*pair("restaurant"), *pair("pharmacy"), *BARS]
    with opened(with_model(module_settings), places, reviews) as worthwalk:
        yield worthwalk


@pytest.mark.parametrize(
    ("text", "backing"),
    [
        ("bar with a patio", "sat outside"),
        ("bar al fresco", "sat outside"),
        ("bar with wireless internet", "Wi-Fi"),
        ("vegan bar", "vegan"),
        ("posh bar", "elegant"),
        ("not noisy bar", "Peaceful"),
        ("bar without loud music", "Peaceful"),
        ("bar that isn't crowded", "never crowded"),
    ],
)
def test_a_review_confirms_a_wish_in_its_own_words(town, text, backing):
    first, *others = facts(town.search(text, **HERE, passages=True))
    assert (first["id"], first["unconfirmed"]) == ("vouched", [])
    ((start, end),) = first["passage"]["highlights"]
    assert first["passage"]["text"][start:end] == backing
    assert others
    assert all(each["unconfirmed"] for each in others)


def test_a_review_that_denies_a_feature_is_no_match_for_it(town):
    assert found(town, "patio") == ["vouched"]


@pytest.mark.parametrize("text", ["not cosy bar", "bar, not cosy"])
def test_a_refused_quality_rules_out_the_places_said_to_have_it(town, text):
    assert found(town, text) == ["denied", "silent"]


def test_a_refusal_of_high_prices_is_a_price(town):
    understood = town.search("not overpriced bar", **HERE)["understood"]
    assert ("price", "moderate") in {(each["as"], each["value"]) for each in understood}


def test_a_word_too_rare_for_the_model_does_not_silence_the_others(town):
    places = facts(town.search("ebullient saxophonist", **HERE, explain=True))
    terms = {(each["id"], part["term"]) for each in places for part in each["explain"]["terms"]}
    assert ("silent", RELATED_WORDS) in terms


def test_every_quality_can_be_asked_for():
    wishes = [Wish("", "feature", each) for each in all_features()]
    wishes += [Wish("", "price", each) for each in PRICES]
    askable = {*map(quality_granting, wishes), *qualities_asked_by_words(), NO_QUALITY}
    assert qualities_read_in("english") <= askable


@pytest.mark.parametrize(
    ("text", "winner"),
    [
        ("a birthday meal with my parents", "restaurant-tried"),
        ("restaurant", "restaurant-near"),
        ("headache tablets", "pharmacy-near"),
    ],
)
def test_many_ratings_count_for_an_outing_but_not_for_a_kind_or_an_errand(town, text, winner):
    assert found(town, text)[0] == winner
