"""Tell networks in their own right, such as towns and islands, from cut-off fragments.

A fragment is small, and lies close to a network at least twice its length: a path whose link is
not mapped, a yard behind a locked gate, a street that an extract's border cut.
"""

import numpy as np
from scipy.sparse import csgraph, csr_array

from indexer.arrays import Array
from indexer.streets.model import CAN_ARRIVE, CAN_LEAVE, Lanes, Shapes
from indexer.streets.snapping import SnapRule, edge_index, snap
from indexer.streets.weights import FAR, UNITS_PER_DEGREE

NEVER_A_FRAGMENT_M = 10_000
CLOSE_M = 100.0
SCRAP_M, CLOSE_TO_A_SCRAP_M = 1_000, 400.0


def connection_flags(
    shapes: Shapes, lanes: Lanes, length_m: Array, tail: Array, head: Array, node_count: int
) -> Array:
    """CAN_LEAVE and CAN_ARRIVE for each edge."""
    is_open = lanes.weight < FAR
    edge = (np.flatnonzero(is_open) // 2).astype(np.int32)
    lane_tail, lane_head = lanes.node[is_open].T
    lane_m = length_m[edge] / np.bincount(edge)[edge]

    # Lanes count as links too: at a restricted junction no arc may leave their tails.
    links = arc_matrix(np.r_[tail, lane_tail], np.r_[head, lane_head], node_count)
    count, piece = csgraph.connected_components(links, connection="weak")
    del links
    piece_m = np.bincount(piece[lane_head], lane_m, count)
    stands_alone = _stand_alone(shapes, edge, piece[lane_head], piece_m)

    # A network's core is its longest part in which every node leads to every other.
    arcs = arc_matrix(tail, head, node_count)
    count, loop = csgraph.connected_components(arcs, connection="strong")
    cyclic = np.bincount(loop, minlength=count) > 1
    loop_m = (np.bincount(loop[lane_head], lane_m, count) * cyclic)[loop]
    longest_m = np.zeros(len(piece_m))
    np.maximum.at(longest_m, piece, loop_m)
    core = np.flatnonzero(stands_alone[piece] & (loop_m == longest_m[piece]))

    flags = np.zeros(len(length_m), np.uint8)
    flags[edge[reached_from(arcs.T, core)[lane_head]]] |= CAN_LEAVE
    flags[edge[reached_from(arcs, core)[lane_tail]]] |= CAN_ARRIVE
    return flags


def arc_matrix(tail: Array, head: Array, node_count: int) -> csr_array:
    return csr_array((np.ones(len(tail), bool), (tail, head)), shape=(node_count, node_count))


def reached_from(arcs: csr_array, sources: Array) -> Array:
    """A search from one further node, which has an arc to each source."""
    arcs, root = csr_array(arcs), arcs.shape[0]
    first = np.append(arcs.indptr, np.array(arcs.nnz + len(sources), arcs.indptr.dtype))
    heads = np.concatenate([arcs.indices, sources], dtype=arcs.indices.dtype)
    rooted = csr_array((np.ones(len(heads)), heads, first), shape=(root + 1, root + 1))
    reached = np.zeros(root + 1, bool)
    reached[csgraph.breadth_first_order(rooted, root, return_predecessors=False)] = True
    return reached[:root]


def _stand_alone(shapes: Shapes, edge: Array, piece: Array, piece_m: Array) -> Array:
    """Accept the longest undecided pieces, drop the fragments beside them, and repeat."""
    accepted, undecided = np.zeros(len(piece_m), bool), piece_m > 0
    while undecided.any():
        newly = undecided & (piece_m >= min(NEVER_A_FRAGMENT_M, piece_m[undecided].max() / 2))
        accepted |= newly
        undecided &= ~newly
        members = np.flatnonzero(np.bincount(edge[newly[piece]]))
        index = edge_index(shapes, members, np.zeros(len(members)))
        asking = undecided[piece]
        for point in (shapes.first_point[edge[asking]], shapes.first_point[edge[asking] + 1] - 1):
            lat_lon = shapes.point[point] / UNITS_PER_DEGREE
            gap_m = snap(shapes, index, lat_lon, SnapRule(CLOSE_TO_A_SCRAP_M))[:, 2]
            close_m = np.where(piece_m[piece[asking]] < SCRAP_M, CLOSE_TO_A_SCRAP_M, CLOSE_M)
            undecided[piece[asking][gap_m <= close_m]] = False
    return accepted
