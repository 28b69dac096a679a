"""The nearest spot on a street."""

from typing import NamedTuple

import numpy as np

from indexer.arrays import Array, frozen
from indexer.compiling import kernel, signed
from indexer.streets.boxes import METRES_PER_UNIT, box_distance_m, box_tree
from indexer.streets.model import OFF_LEVEL, SECLUDED, UNDERGROUND, EdgeIndex, Shapes
from indexer.streets.weights import UNITS_PER_DEGREE, WHOLE

# Nearer to a junction than this is at it, whichever of its edges is found first.
AT_JUNCTION_M = 0.2
# A point near a bridge or a motorway is more likely on the street beside or below it, unless it
# lies right on its line. So their handicap starts small and grows with the gap.
APART_LEAST_M, APART_PER_GAP_M, APART_MOST_M = 1.0, 10.0, 30.0


class SnapRule(NamedTuple):
    """Streets further than `limit_m` are never taken. The others compete with handicaps."""

    limit_m: float
    needs: int = 0  # CAN_LEAVE or CAN_ARRIVE
    cut_off_m: float = 0.0  # the handicap of an edge without that flag
    secluded_m: float = 0.0
    underground_m: float = 0.0


class Spot(NamedTuple):
    edge: int  # -1 when no street is near enough
    share: int
    gap_m: float
    lat: float  # in UNITS_PER_DEGREE
    lon: float
    flags: int


def edge_index(shapes: Shapes, edges: Array, flags: Array) -> EdgeIndex:
    tree = box_tree(_boxes_of(shapes, frozen(edges, np.int32)))
    return EdgeIndex(tree, frozen(edges, np.int32), frozen(flags, np.uint8))


@kernel
def _boxes_of(shapes: Shapes, edges: Array) -> Array:
    boxes = np.empty((len(edges), 4), np.int32)
    for row, edge in enumerate(edges):
        for axis in range(2):
            line = shapes.point[shapes.first_point[edge] : shapes.first_point[edge + 1], axis]
            boxes[row, axis], boxes[row, axis + 2] = line.min(), line.max()
    return boxes


def snap(shapes: Shapes, index: EdgeIndex, lat_lon: Array, preference: SnapRule) -> Array:
    """A row of Spot's fields for each row of degrees."""
    return _snap_all(shapes, index, np.array(lat_lon, float, order="C"), preference)


@kernel
def _snap_all(shapes: Shapes, index: EdgeIndex, lat_lon: Array, preference: SnapRule) -> Array:
    spots = np.empty((len(lat_lon), 6))
    for row in range(len(lat_lon)):
        lat, lon = lat_lon[row, 0], lat_lon[row, 1]
        edge, share, gap_m, lat, lon, flags = nearest(shapes, index, lat, lon, preference)
        spots[row, 0], spots[row, 1], spots[row, 2] = edge, share, gap_m
        spots[row, 3], spots[row, 4], spots[row, 5] = lat, lon, flags
    return spots


@kernel
def nearest(
    shapes: Shapes, index: EdgeIndex, lat_degrees: float, lon_degrees: float, preference: SnapRule
) -> tuple[int, int, float, float, float, int]:
    """Spot's fields for one position."""
    (first_point, point, point_share), (tree, leaf_edge, leaf_flags) = shapes, index
    limit_m, needs, cut_off_m, secluded_m, underground_m = preference
    lat, lon = lat_degrees * UNITS_PER_DEGREE, lon_degrees * UNITS_PER_DEGREE
    first_leaf, squeeze = len(tree) // 2, np.cos(np.radians(lat_degrees))
    spot, best_m = (-1, 0, np.inf, 0.0, 0.0, 0), np.inf
    stack, stack_m = np.empty(64, np.int64), np.empty(64, np.float64)
    stack[0], stack_m[0], depth = 1, box_distance_m(tree, 1, lat, lon, squeeze), 1
    while depth:
        depth -= 1
        box = stack[depth]
        if stack_m[depth] > min(best_m, limit_m):
            continue
        if box < first_leaf:
            left_m = box_distance_m(tree, 2 * box, lat, lon, squeeze)
            right_m = box_distance_m(tree, 2 * box + 1, lat, lon, squeeze)
            nearer = 2 * box + (right_m < left_m)
            stack[depth], stack_m[depth] = nearer ^ 1, max(left_m, right_m)
            stack[depth + 1], stack_m[depth + 1] = nearer, min(left_m, right_m)
            depth += 2
            continue
        edge, flags = signed(leaf_edge[box - first_leaf]), signed(leaf_flags[box - first_leaf])
        handicap_m = cut_off_m * (flags & needs != needs) + secluded_m * (flags & SECLUDED > 0)
        handicap_m += underground_m * (flags & UNDERGROUND > 0)
        is_apart = flags & (OFF_LEVEL | SECLUDED) > 0
        start, end = first_point[edge], first_point[edge + 1] - 1
        for i in range(start, end):
            north, east = lat - point[i, 0], (lon - point[i, 1]) * squeeze
            rise, run = point[i + 1, 0] - point[i, 0], point[i + 1, 1] - point[i, 1]
            across = run * squeeze
            length = max(np.sqrt(rise * rise + across * across), 1e-9)
            t = min(max((north * rise + east * across) / length**2, 0.0), 1.0)
            gap_m = np.sqrt((north - t * rise) ** 2 + (east - t * across) ** 2) * METRES_PER_UNIT
            apart_m = is_apart * min(APART_LEAST_M + APART_PER_GAP_M * gap_m, APART_MOST_M)
            if gap_m <= limit_m and gap_m + handicap_m + apart_m < best_m:
                best_m = gap_m + handicap_m + apart_m
                share = round(point_share[i] + t * (point_share[i + 1] - point_share[i]))
                if i == start and t * length * METRES_PER_UNIT < AT_JUNCTION_M:
                    share = 0
                elif i == end - 1 and (1 - t) * length * METRES_PER_UNIT < AT_JUNCTION_M:
                    share = WHOLE
                spot = (edge, share, gap_m, point[i, 0] + t * rise, point[i, 1] + t * run, flags)
    return spot
