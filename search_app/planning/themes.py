"""The sorts of stop, and the meals. themes.toml says what each field means."""

import tomllib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal

from indexer.kinds.presets import Kind

MealName = Literal["breakfast", "lunch", "dinner"]

OTHER_STAY_MINUTES = 20
STAY_STEP_MINUTES = 5
FAME_THAT_LENGTHENS = 3


@dataclass(frozen=True, eq=False)
class Theme:
    name: str
    stays: Mapping[Kind, int]
    usual_hours: str
    good_hours: str = "00:00-24:00"
    every_minutes: int = 120
    family: str = ""
    longest_run: int = 2
    serves: Sequence[MealName] = ()
    only_meals: bool = False
    beside_others: bool = False
    pursuit: str = ""
    purpose: str = "a visit"
    only_if_keen: bool = False
    no_sideline: bool = False
    not_in_winter: bool = False
    is_open_air: bool = False
    fame: float = 0
    appeal: float = 1
    least_prominence: float = 0
    shortlist: int = 0

    def stay_minutes(self, kinds: Collection[Kind], prominence: float) -> int:
        own = [kind for kind in self.stays if kind in kinds]
        finest = max(own, key=lambda kind: kind.count("/"), default=None)
        minutes: float = self.stays[finest] if finest else OTHER_STAY_MINUTES
        if self.fame >= FAME_THAT_LENGTHENS:
            minutes *= 0.7 + 1.3 * prominence  # A cathedral takes longer than a chapel.
        return max(round(minutes / STAY_STEP_MINUTES), 1) * STAY_STEP_MINUTES


@dataclass(frozen=True)
class Meal:
    name: MealName
    begins: str  # when one may sit down
    mealtime: str  # A plan that covers MEALTIME_MINUTES of this has the meal.
    usual_place: str  # what to search for, if a wish names only the meal
    words: tuple[str, ...]

    @property
    def begins_minutes(self) -> list[int]:
        """The first and the last, from midnight."""
        return [int(each[:2]) * 60 + int(each[3:]) for each in self.begins.split("-")]


MEALTIME_MINUTES = 90
MEALS = (
    Meal("breakfast", "07:00-10:00", "07:00-09:30", "cafe", (
        "breakfast", "frühstück", "petit-déjeuner", "desayuno", "colazione",
    )),
    Meal("lunch", "11:45-13:45", "12:00-14:00", "restaurant", (
        "lunch", "mittagessen", "déjeuner", "almuerzo", "pranzo", "almoço",
    )),
    Meal("dinner", "18:00-20:15", "18:30-20:30", "restaurant", (
        "dinner", "supper", "abendessen", "dîner", "cena", "jantar",
    )),
)  # fmt: skip


@cache
def themes() -> list[Theme]:
    """The last is for places that no other lists."""
    tables = tomllib.loads((files(__package__) / "themes.toml").read_text("utf-8"))
    return [Theme(name, **table) for name, table in tables.items()]


def themes_of(kinds: Collection[Kind]) -> list[Theme]:
    """At least one."""
    found = []
    for theme in themes():
        if not theme.stays.keys().isdisjoint(kinds):
            found.append(theme)
            if not theme.beside_others:
                break
    return found or themes()[-1:]
