"""The sheets of an Excel or OpenDocument workbook."""

import io
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from indexer.errors import InputError
from indexer.sources.formats.files import Sheet, format_of, open_bytes, read_errors
from indexer.sources.formats.grids import HeaderScore, best_header, grid_records, is_among_best

MAX_WORKBOOK_BYTES = 1_000_000_000  # unpacked


def workbook_sheets(path: Path, score: HeaderScore, headerless: Sequence[str]) -> list[Sheet]:
    book = _visible_sheets(path)
    fits = [best_header(rows, score)[1] for _, rows in book]
    sheets = []
    for (name, rows), fit in zip(book, fits, strict=True):
        if rows and is_among_best(fit, fits):
            label = f"{path} [{name}]" if len(book) > 1 else str(path)
            sheets.append(Sheet(label, grid_records(enumerate(rows, 1), label, score, headerless)))
    return sheets


def _visible_sheets(path: Path) -> list[tuple[str, list[list[Any]]]]:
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
