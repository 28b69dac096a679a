"""Ratings and dates, whose meaning in one row can depend on the other rows of its file."""

import re
import unicodedata
from collections import Counter
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import Any

from dateutil import parser

from indexer.errors import InputError
from indexer.sources import values

Rating = tuple[float, float | None]  # as written, and out of how many if the cell says so

# Below this share, ratings above 5 are slips of the finger and not another scale.
OTHER_SCALE_SHARE = 0.2

_OUT_OF = re.compile(
    r"([\d.,]+) ?(?:(?:/|(?:out )?of) ?(\d+(?:\.0)?))? ?(?:stars?|★|\*)?|([\d.,]+) ?%"
)
_NUMBER_WORDS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_SCALE_IN_HEADER = re.compile(r"(?:/|of|[01]\s*(?:-|–|to))\s*(5|10|20|100)\b")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.]?(\d\d?)[-/.]?(\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_SPREADSHEET_EPOCH, _UNIX_EPOCH = datetime(1899, 12, 30), datetime(1970, 1, 1)


class RatingScale:
    """Sees every rating in a column, and then maps each to 1-5."""

    def __init__(self) -> None:
        self.stated: float | None = None
        self._up_to: Counter[int] = Counter()

    def read_header(self, header: str) -> None:
        if self.stated is None and (found := _SCALE_IN_HEADER.search(header.lower())):
            self.stated = float(found[1])

    def see(self, value: Any) -> Rating | None:
        if value is None:
            return None
        rating = (value, None) if type(value) is float else _rating(value)
        if rating is None or not 0 < rating[0] <= 1000:  # exports write 0 for "not rated"
            return None
        if rating[1] is None:
            self._up_to[5 if rating[0] <= 5 else 10 if rating[0] <= 10 else 100] += 1
        return rating

    @property
    def top(self) -> float:
        if self.stated:
            return self.stated
        seen = self._up_to
        if 2 * seen[100] > seen.total():
            return 100
        return 10 if seen[10] > OTHER_SCALE_SHARE * seen.total() else 5

    @property
    def off_scale_count(self) -> int:
        return sum(seen for up_to, seen in self._up_to.items() if up_to >= 2 * self.top)


def stars(rating: Rating | None, top: float) -> float | None:
    """In proportion, so 8 of 10 is 4; the lowest fifth of a scale is all one star."""
    if rating is None:
        return None
    value, top = rating[0], rating[1] or top
    return None if value > top else max(1.0, value if top == 5 else round(5 * value / top, 2))


def _rating(value: Any) -> Rating | None:
    if (plain := values.number(value)) is not None:
        return plain, None
    word = values.keyword(value)
    if filled := _NUMBER_WORDS.get(word) or sum(map(word.count, "★⭐*")) * (word[:1] in "★⭐*"):
        return float(filled) + word.count("1⁄2") / 2, 5.0
    found = _OUT_OF.fullmatch(word)
    if found is None or (plain := values.number(found[1] or found[3])) is None:
        return None
    return plain, 100.0 if found[3] else float(found[2][:6] if found[2] else 5)


class DateOrder:
    """Sees every date in a column, to learn whether 03/04/2024 is in March or in April."""

    def __init__(self) -> None:
        self.stated: bool | None = None  # whether the day comes first
        self._proven: set[bool] = set()
        self._ambiguous: tuple[int, str] | None = None

    def see(self, value: Any, line: int) -> str | None:
        """YYYY-MM-DD, or both readings joined, day first, for `chosen_date` to pick from."""
        if value is None:
            return None
        if isinstance(value, date):
            return value.isoformat()[:10]
        if isinstance(value, str) and value[4:5] == "-" and value[10:11] in " T":
            value = value[:10]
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

    def day_first(self, label: str, column: str) -> bool:
        if self.stated is not None:
            return self.stated
        if self._ambiguous and len(self._proven) != 1:
            line, text = self._ambiguous
            raise InputError(
                f"{label}, line {line}: the date {text} could have the day or the month first; "
                f'add --column "date={column}/dmy" or --column "date={column}/mdy".'
            )
        return True in self._proven


def chosen_date(seen: str | None, day_first: bool) -> str | None:
    return seen and (seen[:10] if day_first else seen[-10:])


@lru_cache(maxsize=16_384)
def _readings(text: str) -> tuple[str | None, str | None]:
    text = unicodedata.normalize("NFKC", text).strip()
    if found := _YEAR_LAST.match(text):
        first, second, year = int(found[1]), int(found[3]), int(found[4])
        year += 0 if year > 99 else 2000 if year < 70 else 1900
        day_first = _iso(year, second, first)
        return day_first, day_first if found[2] == "." else _iso(year, first, second)
    day = _unambiguous(text)
    return day, day


def _unambiguous(text: str) -> str | None:
    if (amount := values.number(text)) is not None and not 1e7 < amount < 1e8:  # not 20240131
        if 20_000 < amount < 80_000:
            return (_SPREADSHEET_EPOCH + timedelta(days=amount)).date().isoformat()
        seconds = next((amount / unit for unit in (1, 1e3, 1e6) if 3e8 < amount / unit < 5e9), None)
        return (
            None
            if seconds is None
            else (_UNIX_EPOCH + timedelta(seconds=seconds)).date().isoformat()
        )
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
