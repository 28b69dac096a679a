"""Two invented towns on one map, with every way in which an address may be mapped.

Lindau an der Ach is whole. Of Oberried the extract holds only the western border, and a street.
"""

from indexer.addresses.build import build_gazetteer
from indexer.addresses.survey import Survey
from indexer.osm_files import UNSHARED
from tests.support.streets import way, write_osm
from tests.support.town import MARKUP


def house(street, number, **more):
    tags = {"addr:street": street, "addr:housenumber": number} | more
    return {key.replace("__", ":"): value for key, value in tags.items() if value}


def box(west, south, east, north, **tags):
    corners = (west, south), (east, south), (east, north), (west, north)
    return way(*corners, corners[0], highway=None, **tags)


def boundary(name, level, *ways, **tags):
    tags |= {"type": "boundary", "boundary": "administrative", "admin_level": str(level)}
    return {"name": name, **tags}, [(each, "outer") for each in ways]


def gazetteer_from(path):
    return build_gazetteer([UNSHARED.read(path, Survey())])


def write_two_towns(path):
    mill = "Müllerstraße"
    west_of_mill = way((0, 0), (500, 0), name=mill, old_name="Kaiserweg", name__en="Miller Road")
    lane = way((0, 0), (0, 600), name="Sankt-Anna-Gasse")
    town, district, postal = (
        box(-100, -300, 1500, 900),
        box(-90, -90, 400, 800),
        box(-95, -95, 1400, 850),
    )
    border, yard = way((1500, -2000), (1500, 2000), highway=None), box(700, -90, 800, -20)
    ways = [
        west_of_mill,
        way((500, 0), (1000, 0), name=mill),
        way((1000, 0), (2000, 0)),
        way((2000, 0), (2600, 0), name=mill),
        lane,
        way((500, 0), (500, 600), name="5th Avenue"),
        way((1000, 0), (1000, 600), name="Rua de Santa Clara"),
        way((0, 600), (500, 600), name="Müllerplatz", name__ru="Площадь Мельника"),
        way((500, 600), (1000, 600), name=MARKUP),
        box(200, 10, 300, 30, building="yes", **house(mill, "10")),
        way((520, 100), (520, 500), highway=None, addr__interpolation="even"),
        *(town, district, postal, border, yard),
    ]
    nodes = {
        (100, 20): house(mill, "8", addr__postcode="86911", addr__city="Lindau an der Ach"),
        (210, 15): house(
            mill, "10", name="Copper Kettle", amenity="cafe", name__fr="La Bouilloire"
        ),
        (310, 20): house(mill, "12"),
        (340, 20): house(mill, "12 b"),
        (400, 20): house(mill, "14;16"),
        (600, 20): house(mill, "20-24"),
        (2100, 20): house(mill, "8", addr__city="Oberried"),
        (2200, 20): house(mill, "77"),
        (2250, 20): {"name": "Far Kettle", "amenity": "cafe"},
        (20, 300): house(None, "3"),
        (250, 620): house("Müllerplatz", "99"),
        (520, 100): house("5th Avenue", "2"),
        (520, 500): house("5th Avenue", "10"),
        (1020, 300): house("Rua de Santa Clara", "41"),
        (1020, 400): house("Rua Santa Clara", "43"),
        (1300, 700): house(None, "1", addr__place="Einödhof"),
        (900, 400): {"place": "suburb", "name": "Gartenstadt"},
        (990, 500): {"name": "Old Observatory", "tourism": "museum"},
        (510, 560): {"name": "Lindau an der Ach Hafenbahnhof", "railway": "station"},
        (510, 540): {"name": "Hafenbahnhof", "amenity": "parking", "parking": "underground"},
        (900, 10): {"amenity": "toilets"},
    }
    relations = [
        boundary("Lindau an der Ach", 8, town, **{"name:fr": "Lindaville"}),
        boundary("Stadtbezirk 01 Westend", 9, district),
        boundary("Oberried", 8, border),
        boundary("Bayern", 4),
        (
            {"type": "boundary", "boundary": "postal_code", "postal_code": "86911"},
            [(postal, "outer")],
        ),
        ({"type": "associatedStreet"}, [(lane, "street"), ((20, 300), "house")]),
        ({"type": "multipolygon", "building": "yes", **house(mill, "31")}, [(yard, "outer")]),
    ]
    return write_osm(path, ways, nodes=nodes, relations=relations)
