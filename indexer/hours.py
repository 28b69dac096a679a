"""When a place is open, from OpenStreetMap's opening_hours syntax.

One departure from that syntax: hours past midnight belong to the evening they start on. Read
strictly, `Fr 20:00-03:00; Sa 20:00-03:00` closes at midnight on Friday, because the second rule
replaces all of Saturday. Nobody who writes it means that.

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

from indexer.clock_times import MINUTES_PER_DAY, Span, shows_24_hour_clock
from indexer.public_holidays import is_holiday

DAYS = ("Mo", "Tu", "We", "Th", "Fr", "Sa", "Su")
MAX_HOURS_LENGTH = 1000
MAX_KINDS_OF_HOLIDAY = 5  # each may double the readings of a day

Calendar = Callable[[date], bool | None]  # whether a day is a public holiday

_CLOCK_SPAN = re.compile(r"(\d{1,2}):(\d\d)\s*[-–]\s*(\d{1,2}):(\d\d)")
_SOLAR = re.compile(r"sunrise|sunset|dawn|dusk", re.IGNORECASE)
_DATED = re.compile(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|week|easter|\[|\d{4}", re.I)
_COMMENT = re.compile(r'"[^"]*"')
_WEEKDAY = f"(?i:{'|'.join(DAYS)})"
_WEEKDAYS = f"{_WEEKDAY}(?:[-,]{_WEEKDAY})*"
# Its kind, the days after it that are meant, and the weekdays that it must fall on.
_HOLIDAY = re.compile(rf"\b([PS]H)\b(?: ?([+-]\d{{1,3}}) ?days?)?(?: ({_WEEKDAYS})\b)?")
# Loose spellings around a holiday, which would change their meaning with a weekday in its place.
_TIDYINGS = (
    (r"([PS]H)(?=[a-z\d])", r"\1 "),
    (rf"\b({_WEEKDAY}|[PS]H) *, *(?=(?:{_WEEKDAY}|[PS]H)\b)", r"\1,"),
    (rf"\b({_WEEKDAYS}) +([PS]H)\b", r"\2 \1"),
)


class _Rules(NamedTuple):
    until_midnight: str
    after_midnight: str | None  # what each day adds to the next, as if on the day itself
    comments_are_doubts: bool


class _Minutes(NamedTuple):
    """Sets of the minutes of one day, with a bit for each."""

    sure: int
    possible: int  # the sure ones too


def local_time(moment: datetime, zone: str) -> datetime:
    """What the clocks in `zone` show. A naive moment is already local to it."""
    return moment.astimezone(ZoneInfo(zone)) if moment.tzinfo else moment


def minute_of_week(local: datetime) -> int:
    return local.weekday() * MINUTES_PER_DAY + local.hour * 60 + local.minute


def is_readable(opening_hours: str) -> bool:
    return _rules(opening_hours) is not None


def varies_by_date(opening_hours: str | None) -> bool:
    """Whether some weeks without a holiday differ from others."""
    return bool(opening_hours and _DATED.search(_COMMENT.sub("", opening_hours)))


def holiday_offsets(opening_hours: str) -> set[int]:
    """On which days after a public holiday, which is day 0, the hours may differ from a week's."""
    rules = _rules(opening_hours)
    if rules is None:
        return set()
    named = _HOLIDAY.findall(rules.until_midnight)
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
    day = week_of or date.today()
    spans = _week(opening_hours, day - timedelta(days=day.weekday()))
    return None if spans is None else list(spans)


def is_open(opening_hours: str | None, zone: str, moment: datetime) -> bool | None:
    """Whether a place in `zone` is open, or None if unknown. A naive moment is local to it."""
    local = local_time(moment, zone)
    minutes = _day_in(zone, opening_hours, local.date()) if opening_hours else None
    if minutes is None:
        return None
    minute = 1 << minute_of_week(local) % MINUTES_PER_DAY
    return True if minutes.sure & minute else None if minutes.possible & minute else False


@lru_cache(maxsize=32_768)
def _day_in(zone: str, opening_hours: str, day: date) -> _Minutes | None:
    rules = _rules(opening_hours)
    return rules and _day(rules, day, partial(is_holiday, zone))


@lru_cache(maxsize=65_536)
def _week(opening_hours: str, monday: date) -> tuple[Span, ...] | None:
    rules = _rules(opening_hours)
    if rules is None:
        return None
    days = [_day(rules, monday + timedelta(days=each), lambda _: False) for each in range(7)]
    sure = sum(day.sure << number * MINUTES_PER_DAY for number, day in enumerate(days))
    if not sure and any(day.possible for day in days):
        return None
    return tuple(run.span() for run in re.finditer("1+", f"{sure:b}"[::-1]))


def _day(rules: _Rules, day: date, calendar: Calendar) -> _Minutes:
    def read(text: str, day: date, *, is_night: bool) -> _Minutes:
        sure, possible = -1, 0
        for reading in _readings(text, day, calendar):
            minutes = _minutes(_parsed(reading), day, is_night, rules.comments_are_doubts)
            sure, possible = sure & minutes.sure, possible | minutes.possible
        return _Minutes(sure, possible)

    own = read(rules.until_midnight, day, is_night=False)
    if rules.after_midnight is None or day == date.min:
        return own
    carried = read(rules.after_midnight, day - timedelta(days=1), is_night=True)
    return _Minutes(own.sure | carried.sure, own.possible | carried.possible)


