"""Spans of the clock as people type them, and whether they can mean only one thing."""

import re

MINUTES_PER_DAY = 24 * 60
MINUTES_PER_WEEK = 7 * MINUTES_PER_DAY
NOON = MINUTES_PER_DAY // 2

Span = tuple[int, int]

_TIME = r"(\d\d?)(?:[:.h](\d\d?))? ?(?:([ap])\.?m\b\.?)?"
TYPED_SPAN = re.compile(rf"(?<![\d:]){_TIME}-{_TIME}(?![\d:])")
_SHORTEST_WORKING_DAY_MINUTES = 4 * 60


def shows_24_hour_clock(text: str) -> bool:
    """Whether some time in it cannot be on a 12-hour clock, as 18, 0:30 and Yelp's 9:0 cannot."""
    return any(
        not half and (not 1 <= int(hour) <= 12 or len(minute or "") == 1)
        for found in TYPED_SPAN.finditer(text)
        for hour, minute, half in (found.group(1, 2, 3), found.group(4, 5, 6))
    )


def typed_span(found: re.Match[str], *, on_24_hour_clock: bool) -> Span | None:
    """The minutes of opening and of closing. None for a doubt, such as `9-5` or `5-10` leave."""
    opens, closes = (int(found[at]) * 60 + int(found[at + 1] or 0) for at in (1, 4))
    if max(opens, closes) > MINUTES_PER_DAY:
        return None
    if found[3]:
        opens = opens % NOON + NOON * (found[3] == "p")
    if found[6]:
        closes = closes % NOON + NOON * (found[6] == "p")
    if found[6] and not found[3] and opens < NOON + 60:
        # "5-10pm" opens in the afternoon, and "11-2pm" before it. "9-10pm" may be a whole day.
        opens %= NOON
        if not found[2] and opens >= 7 * 60 and opens + NOON < closes:
            return None
        opens += NOON * (opens + NOON < closes or closes <= opens)
    elif found[3] and not found[6] and 60 <= closes < NOON + 60:
        # It closes when the clock next shows that time, unless "9am-11" may be a whole day.
        length = (closes - opens) % NOON
        if length < (_SHORTEST_WORKING_DAY_MINUTES if found[3] == "a" else 1):
            return None
        closes = (opens + length) % MINUTES_PER_DAY
    elif not (found[3] or found[6]) and _could_be_12_hour(found, opens, closes, on_24_hour_clock):
        return None
    return opens % MINUTES_PER_DAY, closes or MINUTES_PER_DAY


def _could_be_12_hour(
    found: re.Match[str], opens: int, closes: int, on_24_hour_clock: bool
) -> bool:
    if shows_24_hour_clock(found[0]):
        return False
    has_minutes = bool(found[2] and found[5])
    is_padded = len(found[1]) == len(found[4]) == 2 and (has_minutes or found[1] < "1")
    if opens < closes:
        return not (on_24_hour_clock or is_padded)
    if on_24_hour_clock:
        return not (has_minutes or found[4].startswith("0"))
    # Nobody opens for just two hours at noon, so "11:00-01:00" ends in the night.
    by_day = closes + NOON - opens
    return not (found[4].startswith("0") and by_day < _SHORTEST_WORKING_DAY_MINUTES)
