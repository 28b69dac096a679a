"""Noticing ids that a spreadsheet has rounded or turned into dates, and so made useless."""

import re
from datetime import date, time, timedelta
from typing import Any

from indexer import values
from indexer.errors import InputError

# Excel keeps 15 digits of a number, and any float holds whole numbers exactly up to 2**53.
_DIGITS_KEPT = 15
_LARGEST_EXACT = 2.0**53
# Written out in full, rounded ids show only by their zeros, and this many are no coincidence.
_TELLING_ZEROS = 4

_ROUNDED = "a rounded number"
_DATE = "a date"
_LOSSY_NUMBER = re.compile(r"\d([.,]\d+)?[Ee]\+\d+|\d{16,}[.,]0")
_ABBREVIATED = re.compile(r"\d([.,]\d{1,5})?[Ee]\+\d+")
_MONTHS = "Jan|Feb|Mar|Mrz|Apr|May|Mai|Jun|Jul|Aug|Sep|Oct|Okt|Nov|Dec|Dez"
_SPREADSHEET_DATE = re.compile(
    rf"\d\d?(-|\. )({_MONTHS})(-\d\d)?|({_MONTHS})[- ]\d\d"
    r"|\d\d?([/.])\d\d?\5(19|20)\d\d|\d{4}-\d\d-\d\d[ T]00:00:00"
)
_SHORT_CODE = re.compile(r"\d\d?-[A-Z][a-z]{2}|[A-Z][a-z]{2}[- ]\d\d")


def is_abbreviated(id: Any) -> bool:
    """Whether only its first few digits are left, as in 1.08765E+20."""
    return isinstance(id, str) and "+" in id and bool(_ABBREVIATED.fullmatch(id.strip()))


class IdColumn:
    """Sees every id in a column. Some are plainly mangled, and others only by their company."""

    def __init__(self, *, may_be_times: bool = False) -> None:
        self.header = ""
        self._may_be_times = may_be_times
        self._first: dict[str, tuple[int, str]] = {}  # the line and id, by what became of it
        self._zero_ended: dict[str, int] = {}  # a few long ids that look rounded, with their lines
        self._zeros = 0
        self._has_whole_long_id = False
        self._has_short_codes = False  # beside "Lyo-01", "Mar-01" is Marseille's first shop

    def see(self, value: Any, line: int) -> None:
        if isinstance(value, str):
            # The quick answer for most ids. A mangled one has a digit among its first five.
            if not (value[:5].isalpha() or (len(value) <= _DIGITS_KEPT and value.isalnum())):
                self._see_text(value.strip(), line)
        elif isinstance(value, float):
            self._see_float(value, line)
        elif isinstance(value, int):
            self._see_digits(str(value), line)
        elif isinstance(value, date | time | timedelta) and not self._may_be_times:
            self._first.setdefault(_DATE, (line, str(value)))

    def _see_text(self, text: str, line: int) -> None:
        if text.isalnum():
            if text.isdecimal():
                self._see_digits(text, line)
            return
        if _LOSSY_NUMBER.fullmatch(text):
            if "+" in text or (values.number(text) or 0) >= _LARGEST_EXACT:
                self._first.setdefault(_ROUNDED, (line, text))
        elif _SPREADSHEET_DATE.fullmatch(text):
            if not self._may_be_times:
                self._first.setdefault(_DATE, (line, text))
        elif _SHORT_CODE.fullmatch(text):
            self._has_short_codes = True

    def _see_float(self, number: float, line: int) -> None:
        if abs(number) >= _LARGEST_EXACT:
            self._first.setdefault(_ROUNDED, (line, values.label(number)))
        elif abs(number) >= 10**_DIGITS_KEPT:
            self._see_digits(f"{abs(number):.0f}", line)
            self._zeros = _TELLING_ZEROS  # A cell that holds a number cannot have kept more.

    def _see_digits(self, digits: str, line: int) -> None:
        if len(digits) <= _DIGITS_KEPT or self._has_whole_long_id:
            return
        significant = len(digits.rstrip("0"))
        if significant > _DIGITS_KEPT:
            self._has_whole_long_id = True
        # An id with far more zeros, such as a time in nanoseconds, was made that way.
        elif significant >= _DIGITS_KEPT - 1 and len(self._zero_ended) < _TELLING_ZEROS:
            self._zeros += 0 if digits in self._zero_ended else len(digits) - _DIGITS_KEPT
            self._zero_ended.setdefault(digits, line)

    def check(self, label: str) -> None:
        """Raises InputError if the ids are no longer those that were given out."""
        if self._zero_ended and self._zeros >= _TELLING_ZEROS and not self._has_whole_long_id:
            id, line = next(iter(self._zero_ended.items()))
            self._first.setdefault(_ROUNDED, (line, id))
        if self._has_short_codes:
            self._first.pop(_DATE, None)
        if self._first:
            became, (line, id) = next(iter(self._first.items()))
            raise InputError(
                f"{label}, line {line}: the id {id[:40]} in the column “{self.header}” is "
                f"{became}, so a spreadsheet or DataFrame has mangled the ids; export them again "
                "from their source, and keep that column as text."
            )
