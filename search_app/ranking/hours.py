"""Which places are known to be open at a time, and which are known to be closed."""

from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from functools import lru_cache, partial
from itertools import count
from typing import NamedTuple

from indexer.hours.clock import MINUTES_PER_WEEK
from indexer.hours.open_times import (
    follows_holiday,
    holiday_offsets,
    is_open,
    local_time,
    minute_of_week,
)
from indexer.hours.public_holidays import is_holiday
from search_app.dataset.clauses import Json, all_of, any_of, term
from search_app.dataset.snapshot import Snapshot
from search_app.understanding.reading import DAYS, MONTHS, When

EVENING = 18 * 60
STEP = timedelta(minutes=30)  # at which hours that are not in the index are tried
_HOURS_FIELDS = ("open_minutes", "irregular_hours", "doubtful_hours", "temporary_closure")


class Period(NamedTuple):
    """In a zone's own time. `last` is the last minute that counts."""

    first: datetime
    last: datetime
    throughout: bool = False


class OpenHours:
    """An ordinary week's hours are ranges in the index. Those that vary by date are worked out
    here, and so are those that mention public holidays, on the days when that matters."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._zones = snapshot.generation.time_zones
        self._irregular = snapshot.distinct_values("irregular_hours")
        self._with_holidays = snapshot.distinct_values("holiday_hours")
        self._doubtful = snapshot.distinct_values("doubtful_hours")
        self._holiday_offsets = set().union(*map(holiday_offsets, self._with_holidays))
        self._clauses_in = lru_cache(maxsize=256)(self._clauses)
        self.at = lru_cache(maxsize=64)(self._open_at)

    def warm_up(self, zone: str, now: datetime) -> None:
        """Parse the hours that are worked out here, and load the zone's holidays."""
        self._clauses_in(zone, period_of(When(""), local_time(now, zone)))

    def _open_at(self, moment: datetime) -> Json:
        return self.during(When(""), moment)[0]

    def during(self, when: When, now: datetime) -> tuple[Json, Json]:
        """The places known to be open then, and those known to be closed."""
        both = {
            zone: self._clauses_in(zone, period_of(when, local_time(now, zone)))
            for zone in self._zones
        }
        return _by_zone(both, 0), _by_zone(both, 1)

    def _clauses(self, zone: str, period: Period) -> tuple[Json, Json]:
        verdict = lru_cache(maxsize=None)(partial(_is_open_in, period, zone))

        def among(field: str, texts: Iterable[str], answer: bool | None) -> Json:
            return {"terms": {field: [each for each in texts if verdict(each) is answer]}}

        opened = [_weekly(period), among("irregular_hours", self._irregular, True)]
        unsure = [
            among("irregular_hours", self._irregular, None),
            among("doubtful_hours", self._doubtful, None),
        ]
        if any(self._may_be_special(zone, each.date()) for each in period[:2]):
            opened[0] = _without(opened[0], {"exists": {"field": "holiday_hours"}})
            opened.append(among("holiday_hours", self._with_holidays, True))
            unsure.append(among("holiday_hours", self._with_holidays, None))
        closed_by_then = {"range": {"closing_date": {"lte": period.first.date().isoformat()}}}
        has_hours = any_of({"exists": {"field": field}} for field in _HOURS_FIELDS)
        closed = _without(has_hours, any_of([*opened, *unsure]))
        return _without(any_of(opened), closed_by_then), any_of([closed, closed_by_then])

    def _may_be_special(self, zone: str, day: date) -> bool:
        calendar = partial(is_holiday, zone)
        answers = (follows_holiday(calendar, day, each) for each in self._holiday_offsets)
        return any(answer is not False for answer in answers)


def period_of(when: When, now: datetime) -> Period:
    """The next time that `when` comes round, without any part of it that has passed."""
    now = now.replace(tzinfo=None)
    if when.first is None:
        return Period(now, now)
    midnight = datetime.combine(_date_of(when.day, now.date()), time())
    first, last = (midnight + timedelta(minutes=each) for each in (when.first, when.last))
    comes_again = last < now and when.day in ("", *DAYS)
    later = timedelta(days=7 if when.day else 1) * comes_again
    if when.throughout:
        return Period(first + later, last + later, throughout=True)
    if last < now and when.first >= EVENING and when.ideally and when.day in ("", "today"):
        return Period(now, now)  # However late it is, "tonight" is not tomorrow.
    if comes_again:
        return Period(first + later, last + later)
    if not when.day and last - timedelta(days=1) >= now:  # It is still last night.
        return Period(max(first - timedelta(days=1), now), last - timedelta(days=1))
    # A weekday means all of it, even on that day.
    return Period(first if when.day in DAYS else min(max(first, now), last), last)


def _date_of(day: str, today: date) -> date:
    number, _, month = day.partition(" ")
    if month:
        sought = MONTHS.index(month) + 1, int(number)
        days = (today + timedelta(days=each) for each in count())
        return next(each for each in days if (each.month, each.day) == sought)
    ahead = DAYS.index(day) - today.weekday() if day in DAYS else day == "tomorrow"
    return today + timedelta(days=ahead % 7)


def _weekly(period: Period) -> Json:
    first = minute_of_week(period.first)
    if period.first == period.last:
        return term("open_minutes", first)
    last = first + (period.last - period.first) // timedelta(minutes=1)
    spans = [(first, min(last, MINUTES_PER_WEEK - 1)), (0, last - MINUTES_PER_WEEK)]
    relation = "contains" if period.throughout else "intersects"
    return any_of(
        {"range": {"open_minutes": {"gte": start, "lte": end, "relation": relation}}}
        for start, end in spans
        if start <= end
    )


def _is_open_in(period: Period, zone: str, hours: str) -> bool | None:
    steps = range((period.last - period.first) // STEP + 1)
    deciding = not period.throughout  # One such moment settles it.
    otherwise: bool | None = period.throughout
    for step in steps:
        if (answer := is_open(hours, zone, period.first + STEP * step)) is deciding:
            return deciding
        otherwise = None if answer is None else otherwise
    return otherwise


def _by_zone(clauses: dict[str, tuple[Json, Json]], which: int) -> Json:
    # The engine limits a request's clauses, so zones with the same filter share one.
    shared: dict[str, tuple[list[str], Json]] = {}
    for zone, both in clauses.items():
        key = repr(both[which]) if len(clauses) > 1 else zone
        shared.setdefault(key, ([], both[which]))[0].append(zone)
    return any_of(
        all_of([{"terms": {"time_zone": zones}}, each]) for zones, each in shared.values()
    )


def _without(kept: Json, left_out: Json) -> Json:
    return {"bool": {"filter": kept, "must_not": left_out}}
