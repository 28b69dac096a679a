"""The shape of an area whose boundary the extract cuts through."""

import numpy as np
import shapely

from indexer.arrays import Array
from indexer.basemap.outlines import area_within

# A boundary that curls round this share of one side shows that side to be the inside.
_LEAST_CURL = 0.25
_MOST_UNWITNESSED = 0.8
_ARC_POINTS = 16


def is_whole(lines: Array) -> bool:
    return bool(shapely.is_closed(_joined(lines)).all())


def polygons_of(shape: shapely.Geometry) -> shapely.Geometry:
    parts = shapely.get_parts(shapely.get_parts(shape))
    return shapely.MultiPolygon([each for each in parts if isinstance(each, shapely.Polygon)])


def inside_of(lines: Array, frame: shapely.Polygon, witnesses: Array) -> shapely.Geometry:
    """The part of `frame` on the inner side of the lines.

    Ways have no inner side. So it is the one with most `witnesses`, which are points (lon, lat)
    that name the area, or else the one that the lines curl round, or else the smaller.
    """
    one = shapely.Polygon()
    for line in _joined(lines):
        ring = line.coords if line.is_closed else _closed_far_outside(line, frame)
        if len(ring) > 3:
            one = one.symmetric_difference(polygons_of(shapely.make_valid(shapely.Polygon(ring))))
    sides = [polygons_of(each) for each in (frame.intersection(one), frame.difference(one))]
    if len(witnesses):
        return max(sides, key=lambda side: shapely.contains_xy(side, witnesses).sum())
    curl = polygons_of(area_within(list(lines)))
    curled = max(sides, key=lambda side: side.intersection(curl).area)
    # Lines that pass the frame by say nothing of what is in it.
    is_cut = curled.area < _MOST_UNWITNESSED * frame.area
    if is_cut and curled.intersection(curl).area > _LEAST_CURL * curled.area:
        return curled
    return min(sides, key=lambda side: side.area)


def near_lines(shape: shapely.Geometry, lines: Array, degrees: float) -> shapely.Geometry:
    """The part of the shape in the lines' box, widened by `degrees`."""
    bounds = shapely.total_bounds(lines) + degrees * np.array([-1, -1, 1, 1])
    return polygons_of(shape.intersection(shapely.box(*bounds)))


def _joined(lines: Array) -> Array:
    return np.asarray(shapely.get_parts(shapely.line_merge(shapely.multilinestrings(lines))))


def _closed_far_outside(line: shapely.LineString, frame: shapely.Polygon) -> Array:
    """Each end leaves the frame by the shortest way, and an arc round it all joins the two."""
    points, centre = shapely.get_coordinates(line), shapely.get_coordinates(frame.centroid)[0]
    start, end = (
        shapely.get_coordinates(shapely.shortest_line(each, frame.exterior))[1]
        if frame.contains(each)
        else shapely.get_coordinates(each)[0]
        for each in shapely.points(points[[0, -1]])
    )
    radius = 2 * (np.hypot(*(points - centre).T).max() + frame.length)
    first, last = (np.arctan2(*(each - centre)[::-1]) for each in (end, start))
    angles = np.linspace(first, last, _ARC_POINTS)
    return np.vstack([start, points, end, centre + radius * np.c_[np.cos(angles), np.sin(angles)]])
