"""`worthwalk serve` with rival searches added, so that all share one engine and one web server.

Each gives ten stored places with their routes. None checks its parameters or corrects spelling.
"""

import argparse
import threading

import networkx as nx
import numpy as np
import routingkit_cch
from flask import Flask, Response, request
from scipy.spatial import KDTree

from benchmarks.routing_maps import Peers
from indexer.geometry import straight_line_m
from indexer.records import Position
from indexer.settings import Settings
from indexer.streets.weights import FAR
from search_app import Worthwalk
from search_app.dataset.clauses import STILL_TRADING, Json, all_of
from search_app.dataset.vocabulary import Vocabulary
from search_app.queries import SearchQuery
from search_app.ranking.paper import PaperRanker
from search_app.ranking.ranker import Ranker
from search_app.ranking.request import Ranking
from search_app.routing.navigator import LEAVING
from search_app.understanding.reader import understand
from search_app.web.server import serve

RADIUS_M = 5_000
MOST_MATCHES = 200_000


class CchQueries(threading.local):
    """They may be used only by the thread that made them."""

    def __init__(self, metric: routingkit_cch.CCHMetric) -> None:
        self.to_many = routingkit_cch.CCHOneToMany(metric, [0])
        self.to_one = routingkit_cch.CCHQuery(metric)


