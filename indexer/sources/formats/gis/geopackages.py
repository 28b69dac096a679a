"""GeoPackages: SQLite files with a table for each layer."""

import sqlite3
import struct
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import shapely

from indexer.errors import InputError
from indexer.sources.formats.files import Records, Sheet, read_errors
from indexer.sources.formats.gis.features import damaged, located, transformer
from indexer.sources.formats.gis.layers import Layer
from indexer.sources.formats.gis.staging import first_bytes

_SIGNATURE = b"SQLite format 3\x00"
_APPLICATION_ID = slice(68, 70)  # "GP", and then "KG" or a version
_NOT_DATA = ("gpkg", "rtree_", "sqlite_", "layer_styles", "qgis_projects")
# What GDAL and ArcGIS call the numbering of rows, which changes whenever a layer is saved again.
_ROW_NUMBERS = ("fid", "ogc_fid", "objectid")
_ENVELOPE_BYTES = (0, 32, 48, 48, 64)  # by the code in a shape's flags
_DAMAGE = (
    sqlite3.Error,
    shapely.errors.GEOSException,
    struct.error,
    IndexError,
    TypeError,
    ValueError,
)

_TABLES = """
    SELECT name FROM sqlite_master LEFT JOIN gpkg_contents ON table_name = name COLLATE NOCASE
    WHERE type IN ('table', 'view')
        AND coalesce(data_type, 'attributes') IN ('features', 'attributes', 'aspatial')
"""
_SHAPES = """
    SELECT lower(table_name), column_name, upper(geometry_type_name),
        CASE upper(organization) WHEN 'EPSG' THEN 'EPSG:' || organization_coordsys_id
            ELSE definition END
    FROM gpkg_geometry_columns LEFT JOIN gpkg_spatial_ref_sys USING (srs_id)
"""


class _Shapes(NamedTuple):
    column: str
    type: str
    crs: str | None


def geopackage_layers(path: Path) -> list[Layer]:
    with read_errors(path):
        start = first_bytes(path, 100)
    if not start.startswith(_SIGNATURE) or start[_APPLICATION_ID] != b"GP":
        raise InputError(f"{path} is not a GeoPackage.")
    with _opened(path, str(path)) as database:
        every_name = [name for (name,) in database.execute(_TABLES)]
        described = database.execute(_SHAPES) if "gpkg_geometry_columns" in every_name else ()
        shapes_by_table = {table: _Shapes(*rest) for table, *rest in described}
    names = [name for name in every_name if not name.startswith(_NOT_DATA)]
    if not names:
        raise InputError(f"{path} has no layer of features.")

    def layer(name: str) -> Layer:
        label = f"{path} [{name}]" if len(names) > 1 else str(path)
        shapes = shapes_by_table.get(name.lower())
        is_lines = shapes is not None and shapes.type.endswith(("STRING", "CURVE"))
        records = partial(_records, path, name, shapes, label)
        return Layer(name, lambda: Sheet(label, records()), is_lines)

    return [layer(name) for name in names]


@contextmanager
def _opened(path: Path, label: str) -> Iterator[sqlite3.Connection]:
    # A GIS that has the file open keeps its changes in a log. Without one, we leave no trace.
    file = path.resolve()
    access = "mode=ro" if Path(f"{file}-wal").exists() else "immutable=1"
    try:
        with closing(sqlite3.connect(f"{file.as_uri()}?{access}", uri=True)) as database:
            database.execute("PRAGMA trusted_schema = OFF")
            yield database
    except _DAMAGE:
        raise damaged(label) from None


def _records(path: Path, table: str, shapes: _Shapes | None, label: str) -> Records:
    to_wgs_84 = transformer(shapes.crs, label) if shapes else None
    with _opened(path, label) as database:
        query = "SELECT name, upper(type), pk FROM pragma_table_info(?)"
        columns = database.execute(query, [table]).fetchall()
        flags = [name for name, holds, _ in columns if holds == "BOOLEAN"]
        unused = {name for name, _, is_key in columns if is_key and name.lower() in _ROW_NUMBERS}
        quoted = table.replace('"', '""')
        rows = database.execute(f'SELECT * FROM "{quoted}"')
        names = [column[0] for column in rows.description]
        for number, cells in enumerate(rows, 1):
            row = {name: c for name, c in zip(names, cells, strict=True) if name not in unused}
            row |= {name: bool(row[name]) for name in flags if isinstance(row[name], int)}
            if shapes:
                row = located(row, _shape(row.pop(shapes.column, None)), to_wgs_84)
            yield number, row


def _shape(blob: bytes | None) -> Any:
    """A shape is stored as eight bytes of header, perhaps its envelope, and then its WKB."""
    if not blob:
        return None
    flags = blob[3]
    envelope_bytes = _ENVELOPE_BYTES[flags >> 1 & 7]
    try:
        return shapely.from_wkb(blob[8 + envelope_bytes :], on_invalid="fix")
    except NotImplementedError:
        # Shapely has no curves, so the envelope stands for a shape that may have some.
        if not envelope_bytes:
            return None
        west, east, south, north = struct.unpack_from("<4d" if flags & 1 else ">4d", blob, 8)
        return shapely.box(west, south, east, north)
