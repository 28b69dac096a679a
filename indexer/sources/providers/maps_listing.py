"""What a listing on Google Maps shows, in the words of the language that it was scraped in."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from indexer import values
from indexer.hours.clock import MINUTES_PER_DAY, NOON
from indexer.hours.rules import MAX_HOURS_LENGTH
from indexer.sources.formats.files import Record
from indexer.sources.providers.nested import leaves
from indexer.sources.rows import schedules
from indexer.sources.rows.dialects import Derived
from indexer.sources.rows.weekdays import squeezed, weekday_named

_CLOSED = re.compile(
    "closed|geschlossen|fermé|cerrado|fechado|encerrado|chiuso|gesloten|tancat|suljettu|stängt"
    "|stengt|lukket|zamknięte|zavřeno|zatvorené|zárva|închis|zatvoreno|kapalı|tutup|đóngcửa"
    "|закрыто|выходной|зачинено|κλειστά|定休日|休業|휴무일|休息|ปิดทําการ|مغلق|סגור"
)
_ALL_DAY = re.compile(
    "(open)?24hours|24stundengeöffnet|ouvert24h/24|abierto(las)?24horas|aberto24horas"
    "|atendimento24horas|aperto24oresu24|24uurgeopend|avoinnaympärivuorokauden|öppetdygnetrunt"
    "|døgnåpent|døgnåbent|czynnecałądobę|24saataçık|buka24jam|mởcửacảngày|круглосуточно"
    "|цілодобово|24時間営業|24시간영업|24小时营业|24小時營業|เปิด24ชั่วโมง"
)
_CLOCK = r"(\d\d?)(?:[:.h時]([0-5]\d)分?)?(?:([ap])\.?m\.?)?"
_SPAN = re.compile(rf"(?:klo)?{_CLOCK}(?:to|bis|à|a|[-–—~〜]){_CLOCK}(?:uhr)?")
_STEP_FREE_ENTRANCE = re.compile(
    "wheelchair.accessible entrance|rollstuhlgerechter eingang"
    "|entrée accessible en fauteuil roulant",
    re.IGNORECASE,
)


def weekly_hours(days: Iterable[tuple[Any, Any]]) -> str | None:
    """From the names of days, each with its hours. A day that is left out or in doubt is unknown.

    So is "Monday (Labor Day)", whose hours are those of the holiday. If no open day is
    understood, the text is kept to be shown.
    """
    written = tuple((values.label(day), values.optional(hours)) for day, hours in days)
    return _from_week(tuple(pair for pair in written if pair[1]))


def wheelchair_columns(features: Sequence[str]) -> Derived:
    """Where the table has no answer of its own, the listing's features tell of the entrance."""

    def read(row: Record, found: Mapping[str, Any]) -> Any:
        answers = (has for name, has in leaves(row, features) if _STEP_FREE_ENTRANCE.search(name))
        return found.get("wheelchair") or next(filter(values.optional, answers), None)

    return Derived(features, read)


@lru_cache(maxsize=16_384)
def _from_week(week: Sequence[tuple[str, str]]) -> str | None:
    periods: list[schedules.Period] = []
    understood, doubtful = set(), set()
    for name, text in week:
        day, spans = weekday_named(name), _spans(text[:MAX_HOURS_LENGTH])
        if day is not None and spans is not None:
            understood.add(day)
            periods += ((day, *span) for span in spans)
        elif day is not None:
            doubtful.add(day)
    unknown_days = set(range(7)) - understood | doubtful
    as_written = "; ".join(f"{name}: {text}" for name, text in week)
    return schedules.from_periods(periods, unknown_days) or as_written or None


def _spans(text: str) -> list[tuple[int, int]] | None:
    """The minutes of opening and closing: none for a closed day, and None if not understood."""
    text = squeezed(text)
    if _CLOSED.fullmatch(text):
        return []
    if _ALL_DAY.fullmatch(text):
        return [(0, MINUTES_PER_DAY)]
    spans = [_span(part) for part in re.split("[,、]", text)]
    return None if None in spans else [span for span in spans if span]


def _span(text: str) -> tuple[int, int] | None:
    if (found := _SPAN.fullmatch(text)) is None:
        return None
    opens, closes = (int(found[at]) * 60 + int(found[at + 1] or 0) for at in (1, 4))
    if found[6]:
        if max(opens, closes) >= NOON + 60:
            return None
        # Maps leaves out the first "PM" of "5 to 10 PM" only where both times have the same.
        opens = opens % NOON + NOON * ((found[3] or found[6]) == "p")
        closes = closes % NOON + NOON * (found[6] == "p")
        is_sure = bool(found[3]) or opens < closes
    else:
        latest = max(opens, closes)
        is_24_hour_clock = bool(found[2] and found[5]) or latest >= NOON + 60
        is_sure = not found[3] and is_24_hour_clock and latest <= MINUTES_PER_DAY
    return (opens % MINUTES_PER_DAY, closes or MINUTES_PER_DAY) if is_sure else None
