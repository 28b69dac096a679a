"""The one reader of tables: separated text, workbooks, JSON, JSON Lines, Parquet and DataFrames."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from indexer.errors import InputError
from indexer.sources.formats import grids
from indexer.sources.formats.files import (
    Records,
    Sheet,
    Unreadable,
    check_encoding,
    check_exists,
    format_of,
    open_text,
)
from indexer.sources.formats.json_records import json_records
from indexer.text.folding import unaccented

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
PARQUET = (".parquet", ".geoparquet", ".pq")
JSON = (".json", ".geojson", ".jsonl", ".ndjson", ".geojsonl", ".geojsons", ".geojsonseq")
BATCH_ROWS = 2048
_GIS = (".shp", ".zip", ".gpkg", ".kml", ".kmz", ".gpx")
_SHAPEFILE_PARTS = (".dbf", ".shx", ".prj", ".cpg")
_NOT_READ = (".tar", ".tgz", ".numbers", ".pdf", ".vrt")

# "Latitude (°N)", "Rating 1-5", "Score /10"; but "Name (owner)" is not a name.
_UNIT_WORDS = "wgs|degrees|deg|decimal|dd|mm|yy|out of|to|stars|required|optional|n|e"
_UNIT = re.compile(rf"(?<=.)([(\[]([^a-z]|{_UNIT_WORDS})*[)\]]|(/|out of|[01] ?[-–]) ?\d+)$")
NOT_A_HEADING = re.compile(r"\w@\w|^-?\d{1,3}([.,]\d+)?$")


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


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """What is left of a column's name without case, accents, punctuation and a unit or scale."""
    return "".join(filter(str.isalnum, _UNIT.sub("", unaccented(name[:200]).strip())))


def match_columns(names: Iterable[str], spellings: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """Their name for each of ours that they have. A column serves the first that asks for it."""
    by_key: dict[str, str] = {}
    for name in names:
        by_key.setdefault(column_key(name), name)
    found = {}
    for ours, keys in spellings.items():
        if key := next((key for key in keys if key in by_key), None):
            found[ours] = by_key.pop(key)
    return found


def no_column(label: str, missing: Sequence[str], names: Iterable[str]) -> str:
    shown = [" ".join(name.split())[:40] for name in names]
    if any(NOT_A_HEADING.search(name) for name in shown):
        # The row is data, which may be someone's name and address.
        return f"{label} has no header row with a column for {' and '.join(missing)}"
    listed = ", ".join(shown[:20]) + (", …" if len(shown) > 20 else "")
    return f"{label} has no column for {' and '.join(missing)} (it has {listed or 'none'})"


def open_sheets(
    path: Path,
    score: grids.HeaderScore,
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
        book = grids.workbook_grids(path)
        scores = [grids.best_header(rows, score)[1] for _, rows in book]
        sheets = []
        for (name, rows), fit in zip(book, scores, strict=True):
            if rows and (2 * fit > max(scores) or fit == max(scores)):
                title = f"{label} [{name}]" if len(book) > 1 else label
                records = grids.grid_records(enumerate(rows, 1), title, score, headerless)
                sheets.append(Sheet(title, records))
        return sheets
    if not is_separated_text(path, encoding):
        return [Sheet(label, json_records(path, encoding))]
    return [
        Sheet(
            label,
            grids.grid_records(
                grids.separated_grid(path, score, len(headerless), encoding),
                label,
                score,
                headerless,
            ),
        )
    ]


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


def dict_records(rows: Iterable[Any]) -> Records:
    for number, row in enumerate(rows, 1):
        is_dict = isinstance(row, dict)
        yield number, {str(key): row[key] for key in row} if is_dict else Unreadable("not a dict")


def is_frame(source: object) -> bool:
    return hasattr(source, "columns") and (hasattr(source, "iloc") or hasattr(source, "iter_rows"))


def frame_records(frame: Any) -> Records:
    """The rows of a pandas, GeoPandas or Polars frame, numbered from 1."""
    if not hasattr(frame, "iloc"):
        yield from enumerate(frame.iter_rows(named=True), 1)
        return
    if getattr(frame, "crs", None) is not None and hasattr(frame, "to_crs"):
        frame = frame.to_crs("EPSG:4326")
    if any(frame.index.names) and not set(frame.index.names) & set(frame.columns):
        frame = frame.reset_index()
    names = [str(name) for name in frame.columns]
    for start in range(0, len(frame), BATCH_ROWS):
        batch = frame.iloc[start : start + BATCH_ROWS]
        cells = batch.to_numpy(dtype=object, copy=True)
        cells[batch.isna().to_numpy()] = None
        for number, row in enumerate(cells.tolist(), start + 1):
            plain = (cell.tolist() if hasattr(cell, "tolist") else cell for cell in row)
            yield number, dict(zip(names, plain, strict=True))
