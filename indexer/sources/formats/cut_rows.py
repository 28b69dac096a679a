"""Telling a table that was cut inside its last row from one that only lacks a final line break.

Nothing in the format says which it is, so the last row is compared with those before it.
"""

import re
from collections.abc import Sequence
from statistics import median_low

ROWS_COMPARED = 200
# What so many rows all do, the last is expected to do too.
ROWS_TO_SHOW_A_HABIT = 30
# One number in a thousand drops this many trailing zeros.
LOST_DECIMALS = 3

_DECIMAL = re.compile(r"-?(\d*)(?:[.,](\d*))?")
_SENTENCE_ENDS = tuple(".!?…。！？")

Row = Sequence[str]


def is_cut(earlier: Sequence[Row], last: Row) -> bool:
    """`earlier` are the rows of data before `last`, which ends the file without a line break."""
    if last[-1].endswith("\0"):  # room that a download had set aside
        return True
    widths = set(map(len, earlier))
    if len(earlier) < 2 or len(widths) > 1 or not 1 < min(widths) >= len(last):
        return False
    if len(last) < min(widths):
        return len(last) > 1 or not _is_footer(last[0], [row[0] for row in earlier])
    column, cell = [row[-1].strip() for row in earlier], last[-1].strip()
    return _is_cut_number(column, cell) or _breaks_habit(column, cell)


def _is_footer(cell: str, column: Sequence[str]) -> bool:
    """Words under a table, such as "Exported on Monday", are not the start of a row."""
    if all(map(str.isdecimal, column)):
        return not cell.isdecimal()
    return " " in cell.strip() or cell.startswith(("`", "#")) or not cell[:1].isalnum()


def _is_cut_number(column: Sequence[str], cell: str) -> bool:
    """Whether it has far fewer digits than the others, as 11.5 has under 11.57541."""
    numbers = [found for each in column if each and (found := _DECIMAL.fullmatch(each))]
    last = _DECIMAL.fullmatch(cell)
    if last is None or len(numbers) < len(column) or not all(each[1] for each in numbers):
        return False
    decimals, last_decimals = [len(each[2] or "") for each in numbers], len(last[2] or "")
    if cell.endswith(("-", ".", ",")):
        return min(decimals) > 0
    if last_decimals >= min(decimals):
        return False
    has_lost_whole_digits = len(last[1]) < min(len(each[1]) for each in numbers)
    return last_decimals <= median_low(decimals) - LOST_DECIMALS or (
        has_lost_whole_digits and last[2] is None and min(decimals) > 1 and bool(cell)
    )


def _breaks_habit(column: Sequence[str], cell: str) -> bool:
    """Whether it stops short of a form that all the others have, such as a date's."""
    is_long = len(column) >= ROWS_TO_SHOW_A_HABIT
    shapes, shape = set(map(_shape, column)), _shape(cell)
    if len(shapes) == 1 and "0" in (usual := shapes.pop()) and usual.startswith(shape):
        is_date = usual.count("0") >= 8 and not _DECIMAL.fullmatch(usual)
        return shape != usual and (is_long or (is_date and bool(cell)))
    if not is_long:
        return False
    if all(each.endswith(_SENTENCE_ENDS) for each in column):
        return not cell.endswith(_SENTENCE_ENDS)
    # In a column of a few recurring values, "piz" is what is left of "pizza".
    usual_values = set(column)
    return (
        4 * len(usual_values) <= len(column)
        and cell not in usual_values
        and not cell.isdecimal()
        and any(each.startswith(cell) and each[len(cell)].isalnum() for each in usual_values)
    )


def _shape(cell: str) -> str:
    return re.sub(r"\d", "0", cell[:100])
