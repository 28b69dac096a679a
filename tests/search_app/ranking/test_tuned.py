"""What people type, and the place they mean."""

import pytest

from indexer.errors import InputError
from indexer.records import Review
from search_app import Worthwalk
from search_app.ranking.weights import Weights
from tests.support.searching import HERE, facts, found, ids, opened
from tests.support.worlds import place, reviews_of

PLACES = [
    place("rosies", "Rosie’s Diner", north_m=900),
    place("rose", "Rose Garden", north_m=100),
    place("oneill", "O'Neill", north_m=700),
    place("obrien", "O'Brien", north_m=100),
    place("osteria", "L’Osteria", north_m=400),
    place("baeckerei", "Bäckerei Süß", east_m=800),
    place("sushi", "寿司屋", east_m=600),
    place("salt", "Salt & Vine", east_m=900),
    place("saltshop", "Salt Cellar", east_m=100),
    place("brewhouse", "Brewhouse", north_m=-500),
    place("steak", "Smoke House", north_m=-600),
    place("main", "Odds", address="12 Main Street", east_m=-700),
    place("side", "Ends", address="3 Side Street", east_m=-100),
    place("juniper", "Juniper", categories=("cafe",), north_m=600),
    place("lumen", "Lumen", categories=("cinema",), north_m=1200),
    place("globe", "Globe", categories=("theatre",), north_m=150),
    place("forno", "Forno", categories=("restaurant", "pizza"), east_m=300),
    place("daycare", "Day Care", categories=("childcare",), east_m=50),
    place("linden", "Linden", categories=("marketplace",), north_m=200),
    place("lindenshop", "Buttons", address="4 Linden Road", north_m=4000),
    place("zephyr", "Zephyr", north_m=1500),
    place("gossip", "Gossip", north_m=100),
    place("who", "The Who", north_m=2000),
    place("tobe", "To Be", north_m=2100),
    place("near", "Near Me Storage", north_m=60),
    place("once", "Noodle One", east_m=-400),
    place("often", "Noodle Two", east_m=400),
    place("gone", "Forno Antico", categories=("pizza",), closed=True, east_m=20),
    place("smile", "Bright Smile Dental", east_m=1000),
    place("fuel", "Fuel Coffee Bar", east_m=-2500),
    place("casa", "Casa Lupe", east_m=1100),
    place("bear", "Bär", categories=("shoes",), north_m=450),
    place("tap", "Tap", categories=("bar",), north_m=500),
    place("hut", "Pizza Palace", categories=("pizza",), east_m=500),
    place("chain", "Moka Coffee", north_m=-2300),
    place("branch", "Moka", north_m=-3900),
    place("gem", "Gem Pest Oper", north_m=3000),
    place("soggy", "Soggy", categories=("kebab",), east_m=190),
    place("plain", "Plain", categories=("kebab",), east_m=320),
    place("far", "Quillfeather", north_m=9000),
]
REVIEWS = [
    *reviews_of(
        "gossip", "Who knew it was going to be the best? Better than Zephyr, too.", stars=5
    ),
    *reviews_of("soggy", "Cold kebab.", *["Never again, ever."] * 7, stars=1),
    *reviews_of("once", "Tasty.", stars=5),
    *reviews_of("often", *["Tasty."] * 140, stars=5),
    *(Review(id=f"four-{n}", place_id="often", text="Tasty.", stars=4) for n in range(60)),
    *reviews_of("casa", "Good tacos.", "A huge burrito.", "Their quesadillas are <b>fine</b>."),
]


@pytest.fixture(scope="module", params=[1, 3], ids="{} shards".format)
def town(request, module_settings):
    with opened(module_settings, PLACES, REVIEWS, shards=request.param) as worthwalk:
        yield worthwalk


