"""Finds two times of day, as in "2-4pm" and "von 9 bis 17 Uhr", and a date, as in "on 3 May"."""

import re
from calendar import monthrange
from collections.abc import Sequence
from typing import NamedTuple

from search_app.understanding.phrases import phrases
from search_app.understanding.pieces import Piece
from search_app.understanding.reading import MONTHS
from search_app.understanding.sentence import Sentence
from search_app.understanding.tokens import NUMBER, Token

CLOCK = re.compile(r"([01]?\d|2[0-4])(?:[:.h]([0-5]\d))?")
LEAP_YEAR = 2024
_DASHES = ("-", "–", "—")
_SPEAK_OF_TIME = ("open", "day", "period", "vague_period")


class TimeRange(NamedTuple):
    pieces: list[Piece]  # all that it is written in
    first: Piece  # as a single time of day would be read
    last: Piece


class Date(NamedTuple):
    pieces: list[Piece]
    day: str  # such as "3 may"


def range_in(sentence: Sentence) -> TimeRange | None:
    """Bare numbers count only after a word for a time, since "Mill Street 12-14" is a house."""
    owners = {token: p for p in sentence.pieces if not p.is_taken for token in p.tokens}
    tokens = list(owners)
    for row in range(len(tokens)):
        if not (first := _clock_at(tokens[row:])):
            continue
        rest = tokens[row + len(first.tokens) :]
        between = _joining(sentence.text, first.tokens[-1], rest)
        if between is None or not (last := _clock_at(rest[len(between) :])):
            continue
        pieces = [owners[token] for token in (*first.tokens, *between, *last.tokens)]
        pieces = [*sentence.leading(pieces[0], "range_from", "article"), *pieces]
        before = sentence.before(pieces[0])
        is_timed = before is not None and bool(before.roles.keys() & _SPEAK_OF_TIME)
        if is_timed or any(each.roles["clock"] for each in (first, last)):
            return TimeRange(pieces, first, last)
    return None


def date_in(sentence: Sentence) -> Date | None:
    """It needs a word such as "on" or "open", since many streets are called after a date."""
    for month in sentence.each("month"):
        for pieces in _with_a_number(sentence, month):
            name, day = month.roles["month"], int(next(filter(None, (p.number for p in pieces))))
            leading = sentence.leading(pieces[0], "date_on", "article", "open", "day")
            is_led = any(each.may_be("date_on", "open", "day") for each in leading)
            if is_led and 0 < day <= monthrange(LEAP_YEAR, MONTHS.index(name) + 1)[1]:
                return Date([*leading, *pieces], f"{day} {name}")
    return None


def _with_a_number(sentence: Sentence, month: Piece) -> list[list[Piece]]:
    """The month with the day before it ("3rd of May"), and with the day after it ("May 3rd")."""

    def is_day(piece: Piece) -> bool:
        return not piece.is_taken and len(piece.key) <= 2 and piece.key.isdecimal()

    def is_ending(piece: Piece) -> bool:
        return _has_role(piece.key, "ordinal_ending")

    row = sentence.pieces.index(month)
    earlier, later = sentence.pieces[max(row - 3, 0) : row], sentence.pieces[row + 1 : row + 3]
    found = [
        [*earlier[start:], month]
        for start, piece in enumerate(earlier)
        if is_day(piece) and all(is_ending(p) or p.may_be("of") for p in earlier[start + 1 :])
    ]
    if later and is_day(later[0]):
        found.append([month, later[0], *filter(is_ending, later[1:])])
    return found


def _clock_at(tokens: Sequence[Token]) -> Piece | None:
    if not tokens or not CLOCK.fullmatch(tokens[0].key):
        return None
    marked = phrases().senses.get(f"{NUMBER} {tokens[1].key}", ()) if tokens[1:] else ()
    half = next((each.value for each in marked if each.role == "clock"), "")
    return Piece(tokens[: 1 + bool(half)], {"clock": half})


def _joining(text: str, before: Token, rest: Sequence[Token]) -> Sequence[Token] | None:
    """The words between the two times. A dash needs none."""
    if rest and text[before.end : rest[0].start].strip() in _DASHES:
        return []
    runs = (rest[:length] for length in (2, 1))
    return next((r for r in runs if _has_role(" ".join(t.key for t in r), "range_to")), None)


def _has_role(key: str, role: str) -> bool:
    return any(each.role == role for each in phrases().senses.get(key, ()))
