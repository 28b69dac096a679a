"""A feature as a record, with its position in WGS 84."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyproj
import shapely

from indexer.errors import InputError
from indexer.sources.formats.files import Record
from indexer.sources.formats.shapes import centre_of

WGS_84 = "EPSG:4326"

Points = Sequence[Sequence[float]]  # x and y


def located(row: Record, shape: Any, to_wgs_84: pyproj.Transformer | None = None) -> Record:
    """The shape is what a GIS shows and edits, so it goes before any column of coordinates."""
    if shape is None or shape.is_empty or not np.isfinite(shapely.get_coordinates(shape)).all():
        return {"geometry": None} | row
    y, x = (shape.y, shape.x) if isinstance(shape, shapely.Point) else centre_of(shape)
    lon, lat = to_wgs_84.transform(x, y) if to_wgs_84 else (x, y)
    position = {"lat": round(lat, 7), "lon": round(lon, 7)}
    return position | row | position


def shape_of(rings: Sequence[Points], lines: Sequence[Points], points: Points) -> Any:
    """The rings' area, or else the lines, or else the points. A ring within a ring is a hole."""
    every_point = [*points, *(point for part in (*rings, *lines) for point in part)]
    if not every_point or not np.isfinite(every_point).all():
        return None
    if areas := [shapely.Polygon(ring) for ring in rings if len(ring) > 2]:
        return shapely.make_valid(shapely.MultiPolygon(areas))
    if paths := [line for line in lines if len(line) > 1]:
        return shapely.MultiLineString(paths)
    return shapely.MultiPoint(every_point) if every_point[1:] else shapely.Point(every_point[0])


def transformer(crs: str | None, label: str) -> pyproj.Transformer:
    try:
        # A GeoPackage without one has a stand-in, such as "Undefined geographic SRS".
        if crs and not pyproj.CRS(crs).name.lower().startswith("undefined"):
            return pyproj.Transformer.from_crs(crs, WGS_84, always_xy=True)
    except pyproj.exceptions.ProjError:
        pass
    raise InputError(
        f"{label} has no coordinate system that places it on the Earth; assign its own in a GIS "
        "and save it again."
    )


def damaged(label: str) -> InputError:
    """A library's own message is not passed on, since it may quote cells."""
    return InputError(f"{label} is damaged or cut short; save or copy it again.")
