"""Kinds in a small German town: their words, things with no name, and the visitor's language."""

import pytest

from indexer import build_index, delete_from_index, export_index, update_index
from indexer.errors import InputError
from search_app import Worthwalk
from search_app.web.app import create_app
from tests.support.catalogs import read, write
from tests.support.searching import facts
from tests.support.streets import at, write_osm

HERE = dict(zip(("lat", "lon"), at(0, 0), strict=True))
NAMED = {
    (20, 0): {"name": "Alte Bäckerei", "amenity": "restaurant"},
    (900, 0): {"name": "Krume", "shop": "bakery"},
    (1500, 0): {"name": "Bäckerei Laib", "shop": "bakery"},
    (2000, 0): {"name": "Bäckerhof", "tourism": "hotel"},
    (30, 0): {"name": "Brät", "shop": "butcher"},
    (300, 0): {"name": "Tankhof", "amenity": "fuel", "atm": "yes", "toilets": "yes"},
    (40, 0): {"name": "Rad und Tat", "shop": "bicycle"},
    (700, 0): {"name": "Rosa Mode", "shop": "clothes"},
    (800, 0): {"name": "Flitzer", "shop": "mobile_phone"},
    (400, 0): {"name": "Stadttor", "name:fr": "Porte de la ville", "historic": "city_gate"},
}
MINOR = {
    (390, 0): {"name": "Stadttor", "highway": "bus_stop"},
    (0, 50): {"name": "Rosa Klein", "historic": "memorial", "memorial": "stolperstein"},
    (0, 200): {"amenity": "toilets"},
    (0, 205): {"amenity": "toilets"},
    (0, 10): {"amenity": "bicycle_parking"},
    (0, 600): {"leisure": "playground"},
    (0, 700): {"amenity": "parking", "fee": "yes"},
    (0, 800): {"railway": "subway_entrance"},
}
LEFT_OUT = {
    (5, 5): {"amenity": "toilets", "access": "customers"},
    (6, 5): {"leisure": "playground", "access": "private"},
    (7, 5): {"leisure": "swimming_pool"},
    (8, 5): {"amenity": "parking"},
    (9, 5): {"leisure": "garden"},
    (9, 6): {"disused:amenity": "toilets"},
}


def town_map(folder, nodes=NAMED | MINOR | LEFT_OUT):
    return write_osm(folder / "town.osm", [], nodes=nodes)


@pytest.fixture(scope="module")
def town(module_settings, tmp_path_factory):
    path = town_map(tmp_path_factory.mktemp("kinds"))
    build_index(module_settings, places=read([path]).places.values())
    with Worthwalk(module_settings) as worthwalk:
        yield worthwalk


def names(worthwalk, q="", **options):
    return [each["name"] for each in facts(worthwalk.search(q, **HERE, limit=50, **options))]


@pytest.mark.parametrize(
    ("q", "lang", "first"),
    [
        ("Bäckerei", None, ["Krume", "Bäckerei Laib", "Alte Bäckerei"]),
        ("bakeries", None, ["Krume", "Bäckerei Laib"]),
        ("Brötchen", None, ["Krume", "Bäckerei Laib"]),
        ("boulangerie", "fr", ["Krume", "Bäckerei Laib"]),
        ("Alte Bäckerei", None, ["Alte Bäckerei"]),
        ("Bäckerei Laib", None, ["Bäckerei Laib"]),
        ("Spielplatz", None, ["Spielplatz"]),
        ("Spielplatz", "en", ["Playground"]),
        ("playground", None, ["Playground"]),
        ("téléphonie portable", "fr", ["Flitzer"]),
        ("общественные туалеты", "ru", ["Туалет"]),
        ("oyun alanları", "tr", ["Çocuk Parkı"]),
        ("Spielplatz", "de-AT", ["Spielplatz"]),
        ("toilet", None, ["Toilets", "Toilets", "Tankhof"]),
        ("Geldautomat", None, ["Tankhof"]),
        ("bus stop", None, ["Stadttor"]),
        ("subway entrance", None, ["Subway Entrance"]),
        ("bike parking", None, ["Bicycle Parking"]),
    ],
)
def test_a_kind_finds_its_places_nearest_first(town, q, lang, first):
    assert names(town, q, lang=lang)[: len(first)] == first
    assert town.search(q, **HERE, lang=lang)["searched_for"] is None


def test_a_misspelt_name_is_not_taken_for_a_kind(town):
    assert names(town, "Spielplatt")[0] == "Spielplatz"
    assert names(town, "Bäckerhol")[0] == "Bäckerhof"


def test_a_foreign_name_for_a_kind_needs_no_language_but_its_plural_does(town):
    assert names(town, "leipomot") == []
    bakeries = names(town, "leipomot", lang="fi")
    assert names(town, "boulangerie") == names(town, "leipomo") == bakeries != []


def test_one_word_of_a_label_does_not_find_a_thing_with_no_name(town):
    assert names(town, "bicycle") == ["Rad und Tat"]


