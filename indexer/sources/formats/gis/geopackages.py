"""GeoPackages: SQLite files with a table for each layer."""

from functools import partial
from pathlib import Path

import pyogrio

from indexer.errors import InputError
from indexer.sources.formats.files import Records, Sheet, read_errors
from indexer.sources.formats.gis.features import gdal_errors, layer_records
from indexer.sources.formats.gis.layers import Layer
from indexer.sources.formats.gis.staging import first_bytes, staged

_SIGNATURE = b"SQLite format 3\x00"
_APPLICATION_ID = slice(68, 70)  # "GP", and then "KG" or a version
_NOT_DATA = ("layer_styles", "qgis_projects")


def geopackage_layers(path: Path) -> list[Layer]:
    with read_errors(path):
        start = first_bytes(path, 100)
    if not start.startswith(_SIGNATURE) or start[_APPLICATION_ID] != b"GP":
        raise InputError(f"{path} is not a GeoPackage.")
    with staged({".gpkg": path}) as file, gdal_errors(str(path)):
        listed = [each for each in pyogrio.list_layers(file).tolist() if each[0] not in _NOT_DATA]
    if not listed:
        raise InputError(f"{path} has no layer of features.")

    def sheet(name: str) -> Sheet:
        label = f"{path} [{name}]" if len(listed) > 1 else str(path)
        return Sheet(label, _records(path, name, label))

    return [Layer(name, partial(sheet, name), "Line" in (shape or "")) for name, shape in listed]


def _records(path: Path, layer: str, label: str) -> Records:
    with read_errors(path), staged({".gpkg": path}) as file:
        yield from layer_records(file, label, layer=layer)
