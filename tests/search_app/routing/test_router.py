import itertools
from itertools import combinations
from xml.etree import ElementTree

import pytest
import shapely

from indexer.errors import InputError, NotFoundError
from indexer.records import Position
from search_app.routing.formats import route_feature, to_gpx
from tests.support.routing import metres, place_at, router_for
from tests.support.streets import at, grid_town, way


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    return router_for(tmp_path_factory.mktemp("town"), grid_town(15, jitter_m=20, seed=5))


def test_a_cut_off_path_loses_to_a_real_street(tmp_path):
    ways = [way((0, 30), (1000, 30)), way((80, -5), (200, -5), highway="footway")]
    router = router_for(tmp_path, ways, [place_at(900, 30), place_at(150, 0)])
    [route] = router.route(at(100, 0), at(900, 30))
    assert (round(route.distance_m), route.start_gap_m) == (800, 30)
    assert router.reach(at(100, 0), max_m=1000).distance_m.round().tolist() == [800, 50]
    assert router.route(at(100, 0), at(190, 0))[0].start_gap_m == 5  # both ends are on the path


def test_a_start_on_a_one_way_dead_end_gets_a_route(tmp_path):
    ways = [way((0, 0), (500, 0), (1000, 0)), way((500, 0), (500, 100), oneway="yes")]
    [route] = router_for(tmp_path, ways).route(at(500, 80), at(0, 0), mode="drive")
    assert (round(route.distance_m), route.start_gap_m) == (500, 80)


def test_towns_and_islands_stand_alone(tmp_path):
    ways = [*grid_town(6), way((3000, 0), (3300, 0)), way((50_000, 0), (50_000, 900))]
    places = [place_at(200, 0), place_at(3200, 5), place_at(50_000, 500)]
    router = router_for(tmp_path, ways, places)
    for slot, east_m in enumerate((0, 3000, 50_000)):
        assert router.reach(at(east_m, 0), max_m=1e5).slots.tolist() == [slot]
    assert router.anchors.uncovered == 0
    with pytest.raises(NotFoundError, match="unreachable"):
        router.route(at(0, 0), at(3100, 0))


def test_a_visitor_in_a_park_starts_from_the_nearest_real_street(tmp_path):
    ways = [way((0, 0), (2000, 0)), way((500, 300), (560, 300), highway="path")]
    reach = router_for(tmp_path, ways, [place_at(900, 0)]).reach(at(500, 380), max_m=1000)
    assert (reach.distance_m.round().tolist(), reach.origin_gap_m) == ([400], 380)


def test_a_position_outside_the_data_is_an_error(town):
    lat, lon = at(200, 200)
    with pytest.raises(InputError, match=r"start .* outside the street data.* swap lat and lon"):
        town.route(Position(lon, lat), at(0, 0))
    for outside in (at(0, 30_000), Position(float("nan"), 0), Position(1e300, 0)):
        with pytest.raises(InputError, match=r"destination .* outside the street data") as caught:
            town.route(at(0, 0), outside)
        assert "swap" not in str(caught.value)


def test_a_mode_with_no_streets_names_those_that_work(tmp_path):
    router = router_for(tmp_path, [way((0, 0), (300, 0), highway="footway")])
    with pytest.raises(InputError, match="no streets for driving: use mode walk or bike"):
        router.route(at(0, 0), at(300, 0), mode="drive")


def test_walking_takes_the_shortest_way_and_driving_the_quickest(tmp_path):
    ways = [
        way((0, 0), (1000, 0), highway="living_street"),
        way((0, 0), (0, 200), (1000, 200), (1000, 0), highway="primary"),
    ]
    router = router_for(tmp_path, ways)
    assert [metres(router, (0, 0), (1000, 0), mode) for mode in ("walk", "drive")] == [1000, 1400]
    assert router.route(at(0, 0), at(1000, 0))[0].duration_s == pytest.approx(720, abs=0.1)


