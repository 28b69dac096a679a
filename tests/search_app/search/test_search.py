"""Searching along streets: a river runs north to south, with one bridge far to the north."""

import itertools
import random

import pytest

from indexer.errors import InputError, NotFoundError
from indexer.geometry import straight_line_m
from indexer.records import Place
from tests.support.searching import facts, ids, opened
from tests.support.streets import at, way, write_osm
from tests.support.worlds import reviews_of

START = at(0, 0)._asdict()
RANKERS, SORTS = ("tuned", "paper", "distance"), ("best", "nearest", "rating")
STREETS = [
    way((0, -3000), (0, 0), (0, 840), (0, 3000), name="West Bank"),
    way((120, -3000), (120, 0), (120, 840), (120, 3000), name="East Bank"),
    way((0, 840), (120, 840), name="Old Bridge"),
    way((0, 3000), (120, 3000), name="Bridge 2"),
]


def spot(id, name, east_m, north_m, **fields):
    return Place(id=id, name=name, **at(east_m, north_m)._asdict(), **fields)


PLACES = [
    spot("across", "Kettle", 125, 0, categories=("cafe",)),
    spot("this-bank", "Kettle", -5, -400, categories=("cafe",)),
    spot("on-the-way", "Kettle", 5, 700, categories=("cafe",)),
    spot("adrift", "Lighthouse", -2500, 0),
    spot("ferry", "Ferryman", 125, -2900),
    spot("inside", "Stall", 0, -499.6),
    spot("outside", "Stall", 0, -500.6),
    spot("salt", "Salt & Vine", 0, 1500, categories=("salad bar",)),
    spot("saloon", "Saloon", 0, 200, address="7 West Bank"),
    spot("seven", "7 Eleven", 0, 2500),
    spot("shut", "Salt Mine", 0, 100, closed=True),
    *(spot(f"same-{number:02}", "Kiosk", 0, 300, rating=4) for number in range(25)),
]


@pytest.fixture(scope="module")
def town(module_settings, tmp_path_factory):
    streets = write_osm(tmp_path_factory.mktemp("river") / "river.osm", STREETS)
    reviews = reviews_of("salt", *(f"Visit {number}." for number in range(12)), stars=5)
    with opened(module_settings, PLACES, reviews, streets) as worthwalk:
        yield worthwalk


@pytest.mark.parametrize("ranker", RANKERS)
def test_a_cafe_over_the_river_loses_to_its_equals_on_this_bank(town, ranker):
    answer = town.search("kettle", ranker=ranker, **START)
    assert [(each["id"], each["distance_m"]) for each in facts(answer)] == [
        ("this-bank", 400),
        ("on-the-way", 700),
        ("across", 1800),
    ]
    assert (answer["distance_kind"], answer["notes"]) == ("street", [])


@pytest.mark.parametrize("mode", ["walk", "bike", "drive"])
def test_a_places_distance_is_the_length_of_its_route(town, mode):
    for place in facts(town.search("kettle", mode=mode, **START)):
        line = place["route"]["coordinates"]
        drawn_m = sum(straight_line_m(*a[::-1], *b[::-1]) for a, b in itertools.pairwise(line))
        (route,) = facts(town.route(from_lat=48, from_lon=11, to_place=place["id"], mode=mode))
        assert place["distance_m"] == pytest.approx(drawn_m, abs=1)
        assert place["distance_m"] == round(route["distance_m"])
        assert place["duration_s"] == pytest.approx(route["duration_s"], abs=0.6)
        assert place["street_gap_m"] == 5


def test_a_name_is_found_across_the_river_though_the_way_round_is_out_of_range(town):
    (place,) = facts(town.search("Ferryman", **at(0, -2900)._asdict()))
    assert place["distance_m"] == pytest.approx(7600, abs=20)


def test_a_place_that_no_street_reaches_gets_no_distance(town):
    answer = town.search("lighthouse", **START)
    assert answer["features"] == []
    assert "off the streets" in answer["notes"][0]
    with pytest.raises(NotFoundError):
        town.route(from_lat=48, from_lon=11, to_place="adrift")


def test_a_start_far_from_any_street_is_said_to_be(town):
    assert "300 m from the start" in town.search("kettle", **at(-300, 0)._asdict())["notes"][0]


def test_the_radius_and_the_minutes_are_never_exceeded(town):
    assert ids(town.search("stall", radius_m=500, **START)) == ["inside"]
    assert ids(town.search("stall", radius_m=499.9, **START)) == []
    assert ids(town.search("kettle", max_minutes=6, **START)) == ["this-bank"]


