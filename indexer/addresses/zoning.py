"""Which areas a position lies in."""

from collections.abc import Callable

import numpy as np
import shapely

from indexer.addresses.tables import GUESSED, LEVELS, NONE, UNKNOWN
from indexer.arrays import Array


def zones_at(
    degrees: Array,
    levels: Array,
    certainties: Array,
    boxes: Array,
    shape_of: Callable[[int], shapely.Geometry],
) -> Array:
    """For each position, its area at each level. `boxes` are south, west, north, east in degrees.

    A surer shape wins, then the smaller. Among guesses, the one whose middle is relatively nearest.
    """
    zones = np.full((len(degrees), LEVELS), NONE, np.int32)
    if not len(degrees):
        return zones
    best = np.full(zones.shape, np.inf, np.float32)
    order = degrees[:, 1].argsort()
    lat, lon = np.ascontiguousarray(degrees[order].T)
    overlaps = (boxes[:, :2] <= degrees.max(axis=0)) & (boxes[:, 2:] >= degrees.min(axis=0))
    for area in np.flatnonzero(overlaps.all(axis=1) & (certainties != UNKNOWN)).tolist():
        south, west, north, east = boxes[area].tolist()
        first, last = lon.searchsorted(west), lon.searchsorted(east, "right")
        rows = first + np.flatnonzero((lat[first:last] >= south) & (lat[first:last] <= north))
        rows = rows[shapely.intersects_xy(shape := shape_of(area), lon[rows], lat[rows])]
        if not len(rows):
            continue
        if certainties[area] == GUESSED:
            upwards = (lat[rows] - (south + north) / 2) / (north - south)
            doubt = np.hypot(upwards, (lon[rows] - (west + east) / 2) / (east - west))
        else:
            doubt = np.full(len(rows), (size := shape.area**0.25) / (1 + size))
        cost, rows, level = certainties[area] + doubt, order[rows], levels[area]
        wins = cost < best[rows, level]
        best[rows[wins], level], zones[rows[wins], level] = cost[wins], area
    return zones
