"""Cut ways into edges at their junctions."""

from dataclasses import dataclass

import numpy as np

from indexer.arrays import Array, batches, frozen, ranges, starts_of
from indexer.geometry import straight_line_m
from indexer.progress import Advance
from indexer.records import Mode
from indexer.streets.access import DIRECTIONS
from indexer.streets.boxes import hilbert_order
from indexer.streets.model import MODES, UNDERGROUND, Labels, Shapes
from indexer.streets.nodes import Nodes, among, is_in, rows_of, take_nodes
from indexer.streets.pavements import with_pavements_named
from indexer.streets.ways import Node, Ways
from indexer.streets.weights import UNITS_PER_DEGREE, WHOLE

STEPS = 4
FASTEST_FERRY_KMH = 90.0  # a mapped duration that implies more is a slip


@dataclass(frozen=True)
class Edges:
    shapes: Shapes
    labels: Labels
    way_id: Array
    junctions: Array  # by edge: at its start, at its end
    shape_m: Array  # by edge: the length of its shape, which a graph's own lengths may not be
    speed_kmh: dict[Mode, Array]  # by edge: along, against; 0 where closed
    wait_s: dict[Mode, Array]  # by edge: at its lights and barriers, one at an end counting half
    destination_only: dict[Mode, Array]  # by lane
    setting: Array  # by edge: see Profile
    junction_id: Array  # by junction: its OpenStreetMap id
    junction_point: Array
    blocked: dict[Mode, Array]  # by junction


def cut_into_edges(ways: Ways, advance: Advance, *, overlapping: bool) -> Edges | None:
    """None when no two neighbouring nodes have locations. `overlapping` sources may repeat ways.

    It takes the ways' nodes out of `ways`, and advances STEPS times.
    """
    way_of = np.repeat(np.arange(len(ways.ids), dtype=np.int32), ways.node_counts)
    nodes, located = take_nodes(ways)
    advance(1)
    segments = _segments(ways, way_of, nodes.of_entry, located, overlapping=overlapping)
    if len(segments) == 0:
        return None
    is_bend = _degrees(nodes, segments) == 2
    starts, counts = _runs(nodes, segments, ~is_bend | among(nodes.key, ways.barriers))
    # From here on, `node` lists the nodes of each edge in turn.
    node, first, way = nodes.of_entry[ranges(starts, counts)], starts_of(counts), way_of[starts]
    del way_of, segments, starts, counts
    advance(1)

    shapes, shape_m = _shapes(nodes.point[node], first)
    profile = np.asarray(ways.profile_numbers)[way]
    setting = np.array([each.setting for each in ways.profiles], np.uint8)[profile]
    roles = np.array([(each.is_path, each.is_street) for each in ways.profiles])[profile]
    is_path, is_street = roles.T & (setting & UNDERGROUND == 0)
    labels = with_pavements_named(shapes, _labels(ways, way, shape_m), is_path, is_street)
    advance(1)

    ends = np.c_[node[first[:-1]], node[first[1:] - 1]]
    is_end = np.zeros(len(nodes.key), bool)
    is_end[ends] = True
    destination_only, wait_s = {}, {}
    for mode in MODES:
        # A gate on a junction could be meant for any of its streets, so it closes none.
        gate = among(nodes.key, _binding(ways.destination_gates, mode)) & is_bend
        gated = np.logical_or.reduceat(gate[node], first[:-1])
        destination_only[mode] = (_destination_only(ways, mode)[profile] | gated[:, None]).ravel()
        at_node_s = _waits_s(ways, nodes.key, mode)
        wait_s[mode] = np.add.reduceat(at_node_s[node], first[:-1]) - at_node_s[ends].sum(1) / 2
    advance(1)
    return Edges(
        shapes=shapes,
        labels=labels,
        way_id=np.asarray(ways.ids)[way],
        junctions=(np.cumsum(is_end, dtype=np.int32) - 1)[ends],
        shape_m=shape_m,
        speed_kmh=_speeds(ways, way, shape_m),
        wait_s=wait_s,
        destination_only=destination_only,
        setting=setting,
        junction_id=nodes.id[is_end],
        junction_point=nodes.point[is_end],
        blocked={mode: among(nodes.key, _binding(ways.barriers, mode))[is_end] for mode in MODES},
    )


def _segments(
    ways: Ways, way_of: Array, node: Array, located: Array, *, overlapping: bool
) -> Array:
    """Segment i joins entries i and i + 1."""
    joined = (way_of[:-1] == way_of[1:]) & located[:-1] & located[1:] & (node[:-1] != node[1:])
    if overlapping:
        ids, counts = np.unique(ways.ids, return_counts=True)
        repeated = np.flatnonzero(joined & is_in(np.asarray(ways.ids), ids[counts > 1])[way_of[1:]])
        rows = np.c_[np.asarray(ways.ids)[way_of[repeated]], node[repeated], node[repeated + 1]]
        joined[repeated] = False
        joined[repeated[np.unique(rows, axis=0, return_index=True)[1]]] = True
    return np.flatnonzero(joined).astype(np.int32)


