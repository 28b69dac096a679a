"""Which word of a phrase says what is sought, what a town lacks, and names that are near misses."""

import pytest

from tests.support.meaning import with_model
from tests.support.searching import HERE, found, opened
from tests.support.worlds import place, reviews_of


def of_kind(id, name, category, north_m, **more):
    return place(id, name, north_m=north_m, categories=(category,), **more)


PLACES = [
    of_kind("boutique", "Plume", "boutique", 10),
    of_kind("castle", "Keep", "castle", 20),
    of_kind("school", "Alder", "school", 30),
    of_kind("bank", "Ledger", "bank", 40),
    of_kind("parking", "Northgate", "parking", 50),
    place("court", "Baseline", north_m=60, categories=("sports pitch", "tennis")),
    of_kind("tram", "Crossways", "tram stop", 70),
    of_kind("phone", "Kerbside", "telephone", 80),
    of_kind("exchange", "Tender", "currency exchange", 90),
    of_kind("park", "Elm Green", "park", 100),
    of_kind("city", "Norvo City", "supermarket", 110),
    of_kind("guests", "Almada Hotel", "hotel", 120),
    of_kind("fire", "Halden", "fire station", 130),
    of_kind("moons", "Luas", "furniture", 140),
    of_kind("norvo", "Norvo", "supermarket", 400, brand="Norvo"),
    of_kind("church", "St Odo", "church", 500),
    of_kind("electrics", "Volt", "electronics", 600),
    of_kind("cafe", "Almada", "cafe", 700),
    of_kind("pub", "Zur Feuerwache", "pub", 800),
    of_kind("gloves", "Casa das Luvas", "clothes shop", 900),
    of_kind("shut", "Rind", "cheese", 15, closed=True),
    of_kind("subs", "Subway", "fast food", 1_000),
    of_kind("rail", "Lowfield", "railway station", 1_100),
    place("gear", "Peak Shop", north_m=1_200, categories=("sports shop", "yoga")),
    place("studio", "Lotus", north_m=1_500, categories=("sports centre", "yoga")),
    of_kind("cobbler", "Last", "shoemaker", 1_600),
    of_kind("shoes", "Stride", "shoe shop", 1_300),
    of_kind("arena", "Old Ford (City Arena)", "stadium", 9_000),
    of_kind("branch", "Lowe's Home Improvement", "hardware store", 8_000),
    of_kind("lot", "Lowe's Kiosk", "kiosk", 7_900),
    of_kind("garage", "Driver", "tyre shop", 1_900),
    of_kind("butcher", "Cleaver", "butcher", 680),
    of_kind("spout", "Spout", "fountain", 690),
    of_kind("costa", "Costa", "cafe", 650),
    of_kind("bowl", "Fish Bowl", "restaurant", 660),
    of_kind("massage", "Knead", "massage", 670),
    place("bones", "Joint", north_m=200, categories=("doctor", "orthopaedist")),
    place("gp", "Hale", north_m=300, categories=("doctor", "primary care physician")),
    of_kind("tools", "Rivet", "hardware store", 950),
]
REVIEWS = reviews_of("tools", "Cheaper than the dealer.", "Better than Lowe's.")


@pytest.fixture(scope="module")
def town(module_settings):
    with opened(with_model(module_settings), PLACES, REVIEWS) as worthwalk:
        yield worthwalk


@pytest.mark.parametrize(
    ("q", "lang"),
    [
        ("surf school", "en"),
        ("escuela de surf", "es"),
        ("Surfschule", "de"),
        ("seed bank", "en"),
        ("valet parking", "en"),
        ("castle school", "en"),
        ("submarine dealer", "en"),
        ("horse riding", "en"),
        ("campo de tiro", "es"),
        ("dog racing track", "en"),
        ("ride a pony", "en"),
        ("Bastelstube", "de"),
        ("bowling", "en"),
        ("mosque", "en"),
        ("paintball", "en"),
        ("Trevi Fountain", "en"),
        ("ski resort", "en"),
        ("public sauna", "en"),
        ("Schloss Neuschwanstein", "de"),
        ("Church of the Nativity", "en"),
        ("mein Hund hat Durchfall", "de"),
        ("dejar las maletas", "es"),
    ],
)
def test_what_the_town_lacks_is_not_answered_by_one_of_its_words(town, q, lang):
    answer = town.search(q, **HERE, lang=lang)
    assert answer["features"] == []
    assert answer["notes"]


