import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from indexer.errors import InputError, NotFoundError
from indexer.geometry import straight_line_m
from indexer.streets.anchors import snap_places
from indexer.streets.model import MODES
from search_app.routing.navigator import Navigator
from search_app.routing.router import Router
from tests.support.routing import place_at, router_for
from tests.support.streets import at, grid_town, restriction, way

RNG = random.Random(1)
SPOTS = [(RNG.uniform(0, 1100), RNG.uniform(0, 1100)) for _ in range(420)]
PLACES = [
    place_at(x, y, [(x + 40, y), (x, y + 40)][: i % 3])
    for i, (x, y) in enumerate(sorted(SPOTS[20:]))
]
ORIGINS = [at(*each) for each in SPOTS[:20]]


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    """One-way streets, fast and slow roads, banned turns, and places with several doors."""
    rng = random.Random(2)
    ways = grid_town(12, seed=3, jitter_m=25, gaps=0.1, one_way=0.3)
    for each in ways:
        each.tags["highway"] = rng.choice(["residential", "primary", "living_street"])
    turns = [(a, b) for a in ways for b in ways if a.points[1] == b.points[0]]
    bans = [restriction("no_left_turn", a, a.points[1], b) for a, b in rng.sample(turns, 60)]
    return router_for(tmp_path_factory.mktemp("town"), ways, PLACES, relations=bans)


def drawn_m(route):
    lon, lat = route.coordinates.T
    return straight_line_m(lat[:-1], lon[:-1], lat[1:], lon[1:]).sum()


def found(reach):
    return reach.slots.tolist(), reach.distance_m.tolist(), reach.duration_s.tolist()


@pytest.mark.parametrize("mode", MODES)
def test_a_table_of_times_agrees_with_each_route(town, mode):
    def duration_s(origin, end):
        try:
            return town.route(origin, end, mode=mode)[0].duration_s
        except (InputError, NotFoundError):
            return np.inf

    origins = [*ORIGINS[:6], at(*sorted(SPOTS[20:])[0]), at(-5000, 0)]
    ends = [*range(0, len(PLACES), 7), *ORIGINS[4:12], at(0, 9000)]
    expected = [[duration_s(origin, end) for end in ends] for origin in origins]
    assert town.travel_s(origins, ends, mode=mode).tolist() == expected


@pytest.mark.parametrize("mode", MODES)
def test_routes_between_doors_join_and_agree_with_the_table(town, mode):
    start, end, slots = *ORIGINS[:2], range(0, len(PLACES), 37)
    doors = town.doors(start, slots, end, mode=mode)
    table_s = town.travel_s(doors, doors, mode=mode)
    assert np.isfinite(table_s).mean() > 0.8
    for row, column in np.argwhere(np.isfinite(table_s)):
        [route] = town.route(doors[row], doors[column], mode=mode)
        [there] = town.route(start, slots[row], mode=mode, then=end)
        assert route.duration_s == table_s[row, column]
        assert route.coordinates[0].tolist() == there.coordinates[-1].tolist()


@pytest.mark.parametrize("mode", MODES)
def test_a_result_is_as_long_as_its_route(town, mode):
    for origin in ORIGINS[:5]:
        reach = town.reach(origin, mode=mode, max_m=900)
        assert 0 < len(reach.slots) < len(PLACES) and reach.distance_m.max() <= 900
        routes = reach.routes(reach.slots)
        assert [route.distance_m for route in routes] == reach.distance_m.tolist()
        assert [route.duration_s for route in routes] == reach.duration_s.tolist()
        assert [route.end_gap_m for route in routes] == reach.gaps_m(reach.slots)
        assert [drawn_m(route) for route in routes] == pytest.approx(reach.distance_m, abs=0.8)
        slot = reach.slots[-1]
        assert town.route(origin, slot, mode=mode)[0].distance_m == reach.distance_m[-1]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("algorithm", ["dijkstra", "astar", "yen"])
@pytest.mark.parametrize("destination", [None, ORIGINS[-1]])
def test_every_algorithm_agrees_with_the_sweep(town, mode, algorithm, destination):
    options = {"mode": mode, "max_m": 800, "destination": destination, "slots": range(0, 400, 7)}
    for origin in ORIGINS[:3]:
        expected = town.reach(origin, **options)
        assert len(expected.slots) and not (expected.slots % 7).any()
        assert found(town.reach(origin, algorithm=algorithm, **options)) == found(expected)


@pytest.mark.parametrize("mode", MODES)
def test_limits_cut_the_full_answer_and_change_nothing_else(town, mode):
    for origin in ORIGINS:
        full = town.reach(origin, mode=mode, max_m=float("inf"))
        max_s = float(np.percentile(full.duration_s, 20, method="lower"))
        for max_m, limit_s in ((300, None), (700, max_s), (1e5, max_s)):
            kept = (full.distance_m <= max_m) & (full.duration_s <= (limit_s or np.inf))
            reach = town.reach(origin, mode=mode, max_m=max_m, max_s=limit_s)
            assert reach.slots.tolist() == full.slots[kept].tolist()
            assert reach.distance_m.tolist() == full.distance_m[kept].tolist()


