import pytest

from indexer.errors import InputError
from indexer.geometry import straight_line_m
from indexer.kinds.of_places import is_minor, kinds_of_place
from indexer.sources.osm.tags import other_names_of_tags
from tests.support.catalogs import read, write
from tests.support.streets import at, way, write_osm

SQUARE = [(0, 0), (100, 0), (100, 100), (0, 100), (0, 0)]


def outline(points=SQUARE, **tags):
    return way(*points, highway=None, **tags)


def world(tmp_path, ways=(), name="town.osm", **parts):
    return read([write_osm(tmp_path / name, list(ways), **parts)])


@pytest.mark.parametrize("name", ["a.osm", "a.osm.pbf", "a.osm.gz", "a.osm.bz2"])
def test_a_point_gives_all_its_fields(tmp_path, name):
    tags = {
        "name": "Zur Linde", "name:en": "The Lime Tree", "alt_name": "Linde;Zur Linde",
        "amenity": "fast_food", "cuisine": "pizza;middle_eastern", "diet:vegan": "yes",
        "addr:street": "Ringweg", "addr:housenumber": "3", "addr:city": "Dorf",
        "opening_hours": "Mo-Fr 10:00-18:00", "wheelchair": "limited",
        "contact:website": "example.org", "email": "owner@example.org",
    }  # fmt: skip
    place = world(tmp_path, name=name, nodes={(0, 0): tags}).only
    assert (place.id, place.address) == ("osm-n1", "Ringweg 3, Dorf")
    assert place.other_names == ("The Lime Tree", "Linde")
    assert place.categories == ("fast food", "pizza", "middle eastern", "vegan")
    assert (place.wheelchair, place.website) == ("limited", "https://example.org")
    assert place.opening_hours == "Mo-Fr 10:00-18:00"
    assert "owner" not in repr(place)


def test_whatever_has_a_name_is_a_minor_place_but_for_streets_areas_and_codes(tmp_path):
    things = {
        "Old Oak": {"natural": "tree"},
        "Our Town": {"tourism": "information", "information": "board"},
        "Rosa Klein": {"historic": "memorial", "memorial:type": "stolperstein"},
        "Halt": {"public_transport": "stop_position", "bus": "yes"},
        "Northside": {"place": "suburb"},
        "17": {"amenity": "parking_space"},
        "Pages": {"shop": "books"},
    }
    nodes = {(n, 500): things[name] | {"name": name} for n, name in enumerate(things)}
    nodes[0, 600] = {"natural": "tree"}
    nodes[9, 505] = {"name": "Pages", "tourism": "information"}
    ways = [
        way((0, 0), (9, 0), name="Old Road", historic="yes"),
        outline(name="Flats", building="apartments"),
    ]
    places = world(tmp_path, ways, nodes=nodes).places.values()
    assert sorted((each.name, kinds_of_place(each).main, is_minor(each)) for each in places) == [
        ("Flats", "building/apartments", True),
        ("Old Oak", "natural/tree", True),
        ("Our Town", "tourism/information/board", True),
        ("Pages", "shop/books", False),
        ("Rosa Klein", None, True),
    ]


def test_what_seldom_has_a_name_needs_none(tmp_path):
    things = [
        {"amenity": "waste_basket"},
        {"amenity": "shelter"},
        {"leisure": "picnic_table"},
        {"historic": "wayside_cross"},
    ]
    nodes = {(n, 0): tags for n, tags in enumerate([*things, {"historic": "yes"}])}
    places = world(tmp_path, [], nodes=nodes).places.values()
    assert {kinds_of_place(each).main for each in places} == {
        f"{key}/{value}" for tags in things for key, value in tags.items()
    }
    assert all(map(is_minor, places))


def test_a_map_feature_that_the_operator_lists_too_is_no_longer_minor(tmp_path):
    mapped = write_osm(
        tmp_path / "a.osm", [], nodes={(0, 0): {"name": "Keep", "man_made": "tower"}}
    )
    lat, lon = at(0, 0)
    own = [{"name": "Keep", "categories": "tower", "lat": lat, "lon": lon}]
    assert is_minor(read([mapped]).only)
    assert not is_minor(read([mapped, own]).only)


