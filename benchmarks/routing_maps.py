"""A street graph in the forms that routing's peers take."""

import networkx as nx
import numpy as np
import routingkit_cch
from scipy.sparse import csgraph, csr_array
from scipy.spatial import KDTree

from indexer.arrays import Array
from indexer.streets.model import Network
from indexer.streets.weights import UNITS_PER_DEGREE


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
