"""Opening hours as providers and people write them, put into OpenStreetMap's syntax."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import lru_cache, partial
from itertools import groupby
from typing import Any

from indexer import values
from indexer.hours.clock import MINUTES_PER_DAY, NOON, TYPED_SPAN, shows_24_hour_clock, typed_span
from indexer.hours.rules import DAYS, MAX_HOURS_LENGTH, is_readable
from indexer.sources.rows.weekdays import weekday_named

# The weekday (0 is Monday), and the minutes after its midnight of opening and of closing.
Period = tuple[int, int, int]

_TYPED_DAY = re.compile(
    r"\b(mon?|tue?s?|wed?(?:nes)?|thu?r?s?|fri?|sat?(?:ur)?|sun?)(?:days?)?\b[.:]?"
)
_TYPED_PHRASES = (
    (r" ?(?:[-–—‑]|\bto\b|\bthrough\b|\buntil\b) ?", "-"),
    (r"\bnoon\b", "12pm"),
    (r"\bmidnight\b", "12am"),
    (r"(?:open )?24 ?h(?:ou)?r?s?\b|always open", "00:00-24:00"),
    (r"\b(?:open )?(?:daily|every ?day)\b:?", "mo-su"),
    (r"\bweekdays\b", "mo-fr"),
    (r"\bweekends?\b", "sa-su"),
    (r" (?:and|&) ", ","),
    (r"\bph\b|\b(?:public |bank )?holidays?\b:?", "PH"),
    (r"(?<=[a-z])(?=\d\d?:)", " "),
    (r" ?[|\n] ?", "; "),
)


def from_periods(periods: Iterable[Period], unknown_days: Collection[int] = ()) -> str | None:
    """A closing time at or before the opening time is on the next day. Other days are closed."""
    spans: list[set[tuple[int, int]]] = [set() for _ in DAYS]
    for day, opens, closes in periods:
        closes += MINUTES_PER_DAY * (closes <= opens)
        while closes - opens > MINUTES_PER_DAY:  # open round the clock for some days
            spans[day % 7].add((opens, MINUTES_PER_DAY))
            day, opens, closes = day + 1, 0, closes - MINUTES_PER_DAY
        spans[day % 7].add((opens, closes))
    if not any(spans):
        return None
    times = [
        "unknown" if day in unknown_days else ",".join(map(_clock_span, sorted(spans[day])))
        for day in range(7)
    ]
    rules = []
    for text, alike in groupby(range(7), times.__getitem__):
        first, *rest = (DAYS[day] for day in alike)
        if text:
            rules.append(f"{first}-{rest[-1]} {text}" if rest else f"{first} {text}")
    return "24/7" if rules == ["Mo-Su 00:00-24:00"] else "; ".join(rules)


def _clock_span(span: tuple[int, int]) -> str:
    opens, closes = span
    closes += MINUTES_PER_DAY * (closes <= opens)
    # Written as 11:00-10:00, a day and a night would be taken for a slip of the 12-hour clock.
    if not (closes >= MINUTES_PER_DAY + 10 * 60 and opens < NOON + 60):
        closes -= MINUTES_PER_DAY * (closes > MINUTES_PER_DAY)
    return f"{opens // 60:02}:{opens % 60:02}-{closes // 60:02}:{closes % 60:02}"


def from_clock_times(entries: Iterable[tuple[Any, Any, Any]], monday: int) -> str | None:
    """From days numbered with `monday` first, and times like "0930" or "+0200" (the next day)."""
    periods = []
    for day, *clocks in entries:
        opens, closes = map(clock_minutes, clocks)
        if (number := values.count(day)) is not None and opens is not None and closes is not None:
            days_later, opens = divmod(opens, MINUTES_PER_DAY)
            closes -= MINUTES_PER_DAY * (days_later and closes >= MINUTES_PER_DAY)
            periods.append(((number - monday + days_later) % 7, opens, closes))
    return from_periods(periods)


def clock_minutes(clock: Any) -> int | None:
    found = re.fullmatch(r"(\+)?([01]\d|2[0-4]):?([0-5]\d)", values.label(clock))
    if found is None:
        return None
    return MINUTES_PER_DAY * bool(found[1]) + int(found[2]) * 60 + int(found[3])


def opening_hours_of(value: Any) -> str | None:
    """From text, a list of lines, or Yelp's table of days. Unreadable text is kept to be shown."""
    if value is None:
        return None
    if isinstance(value, dict):
        return _from_days(tuple(zip(map(str, value), map(str, value.values()), strict=True)))
    if isinstance(value, str) and value.startswith("{"):  # that table, saved in a cell
        return _from_days(
            tuple(re.findall(r"""(\w+)['"]: ?['"]([^'"]*)""", value[:MAX_HOURS_LENGTH]))
        )
    text = "\n".join(map(values.label, value)) if isinstance(value, list) else values.prose(value)
    return _from_text(text[:MAX_HOURS_LENGTH])


