"""The one way to open a table, whatever its format."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from indexer.errors import InputError
from indexer.sources.formats.files import (
    Sheet,
    Unreadable,
    check_encoding,
    check_exists,
    format_of,
    open_text,
)
from indexer.sources.formats.grids import HeaderScore, grid_records
from indexer.sources.formats.headings import column_key, match_columns, no_column
from indexer.sources.formats.json_records import json_records
from indexer.sources.formats.separated import separated_grid
from indexer.sources.formats.workbooks import workbook_sheets

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
PARQUET = (".parquet", ".geoparquet", ".pq")
JSON = (".json", ".geojson", ".jsonl", ".ndjson", ".geojsonl", ".geojsons", ".geojsonseq")
_GIS = (".shp", ".zip", ".gpkg", ".kml", ".kmz", ".gpx")
_SHAPEFILE_PARTS = (".dbf", ".shx", ".prj", ".cpg")
_NOT_READ = (".tar", ".tgz", ".numbers", ".pdf", ".vrt")


class Row(NamedTuple):
    line: int
    cells: dict[str, Any]  # text from separated files; numbers, lists and dates too from others


def read_table(
    path: str | PathLike[str],
    columns: Mapping[str, Sequence[str]],
    *,
    required: Collection[str] = (),
    headerless: Sequence[str] = (),
    encoding: str | None = None,
) -> Iterator[Row]:
    """The rows of a table, however it was saved, with the columns asked for.

    `columns` maps each wanted name to other names it may go by, best first; case, spaces and
    punctuation do not count. A column that the file lacks, and an empty cell, are None.
    `headerless` gives the order of the columns in a file that has no header.
    Raises InputError if the file is missing, empty or broken, or lacks a `required` column.
    """
    spellings = {
        ours: [column_key(name) for name in (ours, *others)] for ours, others in columns.items()
    }

    @lru_cache(maxsize=256)
    def match(names: tuple[str, ...]) -> dict[str, str]:
        return match_columns(names, spellings)

    def score(row: Sequence[str]) -> int:
        named = len(match(tuple(row)))
        # Without a header, a row of data may happen to hold one of the names.
        return 0 if headerless and named < (len(required) or len(headerless)) else named

    is_first = True
    for sheet in open_sheets(Path(path), score, headerless, encoding):
        label = sheet.label
        for line, record in sheet.records:
            if isinstance(record, Unreadable):
                raise InputError(f"{label}, line {line}: {record.cause}.")
            found = match(tuple(record))
            if is_first and (missing := [name for name in required if name not in found]):
                raise InputError(f"{no_column(label, missing, record)}.")
            is_first = False
            cells: dict[str, Any] = dict.fromkeys(columns)
            for ours, theirs in found.items():
                value = record[theirs]
                cells[ours] = (value.strip() or None) if isinstance(value, str) else value
            yield Row(line, cells)
    if is_first:
        raise InputError(f"{path} has no rows.")


def open_sheets(
    path: Path,
    score: HeaderScore,
    headerless: Sequence[str] = (),
    encoding: str | None = None,
) -> list[Sheet]:
    """A file's one table, or each sheet of a workbook that fits about as well as the best."""
    check_exists(path)
    label, ending = str(path), format_of(path)
    if ending in _NOT_READ:
        raise InputError(f"{path} is a {ending} file; unpack it, or save it as CSV or GeoJSON.")
    if ending in _SHAPEFILE_PARTS:
        raise InputError(f"{path} is a part of a Shapefile; name its .shp file alone.")
    if ending in _GIS:
        from indexer.sources.formats.gis.sheets import gis_sheets

        return gis_sheets(path, score, encoding)
    if ending in PARQUET:
        from indexer.sources.formats.parquet import parquet_records

        return [Sheet(label, parquet_records(path))]
    if ending in WORKBOOKS:
        return workbook_sheets(path, score, headerless)
    if not is_separated_text(path, encoding):
        return [Sheet(label, json_records(path, encoding))]
    grid = separated_grid(path, score, len(headerless), encoding)
    return [Sheet(label, grid_records(grid, label, score, headerless))]


def is_separated_text(path: Path, encoding: str | None) -> bool:
    """Whether the file is lines of text, and not JSON or a format of its own."""
    check_exists(path)
    ending = format_of(path)
    if ending in (*_NOT_READ, *_SHAPEFILE_PARTS, *_GIS, *PARQUET, *WORKBOOKS):
        return False
    check_encoding(path, encoding)
    with open_text(path, encoding) as stream:
        start = stream.read(4096).lstrip()
    return ending not in JSON and not re.match(r'[\[\s]*\{\s*"', start)
