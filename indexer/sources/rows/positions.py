"""Positions as files give them."""

import re
import struct
import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np
import orjson
import shapely

from indexer import values
from indexer.records import Place, Position
from indexer.sources.formats.shapes import centre_of

NO_POSITION = "no position"
UNREADABLE_POSITION = "unreadable position"
ZERO_POSITION = "position at 0/0"
OUT_OF_RANGE = "position out of range"
SWAPPED = "latitude and longitude swapped"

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


def is_rounded(position: Position | Place) -> bool:
    """To three decimals or fewer, which leaves it open by 100 m or more."""
    return round(position.lat, 3) == position.lat and round(position.lon, 3) == position.lon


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