def test_on_the_way_the_detour_counts_and_the_route_passes_through(town):
    to = at(0, 2000)
    first, second = facts(town.search("kettle", to_lat=to.lat, to_lon=to.lon, **START))
    assert (first["id"], first["detour_m"], first["distance_m"]) == ("on-the-way", 0, 700)
    assert (second["id"], second["detour_m"]) == ("this-bank", 800)
    line = second["route"]["coordinates"]
    assert min(lat for _, lat in line) == pytest.approx(at(0, -400).lat, abs=1e-5)
    assert line[-1] == pytest.approx([to.lon, to.lat], abs=1e-5)

    trip = {"from_lat": 48, "from_lon": 11, "then_lat": to.lat, "then_lon": to.lon}
    legs = [facts(town.route(to_place="this-bank", onward=on, **trip))[0] for on in (False, True)]
    assert [round(leg["distance_m"]) for leg in legs] == [400, 2400]


@pytest.mark.parametrize(("ranker", "sort"), list(itertools.product(RANKERS, SORTS)))
def test_pages_are_slices_of_one_order(town, ranker, sort):
    def page(**options):
        return ids(town.search("kiosk", ranker=ranker, sort=sort, **START, **options))

    whole = page(limit=30)
    assert len(set(whole)) == 25
    assert page(limit=1) == whole[:1]
    assert [id for offset in (0, 10, 20) for id in page(offset=offset)] == whole


def test_browsing_counts_only_what_is_in_reach(town):
    answer = town.search(sort="nearest", radius_m=450, **START)
    assert (ids(answer)[0], answer["total"]) == ("saloon", 27)


def test_searches_from_new_positions_compile_no_script(town, client):
    def compilations():
        nodes = client.nodes.stats(metric="script")["nodes"].values()
        return sum(node["script"]["compilations"] for node in nodes)

    def wander(times, rng):
        for number in range(times):
            start = at(0, rng.uniform(-2000, 2000))._asdict()
            town.search("kettle", ranker=RANKERS[number % 3], **start)

    wander(3, random.Random(0))
    before = compilations()
    wander(300, random.Random(1))
    assert compilations() == before


def test_a_position_outside_the_data_says_if_swapping_would_fit(town):
    with pytest.raises(InputError, match=r"outside.*swap"):
        town.search("kettle", lat=11, lon=48)


@pytest.mark.parametrize(
    ("typed", "options", "completions"),
    [
        ("sal", {"kind": "place"}, [("place", "Saloon"), ("place", "Salt & Vine")]),
        ("salad b", {}, [("category", "salad bar")]),
        ("salt an", {}, [("place", "Salt & Vine")]),
        ("sal oon", {"limit": 1}, [("place", "Saloon")]),
        ("7 elev", {}, [("place", "7 Eleven")]),
        ("salt + v", {}, [("place", "Salt & Vine")]),
        ("saltv", {}, [("place", "Salt & Vine")]),
        ("VIN", {}, [("place", "Salt & Vine")]),
        ("sal", {"kind": "place", "limit": 1}, [("place", "Saloon")]),
        ("ban", {}, [("street", "West Bank"), ("street", "East Bank")]),
        ("7 west b", {}, [("address", "7 West Bank"), ("street", "West Bank")]),
        ("west bank 99", {}, [("street", "West Bank")]),
        ("bridge 2", {"limit": 1}, [("street", "Bridge 2")]),
        ("kettle", {"kind": "street"}, []),
        (" ?", {}, []),
    ],
)
def test_autocomplete(town, typed, options, completions):
    offered = facts(town.autocomplete(typed, **START, **options))
    assert [(each["kind"], each["name"]) for each in offered] == completions


def test_a_places_reviews_come_in_pages_without_their_reviewers(town):
    pages = [facts(town.place("salt", limit=5, offset=offset))[0] for offset in (0, 5, 10)]
    reviews = [review for page in pages for review in page["reviews"]]
    assert len({review["text"] for review in reviews}) == pages[0]["review_count"] == 12
    assert set(reviews[0]) == {"text", "stars", "date", "sentiment", "aspects"}
    with pytest.raises(NotFoundError):
        town.place("nowhere")


def test_the_sentiment_map_puts_a_place_inside_its_cell(town):
    (cell,) = town.sentiment_map(category="salad bar")["features"]
    lons, lats = zip(*cell["geometry"]["coordinates"][0], strict=True)
    salt = at(0, 1500)
    assert min(lats) <= salt.lat <= max(lats) < min(lats) + 0.01
    assert min(lons) <= salt.lon <= max(lons)
    assert (cell["properties"]["positive"], cell["properties"]["negative"]) == (1, 0)
