"""A file of searches to compare rankers on."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from indexer.errors import InputError
from indexer.sources.formats.files import bounded_lines, open_text
from indexer.sources.formats.grids import HEADER_SEARCH_ROWS
from indexer.sources.formats.headings import column_key
from indexer.sources.formats.separated import SEPARATORS
from indexer.sources.formats.tables import Row, is_separated_text, read_table
from indexer.sources.rows.positions import NO_POSITION, UNREADABLE_POSITION, position_of
from indexer.values import keyword
from search_app.evaluation.trec_files import identifier

COLUMNS = {
    "query": ("q", "queries", "query_text", "search_terms"),
    "lat": ("latitude",),
    "lon": ("longitude", "lng", "long"),
    "mode": (),
}
_HEADINGS = {column_key(name) for name in ("query", *COLUMNS["query"])}
_DEGREES = re.compile(r"[-+−]?\d+[.,]\d{2,}")
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


@dataclass(frozen=True)
class ListedQuery:
    """An empty `text` browses. `line` says where in its file the query stands."""

    text: str
    lat: float
    lon: float
    mode: str = "walk"
    line: int | None = None


def read_queries(
    path: str | PathLike[str],
    *,
    lat: float | None = None,
    lon: float | None = None,
    mode: str = "walk",
    encoding: str | None = None,
) -> list[ListedQuery]:
    """A table of `query, lat, lon, mode`, or one query a line. The arguments fill what it lacks."""
    queries = []
    for line, cells in _rows(Path(path), encoding):
        is_placed = cells["lat"] is not None or cells["lon"] is not None
        if not is_placed and (lat is None or lon is None):
            raise InputError(
                f"{path}, line {line} has no position: add lat and lon columns, or --lat and --lon."
            )
        start = position_of(cells["lat"], cells["lon"]) if is_placed else position_of(lat, lon)
        if isinstance(start, str):
            raise InputError(f"{path}, line {line}: {start}.")
        text = identifier(cells["query"])
        queries.append(
            ListedQuery(text, start.lat, start.lon, keyword(cells["mode"]) or mode, line)
        )
    return queries


def _rows(path: Path, encoding: str | None) -> Iterable[Row]:
    """A comma parts cells only in a file that has a header or positions. Else it is a query's."""
    if is_separated_text(path, encoding):
        with open_text(path, encoding) as stream:
            lines = [text.strip().rstrip(f"{SEPARATORS} ") for text in bounded_lines(stream, path)]
        is_table = any(map(_has_columns, lines))
        if not is_table and (rows := list(_one_a_line(lines))):
            return rows
    return read_table(
        path, COLUMNS, required=("query",), headerless=list(COLUMNS), encoding=encoding
    )


def _has_columns(line: str) -> bool:
    for separator in SEPARATORS:
        # No cell of a table of queries is longer, and the csv module refuses a far longer one.
        cells = [cell.strip() for cell in next(csv.reader([line[:2_000]], delimiter=separator))]
        _, lat, lon, mode, *_ = [*cells, "", "", "", ""]
        if (
            (len(cells) > 1 and any(column_key(cell) in _HEADINGS for cell in cells))
            or any(map(_DEGREES.fullmatch, (lat, lon)))
            or position_of(lat, lon) not in (NO_POSITION, UNREADABLE_POSITION)
            or (mode and not lat)
        ):
            return True
    return False


def _one_a_line(lines: list[str]) -> Iterator[Row]:
    # A spreadsheet saves a cell that holds a comma in quotation marks.
    texts = [
        quoted[1].replace('""', '"') if (quoted := _QUOTED.fullmatch(line)) else line
        for line in lines
    ]
    top = enumerate(texts[:HEADER_SEARCH_ROWS], 1)
    header_line = next((line for line, text in top if column_key(text) in _HEADINGS), 0)
    for line, text in enumerate(texts[header_line:], header_line + 1):
        if text and not text.startswith("```"):
            yield Row(line, dict.fromkeys(COLUMNS) | {"query": text})
