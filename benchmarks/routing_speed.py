"""Median CPU time of routing requests and builds, with ours and each peer taking turns.

Ours is the whole public call, from positions in degrees. Peers get node numbers, and
routingkit-cch has its targets pinned beforehand. Answers are compared before they are timed.
"""

import gc
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import osmium
import osmnx
import routingkit_cch
from osmium.filter import EntityFilter
from osmium.osm import WAY
from scipy.sparse import csgraph

from benchmarks.copies import write_copies
from benchmarks.harness import print_table
from benchmarks.routing_maps import Peers
from indexer.geometry import straight_line_m
from indexer.records import Mode, Place, Position
from indexer.streets import rules
from indexer.streets.anchors import PLACE_PREFERENCES, snap_places
from indexer.streets.boxes import hilbert_order
from indexer.streets.build import build_streets
from indexer.streets.model import Streets
from indexer.streets.snapping import snap
from search_app.routing.navigator import NEAREST, Navigator
from search_app.routing.router import Router

CENTRE, AREA_M = Position(45.4642, 9.19), 5_000
ALL_IN_RANGE_M = 25_000
TIMED_MODES: tuple[Mode, ...] = ("walk", "drive")
REQUESTS, SLOW_REQUESTS, ROUNDS = 100, 5, 3
CORRIDOR_SLACK = 1.05
LEAST_AGREEING_SHARE = 0.7
Job = tuple[Callable[..., Any], Sequence[tuple[Any, ...]]]


def report_speed(folder: Path) -> None:
    rows = []
    for title, copies in (("Milan", 1), ("Milan x 10", 10)):
        with tempfile.TemporaryDirectory() as stored:
            path = write_copies(folder / "milan.osm.pbf", Path(stored, "map.osm.pbf"), copies)
            build_streets([path], modes=TIMED_MODES).save(Path(stored))
            for mode in TIMED_MODES:
                race = Race(Streets.load(Path(stored)), mode)
                gc.freeze()  # or every collection would walk networkx's graph
                for count in (1_000, 10_000):
                    race.one_to_many(count)
                race.single_route()
                race.yen()
                race.search_request(150_000 * copies)
                gc.unfreeze()
                rows += [(title, mode, *row) for row in race.rows]
    print_table(("Map", "Mode", "Request", "Ours, ms", "Peer", "Peer, ms", "Times faster"), rows)


