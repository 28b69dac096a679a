"""A layer's features as records, a batch at a time, each with its position in WGS 84."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import nanoarrow
import pyogrio
import pyproj
import shapely

from indexer.errors import InputError
from indexer.sources.formats.files import Record, Records
from indexer.sources.formats.shapes import centre_of

BATCH_FEATURES = 2048
WGS_84 = "EPSG:4326"

# What GDAL and ArcGIS call the numbering of rows, which changes whenever a layer is saved again.
_ROW_NUMBERS = ("", "fid", "ogc_fid", "objectid")


@contextmanager
def gdal_errors(label: str) -> Iterator[None]:
    """GDAL's own messages are not passed on: they name temporary files, and may quote cells."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except UnicodeError:
        raise
    except (RuntimeError, OSError, ValueError):
        raise InputError(f"{label} is damaged or cut short; save or copy it again.") from None


def layer_records(file: Path, label: str, **options: Any) -> Records:
    """`file` must have a name of our own (see `staging`), and `options` are pyogrio's."""
    with gdal_errors(label):
        opened = pyogrio.open_arrow(file, return_fids=True, batch_size=BATCH_FEATURES, **options)
    numbers = count(1)
    with ExitStack() as stack:
        with gdal_errors(label):
            layer, stream = stack.enter_context(opened)
            arrow = stack.enter_context(nanoarrow.ArrayStream(stream))
            batches, fid_column = iter(arrow), arrow.schema.field(0).name
        to_wgs_84 = _transformer(layer["crs"], label) if layer["geometry_type"] else None
        while True:
            with gdal_errors(label):
                if (batch := next(batches, None)) is None:
                    return
                rows = batch.to_pylist()
                fids = batch.child(0).to_pylist()
                if to_wgs_84:
                    encoded = [row.pop(layer["geometry_name"] or "wkb_geometry") for row in rows]
                    shapes = _shapes(encoded, file, options.get("layer"), fids)
                    rows = located(rows, shapes, to_wgs_84)
            for row in rows:
                if fid_column.lower() in _ROW_NUMBERS:
                    del row[fid_column]
                yield next(numbers), row


def located(
    rows: Sequence[Record], shapes: Sequence[Any], to_wgs_84: pyproj.Transformer | None = None
) -> list[Record]:
    """The shape is what a GIS shows and edits, so it goes before any column of coordinates."""
    result = []
    for row, shape in zip(rows, shapes, strict=True):
        if shape is None or shape.is_empty:
            result.append({"geometry": None} | row)
            continue
        y, x = (shape.y, shape.x) if isinstance(shape, shapely.Point) else centre_of(shape)
        lon, lat = to_wgs_84.transform(x, y) if to_wgs_84 else (x, y)
        position = {"lat": round(lat, 7), "lon": round(lon, 7)}
        result.append(position | row | position)
    return result


def _shapes(encoded: Sequence[bytes | None], file: Path, layer: Any, fids: list[int]) -> Any:
    try:
        return shapely.from_wkb(encoded, on_invalid="fix")
    except NotImplementedError:
        # Shapely has no curves, and this slower way of reading makes straight lines of them.
        straightened = pyogrio.raw.read(file, layer=layer, columns=[], fids=fids)[2]
        return shapely.from_wkb(straightened, on_invalid="fix")


def _transformer(crs: str | None, label: str) -> pyproj.Transformer:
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
