"""Areas from the loose pieces of outline that an extract holds, cut off at its edge."""

import numpy as np
import shapely
from numpy.typing import NDArray

# How far beside a coast to look for its sea: about 10 cm.
_BESIDE_DEGREES = 1e-6
# How far the sea is drawn around islands whose whole coast is known.
_OPEN_SEA_DEGREES = 2.0
# Bridges and piers are few. A "sea" with more roads than this is land whose coast is missing.
_MOST_ROADS_AT_SEA = 0.3


def area_within(pieces: list[shapely.LineString]) -> shapely.Geometry:
    """What a multipolygon's ways enclose. Loose ends are joined to the nearest loose end."""
    lines = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(pieces)))
    rings = [shapely.get_coordinates(line) for line in lines if line.is_closed]
    loose = [shapely.get_coordinates(line) for line in lines if not line.is_closed]
    while loose:
        ring = loose.pop()
        while loose:
            ends = np.array([piece[end] for piece in loose for end in (0, -1)])
            gaps = np.hypot(*(ends - ring[-1]).T)
            if gaps.min() >= np.hypot(*(ring[0] - ring[-1])):
                break
            nearest, backwards = divmod(int(gaps.argmin()), 2)
            ring = np.concatenate([ring, loose.pop(nearest)[:: -1 if backwards else 1]])
        rings.append(ring)
    # By the even-odd rule, a ring inside another is a hole.
    polygons = [shapely.Polygon(ring) for ring in rings if len(ring) > 3]
    return shapely.make_valid(shapely.MultiPolygon(polygons))


def sea_beside(coasts: NDArray[np.object_], roads: NDArray[np.object_]) -> list[shapely.Polygon]:
    """The sea as far as the roads go. OpenStreetMap draws a coast with the water on its right."""
    lines = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(coasts), directed=True))
    margin = _OPEN_SEA_DEGREES if shapely.is_closed(lines).all() else _BESIDE_DEGREES
    frame = shapely.box(*shapely.total_bounds(roads) + margin * np.array([-1, -1, 1, 1]))
    ends = [shapely.get_point(line, end) for line in lines if not line.is_closed for end in (0, -1)]
    # A coast that stops short of the frame would divide nothing.
    extensions = [_past_the_frame(end, frame) for end in ends if frame.contains(end)]
    edges = shapely.union_all([frame.exterior, *lines, *extensions])
    faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(edges)))
    faces = faces[shapely.contains(frame, shapely.point_on_surface(faces))]
    right, left = _beside(lines)
    on_land = shapely.get_coordinates(roads[:: max(1, len(roads) // 200)])
    shapely.prepare(faces)
    return [
        face
        for face in faces
        if shapely.contains_xy(face, right).sum() > shapely.contains_xy(face, left).sum()
        and shapely.contains_xy(face, on_land).mean() < _MOST_ROADS_AT_SEA
    ]


def _past_the_frame(end: shapely.Point, frame: shapely.Polygon) -> shapely.LineString:
    start, edge = shapely.get_coordinates(shapely.shortest_line(end, frame.exterior))
    return shapely.LineString([start, edge + np.sign(edge - start) * _BESIDE_DEGREES])


def _beside(lines: NDArray[np.object_]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Positions just right and just left of a sample of each line's segments."""
    middles, normals = [], []
    for line in lines:
        points = shapely.get_coordinates(line)
        starts = np.arange(0, len(points) - 1, max(1, len(points) // 200))
        along = points[starts + 1] - points[starts]
        middles.append(points[starts] + along / 2)
        normals.append(along[:, ::-1] * (1, -1) / np.hypot(*along.T)[:, None])
    middle, step = np.concatenate(middles), np.concatenate(normals) * _BESIDE_DEGREES
    return middle + step, middle - step
