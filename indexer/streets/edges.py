"""Cut ways into edges at their junctions."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from indexer.arrays import Array, ranges, starts_of
from indexer.geometry import straight_line_m
from indexer.records import Mode
from indexer.streets.access import DIRECTIONS
from indexer.streets.boxes import hilbert_order
from indexer.streets.model import MODES, UNDERGROUND, Labels, Shapes
from indexer.streets.pavements import with_pavements_named
from indexer.streets.ways import Node, Ways
from indexer.streets.weights import UNITS_PER_DEGREE, WHOLE, frozen

ODD_MULTIPLIER = -0x61C8864680B583EB  # spreads ids over all 64 bits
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


def cut_into_edges(ways: Ways, *, overlapping: bool) -> Edges | None:
    """None when no two neighbouring nodes have locations. `overlapping` sources may repeat ways."""
    way_of = np.repeat(np.arange(len(ways.ids)), ways.node_counts)
    node_ids = np.asarray(ways.node_ids)
    points, located = _points(ways, node_ids)
    keys, sample, node = np.unique(_keys(node_ids, points), return_index=True, return_inverse=True)

    # Segment i joins entries i and i + 1 of the ways' nodes.
    joined = (way_of[:-1] == way_of[1:]) & located[:-1] & located[1:] & (node[:-1] != node[1:])
    segments = np.flatnonzero(joined)
    if overlapping:
        rows = np.c_[np.array(ways.ids)[way_of[segments]], node[segments], node[segments + 1]]
        segments = segments[np.sort(np.unique(rows, axis=0, return_index=True)[1])]
    if len(segments) == 0:
        return None

    degree = np.bincount(np.r_[node[segments], node[segments + 1]], minlength=len(keys))
    is_junction = (degree != 2) | _among(keys, ways.barriers)
    opens = np.r_[True, np.diff(segments) > 1] | is_junction[node[segments]]
    starts, counts = segments[opens], np.diff(np.r_[np.flatnonzero(opens), len(segments)]) + 1
    order = hilbert_order(*points[starts].T)
    starts, counts = starts[order], counts[order]
    entries, first, way = ranges(starts, counts), starts_of(counts), way_of[starts]

    shapes, shape_m = _shapes(points[entries], first)
    ends = np.c_[node[starts], node[starts + counts - 1]]
    junction_nodes, junctions = np.unique(ends, return_inverse=True)
    profile = np.array(ways.profile_numbers)[way]
    setting = np.array([each.setting for each in ways.profiles], np.uint8)[profile]
    roles = np.array([(each.is_path, each.is_street) for each in ways.profiles])[profile]
    is_path, is_street = roles.T & (setting & UNDERGROUND == 0)
    destination_only = {}
    for mode in MODES:
        # A gate on a junction could be meant for any of its streets, so it closes none.
        gate = _among(keys, _binding(ways.destination_gates, mode)) & (degree == 2)
        gated = np.logical_or.reduceat(gate[node[entries]], first[:-1])
        destination_only[mode] = (_destination_only(ways, mode)[profile] | gated[:, None]).ravel()
    return Edges(
        shapes=shapes,
        labels=with_pavements_named(shapes, _labels(ways, way, shape_m), is_path, is_street),
        way_id=np.array(ways.ids)[way],
        junctions=junctions.reshape(-1, 2),
        shape_m=shape_m,
        speed_kmh=_speeds(ways, way, shape_m),
        wait_s={
            mode: np.add.reduceat(wait_s[node[entries]], first[:-1]) - wait_s[ends].sum(axis=1) / 2
            for mode, wait_s in _waits_s(ways, keys).items()
        },
        destination_only=destination_only,
        setting=setting,
        junction_id=node_ids[sample[junction_nodes]],
        junction_point=points[sample[junction_nodes]],
        blocked={
            mode: _among(keys[junction_nodes], _binding(ways.barriers, mode)) for mode in MODES
        },
    )


def _points(ways: Ways, node_ids: Array) -> tuple[Array, Array]:
    """Each entry's point, and whether it has one. One file may hold the node another lacks."""
    lat_lon = np.array(ways.lon_lat).reshape(-1, 2)[:, ::-1]
    lost = np.isnan(lat_lon[:, 0])
    donors = np.flatnonzero(~lost & np.isin(node_ids, node_ids[lost]))
    known = dict(zip(node_ids[donors].tolist(), donors.tolist(), strict=True))
    if known:
        takers = np.flatnonzero(lost)
        lat_lon[takers] = lat_lon[[known.get(node_ids[each], each) for each in takers.tolist()]]
    points = np.rint(np.nan_to_num(lat_lon) * UNITS_PER_DEGREE).astype(np.int32)
    return points, ~np.isnan(lat_lon[:, 0])


def _keys(node_ids: Array, points: Array) -> Array:
    lat, lon = points.astype(np.int64).T
    return np.asarray(node_ids * ODD_MULTIPLIER + (lat << 32) + lon)


def _among(keys: Array, nodes: Iterable[Node]) -> Array:
    table = np.array(list(nodes), np.int64).reshape(-1, 3)
    wanted = np.unique(_keys(table[:, 0], table[:, 1:]))
    return np.searchsorted(wanted, keys, "right") > np.searchsorted(wanted, keys)


def _binding(modes_of: dict[Node, set[Mode]], mode: Mode) -> list[Node]:
    return [node for node, modes in modes_of.items() if mode in modes]


def _waits_s(ways: Ways, keys: Array) -> dict[Mode, Array]:
    """By node of `keys`."""
    table = np.array(list(ways.waits_s), np.int64).reshape(-1, 3)
    wanted = _keys(table[:, 0], table[:, 1:])
    at = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    on_a_way = keys[at] == wanted
    return {
        mode: np.bincount(at, on_a_way * [w.get(mode, 0) for w in ways.waits_s.values()], len(keys))
        for mode in MODES
    }


def _destination_only(ways: Ways, mode: Mode) -> Array:
    """By profile: along, against."""
    return np.array([[(mode, d) in p.destination_only for d in DIRECTIONS] for p in ways.profiles])


def _shapes(points: Array, first: Array) -> tuple[Shapes, Array]:
    lat, lon = points.T / UNITS_PER_DEGREE
    step_m = np.r_[0, straight_line_m(lat[:-1], lon[:-1], lat[1:], lon[1:])]
    step_m[first[:-1]] = 0
    run_m, counts = np.cumsum(step_m), np.diff(first)
    along_m = run_m - np.repeat(run_m[first[:-1]], counts)
    shape_m = along_m[first[1:] - 1]
    share = np.rint(along_m / np.repeat(np.maximum(shape_m, 1e-9), counts) * WHOLE)
    share[first[1:] - 1] = WHOLE
    shapes = Shapes(frozen(first, np.int64), frozen(points, np.int32), frozen(share, np.int32))
    return shapes, shape_m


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