def are_hours_unreadable(given: Any, made: str | None) -> bool:
    """Whether a cell says something, and `opening_hours_of` made no sure hours of it."""
    if made is not None:
        return not is_readable(made)
    return isinstance(given, dict | str) and any(map(str.isdigit, str(given)))


@lru_cache(maxsize=16_384)
def _from_days(days: tuple[tuple[str, str], ...]) -> str | None:
    """A day that has no times in the table is closed."""
    plain = [(name, _plainly(text[:MAX_HOURS_LENGTH])) for name, text in days]
    timed = [(name, text) for name, text in plain if TYPED_SPAN.search(text)]
    is_24 = any(shows_24_hour_clock(text) for _, text in timed)
    periods, midnight_to_midnight = [], []
    for name, text in timed:
        if (day := _one_day(name[:MAX_HOURS_LENGTH])) is None:  # such as "Mon-Fri"
            closed = [each for each in plain if each[1] in ("closed", "off")]
            typed = _from_text("\n".join(map(": ".join, timed + closed))[:MAX_HOURS_LENGTH])
            return typed if typed and is_readable(typed) else None
        for found in TYPED_SPAN.finditer(text):
            if (span := typed_span(found, on_24_hour_clock=is_24)) is None:
                return None
            periods.append((day, *span))
            if text == "0:0-0:0":
                midnight_to_midnight.append(day)
    # Yelp writes this for a day open round the clock, and also for a holiday in the week it
    # collected its data. Beside ordinary hours, nobody can tell which.
    unknown_days = midnight_to_midnight if len(midnight_to_midnight) < len(periods) else []
    return from_periods(periods, unknown_days)


def _one_day(key: str) -> int | None:
    """The weekday of a key such as "Dienstag", "tue" or "tuesday_hours"."""
    name = key.strip().lower().removesuffix("hours").rstrip("_ ")
    return DAYS.index(name[:2].title()) if _TYPED_DAY.fullmatch(name) else weekday_named(name)


@lru_cache(maxsize=16_384)
def _from_text(text: str) -> str | None:
    written = values.optional(text)
    if not written or is_readable(written):
        return written or None
    if is_readable(tidied := re.sub(" ?- ?", "-", written)):
        return tidied
    plain = _plainly(text)
    span_of = partial(typed_span, on_24_hour_clock=shows_24_hour_clock(plain))
    if not all(map(span_of, TYPED_SPAN.finditer(plain))):
        return written
    rules = TYPED_SPAN.sub(lambda found: _clock_span(span_of(found) or (0, 0)), plain)
    rules = _TYPED_DAY.sub(lambda day: day[1][:2].title(), rules)
    # In turn: "Fr, Sa" closes up, days move before "closed" and before times, and rules part.
    rules = re.sub(r"(?<=[a-z]), (?=[A-Z])", ",", rules.replace("closed,", "closed;"))
    rules = re.sub(r"(^|[;,] ?)closed (?:on )?([A-Z][\w,-]*)", r"\1\2 closed", rules)
    rules = re.sub(r"^([\d:,-]+) ([A-Z][\w,-]*)", r"\2 \1", rules)
    rules = re.sub(r"(?<=\d),? ?(?=[A-Z])", "; ", rules).rstrip(".; ")
    return rules if is_readable(rules) else written


@lru_cache(maxsize=4096)
def _plainly(text: str) -> str:
    text = re.sub(r"[^\S\n]+", " ", unicodedata.normalize("NFKC", text).lower())
    for phrase, plain in _TYPED_PHRASES:
        text = re.sub(phrase, plain, text)
    return text