def test_a_route_to_where_one_stands_is_a_valid_line(town):
    [route] = town.route(at(130, 40), at(130, 40), alternatives=2)
    assert (route.distance_m, len(route.coordinates)) == (0, 2)
    assert [step.maneuver for step in route.steps] == ["depart", "arrive"]


@pytest.mark.parametrize("algorithm", [None, "dijkstra", "yen"])
def test_alternatives_differ(town, algorithm):
    routes = town.route(at(30, 0), at(1300, 900), algorithm=algorithm, alternatives=3)
    lengths = [route.distance_m for route in routes]
    assert len(routes) == 4 and lengths == sorted(lengths) and lengths[-1] < 1.5 * lengths[0]
    lines = [shapely.LineString(route.coordinates * (0.669, 1)) for route in routes]
    assert all(line.is_simple for line in lines)
    for one, other in itertools.combinations(lines, 2):
        assert one.intersection(other).length <= 0.71 * min(one.length, other.length)
    assert town.route(at(30, 0), at(1300, 900), algorithm="astar")[0].distance_m == lengths[0]


def test_a_way_round_one_block_is_no_alternative(tmp_path):
    ways = [way((0, 0), (900, 0), (950, 0), (2000, 0)), way((900, 0), (925, 30), (950, 0))]
    router, ends = router_for(tmp_path, ways), (at(10, 0), at(1990, 0))
    assert len(router.route(*ends, algorithm="yen", alternatives=2)) == 1
    assert len(router.route(*ends, algorithm="yen", alternatives=2, max_overlap=1)) == 2


def test_a_way_drawn_on_top_of_another_is_no_alternative(tmp_path):
    line = (0, 0), (500, 0)
    router = router_for(tmp_path, [way(*line), way(*line, highway="footway")])
    assert len(router.route(at(0, 0), at(500, 0), alternatives=1)) == 1


@pytest.mark.parametrize("algorithm", [None, "yen"])
def test_the_other_pavement_is_no_alternative_but_the_next_street_is(tmp_path, algorithm):
    ways = [way((0, 0), (400, 0))]
    ways += [way((0, 0), (0, north), (400, north), (400, 0)) for north in (-18, 90)]
    routes = router_for(tmp_path, ways).route(
        at(0, 0), at(400, 0), algorithm=algorithm, alternatives=2
    )
    assert [round(route.distance_m) for route in routes] == [400, 580]


def test_a_turn_along_one_street_says_to_stay_on_it(tmp_path):
    ways = [way((0, 0), (100, 0), (100, 100), name="Crook Lane"), way((100, 0), (200, 0))]
    [route] = router_for(tmp_path, ways).route(at(0, 0), at(100, 100))
    assert route.steps[1].instruction == "Turn left to stay on Crook Lane"


def test_steps_name_the_turns_and_add_up(tmp_path):
    ways = [
        way((0, 0), (100, 0), (200, 0), name="High Street"),
        way((100, 0), (100, -50), name="Side Street"),
        way((200, 0), (200, 150), name="Mill Lane"),
        way((200, 150), (200, 170), highway="steps"),
        way((200, 170), (300, 170), name="Quay"),
        way((300, 170), (900, 170), highway=None, route="ferry", name="Blue Line", duration="0:10"),
        way((900, 170), (1000, 170), name="Harbour Road"),
    ]
    [route] = router_for(tmp_path, ways).route(at(0, 0), at(1000, 170))
    assert [(step.instruction, round(step.distance_m)) for step in route.steps] == [
        ("Head east on High Street", 200),
        ("Turn left onto Mill Lane", 150),
        ("Take the steps", 20),
        ("Turn right onto Quay", 100),
        ("Take the ferry Blue Line", 600),
        ("Continue onto Harbour Road", 100),
        ("Arrive at your destination", 0),
    ]
    assert route.steps[4].duration_s == pytest.approx(600, abs=0.5)
    assert route.steps[1].location == pytest.approx(at(200, 0)[::-1], abs=3e-6)
    assert sum(step.distance_m for step in route.steps) == pytest.approx(route.distance_m)
    assert sum(step.duration_s for step in route.steps) == pytest.approx(route.duration_s, abs=0.1)