def _readings(text: str, day: date, calendar: Calendar) -> Iterable[str]:
    """The rules as they may hold on one day, with its weekday in place of a holiday that it is."""
    options = {found[0]: _stand_ins(found, day, calendar) for found in _HOLIDAY.finditer(text)}
    for choice in product(*options.values()):
        yield _with_holidays_as(dict(zip(options, choice, strict=True)), text)


def _with_holidays_as(stand_ins: dict[str, str], text: str) -> str:
    return _HOLIDAY.sub(lambda found: stand_ins[found[0]], text)


def _stand_ins(holiday: re.Match[str], day: date, calendar: Calendar) -> list[str]:
    kind, after, weekdays = holiday.groups()
    holds = follows_holiday(calendar, day, int(after or 0)) if kind == "PH" else None
    today, another_day = DAYS[day.weekday()], DAYS[day.weekday() - 3]
    if_so, if_not = [weekdays or today], [another_day]
    if weekdays and kind == "PH":
        # "PH Su" means a holiday on a Sunday, but is often written for "PH,Su".
        if_so, if_not = [weekdays, today], [weekdays, another_day]
    return if_so + if_not if holds is None else if_so if holds else if_not


def _minutes(hours: OpeningHours, day: date, is_night: bool, comments_are_doubts: bool) -> _Minutes:
    if day == date.max:
        return _Minutes(0, 0)
    midnight, minute = datetime.combine(day, time()), timedelta(minutes=1)
    sure = possible = 0
    for opens, closes, state, comment in hours.intervals(midnight, midnight + timedelta(days=1)):
        start, end = (opens - midnight) // minute, (closes - midnight) // minute
        if state != State.CLOSED and not (is_night and (start or end == MINUTES_PER_DAY)):
            possible |= (span := (1 << end) - (1 << start))
            if state == State.OPEN and not (comment and comments_are_doubts):
                sure |= span
    return _Minutes(sure, possible)


@lru_cache(maxsize=16_384)
def _parsed(rules: str) -> OpeningHours:
    # A weekday cannot stand in every place where a holiday can.
    return OpeningHours(rules if validate(rules) else "24/7 unknown")


@lru_cache(maxsize=16_384)
def _rules(opening_hours: str) -> _Rules | None:
    # The sun's hours need a position, and a guess could send someone to a locked gate.
    if len(opening_hours) > MAX_HOURS_LENGTH or _SOLAR.search(opening_hours):
        return None
    for loose, tidy in _TIDYINGS:
        opening_hours = re.sub(loose, tidy, opening_hours)
    bare = _COMMENT.sub("", opening_hours)
    clipped = _CLOCK_SPAN.sub(_until_midnight, opening_hours)
    carried = _CLOCK_SPAN.sub(_after_midnight, opening_hours)
    if not (clipped.isprintable() and validate(clipped) and validate(carried)):
        return None
    if _could_be_12_hour(bare) or len(set(_HOLIDAY.findall(clipped))) > MAX_KINDS_OF_HOLIDAY:
        return None
    return _Rules(
        f"24/7 unknown; {clipped}" if _says_only_when_closed(clipped) else clipped,
        None if clipped == opening_hours else carried,
        comments_are_doubts="open" not in bare,
    )


def _could_be_12_hour(text: str) -> bool:
    """The syntax has two digits for an hour. `9:00-5:00` and `11:00-10:00` are typed freely."""
    spans = list(_CLOCK_SPAN.finditer(text))
    if shows_24_hour_clock(" ; ".join("{}:{}-{}:{}".format(*each.groups()) for each in spans)):
        return False
    return any(
        len(each[3]) == 1
        or (len(each[1]) == 1 and int(each[1]) < 8 and each[3][0] != "0")
        or 10 * 60 <= _minutes_past_midnight(each) < 12 * 60
        for each in spans
    )


def _says_only_when_closed(text: str) -> bool:
    """As `Jul-Aug off` does. A bare `off` is different: it speaks of every day."""
    if "off" not in text.lower() and "closed" not in text.lower():
        return False
    rules = re.split(r"; |, | \|\| ", _COMMENT.sub("", str(OpeningHours(text))))
    return all(rule.strip().endswith("closed") for rule in rules)


def _minutes_past_midnight(span: re.Match[str]) -> int:
    start, end = int(span[1]) * 60 + int(span[2]), int(span[3]) * 60 + int(span[4])
    return end if end <= start else max(0, end - MINUTES_PER_DAY)


def _until_midnight(span: re.Match[str]) -> str:
    return f"{span[1]}:{span[2]}-24:00" if _minutes_past_midnight(span) else span[0]


def _after_midnight(span: re.Match[str]) -> str:
    hours, minutes = divmod(_minutes_past_midnight(span), 60)
    # The syntax has no empty span. One that does not start at 00:00 is never carried over.
    return f"00:00-{hours:02}:{minutes:02}" if hours or minutes else "23:59-24:00"
