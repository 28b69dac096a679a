import json

import pytest
import shapely

from indexer import build_index, delete_from_index, reindex
from indexer.errors import InputError
from search_app import Worthwalk
from search_app.geocoding.forward import complete, locate, outline_of
from search_app.geocoding.mapped import gazetteer_of
from search_app.geocoding.matches import Scope
from search_app.geocoding.written import taken_apart
from tests.support.addresses import house, write_two_towns
from tests.support.commands import run_worthwalk
from tests.support.searching import facts, opened
from tests.support.streets import at, way, write_osm
from tests.support.worlds import place


def first(answer):
    feature = answer["features"][0]
    return feature["properties"] | {"at": feature["geometry"]["coordinates"][::-1]}


def near(east_m, north_m):
    return pytest.approx(at(east_m, north_m), abs=2e-5)


def bbox(west, south, east, north):
    return "{},{},{},{}".format(*at(west, south)[::-1], *at(east, north)[::-1])


@pytest.mark.parametrize(
    ("typed", "name", "position"),
    [
        ("Müllerstraße 10", "Müllerstraße 10", (250, 20)),  # the building, not its cafe
        ("10 mueller str.", "Müllerstraße 10", (250, 20)),
        ("MULLERSTR.10", "Müllerstraße 10", (250, 20)),
        ("Mülerstraße 10", "Müllerstraße 10", (250, 20)),
        ("Müllerstarße 10, Lindavile", "Müllerstraße 10", (250, 20)),
        ("Kaiserweg 10", "Müllerstraße 10", (250, 20)),
        ("No. 10 Miller Rd, Flat 8", "Müllerstraße 10", (250, 20)),
        ("Müllerstraße 12", "Müllerstraße 12", (310, 20)),
        ("Müllerstraße 12B", "Müllerstraße 12 b", (340, 20)),
        ("12 b Müllerstraße", "Müllerstraße 12 b", (340, 20)),
        ("Müllerstraße 16", "Müllerstraße 14;16", (400, 20)),
        ("Müllerstraße 22", "Müllerstraße 20-24", (600, 20)),
        ("Müllerstraße 20 - 24", "Müllerstraße 20-24", (600, 20)),
        ("Müllerstraße 31", "Müllerstraße 31", (750, -55)),
        ("Müllerstraße 8, Oberried", "Müllerstraße 8", (2100, 20)),
        ("Lindau Müllerstraße 8", "Müllerstraße 8", (100, 20)),
        ("Müllerstraße 8 86911 Westend, Bayern, Germany", "Müllerstraße 8", (100, 20)),
        ("St. Anna Gasse 3", "Sankt-Anna-Gasse 3", (20, 300)),
        ("2 Fifth Ave", "5th Avenue 2", (520, 100)),
        ("10 5 Avenue", "5th Avenue 10", (520, 500)),
        ("R. Sta. Clara, 41", "Rua de Santa Clara 41", (1020, 300)),
        ("Rua de Santa Clara 43", "Rua de Santa Clara 43", (1020, 400)),
        ("Einoedhof 1", "Einödhof 1", (1300, 700)),
        ("пл. Мельника 99", "Müllerplatz 99", (250, 620)),
        ("Ploshchad Melnika 99", "Müllerplatz 99", (250, 620)),
    ],
)
def test_a_house_is_found_however_it_is_written(two_towns, typed, name, position):
    found = first(two_towns.geocode(typed))
    assert (found["kind"], found["name"], found["at"]) == ("house", name, near(*position))
    assert (found["note"], found["interpolated"]) == (None, False)


@pytest.mark.parametrize(
    ("typed", "number"),
    [
        ("Müllerstraße 99", "99"),  # the square has one
        ("Müllerstraße 12a", "12a"),
        ("Müllerstraße 10 c", "10 c"),
        ("Müllerstraße 21", "21"),
        ("Müllerstraße 77, Lindau", "77"),  # the next town has one
        ("Müllerstraße 100, 8", "100"),
    ],
)
def test_a_number_that_is_not_mapped_says_so(two_towns, typed, number):
    found = first(two_towns.geocode(typed))
    assert (found["kind"], found["name"], found["housenumber"]) == ("street", "Müllerstraße", None)
    assert found["note"].startswith(f"Number {number} is not mapped")