def test_a_point_and_its_outline_are_one_place_with_the_outlines_main_door(tmp_path):
    nodes = {
        (90, 90): {"name": "City Museum", "tourism": "museum"},
        (0, 0): {"entrance": "main"},
        (100, 0): {"entrance": "yes"},
        (0, 100): {"entrance": "emergency"},
    }
    place = world(tmp_path, [outline(name="City Museum", building="yes")], nodes=nodes).only
    assert (place.id, place.other_ids) == ("osm-n5", ("osm-w1",))
    assert (place.categories[0], place.entrances) == ("museum", (at(0, 0),))


def test_branches_and_namesakes_of_another_kind_stay_apart(tmp_path):
    nodes = {
        (0, 500): {"name": "Bean Co", "amenity": "cafe"},
        (300, 500): {"name": "Bean Co", "amenity": "cafe"},
        (50, 50): {"name": "Havis", "tourism": "artwork", "artwork_type": "statue"},
        (53, 50): {"name": "Havis", "shop": "kiosk"},
    }
    assert len(world(tmp_path, [outline(name="Havis", leisure="park")], nodes=nodes).places) == 5


def test_a_multipolygon_lies_on_itself_and_has_its_public_gates(tmp_path):
    halves = [outline(SQUARE[:3]), outline(SQUARE[2:])]
    pond = outline([(20, 20), (80, 20), (80, 80), (20, 80), (20, 20)])
    members = [(halves[0], "outer"), (halves[1], "outer"), (pond, "inner")]
    park = {"type": "multipolygon", "leisure": "park", "name": "Ring Park"}
    gates = {(0, 0): {"barrier": "gate"}, (100, 0): {"barrier": "gate", "access": "private"}}
    place = world(tmp_path, [*halves, pond], nodes=gates, relations=[(park, members)]).only
    assert (place.id, place.entrances) == ("osm-r1", (at(0, 0),))
    assert 30 < straight_line_m(place.lat, place.lon, *at(50, 50)) < 70


def test_a_clipped_extract_keeps_what_it_can(tmp_path):
    beyond = [(500, 0), (600, 0), (600, 99), (500, 0)]
    ways = [outline(name="Cut Park", leisure="park"), outline(beyond, name="Gone", leisure="park")]
    found = world(tmp_path, ways, missing=[(100, 100), *beyond])
    assert straight_line_m(found.only.lat, found.only.lon, *at(50, 50)) < 50
    assert found.report.rejected == {"no position": 1}


@pytest.mark.parametrize(
    ("tags", "closed"),
    [
        ({"disused:amenity": "cafe"}, True),
        ({"amenity": "cafe", "disused": "yes"}, True),
        ({"shop": "vacant"}, True),
        ({"amenity": "cafe", "was:shop": "books"}, False),
        ({"historic": "fort", "abandoned": "yes"}, False),
    ],
)
def test_closed_for_good(tmp_path, tags, closed):
    assert world(tmp_path, nodes={(0, 0): tags | {"name": "Juniper"}}).only.closed is closed


def test_a_broken_or_placeless_map_is_refused(tmp_path):
    with pytest.raises(InputError, match="has no named places"):
        world(tmp_path, [way((0, 0), (9, 0), name="Only Street")])
    for name in ("cut.osm", "cut.osm.pbf"):
        with pytest.raises(InputError, match="not a whole OpenStreetMap file"):
            read([write(tmp_path, name, '<osm version="0.6"><node id="1"')])


def test_a_place_keeps_its_most_useful_hundred_names():
    small = {
        f"name:a{one}{two}": f"Tower {one}{two}" for one in "abcdefghijk" for two in "abcdefghijk"
    }
    useful = {"name:zh": "塔", "old_name": "Keep", "name:sv": "Tornet", "alt_name": "Spire;Pin"}
    not_names = {"name:etymology": "A mayor", "name:etymology:wikidata": "Q1", "name:left": "West"}
    names = other_names_of_tags(small | useful | not_names, "Tower")
    assert names[:6] == ("Spire", "Pin", "塔", "Keep", "Tornet", "Tower aa")
    assert len(names) == 100


def test_a_station_with_a_point_for_each_line_is_one_place(tmp_path):
    train = {"railway": "station", "name": "Mill Square"}
    metro = train | {"station": "subway"}
    hall = {"public_transport": "station", "name": "Central", "alt_name": "Mill Square"}
    nodes = {(0, 0): metro, (150, 0): metro, (50, 0): train, (0, 90): hall, (2000, 0): metro}
    places = world(tmp_path, nodes=nodes).places.values()
    assert sorted((each.categories[0], len(each.other_ids)) for each in places) == [
        ("metro station", 0),
        ("metro station", 1),
        ("railway station", 1),
    ]
