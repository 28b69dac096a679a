"""The rows of a CSV file, or of text with another separator."""

import csv
import io
from collections import deque
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any

from indexer.errors import InputError
from indexer.sources.formats.cut_rows import ROWS_COMPARED, is_cut
from indexer.sources.formats.files import MAX_RECORD_CHARS, bounded_lines, cut_short, open_text
from indexer.sources.formats.grids import (
    HEADER_SEARCH_ROWS,
    Grid,
    HeaderScore,
    best_header,
    is_blank,
)

SEPARATORS = ",\t;|"
SAMPLE_CHARS = 65_536


def separated_grid(
    path: Path, score: HeaderScore, headerless_width: int, encoding: str | None
) -> Grid:
    """`headerless_width` is the number of cells to expect in a row if there is no header."""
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
                    has_line_break = latest.endswith(("\n", "\r"))
                    if not has_line_break and _ends_inside(recent, cells, latest, score):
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
                # Within one line, a stray mark as in `"Joe's" Bar` harms no other row.
                yield line, next(csv.reader([latest], **dialect))
                line += 1


def _ends_inside(
    recent: Iterable[list[str]], last: list[str], text: str, score: HeaderScore
) -> bool:
    """Whether a file is cut short in `last`, its final row, whose final line is `text`."""
    if is_blank(last):
        return False
    rows = [cells for cells in recent if not is_blank(cells)]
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
