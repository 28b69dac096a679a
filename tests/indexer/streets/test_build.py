import json

import networkx as nx
import numpy as np
import osmnx
import pytest

from indexer.errors import EngineError, InputError, NotFoundError
from indexer.records import Position
from indexer.streets.anchors import Anchors, snap_places
from indexer.streets.build import build_streets
from indexer.streets.model import MODES, Streets
from search_app.routing.router import Router
from tests.support.routing import metres, place_at, router_for
from tests.support.streets import at, grid_town, way, write_osm

CORNER = [way((0, 0), (300, 0), name="Süd"), way((300, 0), (350, 200), (300, 400), oneway="yes")]


@pytest.mark.parametrize("name", ["a.osm", "a.b.osm.gz", "a.osm.bz2", "a.osm.pbf", "A.PBF"])
def test_every_osm_format(tmp_path, name):
    path = write_osm(tmp_path / name.lower(), CORNER).rename(tmp_path / name)
    assert metres(Router(build_streets([path])), (0, 0), (300, 400)) == 712


def test_an_editors_file_with_new_nodes_after_their_ways(tmp_path):
    nodes = "".join(f'<node id="{-i}" lat="{at(0, 100 * i).lat}" lon="11"/>' for i in (1, 2))
    street = '<way id="-1"><nd ref="-1"/><nd ref="-2"/><tag k="highway" v="path"/></way>'
    (tmp_path / "drawn.osm").write_text(f'<osm version="0.6">{street}{nodes}</osm>')
    assert metres(Router(build_streets([tmp_path / "drawn.osm"])), (0, 100), (0, 200)) == 100


def test_a_clipped_way_is_not_bridged_but_another_file_can_mend_it(tmp_path):
    points = [(x, 0) for x in range(0, 2500, 500)]
    clipped = write_osm(tmp_path / "a.osm", [way(*points)], missing=[(1000, 0)])
    router = Router(build_streets([clipped]))
    assert metres(router, (0, 0), (500, 0)) == 500
    with pytest.raises(NotFoundError):
        router.route(at(0, 0), at(2000, 0))
    other = write_osm(tmp_path / "b.osm", [way(*points)], missing=points[:2] + points[3:])
    assert metres(Router(build_streets([clipped, other])), (0, 0), (2000, 0)) == 2000


def test_overlapping_files_add_no_street_twice(tmp_path):
    paths = [write_osm(tmp_path / name, grid_town(4)) for name in ("a.osm", "b.osm.pbf")]
    assert build_streets(paths).summary == build_streets(paths[:1]).summary


def test_files_of_far_towns_may_use_the_same_ids(tmp_path):
    centres = [Position(48, 11), Position(-33.9, 151.2), Position(64.1, -21.9)]
    paths = [write_osm(tmp_path / f"{c.lat}.osm", CORNER, centre=c) for c in centres]
    router = Router(build_streets(paths))
    for centre in centres:
        [route] = router.route(at(0, 0, centre), at(300, 400, centre), algorithm="astar")
        assert round(route.distance_m) == 712


def test_a_bridge_does_not_meet_the_street_below(tmp_path):
    ways = [way((-100, 0), (0, 0), (100, 0), (100, 100), (0, 100), (0, 0, "bridge"), (0, -100))]
    assert metres(router_for(tmp_path, ways), (-100, 0), (0, -100)) == 600


def test_a_bollard_stops_cars_alone(tmp_path):
    ways = [way((0, 0), (100, 0), (200, 0)), way((0, 0), (0, 100), (200, 100), (200, 0))]
    router = router_for(tmp_path, ways, nodes={(100, 0): {"barrier": "bollard"}})
    assert [metres(router, (50, 0), (150, 0), mode) for mode in MODES] == [100, 100, 500]