class Rivals:
    def __init__(self, worthwalk: Worthwalk) -> None:
        self.weights, self.snapshot = worthwalk.weights, worthwalk.snapshot()
        self.plain_index = f"{worthwalk.settings.name}.plain"
        self.router = self.snapshot.router
        self.peers = Peers(self.router.streets.networks["walk"])
        self.positions = self.snapshot.generation.positions()
        self.node_of_slot = self.peers.nodes_near(self.positions)
        self.lon_lat = self.peers.lat_lon[:, ::-1].round(6)
        every_place = self.snapshot.search(
            {"size": MOST_MATCHES, "stored_fields": "_none_", "docvalue_fields": ["id", "slot"]}
        )
        self.ids_at_node: dict[int, list[str]] = {}
        self.id_of_slot = {}
        for hit in every_place["hits"]["hits"]:
            (id,), (slot,) = hit["fields"]["id"], hit["fields"]["slot"]
            self.id_of_slot[slot] = id
            self.ids_at_node.setdefault(int(self.node_of_slot[slot]), []).append(id)
        self.flat = np.array([1, np.cos(np.radians(self.lon_lat[0, 1]))])
        self.nodes = KDTree(self.peers.lat_lon[self.peers.connected] * self.flat)
        self.queries = CchQueries(self.peers.metric)

    def plain(self, q: str, start: Position, ranker: str) -> list[Json]:
        """(a) BM25 with gauss decay on straight lines. Routes come from our own router."""
        hits = self._straight_line_hits(q, start, 10)
        navigator, doors = self.router._navigator("walk", None), self.router.anchors.doors["walk"]
        spot = navigator.snap(start, LEAVING, "start")
        slots = np.array([hit["_source"]["slot"] for hit in hits], int)
        first = np.minimum(doors.first[slots], len(doors.edge) - 1)
        ends = np.column_stack([doors.edge[first], doors.share[first], np.full(len(hits), FAR - 1)])
        lines = [line.tolist() for _, line in navigator.paths(spot.edge, spot.share, ends)]
        return _features(hits, lines)

    def cch(self, q: str, start: Position, ranker: str) -> list[Json]:
        """(b) Fetch the matches, measure them with routingkit-cch, inject a map."""
        scorer, source = self._ranker(q, ranker), self._node_near(start)
        matches = self.snapshot.client.search(
            index=self.snapshot.generation.places_index,
            body={
                "query": all_of([scorer.matches(), _within(start)]),
                "size": MOST_MATCHES,
                "sort": ["_doc"],
                "stored_fields": "_none_",
                "docvalue_fields": ["slot"],
            },
            filter_path="hits.hits.fields.slot",
        ).get("hits", {"hits": []})
        slots = [hit["fields"]["slot"][0] for hit in matches["hits"]]
        self.queries.to_many.repin_targets(self.node_of_slot[slots].tolist() or [source])
        metres = {
            self.id_of_slot[slot]: cm // 100
            for slot, cm in zip(slots, self.queries.to_many.distances_from(source), strict=False)
            if cm is not None and cm <= RADIUS_M * 100
        }
        hits = self._scored_by_map(scorer, start, metres)
        return _features(hits, [self._cch_line(source, hit) for hit in hits])

    def networkx(self, q: str, start: Position, ranker: str) -> list[Json]:
        """(c) Dijkstra in networkx, and a map of every place in range."""
        before, cms = nx.dijkstra_predecessor_and_distance(
            self.peers.networkx, self._node_near(start), cutoff=RADIUS_M * 100
        )
        metres = {
            id: cm // 100 for node, cm in cms.items() for id in self.ids_at_node.get(node, ())
        }
        hits, lines = self._scored_by_map(self._ranker(q, ranker), start, metres), []
        for hit in hits:
            path = [int(self.node_of_slot[hit["_source"]["slot"]])]
            while cms[path[-1]]:
                path.append(before[path[-1]][0])
            lines.append(self.lon_lat[path[::-1]].tolist())
        return _features(hits, lines)

    def first_page(self, q: str, start: Position, ranker: str) -> list[Json]:
        return self.shortcut(q, start, ranker, size=10)

    def shortcut(self, q: str, start: Position, ranker: str, size: int = 100) -> list[Json]:
        """Our own ranker on straight lines, then its top hundred rescored by street distance."""
        query = self._ranker(q, ranker).query([_within(start), STILL_TRADING], start._asdict())
        hits = self.snapshot.search({"query": query, "size": size})["hits"]["hits"]
        by_slot = {hit["_source"]["slot"]: hit for hit in hits}
        reach = self.router.reach(start, max_m=RADIUS_M, slots=by_slot)
        lines_m = straight_line_m(*start, *self.positions[reach.slots].T)
        changes = self._w_dist(np.rint(reach.distance_m), ranker) / self._w_dist(lines_m, ranker)
        pool = [
            by_slot[slot] | {"_score": by_slot[slot]["_score"] * change}
            for slot, change in zip(reach.slots.tolist(), changes.tolist(), strict=True)
        ]
        best = sorted(pool, key=lambda hit: -hit["_score"])[:10]
        routes = reach.routes([hit["_source"]["slot"] for hit in best])
        return _features(best, [route.coordinates.tolist() for route in routes])

    def _w_dist(self, metres: np.ndarray, ranker: str) -> np.ndarray:
        if ranker == "paper":
            return 1.0 + (metres <= 2_000) + (metres <= 1_000)
        return 1 / np.sqrt(1 + metres / self.weights.walk_scale_m)

    def _straight_line_hits(self, q: str, start: Position, size: int) -> list[Json]:
        decay = {"gauss": {"location": {"origin": start._asdict(), "scale": "2km"}}}
        matching = {"bool": {"must": {"match": {"text": q}}, "filter": _within(start)}}
        body = {"query": {"function_score": {"query": matching, **decay}}, "size": size}
        return self.snapshot.client.search(index=self.plain_index, body=body)["hits"]["hits"]

    def _ranker(self, q: str, name: str) -> Ranker:
        vocabulary, count = self.snapshot.cached(Vocabulary), self.snapshot.generation.place_count
        words = vocabulary.words(q)
        if name == "paper":
            return PaperRanker(words, count)
        query = SearchQuery(q=q)
        return Ranking.of(
            self.snapshot, query, understand(self.snapshot, query), self.weights
        ).ranker

    def _scored_by_map(self, scorer, start: Position, metres: Json) -> list[Json]:
        query = scorer.query([_within(start), STILL_TRADING], {"distances": metres})
        return self.snapshot.search({"query": query, "sort": ["_score", "id"]})["hits"]["hits"]

    def _node_near(self, start: Position) -> int:
        return int(self.peers.connected[self.nodes.query(self.flat * start)[1]])

    def _cch_line(self, source: int, hit: Json) -> list[list[float]]:
        target = int(self.node_of_slot[hit["_source"]["slot"]])
        return self.lon_lat[self.queries.to_one.run(source, target).node_path].tolist()


def _within(start: Position) -> Json:
    return {"geo_distance": {"distance": RADIUS_M, "location": start._asdict()}}


def _features(hits: list[Json], lines: list[list[list[float]]]) -> list[Json]:
    return [
        {"id": hit["_id"], "properties": hit["_source"], "score": hit["_score"], "route": line}
        for hit, line in zip(hits, lines, strict=True)
    ]


def create_app_with_rivals(worthwalk: Worthwalk) -> Flask:
    from search_app.web.api import json_response
    from search_app.web.app import create_app

    app, rivals = create_app(worthwalk), Rivals(worthwalk)

    @app.get("/rival/<name>")
    def rival(name: str) -> Response:
        start = Position(float(request.args["lat"]), float(request.args["lon"]))
        found = getattr(rivals, name)(request.args["q"], start, request.args["ranker"])
        return json_response({"features": found})

    return app


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    for flag in ("--port", "--workers", "--name", "--home", "--es-url"):
        parser.add_argument(flag)
    given = parser.parse_args()
    settings = Settings.from_environment(name=given.name, home=given.home, es_url=given.es_url)
    serve(settings, port=int(given.port), make_app=create_app_with_rivals)
