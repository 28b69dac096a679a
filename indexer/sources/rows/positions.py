"""Positions as files give them, and catching latitudes and longitudes that have changed places."""

import re
import struct
import unicodedata
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
import orjson
import shapely

from indexer import values
from indexer.countries import time_zone_of
from indexer.geometry import straight_line_m
from indexer.records import Position

NO_POSITION = "no position"
UNREADABLE_POSITION = "unreadable position"
ZERO_POSITION = "position at 0/0"
OUT_OF_RANGE = "position out of range"
SWAPPED = "latitude and longitude swapped"

SAME_REGION_M = 100_000
FAR_AWAY_M = 1_000_000
SAMPLE_SIZE = 200

_T = TypeVar("_T")
_Pair = tuple[float, float]

_WKB_POINT = b"\x01\x01\x00\x00\x00"
_DEGREES = re.compile(
    r"([NSEW])? ?(-?[\d.,]+) ?°? ?(?:([\d.,]+) ?['′’] ?(?:([\d.,]+) ?(?:\"|′′|”|'')?)?)? ?([NSEW])?"
)


def position_of(lat: Any, lon: Any, geometry: Any = None) -> Position | str:
    """The position in two cells or in one, or the reason why there is none."""
    north, east = _degrees(lat), _degrees(lon)
    if (north is None or east is None) and (point := _point(geometry)):
        north, east = point
    if north is None or east is None:
        is_given = (values.optional(lat) and values.optional(lon)) or values.optional(geometry)
        return UNREADABLE_POSITION if is_given else NO_POSITION
    if north == 0 and east == 0:
        return ZERO_POSITION
    if abs(north) <= 90 and abs(east) <= 180:
        return Position(north, east)
    return SWAPPED if abs(east) <= 90 and abs(north) <= 180 else OUT_OF_RANGE


def centre_of(shape: shapely.Geometry) -> Position:
    """The centroid, or a point on the shape where the centroid falls outside it."""
    point = shape.centroid
    if not shape.is_valid or not shape.intersects(point):
        point = shape.representative_point()
    return Position(round(point.y, 7), round(point.x, 7))


def _degrees(value: Any) -> float | None:
    if (plain := values.number(value)) is not None or not isinstance(value, str):
        return plain
    text = unicodedata.normalize("NFKC", value[:60].replace("º", "°")).strip().upper()
    found = _DEGREES.fullmatch(text.replace("−", "-"))
    if found is None:
        return None
    degrees, minutes, seconds = (values.number(part or 0) for part in found.group(2, 3, 4))
    if degrees is None or minutes is None or seconds is None:
        return None
    is_negative = found[2].startswith("-") or (found[1] or found[5]) in ("S", "W")
    return round(abs(degrees) + minutes / 60 + seconds / 3600, 7) * (-1 if is_negative else 1)


def _point(geometry: Any) -> tuple[float, float] | None:
    """Latitude and longitude from GeoJSON, WKB, WKT, a Shapely shape or the text "lat, lon"."""
    pair: Sequence[Any] = ()
    if isinstance(geometry, dict) and geometry.get("type") == "Point":
        geometry = geometry.get("coordinates")
    elif isinstance(geometry, str) and geometry.startswith("["):
        geometry = values.items(geometry)
    if isinstance(geometry, bytes) and len(geometry) == 21 and geometry.startswith(_WKB_POINT):
        pair = struct.unpack_from("<dd", geometry, 5)[::-1]
    elif isinstance(geometry, list | tuple):
        pair = geometry[1::-1]
    elif isinstance(geometry, str) and not re.match(r"\s*(\{|[A-Za-z]{3})", geometry):
        pair = re.split(r";|,\s|,(?=[^,]*\.)|(?<=[\dNS])\s+(?=[-\d])", geometry[:200].strip(" ()"))
    elif geometry is not None:
        pair = _centre_of_encoded(geometry)
    if len(pair) != 2:
        return None
    north, east = map(_degrees, pair)
    return None if north is None or east is None else (north, east)


def _centre_of_encoded(geometry: Any) -> Sequence[float]:
    try:
        with np.errstate(all="ignore"):
            if isinstance(geometry, dict):
                geometry = orjson.dumps(geometry).decode()
            if isinstance(geometry, str):
                # GEOS recurses on nested collections, and a deep one would overflow the stack.
                if geometry.lower().count("collection") > 8:
                    return ()
                is_json = geometry.lstrip().startswith("{")
                geometry = (shapely.from_geojson if is_json else shapely.from_wkt)(geometry)
            elif isinstance(geometry, bytes):
                geometry = shapely.from_wkb(geometry)
            if not isinstance(geometry, shapely.Geometry) or geometry.is_empty:
                return ()
            return centre_of(geometry)
    except (shapely.errors.ShapelyError, NotImplementedError, TypeError, UnicodeError):
        return ()


def sample_of(items: Sequence[_T]) -> Sequence[_T]:
    return items[:: len(items) // SAMPLE_SIZE + 1]


def looks_swapped(positions: Sequence[_Pair], near: Sequence[_Pair]) -> bool:
    """Whether a whole file's positions make sense only the other way round.

    `near` are positions known to be right, such as the streets' or other files'.
    """
    sample = np.array(positions)
    if np.abs(sample[:, 1]).max() > 90:
        return False
    if len(near):
        known = np.array(near)[:, :, np.newaxis]
        as_given, swapped = (
            np.median(straight_line_m(known[:, 0], known[:, 1], lat, lon).min(axis=0))
            for lat, lon in (sample.T, sample.T[::-1])
        )
        if min(as_given, swapped) < SAME_REGION_M:
            return bool(as_given > 3 * SAME_REGION_M)
    implausible = sum(
        _is_uninhabited(lat, lon) and not _is_uninhabited(lon, lat) for lat, lon in sample
    )
    return bool(implausible > 0.8 * len(sample))


def _is_uninhabited(lat: float, lon: float) -> bool:
    return not -60 < lat < 79 or time_zone_of(lat, lon).startswith("Etc/")  # the open sea


def strays(positions: Sequence[_Pair]) -> dict[int, str]:
    """Rows far from the rest of their file that are plainly mistakes, each with its cause."""
    if len(positions) < 3:
        return {}
    lat, lon = np.array(positions).T
    centre = np.median(lat), np.median(lon)
    distance_m = straight_line_m(*centre, lat, lon)
    far = distance_m > FAR_AWAY_M
    found = dict.fromkeys(np.flatnonzero(far & ((lat == 0) | (lon == 0))).tolist(), ZERO_POSITION)
    if np.median(distance_m) < SAME_REGION_M:
        swapped = far & (straight_line_m(*centre, lon, lat) < SAME_REGION_M)
        found |= dict.fromkeys(np.flatnonzero(swapped).tolist(), SWAPPED)
    return found