def test_an_interpolated_house_is_marked(two_towns):
    found = first(two_towns.geocode("5th Avenue 4"))
    assert (found["interpolated"], found["at"]) == (True, near(520, 200))


@pytest.mark.parametrize(
    ("typed", "kind", "name"),
    [
        ("Müller Straße, Oberried", "street", "Müllerstraße"),
        ("86911", "postcode", "86911"),
        ("westend", "district", "Stadtbezirk 01 Westend"),
        ("Gartenstadt", "district", "Gartenstadt"),
        ("Lindaville", "town", "Lindau an der Ach"),
        ("copper kettle", "place", "Copper Kettle"),
        ("Coper Kettle, Lindau", "place", "Copper Kettle"),
        ("Copper Kettle Müllerstr. 10", "place", "Copper Kettle"),
        ("observatory", "place", "Old Observatory"),
    ],
)
def test_other_kinds(two_towns, typed, kind, name):
    found = first(two_towns.geocode(typed))
    assert (found["kind"], found["name"], found["note"]) == (kind, name, None)


@pytest.mark.parametrize("typed", ["", " ,?", "Zebraweg 8", "8", "toilets", "Bayern", "a 1 " * 50])
def test_nothing_is_made_up(two_towns, typed):
    assert two_towns.geocode(typed)["features"] == []


def test_a_wrong_town_is_not_passed_over_in_silence(two_towns):
    found = first(two_towns.geocode("Sankt-Anna-Gasse 3, Oberried"))
    assert found["note"] == '"Oberried" does not match it.'


def test_position_box_language_and_outline(two_towns):
    assert first(two_towns.geocode("Müllerstr 8", **at(2500, 0)._asdict()))["city"] == "Oberried"
    assert first(two_towns.geocode("Müllerstr 8", **at(0, 0)._asdict()))["postcode"] == "86911"
    inside = facts(two_towns.geocode("Müllerstr 8", bbox=bbox(2000, -50, 2150, 50)))
    assert [each["city"] for each in inside] == ["Oberried"]
    found = first(two_towns.geocode("Copper Kettle", lang="fr-CH"))
    assert (found["name"], found["city"], found["country"]) == (
        "La Bouilloire",
        "Lindaville",
        "Allemagne",
    )
    outline = shapely.geometry.shape(first(two_towns.geocode("Westend", outline=True))["outline"])
    assert outline.bounds == pytest.approx((*at(-90, -90)[::-1], *at(400, 800)[::-1]))
    assert "outline" not in first(two_towns.geocode("Gartenstadt", outline=True))


@pytest.mark.parametrize(
    ("position", "kind", "name"),
    [
        ((100, 20), "house", "Müllerstraße 8"),
        ((298, 20), "house", "Müllerstraße 10"),  # within its walls, though 12 has the nearer point
        ((210, 15), "house", "Müllerstraße 10"),
        ((10, 450), "street", "Sankt-Anna-Gasse"),
    ],
)
def test_reverse(two_towns, position, kind, name):
    found = first(two_towns.reverse(**at(*position)._asdict()))
    assert (found["kind"], found["name"], found["postcode"]) == (kind, name, "86911")
    assert (found["district"], found["city"]) == ("Stadtbezirk 01 Westend", "Lindau an der Ach")


@pytest.mark.parametrize("position", [(0, 0), (90, 180), (-90, -180)])
def test_reverse_far_from_everything(two_towns, position):
    assert two_towns.reverse(lat=position[0], lon=position[1])["features"] == []


def test_a_search_may_start_near_a_name(two_towns):
    answer = two_towns.search("kettle", near="Müllerstr. 8, Oberried")
    assert answer["near"]["properties"]["label"] == "Müllerstraße 8, Oberried"
    assert facts(answer)[0]["name"] == "Far Kettle"
    assert facts(answer)[0]["distance_m"] == pytest.approx(150, abs=45)
    assert "Number 999 is not mapped" in two_towns.suggest(near="Müllerstraße 999")["notes"][0]
    with pytest.raises(InputError, match='called "Zebraweg, Oberried"'):
        two_towns.search("kettle", near="Zebraweg, Oberried")


