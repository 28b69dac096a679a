"""A place's coming week, as a sign on its door would give it."""

from dataclasses import dataclass
from datetime import date, timedelta

from indexer.hours.clock import MINUTES_PER_DAY, Span
from indexer.hours.open_times import minutes_on, sure_spans


@dataclass(frozen=True)
class OpenDay:
    day: date
    spans: list[Span]  # in minutes from its midnight; a night's hours run on past its end
    is_certain: bool


def week_from(first: date, opening_hours: str, zone: str) -> list[OpenDay]:
    """Seven days with their holidays, or none if the hours are unreadable."""
    # A day more at each end tells whose the hours around midnight are.
    dates = [first + timedelta(days=offset) for offset in range(-1, 8)]
    days = [minutes for each in dates if (minutes := minutes_on(zone, opening_hours, each))]
    if not days:
        return []
    spans: list[list[Span]] = [[] for _ in days]
    for span in sure_spans(days):
        for start, end in _by_day(*span):
            number, minute = divmod(start, MINUTES_PER_DAY)
            spans[number].append((minute, minute + end - start))
    return [OpenDay(dates[n], spans[n], days[n].sure == days[n].possible) for n in range(1, 8)]


def _by_day(start: int, end: int) -> list[Span]:
    """A night stays whole. A day or more of opening is cut at each midnight."""
    if end - start < MINUTES_PER_DAY:
        return [(start, end)]
    midnights = range((start // MINUTES_PER_DAY + 1) * MINUTES_PER_DAY, end, MINUTES_PER_DAY)
    return list(zip([start, *midnights], [*midnights, end], strict=True))
