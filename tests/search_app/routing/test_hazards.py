"""Routes where the nearest street or the shortest way is the wrong one."""

import numpy as np
import pytest

from indexer.streets.build import build_streets
from indexer.streets.model import MODES, Streets
from search_app.routing.router import Router
from tests.support.routing import metres, place_at, router_for
from tests.support.streets import at, grid_town, way, write_osm


def ferry(*points, duration):
    return way(*points, highway=None, route="ferry", duration=duration, motorcar="yes")


@pytest.mark.parametrize(("barrier", "expected"), [("stile", 500), ("bollard", 400)])
def test_a_bike_goes_round_a_barrier_that_it_must_be_lifted_over(tmp_path, barrier, expected):
    ways = [
        way((0, 0), (0, 50), (400, 50), (400, 0)),
        way((0, 0), (90, 0), (400, 0), highway="path"),
    ]
    router = router_for(tmp_path, ways, nodes={(90, 0): {"barrier": barrier}})
    assert [metres(router, (0, 0), (400, 0), mode) for mode in ("walk", "bike")] == [400, expected]


@pytest.mark.parametrize("mode", MODES)
def test_a_ferry_takes_its_duration_however_slow(tmp_path, mode):
    ways = [way((-50, 0), (0, 0)), ferry((0, 0), (80, 0), duration="PT40M"), way((80, 0), (99, 0))]
    router = router_for(tmp_path, ways)
    assert router.route(at(0, 0), at(80, 0), mode=mode)[0].duration_s == pytest.approx(2400, abs=1)
    assert router.streets.networks["walk"].by_length


@pytest.mark.parametrize("algorithm", [None, "dijkstra", "astar", "yen"])
def test_a_walker_takes_a_slow_ferry_only_where_it_is_quicker(tmp_path, algorithm):
    ways = [way((0, 0), (0, 900), (200, 900), (200, 0)), ferry((0, 0), (200, 0), duration="20")]
    built = router_for(tmp_path, ways, [place_at(200, 0)])
    built.streets.save(tmp_path / "streets")
    router = Router(Streets.load(tmp_path / "streets"), built.anchors)
    for start, expected in (((0, 0), 200), ((0, 600), 1400)):
        assert metres(router, start, (200, 0), algorithm=algorithm) == expected
        reach = router.reach(at(*start), max_m=3000, algorithm=algorithm)
        assert reach.distance_m.round().tolist() == [expected]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    ("tags", "east_m"),
    [
        ({"tunnel": "yes"}, 0),
        ({"level": "-1"}, 0),
        ({"location": "underground"}, 0),
        ({"bridge": "viaduct"}, 3),
        ({"level": "2"}, 3),
    ],
)
def test_a_position_is_on_the_ground(tmp_path, mode, tags, east_m):
    ways = [
        way((-200, 15), (700, 15), (700, -400), (0, -400)),
        way((0, -400), (0, 400), **tags),
    ]
    router = router_for(tmp_path, ways)
    assert metres(router, (east_m, 0), (300, 15), mode) == 300 - east_m
    assert metres(router, (300, 15), (east_m, 0), mode) == 300 - east_m


def test_a_position_right_on_a_bridge_stays_there(tmp_path):
    ways = [
        way((-200, 15), (700, 15), (700, -400), (0, -400)),
        way((0, -400), (0, 400), bridge="yes"),
    ]
    assert metres(router_for(tmp_path, ways), (0, 0), (100, -400)) == 500


def test_both_legs_of_a_trip_meet_at_the_door_that_the_detour_is_reckoned_by(tmp_path):
    ways = [
        way((0, 0), (100, 0), (500, 0), (900, 0)),
        way((100, 0), (100, 200)),
        way((500, 0), (500, 60)),
    ]
    router = router_for(tmp_path, ways, [place_at(250, 150, [(100, 200), (500, 60)])])
    start, end = at(0, 0), at(900, 0)
    (there,), onward = router.route(start, 0, then=end), router.onward(start, 0, end)
    reach = router.reach(start, max_m=1000, destination=end)
    assert there.coordinates[-1].tolist() == onward.coordinates[0].tolist()
    assert there.distance_m == reach.distance_m[0] > router.route(start, 0)[0].distance_m
    assert there.distance_m + onward.distance_m - 900 == pytest.approx(reach.detour_m[0], abs=0.5)


def test_a_pavement_is_named_for_its_street_and_a_path_across_a_park_is_not(tmp_path):
    ways = [
        way((0, 0), (300, 0), name="Quay"),
        way((300, 0), (300, 300), name="Mill Lane"),
        way((0, 9), (291, 9), highway="footway", footway="sidewalk"),
        way((291, 9), (291, 200), highway="footway"),
        way((291, 200), (270, 200), highway="footway"),
    ]
    (route,) = router_for(tmp_path, ways).route(at(0, 9), at(270, 200))
    assert [step.street for step in route.steps[:2]] == ["Quay", "Mill Lane"]
    assert route.streets.labels.name.tolist().count(0) == 1


def test_equal_builds_give_equal_files(tmp_path):
    source = write_osm(tmp_path / "town.osm", grid_town(9, one_way=0.4))
    for filling in (1, 2):
        np.full(60_000, filling)  # leaves other bytes in the memory that the build will be given
        build_streets([source]).save(tmp_path / str(filling))
    first, second = ((tmp_path / name / "checksums.json").read_text() for name in "12")
    assert first == second
