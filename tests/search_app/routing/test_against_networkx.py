"""Every algorithm gives networkx's lengths on seeded random graphs."""

import itertools
import mmap
import random

import networkx as nx
import pytest

from indexer.errors import NotFoundError
from indexer.streets.anchors import snap_places
from indexer.streets.build import build_streets
from indexer.streets.weights import WHOLE
from search_app.routing.router import Router
from tests.support.routing import place_at
from tests.support.streets import at

ALGORITHMS = [None, "dijkstra", "astar", "yen"]


def random_graph(seed, directed, size=60):
    """Strongly connected. Lengths may be shorter than the crow flies, to test A*'s bound."""
    rng = random.Random(seed)
    graph = nx.DiGraph() if directed else nx.Graph()
    for node in range(size):
        metres = rng.uniform(0, 2000), rng.uniform(0, 2000)
        graph.add_node(node, x=at(*metres).lon, y=at(*metres).lat, metres=metres)
    ring = [(node, (node + 1) % size) for node in range(size)]
    for tail, head in ring + [rng.sample(range(size), 2) for _ in range(size * 3 // 2)]:
        graph.add_edge(tail, head, length=rng.randrange(1000, 200_000) / 100)
    return graph


def position(graph, node):
    return at(*graph.nodes[node]["metres"])


@pytest.fixture(scope="module", params=itertools.product(range(4), [False, True]), ids=str)
def world(request):
    graph = random_graph(*request.param)
    streets = build_streets([graph])
    places = [place_at(*graph.nodes[node]["metres"]) for node in graph]
    return graph, Router(streets, snap_places(streets, places))


def test_a_few_one_way_edges_among_two_way_ones():
    graph = random_graph(5, directed=False, size=300).to_directed()
    graph.remove_edges_from(sorted(graph.edges, key=lambda e: graph.edges[e]["length"])[:24:2])
    streets = build_streets([graph], modes=["walk"])
    places = [place_at(*graph.nodes[node]["metres"]) for node in graph]
    router = Router(streets, snap_places(streets, places))
    for source in range(0, 300, 6):
        expected = nx.single_source_dijkstra_path_length(graph, source, weight="length")
        found = router.reach(position(graph, source), max_m=1e6).distance_m
        assert found.tolist() == pytest.approx([expected[node] for node in sorted(expected)])


@pytest.mark.parametrize("directed", [False, True])
def test_a_graph_contracted_in_regions_and_kept_on_disk(directed, monkeypatch, tmp_path):
    monkeypatch.setattr("indexer.streets.regions.REGION_NODES", 40)
    monkeypatch.setattr("indexer.spilling.LEAST_BYTES", 1)
    rng, graph = random.Random(7), nx.grid_2d_graph(24, 24)
    graph = nx.convert_node_labels_to_integers(graph, label_attribute="cell")
    graph = graph.to_directed() if directed else graph
    for facts in graph.nodes.values():
        facts["metres"] = [100 * each for each in facts.pop("cell")]
        facts["y"], facts["x"] = at(*facts["metres"])
    for facts in graph.edges.values():
        facts["length"] = rng.randrange(100, 300)
    streets = build_streets([graph], modes=["walk"], scratch=tmp_path)
    assert isinstance(streets.networks["walk"].hierarchy.upper.base, mmap.mmap)
    places = [place_at(*graph.nodes[node]["metres"]) for node in graph]
    router = Router(streets, snap_places(streets, places))
    for source in range(0, len(graph), 37):
        expected = nx.single_source_dijkstra_path_length(graph, source, weight="length")
        reach = router.reach(position(graph, source), max_m=1e6)
        assert reach.distance_m.tolist() == [expected[node] for node in graph]
        for target, route in zip(graph, reach.routes(graph), strict=True):
            (leg,) = route.legs
            unpacked_cm = streets.labels.length_cm[leg.lanes >> 1] @ (leg.shares() / WHOLE)
            assert unpacked_cm == 100 * expected[target]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_route_lengths(world, algorithm):
    graph, router = world
    for source, target in itertools.product(range(0, 60, 7), range(0, 60, 5)):
        expected = nx.shortest_path_length(graph, source, target, weight="length")
        ends = position(graph, source), position(graph, target)
        assert router.route(*ends, algorithm=algorithm)[0].distance_m == pytest.approx(expected)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_places_in_range(world, algorithm):
    graph, router = world
    for source, max_m in ((0, 900), (17, 2500), (33, 1e6)):
        expected = nx.single_source_dijkstra_path_length(graph, source, max_m, weight="length")
        reach = router.reach(position(graph, source), max_m=max_m, algorithm=algorithm)
        assert reach.slots.tolist() == sorted(expected)
        assert reach.distance_m.tolist() == pytest.approx([expected[n] for n in sorted(expected)])


def test_detours(world):
    graph, router = world
    there = nx.shortest_path_length(graph, source=3, weight="length")
    onward = nx.shortest_path_length(graph, target=40, weight="length")
    detours = {node: there[node] + onward[node] - there[40] for node in graph}
    expected = {node: detour for node, detour in detours.items() if detour <= 1500}
    reach = router.reach(position(graph, 3), max_m=1500, destination=position(graph, 40))
    found = dict(zip(reach.slots.tolist(), reach.detour_m.tolist(), strict=True))
    assert found == pytest.approx(expected, abs=1e-6)


def test_yen_gives_the_k_shortest_loopless_paths(world):
    graph, router = world
    for source, target in ((0, 30), (5, 6), (41, 12)):
        paths = itertools.islice(nx.shortest_simple_paths(graph, source, target, "length"), 8)
        expected = [nx.path_weight(graph, path, "length") for path in paths]
        ends = position(graph, source), position(graph, target)
        routes = router.route(*ends, algorithm="yen", alternatives=7, max_overlap=1)
        assert [route.distance_m for route in routes] == pytest.approx(expected)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_graphs_with_dead_ends(algorithm):
    graph = random_graph(9, directed=True)
    graph.remove_edges_from(list(graph.edges)[::3])
    graph.remove_nodes_from(list(nx.isolates(graph)))
    router = Router(build_streets([graph]))
    lengths = dict(nx.shortest_path_length(graph, weight="length"))
    assert not nx.is_strongly_connected(graph)
    for source in list(graph)[::4]:
        for target, expected in lengths[source].items():
            ends = position(graph, source), position(graph, target)
            assert router.route(*ends, algorithm=algorithm)[0].distance_m == pytest.approx(expected)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_lone_one_way_edge(algorithm):
    graph = nx.DiGraph([(0, 1)])
    for node, (lat, lon) in enumerate([at(0, 0), at(0, 500)]):
        graph.add_node(node, x=lon, y=lat)
    router = Router(build_streets([graph]))
    [route] = router.route(at(0, 100), at(0, 400), algorithm=algorithm)
    assert route.distance_m == pytest.approx(300, abs=0.05)
    with pytest.raises(NotFoundError, match="unreachable"):
        router.route(at(0, 400), at(0, 100), algorithm=algorithm)