class Race:
    def __init__(self, streets: Streets, mode: Mode) -> None:
        self.streets, self.mode = streets, mode
        self.rows: list[tuple[str, ...]] = []
        self.peers, self.rng = Peers(streets.networks[mode]), np.random.default_rng(1)
        # A junction that was split has several nodes, so its position names none of them.
        lat_lon, nodes = self.peers.lat_lon, self.peers.connected
        _, spot, sharing = np.unique(
            lat_lon @ (1e3, np.pi), return_inverse=True, return_counts=True
        )
        nodes = nodes[sharing[spot[nodes]] == 1]
        nodes = nodes[straight_line_m(*CENTRE, *lat_lon[nodes].T) < AREA_M]
        # Nor is a place entered from a tunnel or a motorway.
        index = streets.networks[mode].index
        gaps_m = snap(streets.shapes, index, lat_lon[nodes], PLACE_PREFERENCES[mode])[:, 2]
        self.near = nodes[gaps_m < 0.01]
        self.pairs = self.rng.choice(self.near, (REQUESTS, 2), replace=False).tolist()
        self.ends = [tuple(Position(*lat_lon[n].tolist()) for n in pair) for pair in self.pairs]

    def router(self, lat_lon: np.ndarray) -> Router:
        places = [Place(id="", name="", lat=lat, lon=lon) for lat, lon in lat_lon.tolist()]
        return Router(self.streets, snap_places(self.streets, places))

    def cost(self, found: Any) -> Any:
        return np.rint(found.distance_m * 100 if self.mode == "walk" else found.duration_s * 1000)

    def one_to_many(self, count: int) -> None:
        nodes = self.rng.choice(self.near, count)
        targets = nodes[hilbert_order(*self.peers.lat_lon[nodes].T)].tolist()
        router = self.router(self.peers.lat_lon[targets])
        pinned = routingkit_cch.CCHOneToMany(self.peers.metric, targets)

        def ours(origin: Position, _: Position) -> Any:
            return router.reach(origin, mode=self.mode, max_m=ALL_IN_RANGE_M)

        def networkx(source: int, cutoff: int) -> list[int]:
            costs = nx.single_source_dijkstra_path_length(self.peers.networkx, source, cutoff)
            return [costs[target] for target in targets]

        reach, expected = ours(*self.ends[0]), np.array(pinned.distances_from(self.pairs[0][0]))
        # A few nodes lie on another street's line, or are joined only by a way far round.
        assert len(reach.slots) > 0.95 * count
        assert (self.cost(reach) == expected[reach.slots]).mean() > 0.99
        sources = [(source,) for source, _ in self.pairs]
        cut_off = [(s, max(pinned.distances_from(s))) for (s,) in sources[:SLOW_REQUESTS]]
        for source, cutoff in cut_off:
            assert networkx(source, cutoff) == list(pinned.distances_from(source))
        peers = {
            "routingkit-cch": (pinned.distances_from, sources),
            "networkx": (networkx, cut_off),
        }
        self.report(f"To {count:,} places", (ours, self.ends), peers)

    def single_route(self) -> None:
        router, query = Router(self.streets), routingkit_cch.CCHQuery(self.peers.metric)

        def ours(origin: Position, destination: Position) -> Any:
            return router.route(origin, destination, mode=self.mode)[0]

        def theirs(source: int, target: int) -> tuple[int, list[int]]:
            result = query.run(source, target)
            return result.distance, result.node_path

        costs = [self.cost(ours(*ends)) for ends in self.ends]
        assert np.mean(np.equal(costs, [theirs(*pair)[0] for pair in self.pairs])) > 0.9
        self.report("One route", (ours, self.ends), {"routingkit-cch": (theirs, self.pairs)})
        navigator = Navigator(self.streets, self.mode)
        spots = [tuple(navigator.snap(end, NEAREST, "end") for end in ends) for ends in self.ends]
        snapped = (partial(navigator.best_path, algorithm=None), spots)
        self.report(
            "One route, ends already snapped", snapped, {"routingkit-cch": (theirs, self.pairs)}
        )
        self.report("One route with steps", (lambda *ends: ours(*ends).steps, self.ends), {})

    def yen(self) -> None:
        router = Router(self.streets)

        def ours(*ends: Position) -> Any:
            return router.route(
                *ends, mode=self.mode, algorithm="yen", alternatives=2, max_overlap=1
            )

        ends, corridors = [], []
        for each, pair in zip(self.ends[: REQUESTS // 4], self.pairs, strict=False):
            costs = [self.cost(route) for route in ours(*each)]
            corridor = self.peers.corridor(*pair, max(costs[0] * CORRIDOR_SLACK, costs[-1] + 1))
            # Only equal answers are timed. scipy's graph lacks the second of two parallel arcs.
            if np.rint(csgraph.yen(*corridor, 3)).tolist() == costs:
                ends.append(each)
                corridors.append((*corridor, 3))
        assert len(ends) >= LEAST_AGREEING_SHARE * (REQUESTS // 4)
        peers = {"scipy, corridor given": (csgraph.yen, corridors)}
        self.report(f"Yen, k = 3, on {len(ends)} of {REQUESTS // 4} pairs", (ours, ends), peers)

    def search_request(self, count: int) -> None:
        """What each search asks for: every place within 5 km, and ten routes."""
        points = self.streets.shapes.point
        lat_lon = self.rng.choice(points, count) / 1e7 + self.rng.normal(0, 1e-4, (count, 2))
        router = self.router(lat_lon[hilbert_order(*lat_lon.T)])

        def ours(origin: Position, _: Position) -> int:
            reach = router.reach(origin, mode=self.mode, max_m=AREA_M)
            reach.routes(reach.slots[:: len(reach.slots) // 10 + 1].tolist())
            return len(reach.slots)

        in_range = np.median([ours(*ends) for ends in self.ends])
        self.report(f"{in_range:,.0f} of {count:,} places, ten routes", (ours, self.ends), {})

    def report(self, request: str, ours: Job, peers: dict[str, Job]) -> None:
        jobs = {"": ours} | peers
        times: dict[str, list[float]] = {name: [] for name in jobs}
        for _ in range(ROUNDS):
            for name, (call, requests) in jobs.items():
                times[name] += [cpu_s(call, *arguments) * 1000 for arguments in requests]
        ours_ms, *peers_ms = (np.median(each) for each in times.values())
        cells = [
            (n, f"{ms:.3f}", f"{ms / ours_ms:.1f}") for n, ms in zip(peers, peers_ms, strict=True)
        ]
        self.rows += [(request, f"{ours_ms:.3f}", *each) for each in cells or [("", "", "")]]


def report_building(folder: Path) -> None:
    """OSMnx reads only XML, and no clipped way. It gets the whole, walkable ways as such a file."""
    path = folder / "milan.osm.pbf"
    build_streets([folder / "munchen.osm.pbf"])  # loads the kernels
    with tempfile.TemporaryDirectory() as scratch:
        xml = Path(scratch) / "walkable.osm"
        with osmium.BackReferenceWriter(xml, ref_src=path) as writer:
            for way in osmium.FileProcessor(path).with_locations().with_filter(EntityFilter(WAY)):
                profile = rules.way_profile(dict(way.tags))
                if profile and any(profile.walk) and all(n.location.valid() for n in way.nodes):
                    writer.add(way)
        ours_s = {"Milan, walking, from PBF": cpu_s(build_streets, [path], modes=["walk"])}
        ours_s["Milan, walking, from that XML"] = cpu_s(build_streets, [xml], modes=["walk"])
        osmnx_s = cpu_s(osmnx.graph_from_xml, xml, bidirectional=True)
    rows = [
        (name, f"{s:.1f}", f"{osmnx_s:.1f}", f"{osmnx_s / s:.1f}") for name, s in ours_s.items()
    ]
    rows.append(("Milan, all three modes", f"{cpu_s(build_streets, [path]):.1f}", "", ""))
    print_table(("Build, with the hierarchy", "Ours, CPU s", "OSMnx, CPU s", "Times faster"), rows)


def cpu_s(call: Callable[..., Any], *arguments: Any, **options: Any) -> float:
    started = time.process_time()
    call(*arguments, **options)
    return time.process_time() - started
