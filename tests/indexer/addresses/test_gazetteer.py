import numpy as np
import pytest
import shapely

from indexer.addresses.clipped import inside_of
from indexer.addresses.gazetteer import Gazetteer
from indexer.addresses.tables import STREET
from indexer.demo import demo_sources
from indexer.errors import DamagedError
from tests.support.addresses import boundary, box, gazetteer_from, house, write_two_towns
from tests.support.streets import at, way, write_osm

FRAME = shapely.box(0, 0, 10, 10)


@pytest.fixture(scope="module")
def gazetteer(tmp_path_factory):
    return gazetteer_from(write_two_towns(tmp_path_factory.mktemp("map") / "map.osm"))


def streets_of(gazetteer):
    return [gazetteer.entry(row) for row in np.flatnonzero(gazetteer.entries.level == STREET)]


def test_a_name_is_one_street_in_each_town_with_all_that_its_ways_are_called(gazetteer):
    names = sorted(
        each.all_names() for each in streets_of(gazetteer) if each.name() == "Müllerstraße"
    )
    assert names == [["Müllerstraße"], ["Müllerstraße", "Kaiserweg", "Miller Road"]]


def test_the_areas_at_a_position(gazetteer):
    found = gazetteer.localities_at(np.array([at(50, 50), at(900, 300), at(2300, 10)]))
    assert [(each.postcode, each.district, each.city, each.country_code) for each in found[:2]] == [
        ("86911", "Stadtbezirk 01 Westend", "Lindau an der Ach", "DE"),
        ("86911", "Gartenstadt", "Lindau an der Ach", "DE"),
    ]
    assert (found[2].postcode, found[2].city) == (None, "Oberried")


def test_a_bounded_neighbourhood_is_the_district_before_a_nearby_suburbs_point():
    helsinki = gazetteer_from(demo_sources().streets)
    found = helsinki.localities_at(np.array([(60.1692, 24.9372), (60.1712, 24.953)]))
    assert [each.district for each in found] == ["Kamppi", "Kruununhaka"]


@pytest.mark.parametrize(
    ("line", "witnesses", "area"),
    [
        ([(3, -1), (3, 11)], [], 30),
        ([(3, -1), (3, 11)], [(8, 8), (9, 9), (1, 1)], 70),
        ([(2, 0.5), (2, 4), (2, 8), (9.5, 8)], [], 64),  # it curls round the larger side
        ([(-1, -1), (-1, 11), (11, 11), (11, -1)], [], 0),  # it passes by
        ([(-1, -1), (-1, 11)], [(5, 5)], 100),
    ],
)
def test_the_inner_side_of_a_boundary_that_is_cut(line, witnesses, area):
    lines, witnesses = np.array([shapely.LineString(line)]), np.reshape(witnesses, (-1, 2))
    assert inside_of(lines, FRAME, witnesses).area == pytest.approx(area)


def test_a_town_that_is_cut_does_not_spread_over_a_large_map(tmp_path):
    edge = way((-500, -900), (-500, 1_900))
    nodes = {
        (100, 100): house("Ring", "1") | {"addr:city": "Westheim"},
        (-900, -200): house("Rand", "1"),
        (200_000, 1_000): house("Ostweg", "1"),
    }
    relations = [boundary("Westheim", 8, edge)]
    path = write_osm(tmp_path / "map.osm", [edge], nodes=nodes, relations=relations)
    near, far = gazetteer_from(path).localities_at(np.array([at(5_000, 500), at(190_000, 500)]))
    assert (near.city, far.city) == ("Westheim", None)


def test_a_suburbs_point_does_not_claim_the_town_centre(tmp_path):
    nodes = {
        (0, 0): {"place": "town", "name": "Westheim"},
        (1_400, 0): {"place": "suburb", "name": "Ostend"},
    }
    path = write_osm(tmp_path / "map.osm", [way((0, 10), (3_000, 10), name="Ring")], nodes=nodes)
    found = gazetteer_from(path).localities_at(np.array([at(x, 0) for x in (200, 900, 2_700)]))
    assert [each.district for each in found] == [None, "Ostend", "Ostend"]


def test_a_city_that_is_its_own_county_is_the_town(tmp_path):
    outline = box(0, 0, 900, 900)
    nodes = {(100, 100): house("Ring", "1"), (400, 400): {"place": "city", "name": "Ammersee"}}
    relations = [boundary("Ammersee", 6, outline), boundary("Seenland", 5, outline)]
    path = write_osm(tmp_path / "map.osm", [outline], nodes=nodes, relations=relations)
    (found,) = gazetteer_from(path).localities_at(np.array([at(800, 800)]))
    assert (found.city, found.county) == ("Ammersee", "Seenland")


def test_broken_objects_are_passed_over(tmp_path):
    gone, flat = (
        box(0, 50, 20, 70, **house("Ring", "1")),
        way((0, 9), (9, 9), (5, 9), (0, 9), **house("Ring", "2")),
    )
    ways = [
        way((0, 0), (90, 0), name="Ring"),
        gone,
        flat,
        way((0, 3), (50, 3), addr__interpolation="odd"),
    ]
    nodes = {(5, 5): house("?", "-"), (6, 6): {"place": "town", "name": "!"}}
    relations = [
        boundary("Nowhere", "x", gone),
        boundary("Flat", 8, flat),
        ({"type": "associatedStreet"}, []),
    ]
    path = write_osm(
        tmp_path / "map.osm", ways, nodes=nodes, relations=relations, missing=gone.points
    )
    gazetteer = gazetteer_from(path)
    assert [gazetteer.number_texts.at(row) for row in gazetteer.houses.number] == [b"2"]


def test_it_is_saved_whole_and_damage_is_noticed(gazetteer, tmp_path):
    gazetteer.save(tmp_path)
    assert streets_of(Gazetteer.load(tmp_path).with_fresh_keys()) == streets_of(gazetteer)
    np.save(tmp_path / "houses.point.npy", gazetteer.houses.point + 1)
    with pytest.raises(DamagedError):
        Gazetteer.load(tmp_path)


def test_a_towns_point_and_boundary_are_one_town_though_in_two_languages(tmp_path):
    outline = box(0, 0, 900, 900)
    point = {"place": "town", "name": "Lakeside", "name:de": "Seefeld"}
    ways, towns = (
        [way((10, 10), (800, 10), name="Uferweg"), outline],
        [boundary("Seefeld", 8, outline)],
    )
    path = write_osm(tmp_path / "map.osm", ways, nodes={(400, 400): point}, relations=towns)
    found = gazetteer_from(path)
    named = [found.entry(row).all_names() for row in range(found.area_count)]
    assert [each for each in named if "Seefeld" in each] == [["Seefeld", "Lakeside"]]
