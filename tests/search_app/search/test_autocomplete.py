"""One order for kinds, places, addresses, streets and districts. Look-alikes are the nearer."""

import pytest

from indexer import build_index
from search_app import Worthwalk
from tests.support.addresses import boundary, box
from tests.support.searching import facts
from tests.support.streets import at, way, write_osm

START = at(0, 0)._asdict()
FAMOUS = {"wikidata": "Q1", "wikipedia": "de:Artikel"}
MILL_LANE = {"addr:street": "Mühlweg"}
STREETS = [
    way((0, 0), (0, 2000), name="Mühlweg"),
    way((0, 600), (300, 600), name="Rosenplatz", highway="pedestrian"),
    way((0, 900), (300, 900), name="улица Чехова"),
]
NODES = {
    (5, 1800): {"tourism": "museum", "name": "Uhrenmuseum", "name:en": "Clock Museum", **FAMOUS},
    (5, 20): {"shop": "gift", "name": "Uhrenmuseum Shop"},
    (5, 1500): {"tourism": "attraction", "name": "Altes Münster", **FAMOUS},
    (5, 30): {"shop": "gift", "name": "Münster Andenken"},
    (5, 40): {"amenity": "parking", "name": "Rosenplatz"},
    (5, 50): {"highway": "bus_stop", "name": "Uhrenmuseum"},
    (5, 60): {"highway": "bus_stop", "name": "Uhrenmuseum"},
    (5, 70): {"shop": "books", "name": "Seitenweise", **MILL_LANE, "addr:housenumber": "8"},
    (6, 72): {"shop": "shoes", "name": "Sohle", **MILL_LANE, "addr:housenumber": "8"},
    (5, 10): {**MILL_LANE, "addr:housenumber": "81"},
    (5, 85): {"amenity": "toilets"},
    (5, 87): {"shop": "supermarket", "name": "Korb"},
    (5, 80): {"leisure": "playground"},
    (5, 90): {"amenity": "cafe", "name": "Bäckerei"},
    (5, 100): {"amenity": "cafe", "name": "Linde"},
    (5, 1900): {"amenity": "cafe", "name": "Linde", **MILL_LANE, "addr:housenumber": "90"},
    (200, 1200): {"place": "suburb", "name": "Lindenau"},
    **{(9, 200 + 100 * n): {"shop": "bakery", "name": f"Korn {n}"} for n in range(5)},
}


@pytest.fixture(scope="module")
def town(module_settings, tmp_path_factory):
    border, path = box(-500, -500, 900, 2500), tmp_path_factory.mktemp("town") / "town.osm"
    write_osm(path, [*STREETS, border], nodes=NODES, relations=[boundary("Jagstkreis", 6, border)])
    build_index(module_settings, places=[path], streets=[path])
    with Worthwalk(module_settings) as worthwalk:
        yield worthwalk


def offered(town, typed, **options):
    return facts(town.autocomplete(typed, **START, **options))


def test_the_start_of_a_kinds_name_does_not_offer_shops_for_goods_that_start_so(town):
    assert [each["name"] for each in offered(town, "toil", lang="en")] == ["Toilets"]
    assert "Supermarket" in [each["name"] for each in offered(town, "toilet pa", lang="en")]


@pytest.mark.parametrize(
    ("typed", "kind", "name", "match"),
    [
        ("uhrenmuseum", "place", "Uhrenmuseum", "whole"),
        ("uhrenmuseum shop", "place", "Uhrenmuseum Shop", "whole"),
        ("clock museum", "place", "Uhrenmuseum", "whole"),
        ("uhrenm", "place", "Uhrenmuseum", "part"),
        ("münster", "place", "Altes Münster", "part"),
        ("muenster", "place", "Altes Münster", "part"),
        ("rosenplatz", "street", "Rosenplatz", "whole"),
        ("chekhova", "street", "улица Чехова", "part"),
        ("mühlweg 8", "address", "Mühlweg 8", "whole"),
        ("mühlweg 55", "street", "Mühlweg", "part"),
        ("lindenau", "district", "Lindenau", "whole"),
        ("jagstk", "district", "Jagstkreis", "part"),
        ("linde", "place", "Linde", "whole"),
        ("seitenweise mühl", "place", "Seitenweise", "part"),
        ("bäckerei", "category", "Bäckerei", "whole"),
        ("spielp", "category", "Spielplatz", "part"),
        ("sietenweise", "place", "Seitenweise", "typo"),
        ("seitnw", "place", "Seitenweise", "typo"),
        ("altesmünstre", "place", "Altes Münster", "typo"),
        ("rosenplazt", "street", "Rosenplatz", "typo"),
    ],
)
def test_what_is_meant_comes_first(town, typed, kind, name, match):
    first = offered(town, typed)[0]
    assert (first["kind"], first["name"], first["match"]) == (kind, name, match)


def test_a_stop_comes_once_and_after_what_it_is_named_for(town):
    labels = [each["kind_label"] for each in offered(town, "uhrenmuseum")]
    assert labels == ["Museum", "Bus Stop", "Gift Shop"]


def test_a_house_comes_once_and_under_its_address(town):
    assert [each["name"] for each in offered(town, "mühlweg 8", kind="address")] == [
        "Mühlweg 8",
        "Mühlweg 81",
    ]


def test_a_number_that_is_not_mapped_says_so(town):
    assert "55" in offered(town, "mühlweg 55")[0]["note"]


def test_of_namesakes_the_nearer_comes_first(town):
    near, far = offered(town, "linde", kind="place")
    assert near["straight_line_m"] < 200 < far["straight_line_m"]


def test_an_unnamed_thing_is_offered_as_its_kind_which_then_finds_it(town):
    (kind,) = offered(town, "playgr")
    assert (kind["kind"], kind["name"]) == ("category", "playground")
    assert town.search(category=kind["category"], **START)["total"] == 1


def test_the_language_picks_labels_and_names(town):
    assert offered(town, "uhrenmuseum", lang="en")[0]["name"] == "Clock Museum"
    bakeries = offered(town, "boulang", lang="fr")[0]
    assert (bakeries["name"], bakeries["category"]) == ("Boulangerie", "bakery")


@pytest.mark.parametrize("kind", ["category", "place", "address", "street", "district"])
def test_kind_narrows(town, kind):
    texts = ("lin", "mühlweg 8", "bä", "rosen", "seitnw")
    assert {each["kind"] for text in texts for each in offered(town, text, kind=kind)} == {kind}


@pytest.mark.parametrize("typed", ["q " * 100, "1 b" * 60, "ไก่" * 60, "京" * 200, "ー", "ʻ"])
def test_a_long_or_odd_text_is_answered(town, typed):
    assert offered(town, typed, kind=["place", "address"]) == []
