"""A packed binary tree of bounding boxes, over items in Hilbert order.

Row 1 is the root, the children of row i are rows 2i and 2i + 1, and the second half of the rows
are the items. A row is south, west, north, east.
"""

import numpy as np

from indexer.arrays import Array, frozen
from indexer.compiling import helper
from indexer.geometry import METRES_PER_DEGREE
from indexer.streets.weights import UNITS_PER_DEGREE

METRES_PER_UNIT = METRES_PER_DEGREE / UNITS_PER_DEGREE
EMPTY_BOX = (2**31 - 1, 2**31 - 1, -(2**31), -(2**31))
CURVE_BITS = 20


def hilbert_order(lat: Array, lon: Array) -> Array:
    """Indices that sort positions along a Hilbert curve, so that neighbours end up together."""
    if len(lat) == 0:
        return np.zeros(0, np.int64)
    lat, lon = np.asarray(lat, float), np.asarray(lon, float)
    scale = ((1 << CURVE_BITS) - 1) / (max(np.ptp(lat), np.ptp(lon)) or 1)
    x, y = (((each - each.min()) * scale).astype(np.int32) for each in (lon, lat))
    distance = np.zeros(len(lat), np.int64)
    for bit in reversed(range(CURVE_BITS)):
        right, top = x >> bit & 1, y >> bit & 1
        distance = distance << 2 | (3 * right ^ top)
        mirror, swap = -(right & ~top), (x ^ y) & (top - 1)
        x, y = x ^ swap ^ mirror, y ^ swap ^ mirror
    return np.argsort(distance, kind="stable")


def boxes_of_runs(points: Array, first: Array) -> Array:
    """The box of each run points[first[i]:first[i + 1]]."""
    boxes = np.tile(np.array(EMPTY_BOX, np.int32), (len(first) - 1, 1))
    filled = first[:-1] < first[1:]
    if filled.any():
        boxes[filled, :2] = np.minimum.reduceat(points, first[:-1][filled])
        boxes[filled, 2:] = np.maximum.reduceat(points, first[:-1][filled])
    return boxes


def box_tree(boxes: Array) -> Array:
    width = 1 << max(len(boxes) - 1, 0).bit_length()
    tree = np.tile(np.array(EMPTY_BOX, np.int32), (2 * width, 1))
    tree[width : width + len(boxes)] = boxes
    while width > 1:
        left, right = tree[width : 2 * width : 2], tree[width + 1 : 2 * width : 2]
        tree[width // 2 : width, :2] = np.minimum(left[:, :2], right[:, :2])
        tree[width // 2 : width, 2:] = np.maximum(left[:, 2:], right[:, 2:])
        width //= 2
    return frozen(tree, np.int32)


@helper
def box_distance_m(tree: Array, row: int, lat: float, lon: float, squeeze: float) -> float:
    """From a point to a box. `squeeze` is the cosine that shortens degrees of longitude."""
    north = max(tree[row, 0] - lat, lat - tree[row, 2], 0.0)
    east = max(tree[row, 1] - lon, lon - tree[row, 3], 0.0) * squeeze
    distance_m: float = np.sqrt(north * north + east * east) * METRES_PER_UNIT
    return distance_m if tree[row, 0] <= tree[row, 2] else np.inf
