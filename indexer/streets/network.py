"""One mode's graph over the shared edges."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csgraph

from indexer.arrays import Array, frozen, starts_of
from indexer.progress import Progress
from indexer.records import Mode
from indexer.spilling import release, spilled
from indexer.streets.boxes import hilbert_order
from indexer.streets.components import arc_matrix, connection_flags
from indexer.streets.edges import Edges
from indexer.streets.hierarchy import build_hierarchy, inverse_of
from indexer.streets.model import (
    ACTIVITIES,
    FERRY,
    OUTLINE,
    Arcs,
    EdgeIndex,
    Graph,
    Lanes,
    Network,
    Pace,
)
from indexer.streets.rules import WALK_KMH
from indexer.streets.snapping import edge_index
from indexer.streets.squares import needless_outlines
from indexer.streets.through_traffic import bar_through_traffic
from indexer.streets.turns import split_junctions
from indexer.streets.ways import Restriction
from indexer.streets.weights import FAR, pack, unpack

U_TURN_MS = 30_000
FEW_ONE_WAY_EDGES = 0.02  # as a share of all: a town has that few escalators and exits


class Wiring(NamedTuple):
    """A mode's nodes and arcs."""

    arcs: Arcs
    lane_node: Array  # by lane: tail, head
    point: Array  # by node

    def in_order(self, order: Array) -> "Wiring":
        number = inverse_of(order)
        return Wiring(self.arcs.renumbered(number), number[self.lane_node], self.point[order])


def build_network(
    edges: Edges,
    mode: Mode,
    restrictions: list[Restriction],
    scratch: Path | None,
    progress: Progress,
) -> tuple[Network, int] | None:
    """The network and the count of turn restrictions in it. None if the mode has no street."""
    with progress(f"Applying the rules for {ACTIVITIES[mode]}", 4) as advance:
        by_length = mode == "walk" and not _has_slow_ferry_to_avoid(edges)
        lane_weight = _lane_weights(edges, mode, by_length)
        usable = np.minimum(lane_weight[::2], lane_weight[1::2]) < FAR
        needless = needless_outlines(edges, usable)
        lane_weight.reshape(-1, 2)[needless], usable[needless] = FAR, False
        streets = np.flatnonzero(usable & (edges.labels.kind & (FERRY | OUTLINE) == 0))
        if len(streets) == 0:
            return None
        pace = _pace(edges, by_length, lane_weight)
        advance(1)

        own = [each for each in restrictions if each.mode == mode]
        wiring, restricted = _wired(edges, mode, own, lane_weight, by_length)
        release(edges)
        advance(1)

        index = spilled(_index(edges, streets, lane_weight, wiring), scratch)
        advance(1)

        wiring = _staged(wiring, edges.destination_only[mode] & np.repeat(usable, 2))
        wiring = wiring.in_order(hilbert_order(*wiring.point.T))
        release(edges)
        advance(1)

    with progress(f"Preparing routes for {ACTIVITIES[mode]}", len(wiring.point)) as advance:
        two_way = bool(np.mean(lane_weight[::2] != lane_weight[1::2]) <= FEW_ONE_WAY_EDGES)
        hierarchy, number = build_hierarchy(
            len(wiring.point), wiring.arcs, advance, two_way=two_way
        )
        hierarchy, wiring = spilled(hierarchy, scratch), wiring.in_order(inverse_of(number))
        lanes = Lanes(frozen(lane_weight, np.int64), frozen(wiring.lane_node, np.uint32))
        network = Network(lanes, _graph(wiring), hierarchy, index, pace, by_length)
        return spilled(network, scratch), restricted


def _wired(
    edges: Edges, mode: Mode, restrictions: list[Restriction], lane_weight: Array, by_length: bool
) -> tuple[Wiring, int]:
    """With barriers and turn restrictions, and the count of those that fitted the streets."""
    lane_node, junction = _lane_nodes(edges, edges.blocked[mode])
    has_arc, turn_arcs, restricted = lane_weight < FAR, [], 0
    usable = np.repeat(has_arc[::2] | has_arc[1::2], 2)
    if restrictions:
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
        turn_arcs, restricted = [turns.arcs], turns.restrictions
        junction = np.r_[junction, np.array(turns.junctions, np.int64)]
    lane = np.flatnonzero(has_arc)
    arcs = Arcs.joined(
        Arcs(lane_node[lane, 0], lane_node[lane, 1], lane_weight[lane], lane), *turn_arcs
    )

    # Keep only the nodes that this mode touches.
    used = np.zeros(len(junction), bool)
    used[lane_node[usable]] = used[arcs.tail] = used[arcs.head] = True
    number = np.maximum(np.cumsum(used, dtype=np.int32) - 1, 0)
    point = edges.junction_point[junction[used]]
    return Wiring(arcs.renumbered(number), number[lane_node], point), restricted


def _index(edges: Edges, streets: Array, lane_weight: Array, wiring: Wiring) -> EdgeIndex:
    lanes, length_m = Lanes(lane_weight, wiring.lane_node), edges.labels.length_cm / 100
    tail, head, _, _ = wiring.arcs
    flags = connection_flags(edges.shapes, lanes, length_m, tail, head, len(wiring.point))
    return edge_index(edges.shapes, streets, (flags | edges.setting)[streets])


def _staged(wiring: Wiring, destination_only: Array) -> Wiring:
    arcs, lane_node, original = bar_through_traffic(
        wiring.arcs, wiring.lane_node, destination_only, len(wiring.point)
    )
    return Wiring(arcs, lane_node, wiring.point[original])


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


def _graph(wiring: Wiring) -> Graph:
    (tail, head, weight, lane), _, point = wiring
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
