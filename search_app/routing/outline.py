"""The outline of the streets that can be reached in a time.

The streets are painted onto a grid, the blocks between them are filled in, and the painted cells
become a polygon. The grid's size is capped, so the work follows the streets reached.
"""

import math
from typing import Any

import numpy as np
import orjson
import shapely
from scipy import ndimage

from indexer.arrays import Array, ranges
from indexer.streets.boxes import METRES_PER_UNIT
from indexer.streets.model import FERRY, FORWARD
from indexer.streets.snapping import Spot
from indexer.streets.weights import FAR, LOW_HALF, UNITS_PER_DEGREE, WHOLE, unpack
from search_app.routing.navigator import Navigator

SMALLEST_CELL_M, MOST_CELLS_ACROSS = 12.0, 320
FRONTAGE_M = 25.0  # beside a street counts as reached
BLOCK_M = 90.0  # and so does ground this close to streets on all sides


def outline(navigator: Navigator, start: Spot, max_s: float) -> dict[str, Any]:
    edge, low, high = _stretches(navigator, start, max_s)
    on_land = navigator.streets.labels.kind[edge] & FERRY == 0
    squeeze = math.cos(math.radians(start.lat / UNITS_PER_DEGREE))
    centre, scale = np.array([start.lat, start.lon]), np.array([1, squeeze]) * METRES_PER_UNIT
    starts, ends = (
        np.r_[(points - centre) * scale, [[0, 0]]]
        for points in _segments(navigator, edge[on_land], low[on_land], high[on_land])
    )
    painted, corner, cell_m = _paint(starts, ends)

    def to_degrees(cells: Array) -> Array:
        return np.asarray((centre + (corner + cells[:, ::-1] * cell_m) / scale) / UNITS_PER_DEGREE)

    shape = shapely.transform(_polygon(painted), lambda cells: to_degrees(cells)[:, ::-1].round(6))
    geometry: dict[str, Any] = orjson.loads(shapely.to_geojson(shapely.orient_polygons(shape)))
    return geometry


def _stretches(navigator: Navigator, start: Spot, max_s: float) -> tuple[Array, Array, Array]:
    """Edges, with the lowest and highest share of each that is reached."""
    network = navigator.network
    by_length, graph, lanes = network.by_length, network.graph, network.lanes
    most_ms = min(int(max_s * 1000), (FAR >> 32) - 1)
    bounds = (FAR, most_ms) if by_length else (most_ms << 32 | LOW_HALF, LOW_HALF)
    with navigator.trip(start, None, "dijkstra") as trip:
        nodes = trip.explore(*bounds)
        spent_s = unpack(by_length, trip.scratch.label[FORWARD, nodes] + FAR)[1]
    first, last = (graph.first_arc[nodes + i].astype(np.int64) for i in (0, 1))
    lane, left_s = graph.lane[ranges(first, last - first)], np.repeat(max_s - spent_s, last - first)
    joins = np.r_[(lane & 1) * float(WHOLE), start.share, start.share]
    lane, left_s = np.r_[lane, 2 * start.edge, 2 * start.edge + 1], np.r_[left_s, max_s, max_s]
    kept = (lane >= 0) & (left_s >= 0) & (lanes.weight[lane] < FAR)
    lane, joins = lane[kept], joins[kept]
    covered = left_s[kept] / unpack(by_length, lanes.weight[lane])[1] * WHOLE
    stops = np.clip(joins + covered * (1 - 2 * (lane & 1)), 0, WHOLE)
    return lane >> 1, np.minimum(joins, stops), np.maximum(joins, stops)


def _segments(navigator: Navigator, edge: Array, low: Array, high: Array) -> list[Array]:
    """The start and end points of the straight pieces of those stretches."""
    first_point, point, share = navigator.streets.shapes
    counts = first_point[edge + 1] - first_point[edge] - 1
    i, low, high = (
        ranges(first_point[edge], counts),
        np.repeat(low, counts),
        np.repeat(high, counts),
    )
    kept = (share[i] <= high) & (share[i + 1] >= low)
    i, span = i[kept], np.maximum(share[i + 1] - share[i], 1)[kept]
    return [
        point[i]
        + np.clip((limit[kept] - share[i]) / span, 0, 1)[:, None] * (point[i + 1] - point[i])
        for limit in (low, high)
    ]


def _paint(starts: Array, ends: Array) -> tuple[Array, Array, float]:
    """The grid, its south-west corner in metres, and the size of a cell."""
    points = np.r_[starts, ends]
    cell_m = max(SMALLEST_CELL_M, float(np.ptp(points, axis=0).max()) / MOST_CELLS_ACROSS)
    frontage, block = max(FRONTAGE_M / cell_m, 1.5), max(BLOCK_M / cell_m, 4.0)
    margin = math.ceil(frontage + block) + 2
    corner = points.min(axis=0) - margin * cell_m

    counts = (np.abs(ends - starts).max(axis=1) // cell_m).astype(int) + 2
    t = ranges(np.zeros_like(counts), counts) / np.repeat(counts - 1, counts)
    dots = np.repeat(starts, counts, axis=0) + t[:, None] * np.repeat(ends - starts, counts, axis=0)
    cells = ((dots - corner) / cell_m).astype(int)
    blank = np.ones(cells.max(axis=0) + margin + 1, bool)
    blank[cells[:, 0], cells[:, 1]] = False
    swollen = ndimage.distance_transform_edt(blank) <= frontage + block
    return ndimage.distance_transform_edt(swollen) > block, corner, cell_m


def _polygon(painted: Array) -> Any:
    """The painted cells as one shape, with its staircases smoothed. x is the column."""
    rows, columns = np.nonzero(np.diff(painted, axis=1))
    runs = shapely.box(columns[::2] + 1, rows[::2], columns[1::2] + 1, rows[::2] + 1)
    # Grown a little, cells that touch at a corner become one piece.
    return shapely.simplify(shapely.union_all(runs).buffer(0.1, join_style="mitre"), 0.9)
