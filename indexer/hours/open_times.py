"""When a place is open, from OpenStreetMap's opening_hours syntax.

A day that may or may not be a holiday is read both ways, and only what they agree on is sure.
"""

import re
from collections.abc import Callable, Iterable
from datetime import date, datetime, time, timedelta
from functools import lru_cache, partial
from itertools import product
from typing import NamedTuple
from zoneinfo import ZoneInfo

from opening_hours import OpeningHours, State, validate

from indexer.hours.clock import MINUTES_PER_DAY, Span
from indexer.hours.public_holidays import is_holiday
from indexer.hours.rules import DAYS, HOLIDAY, Rules, rules_of

Calendar = Callable[[date], bool | None]  # whether a day is a public holiday


class DayMinutes(NamedTuple):
    """Sets of the minutes of one day, with a bit for each."""

    sure: int
    possible: int  # the sure ones too


def local_time(moment: datetime, zone: str) -> datetime:
    """What the clocks in `zone` show. A naive moment is already local to it."""
    return moment.astimezone(ZoneInfo(zone)) if moment.tzinfo else moment


def minute_of_week(local: datetime) -> int:
    return local.weekday() * MINUTES_PER_DAY + local.hour * 60 + local.minute


def holiday_offsets(opening_hours: str) -> set[int]:
    """On which days after a public holiday, which is day 0, the hours may differ from a week's."""
    rules = rules_of(opening_hours)
    if rules is None:
        return set()
    named = HOLIDAY.findall(rules.until_midnight)
    nights = (0, 1) if rules.after_midnight else (0,)
    return {int(after or 0) + night for kind, after, _ in named if kind == "PH" for night in nights}


def follows_holiday(calendar: Calendar, day: date, offset_days: int) -> bool | None:
    earlier = day.toordinal() - offset_days
    return calendar(date.fromordinal(earlier)) if 1 <= earlier <= date.max.toordinal() else None


def weekly_minutes(opening_hours: str | None, week_of: date | None = None) -> list[Span] | None:
    """The half-open spans, in minutes from Monday 00:00 local time, when a place is surely open
    in a week without a public holiday.

    None when the hours are missing, unreadable or never sure. Hours that vary by date are given
    for the week that holds `week_of`, by default this one.
    """
    if not opening_hours:
        return None
    spans = _week(opening_hours, _monday_of(week_of or date.today()))
    return None if spans is None else list(spans)


def has_doubtful_week(opening_hours: str | None) -> bool:
    """Whether `weekly_minutes` cannot tell when a place is closed, though its hours can.

    That is so if it may be open at further times, or is never open at all.
    """
    rules = rules_of(opening_hours) if opening_hours else None
    if rules is None:
        return False
    days = _ordinary_week(rules, _monday_of(date.today()))
    return any(day.sure != day.possible for day in days) or not any(day.sure for day in days)


def is_open(opening_hours: str | None, zone: str, moment: datetime) -> bool | None:
    """Whether a place in `zone` is open, or None if unknown. A naive moment is local to it."""
    local = local_time(moment, zone)
    minutes = minutes_on(zone, opening_hours, local.date()) if opening_hours else None
    if minutes is None:
        return None
    minute = 1 << minute_of_week(local) % MINUTES_PER_DAY
    return True if minutes.sure & minute else None if minutes.possible & minute else False


@lru_cache(maxsize=32_768)
def minutes_on(zone: str, opening_hours: str, day: date) -> DayMinutes | None:
    """When a place in `zone` is open on a day by its clocks. None if the hours are unreadable."""
    rules = rules_of(opening_hours)
    return rules and _day(rules, day, partial(is_holiday, zone))


def sure_spans(days: Iterable[DayMinutes]) -> tuple[Span, ...]:
    """The runs of sure minutes through days that follow each other, from the first's midnight."""
    sure = sum(day.sure << number * MINUTES_PER_DAY for number, day in enumerate(days))
    return tuple(run.span() for run in re.finditer("1+", f"{sure:b}"[::-1]))


def _monday_of(day: date) -> date:
    return day - timedelta(days=day.weekday())


@lru_cache(maxsize=65_536)
def _week(opening_hours: str, monday: date) -> tuple[Span, ...] | None:
    rules = rules_of(opening_hours)
    if rules is None:
        return None
    days = _ordinary_week(rules, monday)
    spans = sure_spans(days)
    return None if not spans and any(day.possible for day in days) else spans


@lru_cache(maxsize=65_536)
def _ordinary_week(rules: Rules, monday: date) -> tuple[DayMinutes, ...]:
    return tuple(_day(rules, monday + timedelta(days=each), lambda _: False) for each in range(7))


def _day(rules: Rules, day: date, calendar: Calendar) -> DayMinutes:
    def read(text: str, day: date, *, is_night: bool) -> DayMinutes:
        sure, possible = -1, 0
        for reading in _readings(text, day, calendar):
            minutes = _minutes(_parsed(reading), day, is_night, rules.comments_are_doubts)
            sure, possible = sure & minutes.sure, possible | minutes.possible
        return DayMinutes(sure, possible)

    own = read(rules.until_midnight, day, is_night=False)
    if rules.after_midnight is None or day == date.min:
        return own
    carried = read(rules.after_midnight, day - timedelta(days=1), is_night=True)
    return DayMinutes(own.sure | carried.sure, own.possible | carried.possible)


def _readings(text: str, day: date, calendar: Calendar) -> Iterable[str]:
    """The rules as they may hold on one day, with its weekday in place of a holiday that it is."""
    options = {found[0]: _stand_ins(found, day, calendar) for found in HOLIDAY.finditer(text)}
    for choice in product(*options.values()):
        yield _with_holidays_as(dict(zip(options, choice, strict=True)), text)


def _with_holidays_as(stand_ins: dict[str, str], text: str) -> str:
    return HOLIDAY.sub(lambda found: stand_ins[found[0]], text)


def _stand_ins(holiday: re.Match[str], day: date, calendar: Calendar) -> list[str]:
    kind, after, weekdays = holiday.groups()
    holds = follows_holiday(calendar, day, int(after or 0)) if kind == "PH" else None
    today, another_day = DAYS[day.weekday()], DAYS[day.weekday() - 3]
    if_so, if_not = [weekdays or today], [another_day]
    if weekdays and kind == "PH":
        # "PH Su" means a holiday on a Sunday, but is often written for "PH,Su".
        if_so, if_not = [weekdays, today], [weekdays, another_day]
    return if_so + if_not if holds is None else if_so if holds else if_not


def _minutes(
    hours: OpeningHours, day: date, is_night: bool, comments_are_doubts: bool
) -> DayMinutes:
    if day == date.max:
        return DayMinutes(0, 0)
    midnight, minute = datetime.combine(day, time()), timedelta(minutes=1)
    sure = possible = 0
    for opens, closes, state, comment in hours.intervals(midnight, midnight + timedelta(days=1)):
        start, end = (opens - midnight) // minute, (closes - midnight) // minute
        if state != State.CLOSED and not (is_night and (start or end == MINUTES_PER_DAY)):
            possible |= (span := (1 << end) - (1 << start))
            if state == State.OPEN and not (comment and comments_are_doubts):
                sure |= span
    return DayMinutes(sure, possible)


@lru_cache(maxsize=16_384)
def _parsed(rules: str) -> OpeningHours:
    # A weekday cannot stand in every place where a holiday can.
    return OpeningHours(rules if validate(rules) else "24/7 unknown")
