import itertools
import random

import pytest

from tests.support.routing import metres, place_at, router_for
from tests.support.streets import at, grid_town, restriction, way

WEST, EAST, YARD = (-50, 0), (250, 0), (100, -80)


def estate(folder, nodes=None, **tags):
    """A 200 m street with a public cul-de-sac, and a 4,200 m way round it."""
    ways = [
        way(WEST, (0, 0), (0, 2000), (200, 2000), (200, 0), EAST),
        way((0, 0), (30, 0), (100, 0), (200, 0), **tags),
        way((100, 0), YARD),
    ]
    return router_for(
        folder, ways, [place_at(150, 0), place_at(*YARD), place_at(*EAST)], nodes=nodes
    )


@pytest.mark.parametrize("algorithm", [None, "dijkstra", "astar", "yen"])
@pytest.mark.parametrize("mode", ["bike", "drive"])
def test_a_destination_street_serves_trips_to_and_from_it_alone(tmp_path, mode, algorithm):
    router = estate(tmp_path, access="destination")
    trips = {(WEST, EAST): 4300, (WEST, (150, 0)): 200, (WEST, YARD): 230, ((50, 0), YARD): 130}
    for ends, expected in trips.items():
        for start, end in (ends, ends[::-1]):
            assert metres(router, start, end, mode, algorithm=algorithm) == expected
    reach = router.reach(at(*WEST), mode=mode, max_m=9000, algorithm=algorithm)
    assert reach.distance_m.round().tolist() == [200, 230, 4300]


@pytest.mark.parametrize(
    ("tags", "bound"),
    [
        ({"motor_vehicle": "destination"}, ["drive"]),
        ({"access": "customers", "bicycle": "yes"}, ["drive"]),
        ({"vehicle__forward": "destination"}, ["bike", "drive"]),
        ({"vehicle__backward": "destination"}, []),
        ({"foot": "destination"}, ["walk"]),
    ],
)
def test_whom_it_binds(tmp_path, tags, bound):
    router = estate(tmp_path, **tags)
    assert [
        mode for mode in router.streets.modes if metres(router, WEST, EAST, mode) > 300
    ] == bound


def test_a_gate_for_destination_traffic_is_no_short_cut(tmp_path):
    router = estate(tmp_path, {(30, 0): {"barrier": "lift_gate", "motor_vehicle": "destination"}})
    assert [metres(router, WEST, EAST, mode) for mode in ("bike", "drive")] == [300, 4300]


def test_yen_gives_each_route_once(tmp_path):
    router = estate(tmp_path, access="destination")
    ways = router.route(at(50, 0), at(150, 0), mode="drive", alternatives=3, max_overlap=1)
    lines = [route.coordinates.tobytes() for route in ways]
    assert len(set(lines)) == len(lines) > 1


@pytest.mark.parametrize("seed", range(4))
def test_no_street_is_cut_off_and_all_algorithms_agree(tmp_path, seed):
    rng = random.Random(seed)
    ways = grid_town(6, seed=seed, jitter_m=20, one_way=0.15)
    turns = [(a, b) for a in ways for b in ways if a.points[1] == b.points[0]]
    bans = [restriction("no_left_turn", a, a.points[1], b) for a, b in rng.sample(turns, 8)]
    public = router_for(tmp_path, ways, relations=bans)
    for each in rng.sample(ways, 24):
        each.tags["access"] = "destination"
    router = router_for(tmp_path, ways, relations=bans)
    middles = [[(a + b) / 2 for a, b in zip(*each.points, strict=True)] for each in ways[::4]]
    longer = 0
    for start, end in itertools.permutations(middles, 2):
        (length_m,) = {metres(router, start, end, "drive", algorithm=a) for a in (None, "astar")}
        longer += length_m > metres(public, start, end, "drive")
    assert longer > 0