def test_a_box_keeps_what_is_inside_it(two_towns):
    east = bbox(2000, -50, 2600, 50)
    for answer in (
        two_towns.search("kettle", bbox=east),
        two_towns.search("kettle", bbox=east, **at(0, 0)._asdict()),
        two_towns.suggest(bbox=east),
    ):
        assert [each["name"] for each in facts(answer)] == ["Far Kettle"]
    assert two_towns.search("kettle", bbox=(-170, -80, 170, 80))["total"] == 2


def test_a_box_with_no_street_near_its_middle_starts_at_its_nearest_place(settings, tmp_path):
    shore = [way((0, 0), (0, 3000)), way((0, 3000), (3000, 3000)), way((3000, 3000), (3000, 0))]
    nodes = {(10, 1500): {"name": "Lake Cafe", "amenity": "cafe"}}
    lake = write_osm(tmp_path / "lake.osm", shore, nodes=nodes)
    build_index(settings, places=[lake], streets=[lake])
    with Worthwalk(settings) as worthwalk:
        (cafe,) = facts(worthwalk.search("cafe", bbox=bbox(-50, 0, 3050, 3050)))
    assert (cafe["name"], cafe["distance_m"]) == ("Lake Cafe", 0)


@pytest.mark.parametrize(
    "box", ["1,2,3", "a,b,c,d", "0,5,1,4", "0,0,1,nan", "0,0,181,1", "1,0,1,1"]
)
def test_a_wrong_box_is_refused(two_towns, box):
    with pytest.raises(InputError, match="bbox is not valid: it needs"):
        two_towns.search(bbox=box)


def test_locating_and_completing_for_other_stages(two_towns):
    snapshot = two_towns.snapshot()
    district = locate(snapshot, "westend")
    assert shapely.contains_xy(outline_of(snapshot, district), *at(0, 0)[::-1])

    def completed(text):
        return complete(gazetteer_of(snapshot), text, Scope(bias=at(0, 0)))

    assert [each.name for each in completed("garten")] == ["Gartenstadt"]
    assert [each.housenumber for each in completed("müllerstr 12")][:2] == ["12", "12 b"]
    (whole,), (begun,), (mistyped,) = map(completed, ("oberried", "oberr", "obrrri"))
    assert whole.confidence > begun.confidence > mistyped.confidence
    assert (mistyped.name, mistyped.mistyped) == ("Oberried", True)


@pytest.mark.parametrize(
    ("typed", "kind", "name"),
    [
        ("Kaiserw", "street", "Müllerstraße"),
        ("Miller R", "street", "Müllerstraße"),
        ("clara", "street", "Rua de Santa Clara"),
        ("Müllerstraße 10", "address", "Müllerstraße 10"),
        ("41 rua de s", "address", "Rua de Santa Clara 41"),
    ],
)
def test_autocomplete_knows_houses_and_other_names(two_towns, typed, kind, name):
    offered = facts(two_towns.autocomplete(typed, kind=["street", "address"], **at(0, 0)._asdict()))
    assert (offered[0]["kind"], offered[0]["name"]) == (kind, name)
    assert [each["name"] for each in offered if each["kind"] == "address"].count(name) <= 1


@pytest.mark.parametrize(
    ("typed", "name", "position"),
    [
        ("Müllerstr. & Fifth Ave", "Müllerstraße & 5th Avenue", (500, 0)),
        ("Müllerplatz Ecke St.-Anna-Gasse, Lindau", "Müllerplatz & Sankt-Anna-Gasse", (0, 600)),
        ("R. Sta. Clara/Mülerstraße", "Rua de Santa Clara & Müllerstraße", (1000, 0)),
        ("{}, {}".format(*at(312, 28)), "Müllerstraße 12", (312, 28)),
        ("({} {})".format(*at(30, 500)), "Sankt-Anna-Gasse", (30, 500)),
    ],
)
def test_a_corner_or_a_position_is_found_and_can_be_the_start(two_towns, typed, name, position):
    found = first(two_towns.geocode(typed))
    assert (found["name"], found["at"], found["note"]) == (name, near(*position), None)
    assert two_towns.search(near=typed)["near"]["geometry"]["coordinates"][::-1] == found["at"]


def test_streets_that_never_meet_have_no_corner_and_not_all_numbers_are_degrees(two_towns):
    assert "does not match" in first(two_towns.geocode("Müllerstraße & Müllerplatz"))["note"]
    assert not facts(two_towns.geocode("98.5, 9.5"))