def _degrees(nodes: Nodes, segments: Array) -> Array:
    degree = np.bincount(nodes.of_entry[segments], minlength=len(nodes.key))
    degree += np.bincount(nodes.of_entry[segments + 1], minlength=len(nodes.key))
    return degree


def _runs(nodes: Nodes, segments: Array, is_junction: Array) -> tuple[Array, Array]:
    """Each edge's first entry and its count of entries, with neighbouring edges together."""
    opens = np.r_[True, np.diff(segments) > 1] | is_junction[nodes.of_entry[segments]]
    starts, counts = segments[opens], np.diff(np.r_[np.flatnonzero(opens), len(segments)]) + 1
    order = hilbert_order(*nodes.point[nodes.of_entry[starts]].T)
    return starts[order], counts[order]


def _binding(modes_of: dict[Node, set[Mode]], mode: Mode) -> list[Node]:
    return [node for node, modes in modes_of.items() if mode in modes]


def _waits_s(ways: Ways, keys: Array, mode: Mode) -> Array:
    """By node of `keys`."""
    rows, on_a_way = rows_of(keys, ways.waits_s)
    wait_s = np.zeros(len(keys), np.float32)
    wait_s[rows] = np.array([each.get(mode, 0) for each in ways.waits_s.values()])[on_a_way]
    return wait_s


def _destination_only(ways: Ways, mode: Mode) -> Array:
    """By profile: along, against."""
    return np.array([[(mode, d) in p.destination_only for d in DIRECTIONS] for p in ways.profiles])


def _shapes(points: Array, first: Array) -> tuple[Shapes, Array]:
    share, shape_m = np.empty(len(points), np.int32), np.empty(len(first) - 1)
    for edges in batches(len(shape_m)):
        own = slice(first[edges.start], first[edges.stop])
        own_first = first[edges.start : edges.stop + 1] - own.start
        share[own], shape_m[edges] = _measured(points[own], own_first)
    shapes = Shapes(frozen(first, np.int64), frozen(points, np.int32), frozen(share, np.int32))
    return shapes, shape_m


def _measured(points: Array, first: Array) -> tuple[Array, Array]:
    """Each point's share of its edge, and each edge's metres."""
    lat, lon = points.T / UNITS_PER_DEGREE
    step_m = np.r_[0, straight_line_m(lat[:-1], lon[:-1], lat[1:], lon[1:])]
    step_m[first[:-1]] = 0
    run_m, counts = np.cumsum(step_m), np.diff(first)
    along_m = run_m - np.repeat(run_m[first[:-1]], counts)
    shape_m = along_m[first[1:] - 1]
    share = np.rint(along_m / np.repeat(np.maximum(shape_m, 1e-9), counts) * WHOLE)
    share[first[1:] - 1] = WHOLE
    return share, shape_m


def _labels(ways: Ways, way: Array, shape_m: Array) -> Labels:
    given_m = np.array(ways.lengths_m)[way]
    # Rounding up keeps every measured edge at least as long as the crow flies.
    length_cm = np.where(np.isnan(given_m), np.ceil(shape_m * 100), np.rint(given_m * 100))
    kinds = np.array([profile.kind for profile in ways.profiles])
    names = [name.encode() for name in ways.names]
    return Labels(
        length_cm=frozen(np.maximum(length_cm, 1), np.int32),
        kind=frozen(kinds[np.array(ways.profile_numbers)[way]], np.uint8),
        name=frozen(np.array(ways.name_numbers)[way], np.int32),
        first_byte=frozen(starts_of([len(name) for name in names]), np.int64),
        text=np.frombuffer(b"".join(names), np.uint8),
    )


def _speeds(ways: Ways, way: Array, shape_m: Array) -> dict[Mode, Array]:
    whole_way_m = np.bincount(way, shape_m)[way]
    timed_kmh = np.minimum(whole_way_m / np.array(ways.durations_s)[way] * 3.6, FASTEST_FERRY_KMH)
    profile, timed = np.array(ways.profile_numbers)[way], ~np.isnan(timed_kmh)
    speeds = {}
    for mode in MODES:
        speeds[mode] = np.array([getattr(each, mode) for each in ways.profiles], float)[profile]
        speeds[mode][timed] = (speeds[mode][timed] > 0) * timed_kmh[timed, None]
    return speeds