@pytest.mark.parametrize(
    ("q", "lang", "first"),
    [
        ("international school", "en", "school"),
        ("overnight parking", "en", "parking"),
        ("rose park", "en", "park"),
        ("hotel parking", "en", "parking"),
        ("tennis school", "en", "court"),
        ("medieval church", "en", "church"),
        ("boutique hotel", "en", "guests"),
        ("câble de téléphone", "fr", "electrics"),
        ("yoga", "en", "studio"),
        ("I feel sick", "en", "gp"),
        ("doctor", "en", "gp"),
        ("bonjour, mes bottes sont abîmées", "fr", "cobbler"),
        ("mi si è rotto il tacco", None, "cobbler"),
        ("gare", None, "rail"),
        ("Fleisch", "de", "butcher"),
        ("Fleisch essen", "de", "bowl"),
        ("kawiarnia", None, "costa"),
        ("craft beer", "en", "pub"),
        ("get my shoes fixed", "en", "cobbler"),
        ("Old Ford", "en", "arena"),
        ("cacciavite", "it", "tools"),
        ("parafusos compridos", "pt", "tools"),
        ("parmesan", "en", "city"),
        ("kattenvoer", "nl", "city"),
        ("foreign cheeses to take home", "en", "city"),
    ],
)
def test_the_word_that_says_what_is_sought_decides(town, q, lang, first):
    assert found(town, q, lang=lang)[0] == first


@pytest.mark.parametrize(
    ("q", "stray"), [("I lost my passport", "gear"), ("subway station", "subs")]
)
def test_a_part_of_a_word_or_of_a_kinds_name_finds_nothing(town, q, stray):
    assert stray not in found(town, q)


@pytest.mark.parametrize(
    ("q", "name", "nearest"),
    [
        ("Tesco Express", "Tesco", "Norvo City"),
        ("aldi", "Aldi", "Norvo City"),
        ("taco bell near me", "Taco Bell", "Subway"),
        ("home depot", "Home Depot", "Rivet"),
    ],
)
def test_a_chain_with_no_branch_finds_nothing_and_the_nearest_like_it_is_named(
    town, q, name, nearest
):
    answer = town.search(q, **HERE)
    assert (answer["features"], answer["searched_for"]) == ([], None)
    assert f"“{name}”. The nearest like it is {nearest}," in answer["notes"][-1]


@pytest.mark.parametrize("q", ["Lowe's", "lowes"])
def test_a_chain_finds_only_its_branches_however_far_off(town, q):
    assert found(town, q) == ["branch", "lot"]


@pytest.mark.parametrize(("q", "only"), [("costa coffee", "costa"), ("Peak Shop", "gear")])
def test_a_name_is_found_in_part_and_brings_no_other_shops(town, q, only):
    assert found(town, q)[0] == only
    assert "shoes" not in found(town, q)


@pytest.mark.parametrize(
    ("q", "start"),
    [
        ("pub near Ledger bank", "Ledger"),
        ("pub near the old church", "St Odo"),
        ("pub near the football stadium", "Old Ford (City Arena)"),
        ("pub near my hotel", None),
        ("pub near the river", None),
        ("pub near home", None),
        ("Lowfield station", None),
        ("station Lowfield", None),
        ("pub near the Sistine church", None),
    ],
)
def test_a_start_may_be_a_word_for_a_kind_beside_a_name_or_a_trait(town, q, start):
    near = town.search(q, **HERE).get("near")
    assert (near and near["properties"]["name"]) == start


def test_only_the_kind_that_is_sought_is_listed_as_understood(town):
    understood = town.search("boutique hotel", **HERE)["understood"]
    assert [each["value"] for each in understood] == ["Hotel"]


def test_a_word_that_no_place_of_the_kind_has_is_mentioned(town):
    assert "No place mentions “igloo”." in town.search("igloo hotel", **HERE)["notes"]


@pytest.mark.parametrize(
    ("q", "first"),
    [("Norvo", "city"), ("Almada", "cafe"), ("Zur Feuerwache", "pub"), ("Casa das Luas", "gloves")],
)
def test_the_name_that_is_meant_leads_its_near_misses(town, q, first):
    assert found(town, q, lang="de")[0] == first


def test_good_value_is_no_price(town):
    understood = town.search("good value hotel", **HERE)["understood"]
    assert [(each["as"], each["value"]) for each in understood[1:]] == [("good", "value")]
