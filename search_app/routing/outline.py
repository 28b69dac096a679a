"""The outline of the streets that can be reached in a time.

The streets are painted onto a grid, the blocks between them are filled in, and the painted cells
become a polygon. The grid's size is capped, so the work follows the streets reached.
"""

import math
from typing import Any, NamedTuple

import numpy as np
import orjson
import shapely
from scipy import ndimage

from indexer.arrays import Array
from indexer.compiling import helper, kernel, signed
from indexer.streets.boxes import METRES_PER_UNIT
from indexer.streets.model import FERRY, FORWARD, Graph, Lanes, Shapes
from indexer.streets.snapping import Spot
from indexer.streets.weights import FAR, LOW_HALF, UNITS_PER_DEGREE, WHOLE
from search_app.routing.navigator import Navigator

SMALLEST_CELL_M, MOST_CELLS_ACROSS = 12.0, 320
FRONTAGE_M = 25.0  # beside a street counts as reached
BLOCK_M = 90.0  # and so does ground this close to streets on all sides


class Canvas(NamedTuple):
    """Where streets are painted. Positions are metres north and east of the start."""

    centre: Array  # the start, in units
    scale: Array  # metres in a unit of lat, and of lon
    extent: Array  # the least and the greatest position met so far
    blank: Array  # by cell. While it has no cells, only the extent is found.
    corner: Array
    cell_m: float


def outline(navigator: Navigator, start: Spot, max_s: float) -> dict[str, Any]:
    network, streets = navigator.network, navigator.streets
    squeeze = math.cos(math.radians(start.lat / UNITS_PER_DEGREE))
    centre, scale = np.array([start.lat, start.lon]), np.array([1, squeeze]) * METRES_PER_UNIT
    most_ms = min(int(max_s * 1000), (FAR >> 32) - 1)
    bounds = (FAR, most_ms) if network.by_length else (most_ms << 32 | LOW_HALF, LOW_HALF)
    with navigator.trip(start, None, "dijkstra") as trip:
        nodes = trip.explore(*bounds)
        nodes.sort()  # Neighbours' streets lie together in memory.

        def paint(canvas: Canvas) -> Canvas:
            _paint_reached(
                canvas, streets.shapes, streets.labels.kind, network.lanes, network.graph, nodes,
                trip.scratch.label[FORWARD], 0 if network.by_length else 32,
                start.edge, start.share, max_s * 1000.0,
            )  # fmt: skip
            return canvas

        empty = Canvas(centre, scale, np.zeros((2, 2)), np.ones((0, 0), bool), np.zeros(2), 1.0)
        low, high = paint(empty).extent
        cell_m = max(SMALLEST_CELL_M, float((high - low).max()) / MOST_CELLS_ACROSS)
        frontage, block = max(FRONTAGE_M / cell_m, 1.5), max(BLOCK_M / cell_m, 4.0)
        margin = math.ceil(frontage + block) + 2
        corner = low - margin * cell_m
        blank = np.ones(((high - corner) / cell_m).astype(int) + margin + 1, bool)
        blank[tuple((-corner / cell_m).astype(int))] = False
        paint(empty._replace(blank=blank, corner=corner, cell_m=cell_m))
    swollen = ndimage.distance_transform_edt(blank) <= frontage + block
    painted = ndimage.distance_transform_edt(swollen) > block

    def to_degrees(cells: Array) -> Array:
        return np.asarray((centre + (corner + cells[:, ::-1] * cell_m) / scale) / UNITS_PER_DEGREE)

    shape = shapely.transform(_polygon(painted), lambda cells: to_degrees(cells)[:, ::-1].round(6))
    geometry: dict[str, Any] = orjson.loads(shapely.to_geojson(shapely.orient_polygons(shape)))
    return geometry


@kernel
def _paint_reached(
    canvas: Canvas, shapes: Shapes, kind: Array, lanes: Lanes, graph: Graph, nodes: Array,
    label: Array, time_shift: int, edge: int, share: int, most_ms: float,
) -> None:  # fmt: skip
    """Follow each lane from the start, and from the labelled nodes, for the time that is left."""
    for lane in range(2 * edge, 2 * edge + 2):
        _paint_lane(canvas, shapes, kind, lanes, time_shift, lane, share, most_ms)
    for node in nodes:
        left_ms = most_ms - (label[node] + FAR >> time_shift & LOW_HALF)
        for lane in graph.lane[graph.first_arc[node] : graph.first_arc[node + 1]]:
            if lane >= 0 and left_ms >= 0:
                joins = (lane & 1) * WHOLE
                _paint_lane(canvas, shapes, kind, lanes, time_shift, signed(lane), joins, left_ms)


@helper
def _paint_lane(
    canvas: Canvas, shapes: Shapes, kind: Array, lanes: Lanes, time_shift: int,
    lane: int, joins: int, left_ms: float,
) -> None:  # fmt: skip
    if lanes.weight[lane] == FAR or kind[lane >> 1] & FERRY:
        return
    first_point, point, share = shapes
    covered = left_ms / max(lanes.weight[lane] >> time_shift & LOW_HALF, 1) * WHOLE
    low, high = (joins - covered, joins * 1.0) if lane & 1 else (joins * 1.0, joins + covered)
    for i in range(first_point[lane >> 1], first_point[(lane >> 1) + 1] - 1):
        if share[i] <= high and share[i + 1] >= low:
            span = max(share[i + 1] - share[i], 1)
            begin, end = max((low - share[i]) / span, 0.0), min((high - share[i]) / span, 1.0)
            north = (point[i, 0] - canvas.centre[0]) * canvas.scale[0]
            east = (point[i, 1] - canvas.centre[1]) * canvas.scale[1]
            rise = (point[i + 1, 0] - point[i, 0]) * canvas.scale[0]
            run = (point[i + 1, 1] - point[i, 1]) * canvas.scale[1]
            longest_m = max(abs(rise), abs(run)) * (end - begin)
            steps = 1 + int(longest_m / canvas.cell_m) if canvas.blank.size else 1
            for step in range(steps + 1):
                t = begin + (end - begin) * step / steps
                _dot(canvas, north + t * rise, east + t * run)


@helper
def _dot(canvas: Canvas, north: float, east: float) -> None:
    _, _, extent, blank, corner, cell_m = canvas
    if blank.size:
        blank[int((north - corner[0]) / cell_m), int((east - corner[1]) / cell_m)] = False
    else:
        extent[0, 0], extent[0, 1] = min(extent[0, 0], north), min(extent[0, 1], east)
        extent[1, 0], extent[1, 1] = max(extent[1, 0], north), max(extent[1, 1], east)


def _polygon(painted: Array) -> Any:
    """The painted cells as one shape, with its staircases smoothed. x is the column."""
    rows, columns = np.nonzero(np.diff(painted, axis=1))
    runs = shapely.box(columns[::2] + 1, rows[::2], columns[1::2] + 1, rows[::2] + 1)
    # Grown a little, cells that touch at a corner become one piece.
    return shapely.simplify(shapely.union_all(runs).buffer(0.1, join_style="mitre"), 0.9)
