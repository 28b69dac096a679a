"""What the grammar finds in a text, before anything is looked up."""

from dataclasses import dataclass
from typing import Literal

from indexer.hours.clock import MINUTES_PER_DAY
from indexer.records import Mode

DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
)  # fmt: skip


@dataclass(frozen=True)
class When:
    """Open at some minute from `first` to `last` of a day, or at all of them if `throughout`.

    Minutes count from that day's midnight, and may run into the next days.
    """

    text: str
    day: str = ""  # today, tomorrow, a weekday or "3 may". Or else when it next comes round.
    first: int | None = None  # None for now
    last: int = 0
    throughout: bool = False
    ideally: int | None = None  # a minute at which it is better still to be open

    @property
    def label(self) -> str:
        if self.first is None:
            return "now"
        if self.throughout and self.last + 1 - self.first == MINUTES_PER_DAY:
            return f"{self.day} 24 hours".strip()
        ends = self.first, self.last + self.throughout
        clocks = (f"{each // 60 % 24:02}:{each % 60:02}" for each in ends)
        return f"{self.day} {'-'.join(dict.fromkeys(clocks))}".strip()


@dataclass(frozen=True)
class Wish:
    """Something that a place should be or have, or with `is_refused` should not."""

    text: str
    about: Literal[
        "feature", "wheelchair", "price", "min_rating", "chain", "good", "quality", "words"
    ]
    value: str = ""
    is_refused: bool = False


@dataclass(frozen=True)
class Setting:
    """Words that stand for one of a search's parameters."""

    text: str
    parameter: Literal["mode", "max_minutes", "radius_m", "sort"]
    value: float | Mode | Literal["nearest", "rating"]


@dataclass(frozen=True)
class Where:
    text: str  # with the words that lead up to it
    name: str  # empty for "near me"
    relation: Literal["near", "in", "towards"]
    is_any: bool = False  # "a park", and not "the park"
    landmark: str = ""  # centre, cathedral, station or main_station


@dataclass(frozen=True)
class Reading:
    subjects: tuple[str, ...]  # what is left to look for: one text, or its alternatives
    when: When | None = None
    wheres: tuple[Where, ...] = ()
    wishes: tuple[Wish, ...] = ()
    settings: tuple[Setting, ...] = ()
    languages: tuple[str, ...] = ()
    taken: tuple[tuple[int, int], ...] = ()  # the spans of the text that were read as grammar
    purpose: str = ""  # "buy" or "eat", whose words leave no other trace
