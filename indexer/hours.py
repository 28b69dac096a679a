"""When a place is open, from OpenStreetMap's opening_hours syntax.

One departure from that syntax: hours past midnight belong to the evening they start on. Read
strictly, `Fr 20:00-03:00; Sa 20:00-03:00` closes at midnight on Friday, because the second rule
replaces all of Saturday. Nobody who writes it means that.
"""

import re
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

from opening_hours import OpeningHours, State, validate

MINUTES_PER_DAY = 24 * 60
MAX_HOURS_LENGTH = 1000

Span = tuple[int, int]

_CLOCK_SPAN = re.compile(r"(\d{1,2}):(\d\d)\s*[-–]\s*(\d{1,2}):(\d\d)")
_SOLAR = re.compile(r"sunrise|sunset|dawn|dusk", re.IGNORECASE)
_DATED = re.compile(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|week|easter|\[|\d{4}", re.I)
_COMMENT = re.compile(r'"[^"]*"')


class _Rules(NamedTuple):
    until_midnight: OpeningHours
    after_midnight: OpeningHours | None  # what each day adds to the next, as if on the day itself
    comments_are_doubts: bool


def is_readable(opening_hours: str) -> bool:
    return _rules(opening_hours) is not None


def varies_by_date(opening_hours: str | None) -> bool:
    """Whether some weeks differ from others, so that only `is_open` is right all year."""
    return bool(opening_hours and _DATED.search(_COMMENT.sub("", opening_hours)))


def weekly_minutes(opening_hours: str | None, week_of: date | None = None) -> list[Span] | None:
    """The half-open spans, in minutes from Monday 00:00 local time, when a place is surely open.

    None when the hours are missing, unreadable or never sure. Hours that vary by date are given
    for the week that holds `week_of`, by default this one.
    """
    if not opening_hours:
        return None
    day = week_of or date.today()
    spans = _week(opening_hours, day - timedelta(days=day.weekday()))
    return None if spans is None else list(spans)


def is_open(opening_hours: str | None, zone: str, moment: datetime) -> bool | None:
    """Whether a place in `zone` is open, or None if unknown. A naive moment is local to it."""
    rules = _rules(opening_hours) if opening_hours else None
    if rules is None:
        return None
    local = moment.astimezone(ZoneInfo(zone)) if moment.tzinfo else moment
    minute = local.hour * 60 + local.minute
    sure, unsure = _day(rules, local.date())
    if any(start <= minute < end for start, end in sure):
        return True
    return None if any(start <= minute < end for start, end in unsure) else False


@lru_cache(maxsize=65_536)
def _week(opening_hours: str, monday: date) -> tuple[Span, ...] | None:
    rules = _rules(opening_hours)
    if rules is None:
        return None
    spans: list[Span] = []
    doubtful = False
    for weekday in range(7):
        sure, unsure = _day(rules, monday + timedelta(days=weekday))
        doubtful = doubtful or bool(unsure)
        offset = weekday * MINUTES_PER_DAY
        for start, end in sure:
            if spans and offset + start <= spans[-1][1]:
                spans[-1] = (spans[-1][0], max(spans[-1][1], offset + end))
            else:
                spans.append((offset + start, offset + end))
    return None if doubtful and not spans else tuple(spans)


def _day(rules: _Rules, day: date) -> tuple[list[Span], list[Span]]:
    """The minutes of one day that are surely open, and those that may be."""
    spans = _not_closed(rules.until_midnight, day)
    if rules.after_midnight is not None and day > date.min:
        carried = _not_closed(rules.after_midnight, day - timedelta(days=1))
        spans = [
            each for each in carried if each[0][0] == 0 and each[0][1] < MINUTES_PER_DAY
        ] + spans
    sure: list[Span] = []
    unsure: list[Span] = []
    for span, state, comment in spans:
        certain = state == State.OPEN and not (comment and rules.comments_are_doubts)
        (sure if certain else unsure).append(span)
    return sure, unsure


def _not_closed(hours: OpeningHours, day: date) -> list[tuple[Span, State, str]]:
    midnight, minute = datetime.combine(day, time()), timedelta(minutes=1)
    if day == date.max:
        return []
    return [
        (((start - midnight) // minute, (end - midnight) // minute), state, comment)
        for start, end, state, comment in hours.intervals(midnight, midnight + timedelta(days=1))
        if state != State.CLOSED
    ]


@lru_cache(maxsize=16_384)
def _rules(opening_hours: str) -> _Rules | None:
    # The sun's hours need a position, and a guess could send someone to a locked gate.
    if len(opening_hours) > MAX_HOURS_LENGTH or _SOLAR.search(opening_hours):
        return None
    clipped = _CLOCK_SPAN.sub(_until_midnight, opening_hours)
    carried = _CLOCK_SPAN.sub(_after_midnight, opening_hours)
    if not (clipped.isprintable() and validate(clipped) and validate(carried)):
        return None
    return _Rules(
        OpeningHours(clipped),
        None if clipped == opening_hours else OpeningHours(carried),
        comments_are_doubts="open" not in _COMMENT.sub("", opening_hours),
    )


def _minutes_past_midnight(span: re.Match[str]) -> int:
    start, end = int(span[1]) * 60 + int(span[2]), int(span[3]) * 60 + int(span[4])
    return end if end <= start else max(0, end - MINUTES_PER_DAY)


def _until_midnight(span: re.Match[str]) -> str:
    return f"{span[1]}:{span[2]}-24:00" if _minutes_past_midnight(span) else span[0]


def _after_midnight(span: re.Match[str]) -> str:
    hours, minutes = divmod(_minutes_past_midnight(span), 60)
    # The syntax has no empty span. One that does not start at 00:00 is never carried over.
    return f"00:00-{hours:02}:{minutes:02}" if hours or minutes else "23:59-24:00"
