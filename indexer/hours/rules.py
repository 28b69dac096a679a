"""Text in OpenStreetMap's opening_hours syntax, checked and made ready to be evaluated.

One departure from that syntax: hours past midnight belong to the evening they start on. Read
strictly, `Fr 20:00-03:00; Sa 20:00-03:00` closes at midnight on Friday, because the second rule
replaces all of Saturday. Nobody who writes it means that.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from opening_hours import OpeningHours, validate

from indexer.hours.clock import MINUTES_PER_DAY, shows_24_hour_clock

DAYS = ("Mo", "Tu", "We", "Th", "Fr", "Sa", "Su")
MAX_HOURS_LENGTH = 1000
MAX_KINDS_OF_HOLIDAY = 5  # each may double the readings of a day

_CLOCK_SPAN = re.compile(r"(\d{1,2}):(\d\d)\s*[-–]\s*(\d{1,2}):(\d\d)")
_SOLAR = re.compile(r"sunrise|sunset|dawn|dusk", re.IGNORECASE)
_MONTH = "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATED = re.compile(rf"{_MONTH}|week|easter|\[|\d{{4}}", re.IGNORECASE)
_COMMENT = re.compile(r'"[^"]*"')
_WEEKDAY = f"(?i:{'|'.join(DAYS)})"
_WEEKDAYS = f"{_WEEKDAY}(?:[-,]{_WEEKDAY})*"
# Its kind, the days after it that are meant, and the weekdays that it must fall on.
HOLIDAY = re.compile(rf"\b([PS]H)\b(?: ?([+-]\d{{1,3}}) ?days?)?(?: ({_WEEKDAYS})\b)?")
# Loose spellings that the library misreads. To it, "Mo, We 10:00-12:00" is open all Monday.
_TIDYINGS = (
    (r"([PS]H)(?=[a-z\d])", r"\1 "),
    (rf"\b({_WEEKDAY}|[PS]H) *, *(?=(?:{_WEEKDAY}|[PS]H)\b)", r"\1,"),
    (rf"\b({_MONTH}(?: \d\d?)?) *, +(?={_MONTH}\b)", r"\1,"),
    (rf"\b({_WEEKDAYS}) +([PS]H)\b", r"\2 \1"),
)


class Rules(NamedTuple):
    until_midnight: str
    after_midnight: str | None  # what each day adds to the next, as if on the day itself
    comments_are_doubts: bool


def is_readable(opening_hours: str) -> bool:
    return rules_of(opening_hours) is not None


def varies_by_date(opening_hours: str | None) -> bool:
    """Whether some weeks without a holiday differ from others."""
    return bool(opening_hours and _DATED.search(_COMMENT.sub("", opening_hours)))


@lru_cache(maxsize=16_384)
def rules_of(opening_hours: str) -> Rules | None:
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
    if _could_be_12_hour(bare) or len(set(HOLIDAY.findall(clipped))) > MAX_KINDS_OF_HOLIDAY:
        return None
    return Rules(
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
