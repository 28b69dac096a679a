"""Finding what is near: in rows that are sorted by map cell, and among scattered points."""

import numpy as np

from indexer.addresses.tables import pairs
from indexer.arrays import Array, ranges
from indexer.geometry import EARTH_RADIUS_M, METRES_PER_DEGREE
from indexer.records import Position
from indexer.streets.weights import UNITS_PER_DEGREE

CELL_DEGREES = 0.002
_CELLS_PER_GAP = 3


def in_units(degrees: Array) -> Array:
    units = np.asarray(degrees * UNITS_PER_DEGREE)
    return np.asarray(units.round(out=units), np.int32)


def cells_of(degrees: Array) -> Array:
    row, column = ((degrees + np.array([90, 180])) // CELL_DEGREES).astype(np.int64).T
    return pairs(row, column)


def rows_around(cells: Array, centre: Position, radius_m: float) -> Array:
    """The rows of `cells` in a square that holds the circle."""
    reach = radius_m / metres_per_degree(centre.lat)
    corners = np.clip([centre - reach, centre + reach], (-90, -180), (90, 180))
    low, high = cells_of(corners).tolist()
    bands = np.arange(low >> 32, (high >> 32) + 1)
    starts = cells.searchsorted(pairs(bands, low & 0xFFFFFFFF))
    return ranges(starts, cells.searchsorted(pairs(bands, high & 0xFFFFFFFF), "right") - starts)


def metres_per_degree(lat: float) -> Array:
    """Northwards and eastwards."""
    return np.asarray(np.array([1, max(np.cos(np.radians(lat)), 1e-6)]) * METRES_PER_DEGREE)


def apart_by_group(degrees: Array, groups: Array) -> Array:
    """Points in metres, in four dimensions. Those of two groups are never near each other."""
    lat, lon = np.radians(degrees).T
    on_sphere = np.c_[np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat), groups]
    return np.asarray(on_sphere * EARTH_RADIUS_M)


def clusters_of(degrees: Array, groups: Array, gap_m: float) -> Array:
    """Numbers the clusters from 0: points of one group that no gap of about `gap_m` parts."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components
    from scipy.spatial import KDTree

    if not len(groups):
        return np.zeros(0, np.int64)
    # One point stands for its cell, so that a crowd of points has few pairs.
    coarse = (degrees + 180) * METRES_PER_DEGREE // (gap_m / _CELLS_PER_GAP)
    kept, stand_in = distinct_rows(np.c_[groups, coarse.astype(np.int64)])
    tree = KDTree(apart_by_group(degrees[kept], groups[kept]))
    one, other = tree.query_pairs(gap_m, output_type="ndarray").T
    links = coo_array((np.ones(len(one), bool), (one, other)), shape=(len(kept), len(kept)))
    return np.asarray(connected_components(links, directed=False)[1][stand_in], np.int64)


def distinct_rows(table: Array) -> tuple[Array, Array]:
    """The first of each set of equal rows, and each row's set. `np.unique` is far slower at it."""
    order = np.lexsort(table.T[::-1])
    ordered = table[order]
    is_new = np.r_[True, (ordered[1:] != ordered[:-1]).any(axis=1)][: len(table)]
    sets = np.empty(len(table), np.int64)
    sets[order] = np.cumsum(is_new) - 1
    return order[is_new], sets


def members_of(labels: Array) -> list[Array]:
    """The rows that have each label, for labels that count from 0 with no gap."""
    if not len(labels):
        return []
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])
