"""Give a pavement or cycle track with no name that of the street which it runs beside."""

import numpy as np

from indexer.arrays import Array, batches, frozen
from indexer.compiling import kernel
from indexer.streets.model import EdgeIndex, Labels, Shapes
from indexer.streets.snapping import SnapRule, edge_index, snap
from indexer.streets.weights import UNITS_PER_DEGREE, WHOLE

BESIDE_M = 25.0  # from the middle of the street
MOST_ANGLE_DEGREES = 30
SAMPLED_SHARES = np.array([0.1, 0.3, 0.5, 0.7, 0.9]) * WHOLE
LEAST_AGREEING = 3
PATHS_AT_ONCE = 100_000


def with_pavements_named(
    shapes: Shapes, labels: Labels, is_path: Array, is_street: Array
) -> Labels:
    """A path is named if, for most of its length, it is parallel to one nearest named street."""
    paths = np.flatnonzero(is_path & (labels.name == 0))
    streets = np.flatnonzero(is_street & (labels.name > 0))
    if len(paths) == 0 or len(streets) == 0:
        return labels
    index, name = edge_index(shapes, streets, np.zeros(len(streets))), labels.name.copy()
    for rows in batches(len(paths), PATHS_AT_ONCE):
        name[paths[rows]] = _names_beside(shapes, labels, index, paths[rows])
    return labels._replace(name=frozen(name, np.int32))


def _names_beside(shapes: Shapes, labels: Labels, index: EdgeIndex, paths: Array) -> Array:
    shares = np.tile(SAMPLED_SHARES, len(paths))
    points, headings = _along(shapes, np.repeat(paths, len(SAMPLED_SHARES)), shares)
    spots = snap(shapes, index, points / UNITS_PER_DEGREE, SnapRule(BESIDE_M))
    street = spots[:, 0].astype(int)
    angle = headings - _along(shapes, np.maximum(street, 0), spots[:, 1])[1]
    beside = (street >= 0) & (np.abs(np.sin(angle)) <= np.sin(np.radians(MOST_ANGLE_DEGREES)))

    votes = np.sort((labels.name[street] * beside).reshape(len(paths), -1), axis=1)
    # A name that has most of the sorted votes is the middle one.
    winner = votes[:, len(SAMPLED_SHARES) // 2]
    return np.asarray(winner * ((votes == winner[:, None]).sum(axis=1) >= LEAST_AGREEING))


def _along(shapes: Shapes, edge: Array, share: Array) -> tuple[Array, Array]:
    """The points at these shares of these edges, and the edges' headings there in radians."""
    i = _segments_at(shapes, edge, share.astype(np.int64))
    step = shapes.point[i + 1].astype(float) - shapes.point[i]
    t = (share - shapes.share[i]) / np.maximum(shapes.share[i + 1] - shapes.share[i], 1)
    points = shapes.point[i] + t[:, None] * step
    squeeze = np.cos(np.radians(points[:, 0] / UNITS_PER_DEGREE))
    return points, np.arctan2(step[:, 1] * squeeze, step[:, 0])


@kernel
def _segments_at(shapes: Shapes, edge: Array, share: Array) -> Array:
    """The point that starts the straight piece on which each spot lies."""
    points = np.empty(len(edge), np.int64)
    for row in range(len(edge)):
        point, last = shapes.first_point[edge[row]], shapes.first_point[edge[row] + 1] - 2
        while point < last and shapes.share[point + 1] <= share[row]:
            point += 1
        points[row] = point
    return points
