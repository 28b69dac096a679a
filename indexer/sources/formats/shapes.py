"""The one point that stands for a line or an area."""

import shapely

from indexer.records import Position


def centre_of(shape: shapely.Geometry) -> Position:
    """The centroid, or a point on the shape where the centroid falls outside it."""
    point = shape.centroid
    if not shape.is_valid or not shape.intersects(point):
        point = shape.representative_point()
    return Position(round(point.y, 7), round(point.x, 7))
