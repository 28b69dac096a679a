"""One mode's graph over the shared edges."""

import numpy as np
from scipy.sparse import csgraph

from indexer.arrays import Array, starts_of
from indexer.records import Mode
from indexer.streets.boxes import hilbert_order
from indexer.streets.components import arc_matrix, connection_flags
from indexer.streets.edges import Edges
from indexer.streets.hierarchy import build_hierarchy
from indexer.streets.model import FERRY, OUTLINE, Graph, Lanes, Network, Pace
from indexer.streets.rules import WALK_KMH
from indexer.streets.snapping import edge_index
from indexer.streets.squares import needless_outlines
from indexer.streets.through_traffic import bar_through_traffic
from indexer.streets.turns import split_junctions
from indexer.streets.ways import Restriction
from indexer.streets.weights import FAR, frozen, pack, unpack

U_TURN_MS = 30_000
FEW_ONE_WAY_EDGES = 0.02  # as a share of all: a town has that few escalators and exits


def build_network(
    edges: Edges, mode: Mode, restrictions: list[Restriction]
) -> tuple[Network, int] | None:
    """The network and the count of turn restrictions in it. None if the mode has no street."""
    by_length = mode == "walk" and not _has_slow_ferry_to_avoid(edges)
    lane_weight = _lane_weights(edges, mode, by_length)
    usable = np.minimum(lane_weight[::2], lane_weight[1::2]) < FAR
    needless = needless_outlines(edges, usable)
    lane_weight.reshape(-1, 2)[needless], usable[needless] = FAR, False
    streets = np.flatnonzero(usable & (edges.labels.kind & (FERRY | OUTLINE) == 0))
    if len(streets) == 0:
        return None

    lane_node, junction = _lane_nodes(edges, edges.blocked[mode])
    has_arc, turn_arcs, restricted = lane_weight < FAR, np.zeros((0, 4), np.int64), 0
    if restrictions := [each for each in restrictions if each.mode == mode]:
        turns = split_junctions(
            edges,
            mode,
            restrictions,
            lane_weight,
            lane_node,
            first_node=len(junction),
            u_turn_weight=pack(by_length, 0, U_TURN_MS),
        )
        has_arc[turns.replaced_lanes] = False
        turn_arcs, restricted = np.array(turns.arcs, np.int64).reshape(-1, 4), turns.restrictions
        junction = np.r_[junction, np.array(turns.junctions, np.int64)]
    lane = np.flatnonzero(has_arc)
    tail, head, weight, lane = np.r_[np.c_[lane_node[lane], lane_weight[lane], lane], turn_arcs].T

    # Keep only the nodes that this mode touches.
    used = np.zeros(len(junction), bool)
    used[lane_node[np.repeat(usable, 2)]] = used[tail] = used[head] = True
    number, point = np.maximum(np.cumsum(used) - 1, 0), edges.junction_point[junction[used]]
    tail, head, lane_node = number[tail], number[head], number[lane_node]

    length_m = edges.labels.length_cm / 100
    flags = connection_flags(
        edges.shapes, Lanes(lane_weight, lane_node), length_m, tail, head, len(point)
    )
    flags |= edges.setting

    destination_only = edges.destination_only[mode] & np.repeat(usable, 2)
    arcs, lane_node, original = bar_through_traffic(
        np.c_[tail, head, weight, lane], lane_node, destination_only, len(point)
    )
    (tail, head, weight, lane), point = arcs.T, point[original]

    two_way = np.mean(lane_weight[::2] != lane_weight[1::2]) <= FEW_ONE_WAY_EDGES
    place_on_curve = np.argsort(hilbert_order(*point.T))
    hierarchy, number = build_hierarchy(
        place_on_curve, tail, head, weight, lane, two_way=bool(two_way)
    )
    network = Network(
        lanes=Lanes(frozen(lane_weight, np.int64), frozen(number[lane_node], np.uint32)),
        graph=_graph(number[tail], number[head], weight, lane, point[np.argsort(number)]),
        hierarchy=hierarchy,
        index=edge_index(edges.shapes, streets, flags[streets]),
        pace=_pace(edges, by_length, lane_weight),
        by_length=by_length,
    )
    return network, restricted


def _has_slow_ferry_to_avoid(edges: Edges) -> bool:
    """Whether the shortest walk could take a ferry though another way is quicker.

    That takes a ferry slower than a walker, which is not the only link between its shores.
    """
    speed_kmh = edges.speed_kmh["walk"].max(axis=1)
    is_open = speed_kmh > 0
    slow = is_open & (speed_kmh < WALK_KMH) & (edges.labels.kind & FERRY > 0)

    def pieces(kept: Array) -> int:
        tail, head = edges.junctions[kept].T
        return int(csgraph.connected_components(arc_matrix(tail, head, len(edges.junction_id)))[0])

    return bool(slow.any() and pieces(is_open & ~slow) - pieces(is_open) < slow.sum())


def _lane_weights(edges: Edges, mode: Mode, by_length: bool) -> Array:
    speed_kmh = edges.speed_kmh[mode].ravel()
    length_cm = np.repeat(edges.labels.length_cm, 2).astype(np.int64)
    moving_ms = length_cm * 36 / np.where(speed_kmh > 0, speed_kmh, 1)
    duration_ms = np.ceil(moving_ms + np.repeat(edges.wait_s[mode], 2) * 1000)
    return np.where(speed_kmh > 0, pack(by_length, length_cm, duration_ms.astype(np.int64)), FAR)


def _lane_nodes(edges: Edges, blocked: Array) -> tuple[Array, Array]:
    """Each lane's tail and head, and each node's junction. At a barrier, edges do not meet."""
    ends = edges.junctions.copy()
    cut = blocked[ends]
    junction = np.r_[np.arange(len(blocked)), ends[cut]]
    ends[cut] = np.arange(len(blocked), len(junction))
    return np.stack([ends, ends[:, ::-1]], axis=1).reshape(-1, 2), junction


def _graph(tail: Array, head: Array, weight: Array, lane: Array, point: Array) -> Graph:
    order = np.argsort(tail, kind="stable")
    return Graph(
        first_arc=frozen(starts_of(np.bincount(tail, minlength=len(point))), np.uint32),
        head=frozen(head[order], np.uint32),
        weight=frozen(weight[order], np.int64),
        lane=frozen(lane[order], np.int32),
        point=frozen(point, np.int32),
    )


def _pace(edges: Edges, by_length: bool, lane_weight: Array) -> Pace:
    is_open = lane_weight < FAR
    shape_m = np.maximum(np.repeat(edges.shape_m, 2)[is_open], 0.01)
    return Pace(
        *(float((cost / shape_m).min()) for cost in unpack(by_length, lane_weight[is_open]))
    )