@pytest.mark.parametrize("mode", MODES)
def test_a_route_on_the_way_passes_through_the_place(town, mode):
    origin, destination = ORIGINS[:2]
    direct_m = town.route(origin, destination, mode=mode)[0].distance_m
    reach = town.reach(origin, mode=mode, max_m=250, destination=destination)
    assert len(reach.slots) and reach.detour_m.max() <= 250
    for route, detour_m in zip(reach.routes(reach.slots), reach.detour_m, strict=True):
        assert max(route.distance_m - direct_m, 0) == pytest.approx(detour_m, abs=0.011)
        assert drawn_m(route) == pytest.approx(route.distance_m, abs=1)
        assert [step.maneuver for step in route.steps].count("stop") == 1


def test_appended_places_are_served_like_the_others(town):
    first, second, third = (
        snap_places(town.streets, part) for part in (PLACES[:150], [], PLACES[150:])
    )
    grown = Router(town.streets, first.appended(second).appended(third))
    for mode in MODES:
        options = {"mode": mode, "max_m": 700, "destination": ORIGINS[1]}
        assert found(grown.reach(ORIGINS[0], **options)) == found(town.reach(ORIGINS[0], **options))


def test_threads_share_a_router(town):
    def answer(origin):
        reach = town.reach(origin, max_m=800)
        others = town.route(origin, ORIGINS[0], alternatives=2)
        return found(reach), [each.distance_m for each in reach.routes(reach.slots[:10]) + others]

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(answer, ORIGINS * 5)) == [answer(each) for each in ORIGINS] * 5


def test_a_place_out_of_reach_has_no_route(town):
    reach = town.reach(ORIGINS[0], max_m=0)
    assert reach.routes([]) == []
    with pytest.raises(NotFoundError):
        reach.routes([5])


@pytest.mark.parametrize(
    "options", [{"max_m": -1}, {"max_m": float("nan")}, {"mode": "fly"}, {"algorithm": "guess"}]
)
def test_bad_options_are_refused_by_name(town, options):
    with pytest.raises(InputError, match=next(iter(options))):
        town.reach(ORIGINS[0], **{"max_m": 100} | options)


def test_a_river_puts_the_near_bank_first(tmp_path):
    ways = [way((-400, 0), (0, 0), (840, 0), (840, 120), (0, 120))]
    router = router_for(tmp_path, ways, [place_at(0, 120), place_at(-400, 0)])
    assert router.reach(at(0, 0), max_m=5000).distance_m == pytest.approx([1800, 400], abs=0.5)


def test_a_route_ends_at_the_best_entrance(tmp_path):
    ring = way((0, 0), (600, 0), (600, 400), (0, 400), (0, 0))
    router = router_for(tmp_path, [ring], [place_at(300, 50, [(5, 200), (595, 200)])])
    for start, gate in (((100, 0), (0, 200)), ((500, 0), (600, 200))):
        reach = router.reach(at(*start), max_m=5000)
        for route in (*reach.routes([0]), *router.route(at(*start), 0)):
            assert route.coordinates[-1] == pytest.approx(at(*gate)[::-1], abs=2e-6)
            assert (round(route.distance_m), route.end_gap_m) == (300, 5)


def test_a_place_that_no_street_reaches_gets_no_distance(tmp_path):
    ways = [way((0, 0), (2000, 0)), way((900, 160), (1000, 160))]
    places = [place_at(100, 40), place_at(100, 700), place_at(950, 165)]
    router = router_for(tmp_path, ways, places)
    reach = router.reach(at(0, 0), max_m=5000)
    assert (reach.slots.tolist(), reach.gaps_m([0]), router.anchors.uncovered) == ([0], [40], 2)
    for slot in (1, 2):
        with pytest.raises(NotFoundError, match="unreachable"):
            router.route(at(0, 0), slot)


def test_a_place_is_not_entered_from_the_motorway_beside_it(tmp_path):
    ways = [
        way((0, 0), (1000, 0), highway="motorway", oneway="no"),
        way((0, 0), (0, 80), (1000, 80)),
    ]
    router = router_for(tmp_path, ways, [place_at(500, 20)])
    assert router.reach(at(0, 0), mode="drive", max_m=5000).gaps_m([0]) == [60]


@pytest.mark.parametrize("destination", [None, ORIGINS[1]])
def test_blocks_swept_in_turns_give_the_same_places(town, destination, monkeypatch):
    whole = town.reach(ORIGINS[0], mode="bike", max_m=900, destination=destination)
    monkeypatch.setattr("search_app.routing.reach.BLOCKS_AT_ONCE", 1)
    turns = town.reach(ORIGINS[0], mode="bike", max_m=900, destination=destination)
    assert len(whole.slots) > 128
    assert found(turns) == found(whole)
    assert np.array_equal(turns.detour_m, whole.detour_m)
    assert turns.gaps_m(turns.slots) == whole.gaps_m(whole.slots)


def test_a_large_maps_working_memory_is_dropped_after_some_use(town, monkeypatch):
    monkeypatch.setattr("search_app.routing.navigator.LABELS_OF_A_LIFE", 100)
    monkeypatch.setattr("search_app.routing.navigator.LABELS_OF_A_CLIMB", 10)
    navigator = Navigator(town.streets, "walk")
    first = navigator.borrow()
    navigator.give_back(first)
    assert navigator.borrow() is first
    navigator.give_back(first, labels=80)
    assert navigator.borrow() is not first
