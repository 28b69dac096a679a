"""Questions as people type them, through the whole search."""

from datetime import datetime
from math import prod
from zoneinfo import ZoneInfo

import pytest
import time_machine

from search_app.cli.listing import echo_places
from tests.support.addresses import write_two_towns
from tests.support.searching import HERE, facts, found, ids, opened
from tests.support.streets import at
from tests.support.worlds import place, reviews_of

WEDNESDAY_EVENING = datetime(2030, 5, 15, 19, 0, tzinfo=ZoneInfo("Europe/Berlin"))


def of_kind(categories, id, name=None, **fields):
    return place(id, name, categories=tuple(categories.split(";")), **fields)


PLACES = [
    of_kind("pharmacy", "shut", north_m=50, opening_hours="Mo-Fr 08:00-18:00"),
    of_kind("pharmacy", "never", north_m=60, opening_hours="off"),
    of_kind("pharmacy", "silent", north_m=100),
    of_kind(
        "pharmacy",
        "maybe",
        north_m=200,
        opening_hours="Mo-Fr 08:00-12:00, Mo-Fr 18:00-20:00 unknown",
    ),
    of_kind("pharmacy", "evening", north_m=1500, opening_hours="Mo-Sa 08:00-20:00"),
    of_kind("pharmacy", "always", north_m=3000, opening_hours="24/7"),
    of_kind("bar", "tonic", "Pharmacy Bar", east_m=30, opening_hours="Mo-Sa 18:00-03:00"),
    of_kind("cafe", "chain", "Beanery", east_m=40, brand="Beanery", lacks=("wifi",), price=3),
    of_kind("cafe", "plain", east_m=90, wheelchair="no", rating=4.9, rating_count=90),
    of_kind("cafe", "wired", east_m=900, features=("wifi",), price=1, rating=3.2, rating_count=90),
    of_kind("cafe", "platform", east_m=-2050, wheelchair="yes", features=("wifi",), rating=4.4),
    of_kind("railway station", "station", "Lindau", east_m=-2000),
    of_kind("museum", "museum", "Glass Museum", north_m=-2500),
    of_kind("restaurant;italian", "italia", "Bar Italia", north_m=-70),
    of_kind("restaurant", "vague", north_m=-150),
    of_kind("restaurant;sushi", "sushi", "Umi", north_m=-2400),
    of_kind("restaurant;pizza", "pizza", "Forno", north_m=-400),
    of_kind("restaurant", "kitchen", "Open Kitchen", north_m=-900, opening_hours="Su 10:00-11:00"),
    of_kind("bar", "noname", "No Name Bar", north_m=-1000),
    of_kind("fast food;pita", "pita", north_m=20),
    of_kind("ice cream", "oat", "Vegan Scoop", north_m=-3000),
    of_kind("ice cream", "dairy", "Milk Scoop", north_m=-2900),
    of_kind("toilets", "toilets", north_m=25),
    of_kind("lawyer", "lawyer", "Smith Day", north_m=10),
    of_kind("castle", "castle", "Hohenfels Castle", north_m=8000),
    of_kind("castle", "remote", "Wolkenstein", north_m=90_000),
    of_kind("association", "friends", "Friends of Hohenfels Castle", north_m=15),
    of_kind("warehouse", "depot", "Castle Depot", north_m=300),
    of_kind("jewelry shop", "rings", north_m=500, description="Engraving while you wait."),
    of_kind("shoe shop", "bear", "Bär", north_m=700),
    of_kind("nightclub", "nuit", "No Wifi", north_m=750, address="Seestraße 4"),
    of_kind("bakery", "baker", "Süßmund", north_m=600),
    of_kind("liquor store", "bottles", "Corks", north_m=1200),
    of_kind("pet food shop", "kibble", "Wag", north_m=5),
    of_kind("cinema", "screen", "Lumen", north_m=12_000),
    of_kind("photo shop", "lens", "Zoom Cinema Supplies", north_m=800),
    of_kind("car dealer", "dealer", "Car Corner", north_m=850),
    of_kind("hotel", "loaf", "The Bakery", north_m=-9000),
    of_kind("hotel", "inn", "Bread & Beer", north_m=-9100),
    of_kind("tailor", "needle", "Zwirn", north_m=9000, address="Bergweg 2"),
]


@pytest.fixture(scope="module")
def town(module_settings):
    reviews = reviews_of("vague", "Quick wifi, and a fine soup.")
    with opened(module_settings, PLACES, reviews) as worthwalk:
        yield worthwalk


@pytest.fixture(autouse=True)
def evening(town):
    with time_machine.travel(WEDNESDAY_EVENING.timestamp()):
        yield


