"""Streets for destination traffic, built into the graph so that no route merely passes through.

A trip has three stages: leaving such streets, public streets, and arriving by such streets. Their
nodes get one copy for leaving and one for arriving, and free arcs lead from each stage to the next
but never back. A public street that only such streets lead to counts as one of them.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csgraph

from indexer.arrays import Array
from indexer.streets.components import arc_matrix, reached_from
from indexer.streets.model import Arcs


class Staged(NamedTuple):
    arcs: Arcs
    lane_node: Array  # by lane: its tail for a trip that ends on it, its head for one that starts
    original: Array  # by node: the node that it is, or is a copy of


def bar_through_traffic(
    arcs: Arcs, lane_node: Array, destination_only: Array, node_count: int
) -> Staged:
    """`destination_only` goes by lane."""
    tail, head, _, lane = arcs
    barred = (lane >= 0) & destination_only[lane]
    if not barred.any():
        return Staged(arcs, lane_node, np.arange(node_count))
    shut_in, shut_out = _behind_barred_arcs(tail, head, barred, node_count)
    starts_inside = destination_only | shut_in[lane_node[:, 1]]
    ends_inside = destination_only | shut_out[lane_node[:, 0]]

    # At a restricted junction, an arc with no lane is the last step to a lane's own tail.
    end_tails = np.zeros(node_count, bool)
    end_tails[lane_node[ends_inside, 0]] = True
    leaving = arcs.only(barred | shut_in[tail])
    arriving = arcs.only(barred | shut_out[head] | ((lane < 0) & end_tails[head]))

    left = np.unique(np.r_[leaving.tail, leaving.head, lane_node[starts_inside, 1]])
    entered = np.unique(np.r_[arriving.tail, arriving.head, lane_node[ends_inside, 0]])
    leaving_copy, arriving_copy = np.arange(node_count), np.arange(node_count)
    leaving_copy[left] = node_count + np.arange(len(left))
    arriving_copy[entered] = node_count + len(left) + np.arange(len(entered))
    tail, head = np.r_[leaving_copy[left], entered], np.r_[left, arriving_copy[entered]]
    free_arcs = Arcs(tail, head, np.zeros_like(tail), np.full_like(tail, -1))
    copies = leaving.renumbered(leaving_copy), arriving.renumbered(arriving_copy)

    lane_node = lane_node.copy()
    lane_node[ends_inside, 0] = arriving_copy[lane_node[ends_inside, 0]]
    lane_node[starts_inside, 1] = leaving_copy[lane_node[starts_inside, 1]]
    original = np.r_[np.arange(node_count), left, entered]
    return Staged(Arcs.joined(arcs.only(~barred), *copies, free_arcs), lane_node, original)


def _behind_barred_arcs(
    tail: Array, head: Array, barred: Array, node_count: int
) -> tuple[Array, Array]:
    """The nodes that need a barred arc to get to the public core, and to be reached from it."""
    every = arc_matrix(tail, head, node_count)
    public = arc_matrix(tail[~barred], head[~barred], node_count)
    piece = csgraph.connected_components(every, connection="weak")[1]
    loop = csgraph.connected_components(public, connection="strong")[1]
    # A piece's core is its largest part in which public arcs lead from every node to every other.
    largest_first = np.argsort(-np.bincount(loop)[loop], kind="stable")
    core = largest_first[np.unique(piece[largest_first], return_index=True)[1]]
    return (
        reached_from(every.T, core) & ~reached_from(public.T, core),
        reached_from(every, core) & ~reached_from(public, core),
    )
