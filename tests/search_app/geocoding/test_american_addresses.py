"""A numbered grid with no boundaries, in which only one house names its state."""

import pytest

from indexer import build_index
from indexer.records import Position
from indexer.sources.osm.tags import address_of_tags
from search_app import Worthwalk
from tests.conftest import fresh_data_set
from tests.support.addresses import house
from tests.support.searching import facts
from tests.support.streets import way, write_osm

HOUSE = "410 Southwest 3rd Avenue, Fairview 45402"


@pytest.fixture(scope="module")
def grid(client, engine_url, tmp_path_factory):
    ways = [
        way((-900, 0), (0, 0), name="West Locust Street"),
        way((0, 0), (900, 0), name="East Locust Street"),
        way((-900, -900), (-900, 0), name="Southwest 3rd Avenue"),
        way((900, -900), (900, 0), name="Southeast Ada Lovell, Junior Boulevard"),
    ]
    nodes = {
        (-880, -400): house(
            "Southwest 3rd Avenue", "410", addr__city="Fairview", addr__postcode="45402"
        ),
        (800, 20): house("East Locust Street", "77", addr__state="OH"),
        (0, 0): {"place": "town", "name": "Fairview"},
        (0, 20): {"amenity": "cafe", "name": "Plum"},
    }
    path = tmp_path_factory.mktemp("map") / "map.osm"
    write_osm(path, ways, nodes=nodes, centre=Position(39.7, -84.2))
    with fresh_data_set(client, engine_url, tmp_path_factory.mktemp("home")) as settings:
        build_index(settings, places=path)
        with Worthwalk(settings) as worthwalk:
            yield worthwalk


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        ("410 SW 3rd Ave, Fairview, OH 45402", HOUSE),
        ("410 S.W. Third Avenue Fairview Ohio", HOUSE),
        ("410 SW 3rd Ave #12, Fairview, OH 45402-1234, USA", HOUSE),
        ("410 SW 3rd Ave, 2nd floor", HOUSE),
        ("410 SW 3rd", HOUSE),
        ("#410 SW 3rd Ave", HOUSE),
        ("Fairview, OH", "Fairview"),
        ("W Locust", "West Locust Street, Fairview"),
        ("E Locust", "East Locust Street, Fairview"),
        ("SE Ada Lovell Blvd", "Southeast Ada Lovell, Junior Boulevard, Fairview"),
        ("3rd and Locust", "Southwest 3rd Avenue & West Locust Street, Fairview"),
        ("corner of Locust & 3rd, Fairview", "West Locust Street & Southwest 3rd Avenue, Fairview"),
    ],
)
def test_every_word_is_understood(grid, typed, label):
    found = facts(grid.geocode(typed))[0]
    assert (found["label"], found["note"]) == (label, None)


def test_another_state_is_not_passed_over(grid):
    assert facts(grid.geocode("410 SW 3rd Ave, Texas"))[0]["note"] == '"Texas" does not match it.'


def test_not_every_country_that_starts_with_the_number_ends_with_the_postcode():
    tags = house("Rue Verte", "4", addr__city="Dijon", addr__postcode="21000")
    assert address_of_tags(tags, Position(47.3, 5.0)) == "4 Rue Verte, 21000 Dijon"
