"""Opening hours from a page's markup or from its text. In any doubt, none."""

import re
from collections.abc import Sequence
from functools import cache

from babel.dates import get_day_names

from indexer import values
from indexer.crawling.learning.words import folded_list, holds_any
from indexer.crawling.markup import Thing, as_list, last_part
from indexer.crawling.wikimedia import object_of
from indexer.hours.clock import MINUTES_PER_DAY, Span
from indexer.hours.open_times import weekly_minutes
from indexer.hours.rules import DAYS, is_readable
from indexer.kinds.features import LANGUAGES
from indexer.sources.rows.schedules import clock_minutes, from_periods, opening_hours_of
from indexer.text.folding import fold

LINES_AFTER_HEADING = 6  # an address may stand between a heading and its hours
LONGEST_TABLE_LINES = 40

_ENGLISH = {
    "di": "tu", "mi": "we", "do": "th", "so": "su", "bis": "to", "uhr": "", "von": "", "from": "",
    "und": "and", "täglich": "daily", "geschlossen": "closed", "ruhetag": "closed", "à": "to",
    "au": "to", "fermé": "closed", "cerrado": "closed", "chiuso": "closed", "fechado": "closed",
    "gesloten": "closed", "tot": "to", "uur": "", "thru": "to", "feiertage": "holidays",
    "ab": "",
}  # fmt: skip
_DAY_WORD = re.compile(
    r"(?:(?:mon?|tue?s?|wed?(?:nes)?|thu?r?s?|fri?|sat?(?:ur)?|sun?)(?:days?)?"
    r"|daily|weekdays|weekends?|holidays)\b"
)
_OTHER_WORDS = {
    "am", "pm", "a", "p", "m", "h", "to", "and", "closed", "noon", "midnight", "through",
}  # fmt: skip
_BEFORE_A_DAY = re.compile(
    rf"(?:(?<=[\dm.])(?<![a-z]{{2}}\.)|(?<=closed)),? (?={_DAY_WORD.pattern})"
)
_CLOSED_ON = re.compile(r"(?<=[\dm]),? closed (?:on )?([a-z ,-]+)$")
_CLOSED_RULE = re.compile(r"\D+ (closed|off)")
_WORD = re.compile(r"[^\W\d_]+")


def hours_in_markup(business: Thing) -> str | None:
    periods = []
    for each in map(object_of, as_list(business.get("openingHoursSpecification"))[:100]):
        if each.get("validFrom") or each.get("validThrough"):
            continue
        opens, closes = (_minutes(each.get(key)) for key in ("opens", "closes"))
        # Search engines read 00:00 to 00:00 as closed, and 00:00 to 23:59 as all day.
        if opens is None or closes is None or opens == closes:
            continue
        days = (last_part(day)[:2].title() for day in as_list(each.get("dayOfWeek")))
        closes += closes == 23 * 60 + 59
        periods += [(DAYS.index(day), opens, closes) for day in days if day in DAYS]
    listed = " ".join(map(values.label, as_list(business.get("openingHours"))[:100]))[:1000]
    # Site builders leave a comma for each closed day.
    return from_periods(periods) or _readable(_in_english(re.sub(r"(, ?){2,}", ", ", listed)))


def _minutes(time: object) -> int | None:
    return clock_minutes(":".join(values.label(time).split(":")[:2]).zfill(5))


def hours_in_text(lines: Sequence[str]) -> str | None:
    """The one table of days and times that stands under a heading such as "Opening hours"."""
    tables = set()
    for at, line in enumerate(lines):
        heading, _, rest = line.partition(":")
        if len(heading) < 40 and fold(heading) in folded_list("hours"):
            following = lines[at + 1 : at + LINES_AFTER_HEADING + LONGEST_TABLE_LINES]
            tables.add(_table([rest, *following] if rest else following))
    tables.discard("")
    return _readable(tables.pop()) if len(tables) == 1 else None


def _table(lines: Sequence[str]) -> str:
    """Empty if there is none, and unreadable if it is in doubt."""
    rows: list[str] = []
    for at, line in enumerate(lines):
        english = _in_english(line[:300])
        words = _WORD.findall(english)
        is_row = all(each in _OTHER_WORDS or _DAY_WORD.fullmatch(each) for each in words)
        # A phone number may follow the table.
        is_row = is_row and not re.search(r"\d{3}", english)
        if is_row and (rows or _DAY_WORD.match(english)):
            rows.append(english)
        elif rows:
            # The days that a half-read table leaves out would count as closed.
            goes_on = any(_starts_with_a_day(each) for each in lines[at : at + 2])
            return "?" if goes_on else " ".join(rows)
        elif holds_any(fold(line), "other hours") or at >= LINES_AFTER_HEADING:
            break
        elif _starts_with_a_day(line):
            return "?"
    return " ".join(rows)


def _starts_with_a_day(line: str) -> bool:
    is_a_sentence = re.match(r"(we|so|do) [a-z]{3}", line.lower())
    return not is_a_sentence and bool(_DAY_WORD.match(_in_english(line[:300])))


def _in_english(text: str) -> str:
    words = _english_words()
    return " ".join(_WORD.sub(lambda word: words.get(word[0], word[0]), text.lower()).split())


@cache
def _english_words() -> dict[str, str]:
    return _ENGLISH | {
        name.lower().removesuffix("-feira") + ending: DAYS[day].lower()
        for language in LANGUAGES
        for day, name in get_day_names("wide", locale=language).items()
        for ending in ("", "s")
    }


def _readable(english: str) -> str | None:
    text = _CLOSED_ON.sub(r"; \1 closed", english.strip(", "))
    if _DAY_WORD.match(text):
        text = _BEFORE_A_DAY.sub("; ", text)
    hours = opening_hours_of(text) if re.search(r"\d", text) else None
    if hours is None or not is_readable(hours):
        return None
    hours = re.sub(rf"\b({'|'.join(DAYS)})\b", lambda day: day[0].title(), hours, flags=re.I)
    rules = [each.strip() for each in hours.split(";")]
    opening = [each for each in rules if not _CLOSED_RULE.fullmatch(each)]
    if not all(each[-1:].isdigit() for each in opening):
        return None
    # In this syntax a second rule for a day replaces the first, where a page adds to it.
    days = [{start // MINUTES_PER_DAY for start, _ in _mornings_of(each)} for each in opening]
    return hours if sum(map(len, days)) == len(set().union(*days)) else None


def _mornings_of(rule: str) -> list[Span]:
    """An hour on each of the rule's days, whatever its own times."""
    return weekly_minutes(re.sub(r"\d.*", "08:00-09:00", rule)) or []
