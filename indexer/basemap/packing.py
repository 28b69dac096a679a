"""From shapes in degrees to the arrays of a base map."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from indexer.arrays import starts_of
from indexer.basemap.kinds import KINDS, MAX_ZOOM
from indexer.basemap.store import FEATURE, WORLD, Basemap, to_world

TILE_PX = 512
# An area, or a park's name, appears at the zoom where it is this wide.
_VISIBLE_AREA_PX = 3
_NAMED_PARK_PX = 50


@dataclass(frozen=True)
class Figures:
    """Three object arrays of one length."""

    kinds: NDArray[np.object_]
    names: NDArray[np.object_]
    geometries: NDArray[np.object_]

    @classmethod
    def of(cls, kinds: ArrayLike, names: ArrayLike, geometries: ArrayLike) -> Self:
        columns = (np.asarray(each, dtype=object) for each in (kinds, names, geometries))
        return cls(*np.broadcast_arrays(*columns))

    def __getitem__(self, rows: NDArray[np.bool_] | NDArray[np.intp]) -> "Figures":
        return Figures(self.kinds[rows], self.names[rows], self.geometries[rows])

    def __add__(self, more: "Figures") -> "Figures":
        return Figures(
            *map(np.concatenate, zip(vars(self).values(), vars(more).values(), strict=True))
        )

    def having(self, *kinds: str) -> NDArray[np.bool_]:
        wanted = set(kinds)
        return np.fromiter((kind in wanted for kind in self.kinds), bool, len(self.kinds))

    def in_layer(self, layer: str) -> "Figures":
        return self[self.having(*(name for name, kind in KINDS.items() if kind.layer == layer))]

    def split(self) -> "Figures":
        """One row for each part of a collection."""
        parts, rows = shapely.get_parts(self.geometries, return_index=True)
        return Figures(self.kinds[rows], self.names[rows], parts)


def pack(shapes: Figures) -> Basemap:
    shapes = Figures(shapes.kinds, shapes.names, shapely.transform(shapes.geometries, to_world))
    lines, areas = _joined(shapes.in_layer("lines")), _polygons(shapes.in_layer("areas"))
    labels = shapes.in_layer("labels")
    parks = areas[areas.having("green") & (areas.names != "")]
    park_labels = Figures.of("park", parks.names, shapely.point_on_surface(parks.geometries))
    shapes = Figures.of(areas.kinds, "", areas.geometries) + park_labels + lines + labels
    by_size = [
        _zoom_at(areas, _VISIBLE_AREA_PX).clip(max=MAX_ZOOM),
        _zoom_at(parks, _NAMED_PARK_PX),
    ]
    zooms = np.maximum(
        np.concatenate([*by_size, np.zeros(len(lines.kinds) + len(labels.kinds))]),
        [KINDS[kind].min_zoom for kind in shapes.kinds],
    )
    order = np.argsort(zooms, kind="stable")
    return _arrays(shapes[order], zooms[order])


def together(maps: Sequence[Basemap]) -> Basemap:
    """Maps that were packed apart, as one."""
    kinds: dict[str, int] = {}
    names: dict[str, int] = {}
    features, ring_starts, ring_count, point_count = [], [], 0, 0
    for each in maps:
        own = each.features.copy()
        for field, words, numbers in (("kind", each.kinds, kinds), ("name", each.names, names)):
            renumbered = [numbers.setdefault(word, len(numbers)) for word in words]
            own[field] = np.array(renumbered, np.int32)[own[field]]
        own["first_ring"] += ring_count
        features.append(own)
        ring_starts.append(each.ring_starts[:-1] + point_count)
        ring_count, point_count = ring_count + len(ring_starts[-1]), point_count + len(each.points)
    whole = np.concatenate(features)
    return Basemap(
        whole[whole["min_zoom"].argsort(kind="stable")],
        np.concatenate([*ring_starts, [point_count]]),
        np.concatenate([each.points for each in maps]),
        list(kinds),
        list(names),
    )


def _numbered(words: NDArray[np.object_]) -> tuple[list[str], NDArray[np.int64]]:
    numbers: dict[str, int] = {}
    column = np.fromiter((numbers.setdefault(word, len(numbers)) for word in words), np.int64)
    return list(numbers), column


def _joined(lines: Figures) -> Figures:
    """Ways of one kind and name joined end to end, which leaves room for the name."""
    if not len(lines.kinds):
        return lines
    keys = _numbered(lines.names)[1] * len(KINDS) + _numbered(lines.kinds)[1]
    order = np.argsort(keys, kind="stable")
    _, firsts, groups = np.unique(keys[order], return_index=True, return_inverse=True)
    joined = shapely.multilinestrings(lines.geometries[order], indices=groups)
    heads = lines[order[firsts]]
    named = heads.names != ""
    joined[named] = shapely.line_merge(joined[named])
    return Figures(heads.kinds, heads.names, joined).split()


def _polygons(areas: Figures) -> Figures:
    """Valid simple polygons from outlines and multipolygons."""
    is_outline = shapely.get_type_id(areas.geometries) == shapely.GeometryType.LINESTRING
    outlines = areas[is_outline & (shapely.get_num_points(areas.geometries) > 3)]
    points, rows = shapely.get_coordinates(outlines.geometries, return_index=True)
    filled = shapely.polygons(shapely.linearrings(points, indices=rows)) if len(rows) else []
    areas = areas[~is_outline] + Figures.of(outlines.kinds, outlines.names, filled)
    # Repairs can give a collection that holds a multipolygon, and stray lines.
    areas = Figures(areas.kinds, areas.names, shapely.make_valid(areas.geometries)).split().split()
    return areas[shapely.area(areas.geometries) > 0]


def _zoom_at(areas: Figures, width_px: int) -> NDArray[np.float64]:
    width = np.sqrt(shapely.area(areas.geometries))
    return np.asarray(np.ceil(np.log2(width_px * WORLD / (TILE_PX * width))))


def rings_of(geometries: NDArray[np.object_]) -> tuple[NDArray[np.object_], NDArray[np.intp]]:
    """Polygons' rings, and other shapes as they are, in order, with the row that each is from."""
    rings, polygon_rows = shapely.get_rings(geometries, return_index=True)
    others = np.flatnonzero(shapely.get_type_id(geometries) != shapely.GeometryType.POLYGON)
    rows = np.concatenate([polygon_rows, others])
    order = np.argsort(rows, kind="stable")
    return np.concatenate([rings, geometries[others]])[order], rows[order]


def _arrays(shapes: Figures, zooms: NDArray[np.float64]) -> Basemap:
    rings, rows = rings_of(shapes.geometries)
    features = np.zeros(len(zooms), FEATURE)
    edges = shapely.bounds(shapes.geometries).T
    features["left"], features["top"], features["right"], features["bottom"] = edges
    features["ring_count"] = np.bincount(rows, minlength=len(features))
    features["first_ring"] = starts_of(features["ring_count"])[:-1]
    features["min_zoom"] = zooms
    kinds, features["kind"] = _numbered(shapes.kinds)
    names, features["name"] = _numbered(shapes.names)
    ring_starts = starts_of(shapely.get_num_coordinates(rings))
    points = np.rint(shapely.get_coordinates(rings)).astype(np.int32)
    return Basemap(features, ring_starts, points, kinds, names)


def place_dots(positions: NDArray[np.float64]) -> Basemap:
    """A map of nothing but the places, from rows of latitude and longitude."""
    known = positions[np.isfinite(positions).all(axis=1)]
    return pack(Figures.of("place", "", shapely.points(known[:, ::-1])))