def test_a_station_needs_no_town_in_its_name_to_come_before_its_car_park(two_towns):
    station = "Lindau an der Ach Hafenbahnhof"
    assert first(two_towns.geocode("Hafenbahnhof"))["name"] == station
    assert first(two_towns.autocomplete("Hafenbahnhof", **at(0, 0)._asdict()))["name"] == station


def test_the_commands(two_towns):
    shown = run_worthwalk(two_towns.settings, "geocode", "Müllerplatz", "7").stdout
    assert "Müllerplatz, Lindau an der Ach (street)\n  Number 7 is not mapped" in shown
    lat, lon = at(310, 20)
    done = run_worthwalk(two_towns.settings, "reverse", "--lat", lat, "--lon", lon, "--json")
    assert first(json.loads(done.stdout))["housenumber"] == "12"


def test_addresses_come_from_places_alone_and_outlast_a_reindex(settings, tmp_path):
    build_index(settings, places=write_two_towns(tmp_path / "map.osm.pbf"))
    road = [way((0, 0), (2600, 0))]
    roads = write_osm(tmp_path / "roads.osm", road, nodes={(0, 0): house("Torweg", "1")})
    for options in ({}, {"streets": roads}):
        notes = reindex(settings, force=True, **options).notes
        assert any("the new map has 1 house" in each for each in notes) == bool(options)
        with Worthwalk(settings) as worthwalk:
            assert first(worthwalk.geocode("Müllerstr. 12b"))["at"] == near(340, 20)
    houses = {(10 * n, 9): house("Torweg", str(n)) for n in range(1, 20)}
    reindex(settings, force=True, streets=write_osm(tmp_path / "new.osm", road, nodes=houses))
    with Worthwalk(settings) as worthwalk:
        assert first(worthwalk.geocode("Torweg 7"))["at"] == near(70, 9)


def test_without_a_map_places_are_found_by_their_addresses(settings):
    places = [
        place("a", "Plum", address="20 W 5th Street, Suite 3, Fairview, OH 44126"),
        place("b", "Quince", north_m=300, address="Falkenstraße 3a, 86911 Lindau"),
    ]
    with opened(settings, places) as worthwalk:
        for typed, kind, name in [
            ("20 West Fifth St, Fairview", "house", "20 W 5th Street"),
            ("Falken Str. 3 A, Deutschland", "house", "Falkenstraße 3a"),
            ("Falkenstrase 3a", "house", "Falkenstraße 3a"),
            ("Falkenstraße", "street", "Falkenstraße"),
            ("44126", "postcode", "44126"),
            ("lindau", "town", "Lindau"),
        ]:
            found = first(worthwalk.geocode(typed))
            assert (found["kind"], found["name"], found["note"]) == (kind, name, None)
        assert "Number 4 is not mapped" in first(worthwalk.geocode("Falkenstraße 4"))["note"]
        found = first(worthwalk.reverse(lat=places[1].lat, lon=places[1].lon))
        assert found["label"] == "Falkenstraße 3a, 86911 Lindau"
        delete_from_index(settings, places=["b"])
        worthwalk.refresh()
        assert worthwalk.geocode("Falkenstraße 3a")["features"] == []


@pytest.mark.parametrize(
    ("address", "parts"),
    [
        ("221b Baker Street, London NW1 6XE", ("Baker Street", "221b", "NW1 6XE", "London")),
        ("Via Roma, 5, 20121 Milano", ("Via Roma", "5", "20121", "Milano")),
        ("12, rue du 8 Mai, 75010 Paris", ("rue du 8 Mai", "12", "75010", "Paris")),
        ("Mill House, 3-5 High St, Ely", ("High St", "3-5", None, "Ely")),
        ("1200 Oak Ave #4, Dayton, OH 45402", ("Oak Ave", "1200", "45402", "Dayton")),
        ("Marktplatz, 86911 Lindau", ("Marktplatz", None, "86911", "Lindau")),
        ("86911 Lindau", (None, None, "86911", "Lindau")),
        ("", (None, None, None, None)),
    ],
)
def test_a_written_address_is_taken_apart(address, parts):
    assert taken_apart(address)[:4] == parts
