"""Rows of cells, from separated text or a workbook, as records under their header."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, islice
from typing import Any

from indexer.errors import InputError
from indexer.sources.formats.files import Records, Unreadable

HEADER_SEARCH_ROWS = 30
MAX_COLUMNS = 16_384

Grid = Iterable[tuple[int, Sequence[Any]]]
# How many of the wanted columns a row names. The best row near the top is the header.
HeaderScore = Callable[[Sequence[str]], int]


def best_header(rows: Iterable[Sequence[Any]], score: HeaderScore) -> tuple[int, int]:
    """The index and score of the header among the first rows: past titles, before the data."""
    ranked = [
        (score([str(cell) for cell in cells]), -index, cells)
        for index, cells in enumerate(islice(rows, HEADER_SEARCH_ROWS))
    ]
    best, negated_index, _ = max(ranked, default=(0, 0, []))
    return -negated_index, best


def is_among_best(fit: int, fits: Sequence[int]) -> bool:
    """Whether one of a file's tables has about as many wanted columns as any, and so is read."""
    return 2 * fit > max(fits) or fit == max(fits)


def grid_records(
    grid: Grid, label: str, score: HeaderScore, headerless: Sequence[str] = ()
) -> Records:
    """`headerless` names the columns of a table in which no row looks like a header."""
    rows = (row for row in grid if not is_blank(row[1]))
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
        if len(cells) > width and not is_blank(cells[width:]):
            yield line, Unreadable("more cells than the header has")
        elif len(cells) < width:
            yield line, dict.fromkeys(names, "") | dict(zip(names, cells, strict=False))
        elif cells != header:  # as where files were joined end to end
            yield line, dict(zip(names, cells, strict=False))


def is_blank(cells: Sequence[Any]) -> bool:
    """The fence that a chat program puts round a table counts as blank too."""
    for cell in cells:
        if not isinstance(cell, str) or (cell.strip() and not cell.startswith("```")):
            return False
    return True


def _distinct(names: list[str]) -> list[str]:
    """The first of two columns with one name keeps it."""
    seen: set[str] = set()
    distinct = []
    for number, name in enumerate(names, 1):
        distinct.append(f"{name} (column {number})".strip() if name in seen or not name else name)
        seen.add(name)
    return distinct
