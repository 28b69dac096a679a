"""Cuts a base map into Mapbox Vector Tiles."""

from collections.abc import Iterator

import numpy as np
import shapely
from numpy.typing import NDArray

from indexer.arrays import owners_of, ranges, starts_of
from indexer.basemap import mvt
from indexer.basemap.kinds import KINDS, MAX_ZOOM, Layer
from indexer.basemap.packing import TILE_PX, rings_of
from indexer.basemap.store import WORLD, Basemap

# Lines are drawn this far past a tile's edge, so that their caps do not show at the seam.
_MARGIN = 8 * mvt.EXTENT // TILE_PX
_TOLERANCE = 0.35 * mvt.EXTENT / TILE_PX
_DIMENSIONS: dict[Layer, int] = {"labels": 0, "lines": 1, "areas": 2}


def cut_tile(basemap: Basemap, zoom: int, x: int, y: int) -> bytes:
    """Layers `areas`, `lines` and `labels`, whose features have a `kind` and perhaps a `name`."""
    size = WORLD >> zoom
    left, top, margin = x * size, y * size, size * _MARGIN // mvt.EXTENT
    shown = basemap.features
    if zoom < MAX_ZOOM:
        shown = shown[: np.searchsorted(shown["min_zoom"], zoom, side="right")]
    shown = shown[(shown["left"] <= left + size + margin) & (shown["right"] >= left - margin)]
    shown = shown[(shown["top"] <= top + size + margin) & (shown["bottom"] >= top - margin)]
    layers = []
    for layer, dimension in _DIMENSIONS.items():
        features = shown[
            np.array([KINDS[k].layer == layer for k in basemap.kinds], bool)[shown["kind"]]
        ]
        if len(features):
            shapes = _shapes(basemap, features, dimension, (left, top), mvt.EXTENT / size)
            if dimension:
                shapes = _trimmed(shapes, dimension, simplify=zoom < MAX_ZOOM)
            layers.append(
                mvt.layer(layer, dimension, _grouped(basemap, features, shapes, dimension, zoom))
            )
    return b"".join(layers)


def _shapes(
    basemap: Basemap,
    features: NDArray[np.void],
    dimension: int,
    corner: tuple[int, int],
    scale: float,
) -> NDArray[np.object_]:
    rings = ranges(features["first_ring"], features["ring_count"])
    starts = basemap.ring_starts[rings]
    counts = basemap.ring_starts[rings + 1] - starts
    ring_rows = owners_of(starts_of(counts))
    points = (basemap.points[ranges(starts, counts)] - corner) * scale
    if dimension == 0:
        return np.asarray(shapely.points(points))
    if dimension == 1:
        return np.asarray(shapely.linestrings(points, indices=ring_rows))
    outlines = shapely.linearrings(points, indices=ring_rows)
    return np.asarray(
        shapely.polygons(outlines, indices=owners_of(starts_of(features["ring_count"])))
    )


def _trimmed(shapes: NDArray[np.object_], dimension: int, *, simplify: bool) -> NDArray[np.object_]:
    low, high = -_MARGIN, mvt.EXTENT + _MARGIN
    bounds = shapely.bounds(shapes)
    crossing = (bounds.min(axis=1) < low) | (bounds.max(axis=1) > high)
    shapes[crossing] = shapely.clip_by_rect(shapes[crossing], low, low, high, high)
    if simplify:
        detailed = shapely.get_num_coordinates(shapes) > 12
        shapes[detailed] = shapely.simplify(shapes[detailed], _TOLERANCE, preserve_topology=False)
    return _valid_on_the_grid(shapes) if dimension == 2 else shapes


def _valid_on_the_grid(areas: NDArray[np.object_]) -> NDArray[np.object_]:
    """Clipping, simplifying and rounding can each make a ring cross itself or turn it round."""
    rounded = shapely.transform(areas, np.rint)
    broken = ~shapely.is_valid(rounded)
    mended = shapely.make_valid(areas[broken], method="structure", keep_collapsed=False)
    rounded[broken] = shapely.set_precision(mended, 1)
    return np.asarray(shapely.orient_polygons(rounded))


def _grouped(
    basemap: Basemap,
    features: NDArray[np.void],
    shapes: NDArray[np.object_],
    dimension: int,
    zoom: int,
) -> Iterator[mvt.TileFeature]:
    """All shapes of one kind and name as one feature: a tile has thousands of shapes."""
    is_named = np.array([KINDS[kind].name_zoom <= zoom for kind in basemap.kinds])
    names = np.where(is_named[features["kind"]], features["name"] + 1, 0).astype(np.int64)
    keys = names * len(basemap.kinds) + features["kind"]
    parts, rows = shapely.get_parts(shapes, return_index=True)
    # Small areas go first, since GDAL takes a ring within the one before it for a hole.
    order = np.lexsort((shapely.area(parts), keys[rows]))
    order = order[shapely.get_dimensions(parts[order]) == dimension]
    rings, part_rows = rings_of(parts[order])
    points, ring_rows = shapely.get_coordinates(rings, return_index=True)
    ring_keys = keys[rows[order]][part_rows]
    for key, geometry in mvt.geometries(points, ring_rows, ring_keys, dimension):
        name, kind = divmod(key, len(basemap.kinds))
        words = {"kind": basemap.kinds[kind], "name": basemap.names[name - 1] if name else ""}
        yield mvt.TileFeature(words, geometry)