def marked(answer):
    return [each["id"] + "?" * len(each["unconfirmed"]) for each in facts(answer)]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("pharmacy open now", ["evening", "always", "silent?", "maybe?"]),
        ("pharmacy open on Sunday", ["always", "silent?"]),
        ("pharmacy tomorrow at 9", ["shut", "maybe", "evening", "always", "silent?"]),
        ("24 hour pharmacy", ["always", "silent?"]),
        ("nearest pharmacy open now", ["evening", "always", "silent?", "maybe?"]),
        ("cafe with wifi", ["wired", "platform", "plain?"]),
        ("cafe without wifi", ["chain", "plain?"]),
        ("wheelchair accessible cafe with wifi", ["platform", "wired?"]),
        ("vegan ice cream", ["oat", "dairy?"]),
        ("cheap cafe", ["wired", "plain?", "platform?"]),
        ("cafe 4 stars", ["plain", "platform", "chain?"]),
        ("best rated cafe", ["plain", "platform", "wired", "chain"]),
        ("best rated cafe with wifi", ["platform", "wired", "plain?"]),
        ("cafe, no chains", ["plain", "wired", "platform"]),
        ("cafe but not Beanery", ["plain", "wired", "platform"]),
        ("restaurant not italian", ["sushi", "vague?", "kitchen?"]),
        ("sushi or pizza", ["pizza", "sushi"]),
        ("cafe within 500 m", ["plain", "chain"]),
    ],
)
def test_those_known_to_fit_lead_the_unknown_and_the_rest_are_left_out(town, query, expected):
    assert marked(town.search(query, **HERE)) == expected


def test_cafes_stand_in_for_breakfast_where_none_is_tagged_so(town):
    assert set(found(town, "brunch")) == set(found(town, "cafe"))


@pytest.mark.parametrize(
    ("query", "winner"),
    [
        ("where can I buy beer", "bottles"),
        ("beer", "tonic"),
        ("order food", "pita"),
        ("british museum", "museum"),
        ("restaurant, no italian food", "sushi"),
        ("anything but italian", "sushi"),
        ("liquor sto", "bottles"),
        ("Zwirn Bergweg", "needle"),
        ("pharmacy on Friday 7pm-9pm", "always"),
    ],
)
def test_the_first_answer(town, query, winner):
    assert found(town, query)[0] == winner


def test_a_cuisine_only_describes_the_shop_after_it(town):
    assert found(town, "italian bakery") == ["baker"]


def test_a_bar_that_closes_in_the_small_hours_is_not_open_that_day(town):
    assert "tonic" in found(town, "bar open late")
    assert "tonic" not in found(town, "bar open on sunday")


@pytest.mark.parametrize(
    ("query", "start", "winner"),
    [
        ("cafe near the station", "Lindau", "platform"),
        ("near the station cafe", "Lindau", "platform"),
        ("cafe near the staton", "Lindau", "platform"),
        ("cafe station", "Lindau", "platform"),
        ("restaurants near Glass Museum", "Glass Museum", "sushi"),
        ("Restaurant in der Nähe vom Museum", "Glass Museum", "sushi"),
    ],
)
def test_distances_are_from_the_place_that_is_named(town, query, start, winner):
    answer = town.search(query, **HERE)
    assert (answer["near"]["properties"]["name"], ids(answer)[0]) == (start, winner)
    assert facts(answer)[0]["distance_m"] <= 100
    assert start in answer["notes"][0]


@pytest.mark.parametrize(("query", "lang"), [("bar à sushi", "fr"), ("cucina italiana", "it")])
def test_what_only_describes_the_thing_sought_is_no_start(town, query, lang):
    assert not town.search(query, lang=lang, **HERE).get("near")


def test_a_place_that_the_data_lacks_is_mentioned(town):
    answer = town.search("cafe near Xanadu", **HERE)
    assert ids(answer) == found(town, "cafe")
    assert "Xanadu" in answer["notes"][0]


@pytest.mark.parametrize(
    ("q", "value", "left"),
    [
        ("cafe with wifi and open now", "wifi", "cafe and open now"),
        ("cafe with parking and wifi", "parking", "cafe with wifi"),
        ("cafe with wifi, outdoor seating", "wifi", "cafe with outdoor seating"),
        ("🙂 Café mit WLAN und Terrasse", "outdoor_seating", "🙂 Café mit WLAN"),
        ("Café mit WLAN und Terrasse", "wifi", "Café mit Terrasse"),
        ("restaurant avec terrasse et wifi", "outdoor_seating", "restaurant avec wifi"),
        ("ristorante che è aperto adesso", "now", "ristorante"),
        ("cheap and vegan restaurant", "cheap", "vegan restaurant"),
    ],
)  # fmt: skip
def test_cutting_out_a_part_s_spans_takes_its_connecting_words_along(town, q, value, left):
    [spans] = [e["spans"] for e in town.search(q, **HERE)["understood"] if e["value"] == value]
    kept = (letter for at, letter in enumerate(q) if not any(a <= at < b for a, b in spans))
    assert "".join(kept).split() == left.split()


def test_the_answer_and_the_command_list_what_was_understood(town, capsys):
    answer = town.search("Where is a cheap cafe with wifi 10 minutes by bike?", **HERE)
    assert [tuple(each.values())[:3] for each in answer["understood"]] == [
        ("cafe", "kind", "Cafe"),
        ("cheap", "price", "cheap"),
        ("wifi", "feature", "wifi"),
        ("10 minutes", "max_minutes", 10),
        ("by bike", "mode", "bike"),
    ]
    assert answer["mode"] == "bike"
    echo_places(answer)
    printed = capsys.readouterr().out
    assert "“by bike” as mode: bike" in printed
    assert "Not confirmed: cheap prices" in printed


