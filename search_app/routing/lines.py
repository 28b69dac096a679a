"""Lines as GeoJSON geometries."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np

from indexer.arrays import Array

_keeps_arrays = ContextVar("keeps_arrays", default=False)


def line_string(lon_lat: Array) -> dict[str, Any]:
    points = np.ascontiguousarray(lon_lat) if _keeps_arrays.get() else lon_lat.tolist()
    return {"type": "LineString", "coordinates": points}


@contextmanager
def lines_as_arrays() -> Iterator[None]:
    """For an answer that goes straight to orjson. As a list, a point takes eight times the room."""
    token = _keeps_arrays.set(True)
    try:
        yield
    finally:
        _keeps_arrays.reset(token)
