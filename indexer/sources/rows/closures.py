"""Whether a row's place has closed for good, will do so, or is closed for a while."""

import re
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from indexer import values
from indexer.records import TemporaryClosure
from indexer.sources.rows.dates import possible_dates
from indexer.text.folding import words_of
from indexer.text.word_lists import sections_of
from indexer.values import Cell


class Closure(NamedTuple):
    """The fields of a place that have these names."""

    closed: bool = False
    closing_date: str | None = None
    temporary_closure: TemporaryClosure | None = None


class Verdict(NamedTuple):
    closure: Closure
    not_understood: tuple[str, ...]  # the fields whose cells left a doubt


_OPEN_FLAGS = ("is_open", "open")
CLOSURE_FIELDS = ("closed", "closing_date", "status", "temporary_closure", *_OPEN_FLAGS)
TRADING, FOR_GOOD = Closure(), Closure(closed=True)
FOR_A_WHILE = Closure(temporary_closure="temporarily closed")
NOT_YET = Closure(temporary_closure="not yet open")

_NOTHING_SAID = Verdict(TRADING, ())
_WORDS = sections_of("sources/rows/statuses.txt")
_MEANINGS = {
    "trading": TRADING,
    "closed for good": FOR_GOOD,
    "temporarily closed": FOR_A_WHILE,
    "not yet open": NOT_YET,
}
_LEAD_IN = re.compile(r"^(?:permanently )?(?:closed|since)(?: (?:on|in|since|from))?:? ")
# Enough of a month's name, in the main European languages, to tell it from any other word.
_MONTH = (
    "jan|gen|ene|fe[bv]|ma[aeiygr]|mei|a[pbv]r|ju[nil]|giu|lug|a[ugo]|se[pt]|o[ckut]t|nov|d[ei]"
)
_ROUGH_DATE = re.compile(
    rf"(?:(?:\d\d? )?(?:de )?(?:(?:{_MONTH})[a-z]*|\d\d?) (?:de )?)?((?:19|20)\d\d)(?: \d\d)?"
)
# How the values start that databases hold for an empty date.
_NO_DATES = ("0000", "0001", "1899", "1900", "1970-01-01", "9999")


def closure_from(cell: Cell) -> Verdict:
    # Most rows say nothing of it, and a plain loop finds that out soonest.
    for field in CLOSURE_FIELDS:
        if cell(field) is not None:
            break
    else:
        return _NOTHING_SAID
    cells = map(cell, CLOSURE_FIELDS)
    has_hours = cell("opening_hours") is not None
    return _verdict(tuple(values.optional(each)[:200] for each in cells), has_hours, date.today())


def is_said_to_trade(cell: Cell) -> bool:
    return cell("status") is not None and closure_from(cell) == (TRADING, ())


def fields_stated(by_columns: frozenset[str], cell: Cell) -> frozenset[str]:
    """What an update sets from this row. A cell that is not understood reopens nothing."""
    closure, doubts = closure_from(cell)
    if closure == TRADING and not doubts:
        return by_columns
    stated = {field for field, value in closure._asdict().items() if value}
    return (by_columns.difference(Closure._fields) if doubts else by_columns) | stated


@lru_cache(maxsize=4096)
def _verdict(texts: tuple[str, ...], has_hours: bool, today: date) -> Verdict:
    given = {field: text for field, text in zip(CLOSURE_FIELDS, texts, strict=True) if text}
    said = {field: _meaning(field, text, has_hours, today) for field, text in given.items()}
    is_paused = any(each and each.temporary_closure for each in said.values())
    for flag in _OPEN_FLAGS:
        # Beside a status that says otherwise, "not open" does not mean for good.
        if said.get(flag) == FOR_GOOD and (is_paused or said.get("status") == TRADING):
            said[flag] = TRADING if is_paused else None
    found = [each for each in said.values() if each]
    closure = Closure(
        any(each.closed for each in found),
        next(filter(None, (each.closing_date for each in found)), None),
        next(filter(None, (each.temporary_closure for each in found)), None),
    )
    doubts = (
        field
        for field, each in said.items()
        if each is None or (each.closing_date and len(possible_dates(given[field])) > 1)
    )
    return Verdict(closure, tuple(doubts))


def _meaning(field: str, text: str, has_hours: bool, today: date) -> Closure | None:
    if field in _OPEN_FLAGS:
        return _open_flag(text, may_mean_now=field == "open" or has_hours)
    if field == "status":
        return status_of(text) or _dated_status(text, today)
    if (answer := _yes_or_no(text)) is not None:
        return (FOR_A_WHILE if field == "temporary_closure" else FOR_GOOD) if answer else TRADING
    if field == "temporary_closure":
        return FOR_A_WHILE if values.keyword(text) == "closed" else status_of(text)
    return status_of(text) or _dated_status(text, today) or dated(text, today)


def status_of(text: str) -> Closure | None:
    return _statuses().get(_word_set(text))


def dated(text: str, today: date) -> Closure | None:
    """From the day on which a place closes for good. Of two readings, the later is sure."""
    if text.startswith(_NO_DATES) and not text.isdigit():
        return TRADING
    days = possible_dates(text)
    if days and max(days) <= today.isoformat():
        return FOR_GOOD
    if days:
        return Closure(closing_date=max(days))
    rough = _ROUGH_DATE.fullmatch(" ".join(_words(text)))
    return FOR_GOOD if rough and int(rough[1]) < today.year else None


def _dated_status(text: str, today: date) -> Closure | None:
    """As in "Closed since 2019". A date by itself could be that of anything."""
    day, count = _LEAD_IN.subn("", text.lower())
    return dated(day, today) if count else None


def _yes_or_no(text: str) -> bool | None:
    """Microsoft Access saves yes as -1."""
    return True if values.number(text) == -1 else values.flag(text)


def _open_flag(text: str, *, may_mean_now: bool) -> Closure | None:
    """Databases keep 0 and 1 for whether a business trades. Scrapers write true and false for
    whether its door was open when they looked."""
    answer = _yes_or_no(text)
    if answer is None:
        status = status_of(text)
        return None if status == FOR_GOOD and len(_words(text)) == 1 else status  # just "Closed"
    if answer:
        return TRADING
    return FOR_GOOD if values.number(text) == 0 or not may_mean_now else None


@lru_cache(maxsize=1)
def _statuses() -> dict[frozenset[str], Closure]:
    return {
        _word_set(entry): meaning
        for heading, meaning in _MEANINGS.items()
        for entry in _WORDS[heading]
    }


def _word_set(text: str) -> frozenset[str]:
    """The same for "Closed - permanently", "PERMANENTLY_CLOSED" and "PermanentlyClosed"."""
    return frozenset(_words(re.sub("(?<=[a-z])(?=[A-Z])", " ", text)))


def _words(text: str) -> list[str]:
    return words_of(text.replace("_", " "))
