"""The maps that routing is timed on, and the same graphs in the forms that its peers take."""

import itertools
from array import array
from dataclasses import replace
from pathlib import Path

import networkx as nx
import numpy as np
import routingkit_cch
from scipy.sparse import csgraph, csr_array
from scipy.spatial import KDTree

from indexer.arrays import Array
from indexer.osm_files import UNSHARED
from indexer.streets import rules
from indexer.streets.model import Network
from indexer.streets.osm import StreetReader
from indexer.streets.ways import Ways
from indexer.streets.weights import UNITS_PER_DEGREE

TILE_DEGREES = np.array([0.42, 0.21])  # lon, lat: a little more than the Milan extract
ID_STRIDE = 1 << 40
LINKS_PER_SIDE = 12


def tiled(path: Path, columns: int, rows: int) -> Ways:
    """Copies of an extract side by side, joined by main roads. The first stays where it is."""
    one = Ways()
    UNSHARED.read(path, StreetReader(path, one))
    ids, lon_lat = np.array(one.node_ids), np.array(one.lon_lat).reshape(-1, 2)
    shifts = [TILE_DEGREES * tile for tile in itertools.product(range(columns), range(rows))]
    by_way = ("node_counts", "profile_numbers", "name_numbers", "lengths_m", "durations_s")
    many = replace(
        one,
        **{name: getattr(one, name) * len(shifts) for name in by_way},
        ids=[way + copy * ID_STRIDE for copy in range(len(shifts)) for way in one.ids],
        node_ids=array("q", np.add.outer(np.arange(len(shifts)) * ID_STRIDE, ids).tobytes()),
        lon_lat=array("d", np.concatenate([lon_lat + shift for shift in shifts]).tobytes()),
    )
    main_road = rules.way_profile({"highway": "primary"})
    assert main_road is not None
    two_way = np.array([all(each.drive) and all(each.walk) for each in one.profiles])
    usable = np.repeat(two_way[one.profile_numbers], one.node_counts) & ~np.isnan(lon_lat[:, 0])
    for axis, step in ((0, rows), (1, 1)):
        across = np.flatnonzero(usable)[np.argsort(lon_lat[usable, 1 - axis])]
        for band in np.array_split(across, LINKS_PER_SIDE):
            out, back = band[lon_lat[band, axis].argmax()], band[lon_lat[band, axis].argmin()]
            for copy in range(len(shifts) - step):
                if shifts[copy + step][axis] > shifts[copy][axis]:
                    ends = ((out, copy), (back, copy + step))
                    nodes = [int(ids[i]) + tile * ID_STRIDE for i, tile in ends]
                    line = np.concatenate([lon_lat[i] + shifts[tile] for i, tile in ends])
                    many.add(-len(many.ids), nodes, line, main_road, "")
    return many


class Peers:
    """One mode's graph, with the cost that the mode minimises as its only weight."""

    def __init__(self, network: Network) -> None:
        graph = network.graph
        self.lat_lon = graph.point / UNITS_PER_DEGREE
        count = len(self.lat_lon)
        tail = np.repeat(np.arange(count), np.diff(graph.first_arc.astype(int)))
        # Of parallel arcs the cheapest stays. Sparse matrices would add them up.
        by_cost = np.argsort(graph.weight)
        kept = by_cost[np.unique((tail * count + graph.head)[by_cost], return_index=True)[1]]
        kept = kept[tail[kept] != graph.head[kept]]
        tail, head = tail[kept].astype(np.int32), graph.head[kept].astype(np.int32)
        cost = graph.weight[kept] >> 32

        self.matrix = csr_array((cost + 1e-6, (tail, head)), shape=(count, count))
        self.reverse = self.matrix.T.tocsr()
        piece = csgraph.connected_components(self.matrix, connection="strong")[1]
        self.connected: Array = np.flatnonzero(piece == np.bincount(piece).argmax())

        tails, heads, costs = tail.tolist(), head.tolist(), cost.tolist()
        self.networkx = nx.DiGraph()
        self.networkx.add_weighted_edges_from(zip(tails, heads, costs, strict=True))
        order = routingkit_cch.compute_order_inertial(count, tails, heads, *self.lat_lon.T.tolist())
        self.hierarchy = routingkit_cch.CCH(order, tails, heads, False)
        self.metric = routingkit_cch.CCHMetric(self.hierarchy, costs)

    def nodes_near(self, lat_lon: Array) -> Array:
        """For each row of degrees, the nearest node of the main network."""
        flat = (1, np.cos(np.radians(self.lat_lon[0, 0])))
        tree = KDTree(self.lat_lon[self.connected] * flat)
        return self.connected[tree.query(lat_lon * flat)[1]]

    def corridor(self, source: int, target: int, most: float) -> tuple[csr_array, int, int]:
        """The part of the graph that paths up to a cost can use, and the two ends in it."""
        there = csgraph.dijkstra(self.matrix, indices=source, limit=most)
        onward = csgraph.dijkstra(self.reverse, indices=target, limit=most)
        nodes = np.flatnonzero(there + onward <= most)
        return self.matrix[nodes][:, nodes], *nodes.searchsorted([source, target]).tolist()