@pytest.mark.parametrize("drawn_as", ["area", "place", "multipolygon"])
@pytest.mark.parametrize("long_way_round", [False, True])
def test_a_square_joins_two_streets_on_foot(tmp_path, drawn_as, long_way_round):
    tags = {"area": {"highway": "pedestrian", "area": "yes"}, "place": {"place": "square"}}
    ring = (0, 0), (60, 0), (60, 60), (0, 60), (0, 0)
    square = way(*ring, **{"highway": None} | tags.get(drawn_as, {}))
    ways = [way((-300, 0), (0, 0)), square, way((60, 60), (360, 60))]
    ways += [way((-300, 0), (-300, 500), (360, 500), (360, 60))] * long_way_round
    relation = ({"type": "multipolygon", "highway": "pedestrian"}, [(square, "outer")])
    router = router_for(tmp_path, ways, relations=[relation] * (drawn_as == "multipolygon"))
    assert metres(router, (-100, 0), (160, 60)) == 320
    if long_way_round:
        assert metres(router, (-100, 0), (160, 60), "drive") == 2000


@pytest.mark.parametrize("form", ["graph", "projected", "a.graphml", "a.graphml.gz"])
def test_osmnx_graphs_route_like_their_source(tmp_path, form):
    ways = grid_town(6, jitter_m=20, gaps=0.15, one_way=0.3, seed=4)
    path = write_osm(tmp_path / "town.osm", ways)
    source = osmnx.graph_from_xml(path)
    if form == "projected":
        source = osmnx.project_graph(source)
    elif form != "graph":
        osmnx.save_graphml(source, tmp_path / form)
        source = tmp_path / form
    ours, theirs = Router(build_streets([path])), Router(build_streets([source]))
    for mode in MODES:
        for ends in ((at(0, 30), at(480, 400)), (at(400, 330), at(100, 120))):
            expected, route = ours.route(*ends, mode=mode)[0], theirs.route(*ends, mode=mode)[0]
            assert route.distance_m == pytest.approx(expected.distance_m, abs=0.3)
            assert route.coordinates == pytest.approx(expected.coordinates, abs=2e-6)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("absent.osm", None, "does not exist"),
        ("a.csv", "name,lat", "not named like a street file"),
        ("a.osm", "<osm", "not a readable OpenStreetMap file"),
        ("a.osm.pbf", "<html>", "not a readable OpenStreetMap file"),
        ("a.osm", '<osm version="0.6"/>', "no streets"),
        ("a.graphml", "<osm/>", "not readable GraphML"),
    ],
)
def test_a_bad_file_is_named(tmp_path, name, content, message):
    if content:
        (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message) as caught:
        build_streets([tmp_path / name])
    assert name in str(caught.value)


@pytest.mark.parametrize(
    ("node", "edge", "message"),
    [
        ({}, {}, "needs x"),
        ({"x": 5e5, "y": 5e6}, {}, "not longitude and latitude"),
        ({"x": 11, "y": 48}, {"length": -3}, "length of -3"),
    ],
)
def test_a_bad_graph_is_explained(node, edge, message):
    graph = nx.Graph([(0, 1, edge)])
    graph.add_nodes_from([0, 1], **node)
    with pytest.raises(InputError, match=message):
        build_streets([graph])


def test_stored_arrays_are_mapped_and_answer_alike(tmp_path):
    built, folder = router_for(tmp_path, CORNER, [place_at(300, 400)]), tmp_path / "stored"
    built.streets.save(folder)
    built.anchors.save(folder)
    loaded = Router(Streets.load(folder), Anchors.load(folder))
    assert isinstance(loaded.streets.networks["walk"].hierarchy.weight.base, np.memmap)
    # Saving over mapped files leaves their readers whole.
    loaded.anchors.appended(snap_places(loaded.streets, [place_at(9, 0)])).save(folder)
    assert (len(loaded.anchors), len(Anchors.load(folder))) == (1, 2)
    assert loaded.route(at(0, 0), 0)[0].steps == built.route(at(0, 0), 0)[0].steps

    (folder / "shapes.point.npy").write_bytes(b"")
    with pytest.raises(EngineError, match="damaged"):
        Streets.load(folder)
    (folder / "streets.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(EngineError, match="newer Worthwalk"):
        Streets.load(folder)
