"""Reads when a place should be open."""

from dataclasses import replace

from indexer.hours.clock import MINUTES_PER_DAY
from search_app.understanding.pieces import Piece
from search_app.understanding.reading import When
from search_app.understanding.sentence import Sentence
from search_app.understanding.time_ranges import CLOCK, TimeRange, date_in, range_in

HOUR = 60
HALF_DAY, HALVES = 12 * HOUR, ("am", "pm")
# The first and last minute at which being open will do, and the best one.
PERIODS: dict[str, tuple[int, int, int | None]] = {
    "early": (7 * HOUR, 7 * HOUR, 6 * HOUR),
    "morning": (8 * HOUR, 11 * HOUR, 9 * HOUR),
    "noon": (12 * HOUR + 30, 12 * HOUR + 30, None),
    "afternoon": (14 * HOUR, 17 * HOUR, 16 * HOUR),
    "evening": (19 * HOUR, 22 * HOUR, 20 * HOUR + 30),
    "late": (22 * HOUR, 23 * HOUR + 30, 23 * HOUR + 30),
}
# A bar that closes at three on Saturday night is not open on Sunday.
DAYTIME = (7 * HOUR, MINUTES_PER_DAY - 1, None)
SMALL_HOURS = 6  # Before this hour, a time is in the afternoon or else in the night after the day.
_SURE = ("day", "period", "all_day")
_LEADING = ("in", "article", "bound")


def when_in(sentence: Sentence) -> When | None:
    sure = [*sentence.each(*_SURE), *filter(lambda p: _is_open(sentence, p), sentence.each("open"))]
    date, hours = date_in(sentence), range_in(sentence)
    sure += [piece for each in (date, hours) if each for piece in each.pieces]
    numbers = (p for p in sentence.pieces if not (hours or (date and p in date.pieces)))
    clock = next((p for p in numbers if _is_clock(sentence, p, bool(sure))), None)
    sure += [clock] if clock else []
    is_sentence = bool(sure) or any(each.is_taken for each in sentence.pieces)
    nows = [p for p in sentence.each("now") if is_sentence or not sentence.after(p) or p.tokens[1:]]
    if not sure and not nows:
        return None
    vague = [
        p for p in sentence.each("vague_period") if p not in sure and _touches(sentence, p, sure)
    ]
    pieces = [*sure, *nows, *vague]
    pieces += [each for piece in pieces for each in sentence.leading(piece, *_LEADING)]
    roles = {role: value for piece in reversed(pieces) for role, value in piece.roles.items()}
    period = roles.get("period") or next((each.roles["vague_period"] for each in vague), "")
    is_evening = any(each.roles.keys() & {"evening_word"} for each in sentence.pieces)
    when = When(sentence.take(pieces), date.day if date else roles.get("day", ""))
    if hours:
        first, end = _minutes(hours, period or "evening" * is_evening)
        when = replace(when, first=first, last=end - 1, throughout=True)
    elif "all_day" in roles:
        when = replace(when, first=0, last=MINUTES_PER_DAY - 1, throughout=True)
    elif clock:
        minute = _minute(clock, period or "evening" * is_evening, roles.get("bound", "at"))
        when = replace(when, first=minute, last=minute)
    elif period or when.day:
        first, last, ideally = PERIODS.get(period, DAYTIME)
        when = replace(when, first=first, last=last, ideally=ideally)
    if when.day == "weekend":
        both_days = not (period or hours)
        return replace(when, day="saturday", last=when.last + MINUTES_PER_DAY * both_days)
    return when


def _is_open(sentence: Sentence, piece: Piece) -> bool:
    """Not where it describes the next word, as in "open sandwich"."""
    following = sentence.after(piece)[:1]
    return all(
        each.roles or each.tokens[0].is_number or sentence.is_kind(each.key) for each in following
    )


def _touches(sentence: Sentence, piece: Piece, others: list[Piece]) -> bool:
    leading = sentence.leading(piece, *_LEADING, "vague_period")
    beside = (sentence.before([*leading, piece][0]), *leading, *sentence.after(piece)[:1])
    return any(each in others for each in beside)


def _is_clock(sentence: Sentence, piece: Piece, speaks_of_time: bool) -> bool:
    """A bare number is one after "at" or "until", unless a street follows it."""
    if piece.is_taken or piece.roles.get("clock") in ("noon", "midnight"):
        return not piece.is_taken and (speaks_of_time or bool(sentence.leading(piece, *_LEADING)))
    if not (read := CLOCK.fullmatch(piece.number or "")):
        return False
    if piece.may_be("all_day") or piece.may_be("clock"):
        # In German, "am" after a number leads to a day or a place.
        return not piece.may_be("all_day")
    following = sentence.after(piece)[:1]
    if len(piece.tokens) > 1 or not all(each.roles for each in following):
        return False
    is_led = bool(sentence.leading(piece, "in", "bound"))
    if is_led and piece.tokens[0].is_number:
        return speaks_of_time or not following or bool(read[2])
    return speaks_of_time and (is_led or bool(read[2]))


def _minutes(hours: TimeRange, period: str) -> tuple[int, int]:
    """Each end settles the other's half of the day: "2-4pm", "8am to 6"."""
    first, end = (_minute(each, period, "at") for each in (hours.first, hours.last))
    first_key, last_key = hours.first.tokens[0].key, hours.last.tokens[0].key
    if any(_may_be_24_hour(each) for each in (first_key, last_key)):
        first, end = (_minute(each, "morning", "at") for each in (hours.first, hours.last))
    elif hours.first.roles["clock"] not in HALVES and end > first % HALF_DAY:
        first = end - ((end - first) % HALF_DAY or HALF_DAY)
    while end <= first:
        end += MINUTES_PER_DAY if hours.last.roles["clock"] in HALVES else HALF_DAY
    return (
        (first % MINUTES_PER_DAY, end - MINUTES_PER_DAY)
        if first >= MINUTES_PER_DAY
        else (first, end)
    )


def _may_be_24_hour(number: str) -> bool:
    read = CLOCK.fullmatch(number)
    return bool(read and (int(read[1]) > 12 or read[1].startswith("0")))


def _minute(clock: Piece, period: str, bound: str) -> int:
    half = clock.roles.get("clock", "")
    read = CLOCK.fullmatch(clock.number or ("12" if half == "noon" else "24"))
    assert read
    hour, is_padded = int(read[1]), read[1].startswith("0")
    is_nightly = period in ("evening", "late") or bound in ("until", "after")
    if half in HALVES:
        hour = hour % 12 + 12 * (half == "pm")
    elif hour <= 12 and not is_padded and period not in ("early", "morning"):
        if is_nightly and (hour < SMALL_HOURS - 1 or hour == 12):
            hour = hour % 12
        elif is_nightly or hour < SMALL_HOURS or period == "afternoon":
            hour = hour % 12 + 12
    if hour < SMALL_HOURS - 1 and (is_nightly or not hour):
        hour += 24
    return hour * HOUR + int(read[2] or 0) - (bound in ("until", "before"))