@pytest.mark.parametrize(
    ("query", "winner"),
    [
        ("rosies", "rosies"),
        ("rosie's", "rosies"),
        ("ROSIE’S", "rosies"),
        ("o'neill", "oneill"),
        ("oneill", "oneill"),
        ("neill", "oneill"),
        ("osteria", "osteria"),
        ("backerei suss", "baeckerei"),
        ("baeckerei suess", "baeckerei"),
        ("Ba\u0308ckerei", "baeckerei"),
        ("寿司", "sushi"),
        ("屋", "sushi"),
        ("salt and vine", "salt"),
        ("salt&vine", "salt"),
        ("brew house", "brewhouse"),
        ("smokehouse", "steak"),
        ("main st", "main"),
        ("coffee", "juniper"),
        ("movie theater", "lumen"),
        ("cafe", "juniper"),
        ("linden", "linden"),
        ("zephyr", "zephyr"),
        ("the who", "who"),
        ("to be", "tobe"),
        ("pizza near me", "forno"),
        ("noodle", "often"),
        ("bar", "tap"),
        ("kebab", "plain"),
        ("moka", "chain"),
        ("where can I get the best pizza open now", "forno"),
        ("juniper nest", "juniper"),
        ("dentist", "smile"),
        ("mexican", "casa"),
        ("brewho", "brewhouse"),
    ],
)
def test_the_place_that_is_meant_comes_first_with_no_correction(town, query, winner):
    answer = town.search(query, **HERE)
    assert facts(answer)[0]["id"] == winner
    assert answer["searched_for"] is None


@pytest.mark.parametrize(
    ("query", "correction", "winner"),
    [
        ("piza", "pizza", "forno"),
        ("Junipre", "juniper", "juniper"),
        ("salt and vime", "salt and vine", "salt"),
        ("resturant", "restaurant", "forno"),
        ("quesadila", "quesadillas", "casa"),
    ],
)
def test_a_typo_is_corrected_and_the_answer_says_how(town, query, correction, winner):
    answer = town.search(query, **HERE)
    assert (answer["searched_for"], facts(answer)[0]["id"]) == (correction, winner)


def test_a_real_word_does_not_also_find_its_near_spellings(town):
    assert "daycare" not in found(town, "cafe")
    assert found(town, "gym") == []
    assert town.search("pust zephir", **HERE)["searched_for"] is None


def test_half_of_a_name_after_an_apostrophe_is_not_dropped(town):
    assert found(town, "o'neill") == ["oneill"]


def test_the_last_telling_word_of_a_name_decides_its_kind(town):
    assert "fuel" not in found(town, "petrol")
    assert "fuel" in found(town, "cocktails")


def test_a_place_closed_for_good_is_left_out(town):
    assert found(town, "forno") == ["forno"]


def test_one_five_star_review_does_not_top_the_sort_by_rating(town):
    assert found(town, "noodle", sort="rating") == ["often", "once"]


def test_other_sorts_want_every_word_if_any_place_has_them_all(town):
    assert found(town, "salt vine", sort="nearest") == ["salt"]
    assert found(town, "salt zephyr", sort="nearest")[0] in ("saltshop", "gossip")


def test_signs_alone_find_nothing(town):
    assert found(town, "?!") == []


def test_a_match_out_of_reach_is_mentioned(town):
    answer = town.search("quillfeather", radius_m=5000, **HERE)
    assert answer["features"] == []
    assert "Quillfeather, 9 km away in a straight line" in answer["notes"][-1]
    assert found(town, "quillfeather") == ["far"]


def test_a_passage_is_plain_text_with_the_match_marked(town):
    (casa,) = facts(town.search("quesadilla", passages=True, **HERE))
    passage = casa["passage"]
    assert passage["text"] == "Their quesadillas are <b>fine</b>."
    assert [passage["text"][start:end] for start, end in passage["highlights"]] == ["quesadillas"]


def test_weights_are_settings(town, monkeypatch):
    monkeypatch.setenv("WORTHWALK_WEIGHTS", "reviews=50, whole_name=1")
    with Worthwalk(town.settings) as reweighted:
        assert found(reweighted, "zephyr") == ["gossip", "zephyr"]
    monkeypatch.setenv("WORTHWALK_WEIGHTS", "reveiws=2")
    with pytest.raises(InputError, match=r"WORTHWALK_WEIGHTS.*did you mean reviews"):
        Weights.from_environment()


def test_an_operator_can_add_everyday_words_and_choose_a_language(settings, tmp_path):
    synonyms = tmp_path / "words.txt"
    synonyms.write_text("Cafe: Kaffeehaus, кофейня, 카페, カフェバー, कॉफी\n", encoding="utf-8-sig")
    places = [place("juniper", categories=("cafe",)), place("alte", "Alte Brauerei", east_m=90)]
    with opened(settings, places, synonyms=synonyms, language="german") as worthwalk:
        for word in ("kaffeehaus", "coffee", "кофейня", "카페", "カフェバー", "कॉफी"):
            answer = worthwalk.search(word, **HERE)
            assert (ids(answer), answer["searched_for"]) == (["juniper"], None)
        assert found(worthwalk, "alten", ranker="paper") == ["alte"]
