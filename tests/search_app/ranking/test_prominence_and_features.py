"""Well-known places lead their namesakes, and features filter and are counted."""

from math import prod

import pytest

from indexer.errors import InputError
from tests.support.searching import HERE, facts, found, opened
from tests.support.worlds import place

FAMOUS = {"wikidata": "Q1", "wikipedia": "en:Example", "area_m2": 4_000}
TRANSLATED = tuple(f"{language}:Aldric" for language in ("de", "fr", "es", "it", "pt", "nl", "sv"))
RENOWNED = {"translations": TRANSLATED, **FAMOUS}
CAFE = {"categories": ("cafe",)}
PLACES = [
    place("abbey", "Abbey of Aldric", north_m=900, translations=TRANSLATED, **FAMOUS),
    place("shop", "Aldric Gifts", north_m=40, categories=("gift",)),
    place("near", "Linnet", east_m=60, features=("dogs", "wifi"), brand="Beanery", **CAFE),
    place("plain", "Teasel", east_m=120, **CAFE),
    place("bare", "Sorrel", east_m=180, features=("dogs",), lacks=("wifi",), **CAFE),
    place("grand", "Grand Cafe", east_m=800, translations=TRANSLATED, **FAMOUS, **CAFE),
    place("inn", east_m=300, features=("wifi",), extra=(("floor", "2"), ("since", "2020-01-01"))),
    place("loved", "Wexford Kitchen", north_m=-500, rating=4.0, rating_count=3_000),
    place("hall", "Town Hall", north_m=700, other_names=("Stadhuis van Lindau",), **RENOWNED),
    place("vans", "Vans", north_m=-800, categories=("shoes",)),
    place("new", "Wexford Deli", north_m=-200, rating=4.0, rating_count=3),
]


@pytest.fixture(scope="module")
def town(module_settings):
    with opened(module_settings, PLACES) as worthwalk:
        yield worthwalk


def test_the_sight_beats_the_shop_named_after_it_unless_the_shop_is_asked_for(town):
    assert found(town, "aldric") == ["abbey", "shop"]
    assert found(town, "aldric gifts")[0] == "shop"
    assert found(town, "aldric", ranker="paper")[0] == "shop"


def test_a_word_of_a_translation_does_not_beat_a_whole_name(town):
    answer = town.search("Vans", **HERE)
    assert (facts(answer)[0]["id"], answer["understood"][0]["value"]) == ("vans", "Vans")


def test_many_ratings_make_a_place_known(town):
    assert found(town, "wexford") == ["loved", "new"]


def test_a_kind_still_gives_the_nearest(town):
    assert found(town, "cafe")[0] == found(town, category="cafe")[0] == "near"


def test_prominence_is_explained_as_part_of_w_pop(town):
    abbey, shop = facts(town.search("aldric", **HERE, explain=True))
    factors = {each["name"]: each["value"] for each in abbey["explain"]["factors"]}
    assert 1 > abbey["prominence"] > shop["prominence"] == 0
    assert factors["w_pop"] == pytest.approx(1 + town.weights.prominence * abbey["prominence"] ** 3)
    assert prod(factors.values()) == pytest.approx(abbey["score"], rel=1e-4)


def test_a_brand_is_found_as_a_name(town):
    assert found(town, "beanery") == ["near"]


def test_features_filter_searches_and_suggestions(town):
    assert found(town, feature="wifi") == found(town, feature="WLAN") == ["near", "inn"]
    assert found(town, feature=["wifi", "dog friendly"]) == ["near"]
    suggested = facts(town.suggest(**HERE, feature="dogs"))
    assert {each["id"]: each["lacks"] for each in suggested} == {"near": [], "bare": ["wifi"]}


@pytest.mark.parametrize(("name", "advice"), [("wify", "try wifi"), ("moat", "there are wifi, ")])
def test_an_unknown_feature_is_refused_with_advice(town, name, advice):
    with pytest.raises(InputError, match=advice):
        town.search(**HERE, feature=name)


def test_features_are_counted_within_the_chosen_category(town):
    counts = town.search(**HERE, category="cafe", facets=True, lang="de")["feature_counts"]
    assert [tuple(each.values()) for each in counts] == [
        ("dogs", "Hunde erlaubt", 2),
        ("wifi", "WLAN", 1),
    ]
    assert [each["count"] for each in town.status()["feature_counts"]] == [2, 2]


@pytest.mark.parametrize(
    "query", [{"term": {"extra.since": "2020-01-01"}}, {"range": {"extra.floor.number": {"gt": 1}}}]
)
def test_analysts_can_query_extra_columns(town, query):
    hits = town.snapshot().search({"query": query})["hits"]["hits"]
    assert [hit["_id"] for hit in hits] == ["inn"]
