"""Dates in any spelling. Whether the day comes first may only show in a column as a whole."""

import re
import unicodedata
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import Any

from dateutil import parser

from indexer import values
from indexer.errors import InputError

# A month and a day are either parted or have two digits each, so 2019-12 is no 2 January.
_YEAR_FIRST = re.compile(r"(\d{4})[-/.]?(\d\d|\d(?=[-/.]))[-/.]?((?<!\d)\d|\d\d)(?!\d)")
_YEAR_LAST = re.compile(r"(?<!\d)(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_SPREADSHEET_EPOCH, _UNIX_EPOCH = datetime(1899, 12, 30), datetime(1970, 1, 1)


class DateOrder:
    """Sees every date in a column, to learn whether 03/04/2024 is in March or in April."""

    def __init__(self) -> None:
        self._column = "date"
        self._stated: bool | None = None  # whether the day comes first
        self._proven: set[bool] = set()
        self._ambiguous: tuple[int, str] | None = None

    def read_header(self, header: str, hint: str | None) -> None:
        self._column = header or self._column
        order = hint or re.sub("[^dmy]", "", header.lower().partition("(")[2])
        if order.startswith(("dm", "ddmm", "md", "mmdd")):
            self._stated = order.startswith("d")

    def see(self, value: Any, line: int) -> str | None:
        """YYYY-MM-DD, or both readings joined, day first, for `chosen_date` to pick from."""
        if value is None:
            return None
        if isinstance(value, str) and value[4:5] == value[7:8] == "-":
            return _readings(value[:10])[0]
        if isinstance(value, date):
            return value.isoformat()[:10]
        day_first, month_first = _readings(
            value[:60] if isinstance(value, str) else values.label(value)
        )
        if day_first == month_first:
            return day_first
        if day_first and month_first:
            self._ambiguous = self._ambiguous or (line, values.label(value))
            return day_first + month_first
        self._proven.add(bool(day_first))
        return day_first or month_first

    def day_first(self, label: str) -> bool:
        if self._stated is not None:
            return self._stated
        if self._ambiguous and len(self._proven) != 1:
            line, text = self._ambiguous
            raise InputError(
                f"{label}, line {line}: the date {text} could have the day or the month first; "
                f'add --column "date={self._column}/dmy" or --column "date={self._column}/mdy".'
            )
        return True in self._proven


def chosen_date(seen: str | None, day_first: bool) -> str | None:
    return seen and (seen[:10] if day_first else seen[-10:])


def possible_dates(text: str) -> set[str]:
    """As YYYY-MM-DD, the two days that 03/04/2024 may be, the one of most texts, or none."""
    return set(filter(None, _readings(text[:60])))


@lru_cache(maxsize=16_384)
def _readings(text: str) -> tuple[str | None, str | None]:
    """The day if the day comes first, and the day if the month does."""
    text = unicodedata.normalize("NFKC", text).strip()
    if found := _YEAR_LAST.match(text):
        return _in_both_orders(found)
    day = _one_reading(text)
    # In "Sat 03/04/2021", dateutil has taken the month to come first.
    if day and (found := _YEAR_LAST.search(text)) and day in (both := _in_both_orders(found)):
        return both
    return day, day


def _in_both_orders(found: re.Match[str]) -> tuple[str | None, str | None]:
    first, second, year = int(found[1]), int(found[3]), int(found[4])
    year += 0 if year > 99 else 2000 if year < 70 else 1900
    day_first = _iso(year, second, first)
    return day_first, day_first if found[2] == "." else _iso(year, first, second)


def _from_number(amount: float) -> str | None:
    """A spreadsheet's count of days, or Unix time in seconds, milliseconds or microseconds."""
    if 20_000 < amount < 80_000:
        return (_SPREADSHEET_EPOCH + timedelta(days=amount)).date().isoformat()
    for seconds in (amount, amount / 1e3, amount / 1e6):
        if 3e8 < seconds < 5e9:
            return (_UNIX_EPOCH + timedelta(seconds=seconds)).date().isoformat()
    return None


def _one_reading(text: str) -> str | None:
    if (amount := values.number(text)) is not None and not 1e7 < amount < 1e8:  # not 20240131
        return _from_number(amount)
    if found := _YEAR_FIRST.match(text):
        return _iso(*map(int, found.groups()))
    try:
        # What the text leaves out comes from the default, so two defaults show if anything is.
        one, other = (
            parser.parse(text, default=default, ignoretz=True).date()
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        )
    except (ValueError, ArithmeticError):
        return None
    return one.isoformat() if one == other else None


def _iso(year: int, month: int, day: int) -> str | None:
    try:
        return date(year, month, day).isoformat()
    except ValueError:
        return None
