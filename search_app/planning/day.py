"""The time that a plan covers. A set of its minutes is an integer, with a bit for each.

Minutes count from the start as they pass, so a change of the clocks moves no stop.
"""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from functools import cached_property
from itertools import groupby
from typing import NamedTuple
from zoneinfo import ZoneInfo

from opening_hours import OpeningHours, State

from indexer.hours.clock import MINUTES_PER_DAY
from indexer.hours.open_times import DayMinutes, minutes_on
from indexer.records import Position
from search_app.dataset.clauses import Json

MINUTE = timedelta(minutes=1)
COLD_WINTERS_LAT = 35
NORTHERN_WINTER, SOUTHERN_WINTER = (12, 1, 2), (6, 7, 8)


class Stretch(NamedTuple):
    """Minutes that follow each other on the clocks of one day."""

    day: date
    minute_of_day: int
    first: int
    length: int


class Day:
    def __init__(self, start: datetime | None, minutes: int, zone: str, position: Position) -> None:
        """A naive start is by the clocks of `zone`. Seconds are rounded up."""
        start = start or datetime.now(UTC)
        exact = (start if start.tzinfo else start.replace(tzinfo=ZoneInfo(zone))).astimezone(UTC)
        whole = exact.replace(second=0, microsecond=0)
        self._start = whole if whole == exact else whole + MINUTE
        self.minutes, self.zone, self._position = minutes, zone, position
        self.whole = (1 << minutes) - 1
        self._stretches: dict[str, list[Stretch]] = {}

    def moment(self, minute: int, zone: str | None = None) -> datetime:
        return (self._start + minute * MINUTE).astimezone(ZoneInfo(zone or self.zone))

    @property
    def is_winter(self) -> bool:
        lat = self._position.lat
        months = NORTHERN_WINTER if lat > 0 else SOUTHERN_WINTER
        return abs(lat) >= COLD_WINTERS_LAT and self.moment(0).month in months

    def stretches(self, zone: str) -> list[Stretch]:
        def clock(minute: int) -> tuple[date, int]:
            local = self.moment(minute, zone)
            return local.date(), local.hour * 60 + local.minute - minute

        if zone not in self._stretches:
            runs = ((key, list(run)) for key, run in groupby(range(self.minutes), clock))
            self._stretches[zone] = [
                Stretch(day, ahead + run[0], run[0], len(run)) for (day, ahead), run in runs
            ]
        return self._stretches[zone]

    def during(self, hours: str) -> int:
        """The minutes within opening hours that hold every day, or within "daylight"."""
        return self._daylight if hours == "daylight" else self._open(hours, self.zone).sure

    def hours_of(self, place: Json) -> DayMinutes:
        """When a stored place is sure to be open, and when it may be."""
        if place["closed"] or "temporary_closure" in place:
            return DayMinutes(0, 0)
        trading = self.whole
        if closed_from := place.get("closed_from"):
            left = (datetime.fromisoformat(closed_from) - self._start) // MINUTE
            trading = (1 << min(max(left, 0), self.minutes)) - 1
        sure, possible = self._open(place.get("opening_hours"), place["time_zone"])
        return DayMinutes(sure & trading, possible & trading)

    def _open(self, hours: str | None, zone: str) -> DayMinutes:
        sure = possible = 0
        for day, minute_of_day, first, length in self.stretches(zone):
            known = minutes_on(zone, hours, day) if hours else None
            known = known or DayMinutes(0, (1 << MINUTES_PER_DAY) - 1)
            sure |= (known.sure >> minute_of_day & (1 << length) - 1) << first
            possible |= (known.possible >> minute_of_day & (1 << length) - 1) << first
        return DayMinutes(sure, possible)

    @cached_property
    def _daylight(self) -> int:
        sun = OpeningHours(
            "sunrise-sunset", ZoneInfo(self.zone), coords=self._position, auto_country=False
        )
        light = 0
        for begins, ends, state, _ in sun.intervals(self.moment(0), self.moment(self.minutes)):
            if state == State.OPEN and ends:
                first, last = ((each - self._start) // MINUTE for each in (begins, ends))
                light |= span(max(first, 0), last)
        return light & self.whole


def span(first: int, end: int) -> int:
    return (1 << end) - (1 << first) if end > first else 0


def beginnings(minutes: int, stay: int) -> int:
    """The minutes at which a stay can begin, and lie wholly within these."""
    return sum(span(first, end - stay + 1) for first, end in runs_of(minutes))


def runs_of(minutes: int) -> Iterator[tuple[int, int]]:
    """Half-open."""
    return (run.span() for run in re.finditer("1+", f"{minutes:b}"[::-1]))