def test_a_roundabout_is_one_step(tmp_path):
    arms = {"South": (0, -20), "East": (20, 0), "North": (0, 20), "West": (-20, 0)}
    ways = [way((x, y), (10 * x, 10 * y), name=f"{name} Road") for name, (x, y) in arms.items()]
    ways.append(way(*arms.values(), arms["South"], junction="roundabout"))
    [route] = router_for(tmp_path, ways).route(at(0, -200), at(-200, 0), mode="drive")
    assert [step.instruction for step in route.steps[1:-1]] == [
        "At the roundabout, take exit 3 onto West Road"
    ]


def test_a_cyclist_is_told_to_push_against_a_one_way_street(tmp_path):
    router = router_for(tmp_path, [way((0, 0), (100, 0), oneway="yes", name="Narrow Lane")])
    steps = [
        router.route(at(a, 0), at(b, 0), mode="bike")[0].steps[0] for a, b in ((0, 99), (99, 0))
    ]
    assert [step.instruction for step in steps] == [
        "Head east on Narrow Lane",
        "Head west on Narrow Lane, pushing the bike",
    ]


def test_gpx_and_geojson_carry_the_line_and_keep_names_as_text(tmp_path):
    name = 'Rue <b>"A" & Ü</b>'
    routes = router_for(tmp_path, [way((0, 0), (50, 9), (99, 0), name=name)]).route(
        at(0, 0), at(99, 0)
    )
    gpx, feature = ElementTree.fromstring(to_gpx(routes)), route_feature(routes[0])
    track = [[float(p.get("lon")), float(p.get("lat"))] for p in gpx.findall(".//{*}trkpt")]
    assert track == feature["geometry"]["coordinates"] and len(track) == 3
    assert gpx.find("{*}wpt/{*}name").text == f"Head east on {name}"
    assert feature["properties"]["steps"][0]["street"] == name


@pytest.mark.parametrize(("mode", "max_s"), [("walk", 330), ("bike", 110), ("drive", 66)])
def test_the_outline_holds_what_is_in_time_and_little_else(tmp_path, mode, max_s):
    spots = [(x, y) for x in range(0, 1401, 100) for y in range(50, 1400, 100)]
    router = router_for(tmp_path, grid_town(15), [place_at(*each) for each in spots])
    shape = shapely.geometry.shape(router.outline(at(720, 700), mode=mode, max_s=max_s))
    inside = shapely.contains_xy(shape, [at(*each)[::-1] for each in spots])
    times_s = router.reach(at(720, 700), mode=mode, max_m=1e5).duration_s
    assert shape.is_valid and 20 < inside.sum() < len(spots)
    assert inside[times_s <= max_s].all() and not inside[times_s > 1.25 * max_s].any()


@pytest.mark.parametrize("algorithm", [None, "yen"])
def test_a_long_trip_has_alternatives_that_keep_apart(tmp_path, algorithm):
    town = grid_town(10, seed=1, jitter_m=25)
    ways = [way(*((70 * east, 70 * north) for east, north in each.points)) for each in town]
    router = router_for(tmp_path, ways)
    ends = at(*ways[0].points[0]), at(*ways[-1].points[-1])
    routes = router.route(*ends, alternatives=2, algorithm=algorithm)
    assert len(routes) == 3
    assert routes[0].distance_m == router.route(*ends)[0].distance_m > 100_000
    assert routes[-1].distance_m < 1.5 * routes[0].distance_m
    lines = [shapely.LineString(route.coordinates) for route in routes]
    assert all(line.is_simple and line.boundary == lines[0].boundary for line in lines)
    assert all(a.intersection(b).length < 0.75 * a.length for a, b in combinations(lines, 2))