@pytest.mark.parametrize("options", [{"literal": True}, {"ranker": "paper"}])
def test_a_literal_search_understands_nothing(town, options):
    answer = town.search("pharmacy open now", **HERE, **options)
    assert answer["understood"] == []
    assert "shut" in ids(answer)


def test_parameters_overrule_the_words_and_stay_strict(town):
    assert found(town, "pharmacy open on sunday", open_now=True)[:2] == ["evening", "always"]
    assert town.search("cafe by bike", mode="walk", **HERE)["mode"] == "walk"
    assert found(town, "cafe within 50 m", radius_m=100) == ["plain", "chain"]
    assert found(town, "cafe near the station", near="Smith Day")[0] == "plain"


@pytest.mark.parametrize(
    ("query", "winner"),
    [
        ("Open Kitchen", "kitchen"),
        ("open kitchn", "kitchen"),
        ("No Nane Bar", "noname"),
        ("Smith Bay", "lawyer"),
        ("Bar Italia", "italia"),
        ("no name bar", "noname"),
        ("where is the No Name Bar near me", "noname"),
        ("Hohenfels Castle", "castle"),
        ("wolkenstein", "remote"),
        ("The Bakery", "loaf"),
        ("Bread & Beer", "inn"),
        ("pharm", "shut"),
        ("Bär", "bear"),
        ("bar", "tonic"),
        ("No Wifi Seestraße", "nuit"),
        ("Class Museum", "museum"),
    ],
)
def test_a_name_is_found_whatever_it_looks_like_and_wherever_it_is(town, query, winner):
    assert found(town, query)[0] == winner


def test_a_name_needs_no_position(town):
    answer = town.search("Hohenfels Castle")
    assert ids(answer)[0] == "castle"
    assert "No position" in answer["notes"][0]


@pytest.mark.parametrize(
    ("query", "correction"),
    [
        ("headache tablets", None),
        ("pith", None),
        ("Smith Bay", None),
        ("piza", "pizza"),
        ("piza near the station", "pizza near the station"),
        ("pharmacy opne on sundy", "pharmacy open on sunday"),
        ("Apoteke", "apotheke"),
        ("engarving", "engraving"),
        ("süßmunt", "süßmund"),
    ],
)
def test_only_a_mistake_is_corrected_and_only_to_a_real_word(town, query, correction):
    assert town.search(query, **HERE)["searched_for"] == correction


@pytest.mark.parametrize(
    ("query", "note"),
    [
        ("rainy day", "Nothing"),
        ("Louvre Museum", "Nothing"),
        ("zoo", "Nothing"),
        ("car insurance", "Nothing"),
        ("ethiopian restaurant", "Nothing"),
        ("donut", "The nearest like it is Beanery"),
        ("sushi within 500 m", "The nearest match is Umi, 2.4 km"),
        ("Beanery with wifi", "The nearest that does not is Beanery"),
    ],
)
def test_when_nothing_fits_the_answer_says_so(town, query, note):
    answer = town.search(query, **HERE)
    assert answer["features"] == []
    assert note in answer["notes"][-1]


def test_a_kind_that_is_out_of_reach_is_named_beside_those_that_share_its_word(town):
    answer = town.search("cinema", **HERE)
    assert ids(answer) == ["lens"]
    assert "The nearest match is Lumen, 12" in answer["notes"][-1]
    assert not any("nearest" in each for each in town.search("pharmacy", **HERE)["notes"])


def test_a_word_that_no_place_has_is_mentioned(town):
    answer = town.search("okonomiyaki restaurant", **HERE)
    assert (answer["total"], answer["notes"][0]) == (5, "No place mentions “okonomiyaki”.")
    for query in ("devour a pizza", "sushi for you"):
        assert not any("mentions" in note for note in town.search(query, **HERE)["notes"])


def test_a_district_or_an_address_is_found_on_the_map(settings, tmp_path):
    towns = write_two_towns(tmp_path / "towns.osm")
    east = at(2300, 0)._asdict()
    with opened(settings, [towns], streets=towns) as worthwalk:

        def names(query):
            return [each["name"] for each in facts(worthwalk.search(query, **east))]

        assert names("cafe") == ["Far Kettle", "Copper Kettle"]
        for query in ("cafe in Westend", "Westend cafe", "cafe 86911"):
            assert names(query) == ["Copper Kettle"]
        assert names("cafe near Müllerstraße 12") == ["Copper Kettle", "Far Kettle"]
        assert names("Rua de Santa Clara 41")[0] == "Old Observatory"


@pytest.mark.parametrize("query", ["cheap cafe with wifi", "sushi or pizza", "soup restaurant"])
def test_the_factors_multiply_out_to_the_score(town, query):
    places = facts(town.search(query, explain=True, **HERE))
    products = [prod(each["value"] for each in p["explain"]["factors"]) for p in places]
    assert places
    assert products == pytest.approx([each["score"] for each in places], rel=1e-4, abs=0)
