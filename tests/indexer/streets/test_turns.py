import pytest

from tests.support.routing import metres, router_for
from tests.support.streets import restriction, way

CENTRE, SOUTH, WEST, NORTH, EAST = (0, 0), (0, -100), (-100, 0), (0, 100), (100, 0)


def crossroads(folder, kind, target, **tags):
    """Four arms. A road round the north-west corner joins the north and west arms."""
    arms = {end: way(CENTRE, end) for end in (SOUTH, WEST, NORTH, EAST)}
    rule = restriction(kind, arms[SOUTH], CENTRE, arms[target], **tags)
    return router_for(folder, [*arms.values(), way(NORTH, (-100, 100), WEST)], relations=[rule])


@pytest.mark.parametrize("algorithm", [None, "dijkstra", "astar", "yen"])
def test_a_banned_turn_binds_traffic_from_that_street_alone(tmp_path, algorithm):
    router = crossroads(tmp_path, "no_left_turn", WEST)
    assert metres(router, SOUTH, (-90, 0), "drive", algorithm=algorithm) == 410
    assert metres(router, EAST, (-90, 0), "drive", algorithm=algorithm) == 190
    assert metres(router, WEST, SOUTH, "drive", algorithm=algorithm) == 200
    assert metres(router, SOUTH, CENTRE, "drive", algorithm=algorithm) == 100
    assert metres(router, SOUTH, (-90, 0), "bike", algorithm=algorithm) == 410
    assert metres(router, SOUTH, WEST, "walk", algorithm=algorithm) == 200


def test_an_only_turn_bans_the_others(tmp_path):
    router = crossroads(tmp_path, "only_straight_on", NORTH)
    assert metres(router, SOUTH, NORTH, "drive") == 200
    assert metres(router, SOUTH, EAST, "drive") == 600
    assert router.streets.summary["turn_restrictions"] == 1


@pytest.mark.parametrize("tags", [{"except": "bus; motorcar"}, {"restriction": "give_way"}])
def test_a_rule_that_is_not_for_cars_is_ignored(tmp_path, tags):
    assert metres(crossroads(tmp_path, "no_left_turn", WEST, **tags), SOUTH, WEST, "drive") == 200


def test_a_restriction_via_a_way_bans_only_the_whole_sequence(tmp_path):
    up, link = way((0, -300), (0, 0), oneway="yes"), way((0, 0), (-20, 0), (-40, 0))
    down = way((-40, 0), (-40, -300), oneway="yes")
    others = [
        way((0, 0), (0, 400), (-40, 400), (-40, 0), oneway="yes"),
        way((-40, -300), (0, -300), oneway="yes"),
        way((900, 0), (0, 0)),
        way((-40, 0), (-500, 0)),
    ]
    rule = restriction("no_u_turn", up, [link], down)
    router = router_for(tmp_path, [up, link, down, *others], relations=[rule])
    assert metres(router, (0, -100), (-40, -100), "drive") == 1040
    assert metres(router, (0, -100), (-20, 0), "drive") == 120
    assert metres(router, (0, -100), (-200, 0), "drive") == 300
    assert metres(router, (100, 0), (-40, -100), "drive") == 240


@pytest.mark.parametrize(
    ("tags", "bound"),
    [
        ({"except": "psv;bicycle"}, ["drive"]),
        ({"except": "motorcar"}, ["bike"]),
        ({"type": "restriction:motorcar"}, ["drive"]),
        ({"restriction": "", "restriction:bicycle": "no_left_turn"}, ["bike"]),
        ({"restriction": "", "restriction:motor_vehicle": "no_left_turn"}, ["drive"]),
        ({"restriction": "", "restriction:hgv": "no_left_turn"}, []),
    ],
)
def test_whom_a_restriction_binds(tmp_path, tags, bound):
    router = crossroads(tmp_path, "no_left_turn", WEST, **tags)
    assert [
        mode for mode in router.streets.modes if metres(router, SOUTH, WEST, mode) > 200
    ] == bound


def test_a_bike_may_be_pushed_onto_a_footway_where_traffic_must_go_straight_on(tmp_path):
    south, north = way(SOUTH, CENTRE), way(CENTRE, NORTH)
    rule = restriction("only_straight_on", south, CENTRE, north)
    ways = [south, north, way(CENTRE, EAST, highway="footway")]
    assert metres(router_for(tmp_path, ways, relations=[rule]), SOUTH, EAST, "bike") == 200