def test_a_map_feature_is_found_by_its_whole_name_or_its_kind_alone(town):
    assert names(town, "Rosa Klein")[0] == names(town, "Stolperstein")[0] == "Rosa Klein"
    assert facts(town.geocode("Rosa Klein"))[0]["name"] == "Rosa Klein"
    assert facts(town.autocomplete("rosa kl"))[0]["name"] == "Rosa Klein"
    assert names(town, "Rosa") == [each["name"] for each in facts(town.autocomplete("rosa"))]
    assert names(town, "Rosa") == ["Rosa Mode"]


def test_map_feature_is_not_offered_as_a_category(town):
    assert not facts(town.autocomplete("map feat"))
    counted = town.search("Rosa Klein", facets=True, **HERE)["categories"]
    assert {each["name"] for each in counted} - {"clothes shop"} == {"stolperstein"}
    assert names(town, category=["map feature"]) == ["Rosa Klein"]


@pytest.mark.parametrize("q", ["Quillfeder", "Tierparkanlage", "Hugendorfer"])
def test_a_word_that_resembles_no_kind_here_finds_nothing(town, q):
    assert names(town, q) == []


def test_a_stop_comes_after_what_it_is_named_for(town):
    kinds = [each["kind"] for each in facts(town.search("Stadttor", **HERE))]
    assert kinds == ["historic/city_gate", "public_transport/platform/bus_point"]


def test_minor_things_are_not_browsed_suggested_or_completed(town):
    named = sorted(tags["name"] for tags in NAMED.values())
    assert sorted(names(town)) == named
    offered = [each["name"] for each in town.status()["categories"]]
    assert offered.index("butcher") < offered.index("public toilets")
    suggested = facts(town.suggest(**HERE, limit=50))
    assert suggested
    assert not [each for each in suggested if each["unnamed"] or "bus stop" in each["categories"]]
    assert facts(town.autocomplete("toile", kind="place")) == []


@pytest.mark.parametrize("category", ["playground", "Spielplätze", "leisure/playground"])
def test_a_category_filter_takes_a_category_a_word_or_an_id(town, category):
    assert names(town, category=category) == ["Playground"]


def test_lang_picks_names_and_labels(town):
    answer = town.search("Stadttor", **HERE, lang="fr", facets=True)
    gate = facts(answer)[0]
    assert (gate["name"], gate["unnamed"]) == ("Porte de la ville", False)
    assert facts(town.place(gate["id"], lang="it"))[0]["name"] == "Stadttor"
    assert {"name": "bus stop", "count": 1, "label": "Arrêt de bus"} in answer["categories"]
    assert facts(town.search("Krume", **HERE, lang="fr"))[0]["kind_label"] == "Boulangerie"
    with pytest.raises(InputError, match="lang"):
        town.search(**HERE, lang="../de")


@pytest.mark.parametrize(
    ("header", "parameters", "name"),
    [
        ("zz, fr;q=0.5, de;q=0.8", {}, "Spielplatz"),
        ("de", {"lang": "en"}, "Playground"),
        ("*, ../..;q=x, de;q=0", {}, "Playground"),
    ],
)
def test_accept_language_stands_in_for_lang(town, header, parameters, name):
    query = HERE | parameters | {"q": "playground"}
    client = create_app(town).test_client()
    answer = client.get("/api/search", query_string=query, headers={"Accept-Language": header})
    assert facts(answer.json)[0]["name"] == name


def test_only_public_things_go_without_a_name_and_none_are_merged(tmp_path):
    toilets = {"type": "node", "id": 99, **HERE, "tags": {"amenity": "toilets"}}
    pool = toilets | {"id": 98, "tags": {"leisure": "swimming_pool"}}
    overpass = write(tmp_path, "more.json", {"elements": [toilets, pool]})
    own = [{"name": "Toilets", "categories": "public toilets", **HERE}]
    places = read([town_map(tmp_path), overpass, own]).places
    assert len(places) == len(NAMED) + len(MINOR) + 2
    assert (places["osm-n99"].name, places["osm-n99"].unnamed) == ("Toilets", True)


def test_things_with_no_name_are_exported_named_and_taken_down(settings, tmp_path):
    benches = {(n, 0): {"amenity": "bench"} for n in range(3)}
    build_index(settings, places=town_map(tmp_path, benches))
    export_index(settings, exported := tmp_path / "out.csv")
    assert read([exported]).places == read([tmp_path / "town.osm"]).places
    update_index(settings, places=[{"id": "osm-n1", "name": "Lovers' Seat"}])
    delete_from_index(settings, places=["osm-n2"])
    # The bench that was taken down has left the map, and a new one stands near it.
    later = benches | {(1, 0): {"barrier": "bollard"}, (4, 0): {"amenity": "bench"}}
    build_index(settings, places=town_map(tmp_path, later))
    with Worthwalk(settings) as worthwalk:
        found = facts(worthwalk.search(**HERE))
    assert {each["id"]: (each["name"], each["unnamed"]) for each in found} == {
        "osm-n1": ("Lovers' Seat", False),
        "osm-n3": ("Bench", True),
        "osm-n4": ("Bench", True),
    }
