"""What the words of wishes say beside what to look for: order, time, number, meal or refusal."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from indexer.hours.clock import MINUTES_PER_DAY
from search_app.planning.day import Day
from search_app.planning.themes import MEALS, Meal
from search_app.understanding.reading import When

# The first and last turn that a stop may have, as in the solver's problem.
Turns = tuple[int, int]
FIRST_TURN, ANY_TURN, LAST_TURN = (0, 0), (1, 998), (999, 999)

# A stay that is wished for at a time may begin this many minutes before it, or after it.
EARLY_MINUTES, LATE_MINUTES = 10, 20
BESIDE_A_MEAL_MINUTES = 120
NOON = MINUTES_PER_DAY // 2

_COUNTS = {"two": 2, "zwei": 2, "2": 2, "three": 3, "drei": 3, "3": 3, "four": 4, "vier": 4, "4": 4}
_ARTICLE = "(?:an?|some|ein|eine|einen)"
_NOT_WANTED = "(?:i |we )?(?:don['’]?t|do not) (?:want|like)"
_NO = f"(?:no|not|without|avoid|skip|{_NOT_WANTED}|keine?n?|nicht|ohne)"
_THEN = "(?:then|afterwards|after that|followed by|dann|danach)"
_MEAL = f"(?:{'|'.join(word for meal in MEALS for word in meal.words)})"

_BEFORE_THEN = re.compile(rf"(?i)(?<!and)(?<!und) (?=(?:and |und )?{_THEN} )")
# "Fish and chips" is one wish, and so is "a bar with darts and a terrace".
_BEFORE_ANOTHER = re.compile(
    rf"(?i) (?=(?:and|und|but|aber) (?:{_ARTICLE}|{_NO}|{_MEAL}|{'|'.join(_COUNTS)})\b)"
)
_CONDITION = re.compile(r"(?i)\b(?:with|without|near|by|mit|ohne|avec|con|com)\b")
_JOINING = re.compile(rf"(?i)^(?:(?:and|und|but|aber) )?({_THEN} )?")
_FIRST = re.compile(
    r"^(?:[Ff]irst|(?i:(?:start|begin) (?:with|at)|zuerst|erst)) (?=[a-zäöü])"
    r"|^(?i:(?:start|begin) (?:with|at)|zuerst) | (?:first|to (?:start|begin)(?: with)?|zuerst)$"
)
_LAST = re.compile(
    r"(?i)^(?:finally|(?:end|finish) (?:with|at|in)|zuletzt|zum (?:ab)?schluss) "
    r"| (?:last|at the end|to (?:end|finish)(?: with)?|zuletzt|zum (?:ab)?schluss)$"
)
_REFUSAL = re.compile(rf"(?i)^{_NO} (?:any |more |to (?:see|visit) )?")
_OPENING = re.compile(
    r"(?i)^(?:(?:i|we)(?:['’]d like| would like| want) (?:to )?)?"
    r"(?:(?:see|visit|have|go for|go to|go) )?"
    r"(?:(?:something|anything|etwas|was) (?:with|for|mit|für) (?:the |die )?"
    r"|(?:a )?(?:walk|stroll|ride) (?:in|by|along|through|around) (?:the )?)?"
    rf"(?:{_ARTICLE} |({'|'.join(_COUNTS)}) )?"
    r"(?:(?:nice|lovely|light|little|proper|(quick|short)) (?=[a-z]))?"
)
_SHORT_WAYS = re.compile(
    r"(?i)(?:(?:not|without) (?:too |so )?much|(?:very )?little|less|no long|short)"
    r" (?:walks|walking|ways|distances)|not (?:too )?far(?: to walk)?"
    r"|kurze Wege|(?:wenig|nicht (?:zu |so )?(?:viel|weit)) (?:laufen|gehen)"
)
_BESIDE_A_MEAL = re.compile(rf"(?i)\b(?:(after|nach dem)|before|vor dem) ({_MEAL})\b")
_FOR_A_MEAL = re.compile(rf"(?i)(?:\b(?:for|zum|pour le|para|per|a) )?(?<![\w-])({_MEAL})(?![\w-])")
_EARLY_OR_LATE = re.compile(r"(?i)^(?:(early)|late)\b ?")
_AT = re.compile(r"(?i)^(?:at|in|beim|im) (?:(?:an?|einem|einer) )?(?!\d)")
_UNTIL = re.compile(r"(?i)(?:before|by|until|till|vor|bis)\b")
_FROM = re.compile(r"(?i)(?:after|from|nach|ab)\b")
_BARE_HOUR = re.compile(r"(?i)\d(?: Uhr| o.clock)?$")


@dataclass(frozen=True, eq=False)
class Wording:
    text: str  # as it was written
    words: str  # what to search for
    turns: Turns = ANY_TURN
    count: int = 1
    is_refusal: bool = False
    is_brief: bool = False
    meal: Meal | None = None
    begins: str = ""  # the hours in which the stay is to begin, if it says


def split_wishes(texts: Iterable[str]) -> list[str]:
    """One text may list several."""
    wishes = []
    for listed in (each for text in texts for each in re.split("[,;\n]", text)):
        for step in _BEFORE_THEN.split(" ".join(listed.split())):
            first, *others = _BEFORE_ANOTHER.split(step)
            wishes.append(first)
            for other in others:
                if _CONDITION.search(wishes[-1]) and not _FOR_A_MEAL.search(other):
                    wishes[-1] += f" {other}"
                else:
                    wishes.append(other)
    return list(filter(None, wishes))


def asks_for_short_ways(wish: str) -> bool:
    return bool(_SHORT_WAYS.fullmatch(_JOINING.sub("", wish)))


def wordings_of(wishes: Iterable[str]) -> list[Wording]:
    """A wish that begins with "then" comes after the one before it."""
    joinings = [match for each in (*wishes, "") if (match := _JOINING.match(each))]
    return [
        _wording(this.string[this.end() :], (turn, turn) if this[1] or following[1] else ANY_TURN)
        for turn, (this, following) in enumerate(pairwise(joinings), 1)
    ]


def hours_of(when: When, day: Day) -> str:
    """In which a stay may begin. Empty for "now" and "24 hours", which give no time."""
    if when.first is None or when.throughout:
        return ""
    hours = _hours(when.text, when.first, when.last)
    if when.last < NOON and _BARE_HOUR.search(when.text) and not day.during(hours):
        return _hours(when.text, when.first + NOON, when.last + NOON)  # "Dinner at 7".
    return hours


def _hours(text: str, first: int, last: int) -> str:
    if first == last and _UNTIL.match(text):
        first = 0
    elif first == last and _FROM.match(text):
        last = MINUTES_PER_DAY - 1
    if first == last:
        first, last = first - EARLY_MINUTES, last + LATE_MINUTES
    return "-".join(f"{each // 60 % 24:02}:{each % 60:02}" for each in (first, last))


def _wording(text: str, turns: Turns) -> Wording:
    words, is_refusal = _REFUSAL.subn("", text)
    if is_refusal:
        return Wording(text, words, is_refusal=True)
    for pattern, its_turns in (_FIRST, FIRST_TURN), (_LAST, LAST_TURN):
        if pattern.search(words):
            words, turns = pattern.sub("", words), its_turns
    begins, meal = "", None
    if beside := _BESIDE_A_MEAL.search(words):
        # These hours hold wherever in its own the meal falls.
        earliest, latest = _meal_called(beside[2]).begins_minutes
        first = latest if beside[1] else earliest - BESIDE_A_MEAL_MINUTES
        begins = _hours("", first, first + BESIDE_A_MEAL_MINUTES)
        words = _without(beside)
    opening = _OPENING.match(words)
    count = _COUNTS.get(((opening and opening[1]) or "").lower(), 1)
    words = _OPENING.sub("", words) or text
    if named := _FOR_A_MEAL.search(words):
        meal, words = _meal_called(named[1]), _AT.sub("", _without(named))
        if early := _EARLY_OR_LATE.match(words):
            minute = meal.begins_minutes[0 if early[1] else 1]
            words, begins = words[early.end() :], _hours("", minute, minute)
        if not words or _CONDITION.match(words):
            words = f"{meal.usual_place} {words}".strip()
    count, is_brief = 1 if meal else count, bool(opening and opening[2])
    return Wording(text, words, turns, count, is_brief=is_brief, meal=meal, begins=begins)


def _meal_called(word: str) -> Meal:
    return next(meal for meal in MEALS if re.fullmatch("|".join(meal.words), word, re.IGNORECASE))


def _without(match: re.Match[str]) -> str:
    return " ".join(f"{match.string[: match.start()]} {match.string[match.end() :]}".split())
