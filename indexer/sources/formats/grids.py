"""Rows of cells, from separated text or a workbook, as records under their header."""

import csv
import io
import zipfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from indexer.errors import InputError
from indexer.sources.formats.endings import ROWS_COMPARED, is_cut
from indexer.sources.formats.files import (
    MAX_RECORD_CHARS,
    Records,
    Unreadable,
    bounded_lines,
    cut_short,
    format_of,
    open_bytes,
    open_text,
    read_errors,
)

SEPARATORS = ",\t;|"
HEADER_SEARCH_ROWS = 30
MAX_COLUMNS = 16_384
MAX_WORKBOOK_BYTES = 1_000_000_000  # unpacked
SAMPLE_CHARS = 65_536

Grid = Iterable[tuple[int, Sequence[Any]]]
# How many of the wanted columns a row names. The best row near the top is the header.
HeaderScore = Callable[[Sequence[str]], int]


def separated_grid(
    path: Path, score: HeaderScore, headerless_width: int, encoding: str | None
) -> Grid:
    csv.field_size_limit(MAX_RECORD_CHARS)
    with open_text(path, encoding, newline="") as stream:
        sample = stream.read(SAMPLE_CHARS)
        stream.seek(0)
        separator = max(
            SEPARATORS, key=lambda each: _fitness(sample, each, score, headerless_width)
        )
        dialect: dict[str, Any] = {"delimiter": separator, "skipinitialspace": True}
        if separator == "\t" and not _quotes_pair_up(sample):
            dialect["quoting"] = csv.QUOTE_NONE
        latest = ""
        lines = ((latest := text) for text in bounded_lines(stream, path))
        reader = csv.reader(lines, strict=True, **dialect)
        line = 1
        recent: deque[list[str]] = deque(maxlen=ROWS_COMPARED)
        while True:
            try:
                for cells in reader:
                    if not latest.endswith(("\n", "\r")) and _ends_inside(
                        recent, cells, latest, score
                    ):
                        raise cut_short(path, line)
                    recent.append(cells)
                    yield line, cells
                    line = reader.line_num + 1
                return
            except csv.Error as error:
                # A quotation mark that never closes would swallow the rows after it.
                is_at_end = "end of data" in str(error)
                if reader.line_num > line or is_at_end:
                    raise InputError(
                        f"{path}, line {line}: a quotation mark opens a cell and is not closed"
                        f"{'; the file may be cut short' if is_at_end else ''}."
                    ) from None
                yield line, next(csv.reader([latest], **dialect))
                line += 1


def _ends_inside(
    recent: Iterable[list[str]], last: list[str], text: str, score: HeaderScore
) -> bool:
    """Whether a file is cut short in `last`, its final row, whose final line is `text`."""
    if _is_blank(last):
        return False
    rows = [cells for cells in recent if not _is_blank(cells)]
    index, named = best_header(rows, score)
    earlier = rows[index + 1 :] if named else rows
    # A closing quotation mark shows that the last cell is whole.
    is_closed = text.endswith('"') and bool(earlier) and len(last) >= len(earlier[-1])
    return not is_closed and is_cut(earlier, last)


def _fitness(sample: str, separator: str, score: HeaderScore, width: int) -> tuple[int, int, int]:
    """A separator is better if it finds a header, or rows of the expected width, or rows alike."""
    reader = csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)
    rows = list(islice(reader, HEADER_SEARCH_ROWS))
    widths = [len(row) for row in rows if len(row) > 1]
    alike = max(map(widths.count, widths), default=0)
    named = max(map(score, rows), default=0)
    # One column of prose has commas in some rows only.
    return named, widths.count(width), alike if named == 0 or 2 * alike > len(rows) else 0


def _quotes_pair_up(sample: str) -> bool:
    """Spreadsheets quote cells in tab-separated text; most scripts leave quotation marks bare."""
    try:
        list(csv.reader(io.StringIO(sample, newline=""), delimiter="\t", strict=True))
    except csv.Error as error:
        return len(sample) == SAMPLE_CHARS and "end of data" in str(error)
    return True


def workbook_grids(path: Path) -> list[tuple[str, list[list[Any]]]]:
    """The name and cells of each sheet that is not hidden."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    with read_errors(path), open_bytes(path) as stream:
        content = io.BytesIO(stream.read(MAX_WORKBOOK_BYTES + 1))
    try:
        unpacked_bytes = content.getbuffer().nbytes
        if zipfile.is_zipfile(content):
            unpacked_bytes = sum(part.file_size for part in zipfile.ZipFile(content).infolist())
        if unpacked_bytes > MAX_WORKBOOK_BYTES:
            raise InputError(
                f"{path} unpacks to over 1 GB, the limit for workbooks; save it as CSV."
            )
        content.seek(0)
        with CalamineWorkbook.from_filelike(content) as book:
            return [
                (sheet.name, _sheet_rows(book, sheet.name, merges=format_of(path) != ".ods"))
                for sheet in book.sheets_metadata
                if sheet.visible == SheetVisibleEnum.Visible
            ]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} is not a workbook that can be read ({error}).") from None


def _sheet_rows(book: Any, name: str, *, merges: bool) -> list[list[Any]]:
    """A cell merged down over several rows, as a place is over its reviews, stands in each."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=merges)
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges if merges else ():
        for row in rows[top + 1 : bottom + 1]:
            row[column : column + 1] = rows[top][column : column + 1]
    return rows


def best_header(rows: Iterable[Sequence[Any]], score: HeaderScore) -> tuple[int, int]:
    """The index and score of the header among the first rows: past titles, before the data."""
    ranked = [
        (score([str(cell) for cell in cells]), -index, cells)
        for index, cells in enumerate(islice(rows, HEADER_SEARCH_ROWS))
    ]
    best, negated_index, _ = max(ranked, default=(0, 0, []))
    return -negated_index, best


def grid_records(
    grid: Grid, label: str, score: HeaderScore, headerless: Sequence[str] = ()
) -> Records:
    """`headerless` names the columns of a table in which no row looks like a header."""
    rows = (row for row in grid if not _is_blank(row[1]))
    top = list(islice(rows, HEADER_SEARCH_ROWS))
    if not top:
        return
    index, named = best_header((cells for _, cells in top), score)
    header = list(top[index][1])
    if headerless and named == 0:
        index, header = -1, list(headerless)
    if len(header) > MAX_COLUMNS:
        raise InputError(f"{label} has over {MAX_COLUMNS:,} columns, the limit.")
    names = _distinct([str(cell).strip() for cell in header])
    width = len(names)
    for line, cells in chain(top[index + 1 :], rows):
        if len(cells) > width and not _is_blank(cells[width:]):
            yield line, Unreadable("more cells than the header has")
        elif len(cells) < width:
            yield line, dict.fromkeys(names, "") | dict(zip(names, cells, strict=False))
        elif cells != header:  # as where files were joined end to end
            yield line, dict(zip(names, cells, strict=False))


def _is_blank(cells: Sequence[Any]) -> bool:
    for cell in cells:
        if not isinstance(cell, str) or (cell.strip() and not cell.startswith("```")):
            return False
    return True


def _distinct(names: list[str]) -> list[str]:
    """The first of two columns with one name keeps it."""
    seen: set[str] = set()

    def rename() -> Iterator[str]:
        for number, name in enumerate(names, 1):
            yield f"{name} (column {number})".strip() if name in seen or not name else name
            seen.add(name)

    return list(rename())
