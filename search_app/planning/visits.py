"""The ways in which each place could be a stop: when, for how long, and what that is worth."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from search_app.planning.candidates import MIDDLING_FIT, Candidate
from search_app.planning.day import Day, beginnings, runs_of
from search_app.planning.themes import MEALS, MEALTIME_MINUTES, STAY_STEP_MINUTES, Meal, themes
from search_app.planning.wishes import Wish

USUAL_STAY_MINUTES = 30
# Below 1, two short stops are worth a little more than one of their joint length.
STAY_EXPONENT = 0.6
# The prominence at which a theme's `fame` is added in full. Any house with an article has over
# half of that, so the curve is steep.
LANDMARK, FAME_EXPONENT = 0.8, 4
UNKNOWN_HOURS_SHARE = 0.75
MATCH_EXPONENT = 0.5
SHORTEST_MEAL_MINUTES = 30


@dataclass(frozen=True, eq=False)
class Visit:
    place: Candidate
    earliest: int  # minutes from the start at which the stay may begin
    latest: int
    stay_minutes: int
    worth: float
    compromises: int  # such as an odd hour, or half the stay
    meal: Meal | None
    wish: Wish | None
    is_must: bool

    @property
    def is_asked_for(self) -> bool:
        return self.is_must or self.wish is not None


def meals_of(day: Day) -> list[Meal]:
    return [each for each in MEALS if day.during(each.mealtime).bit_count() >= MEALTIME_MINUTES]


class Visits:
    """Lists the visits of one day."""

    def __init__(self, day: Day, *, chose_kinds: bool) -> None:
        """Who `chose_kinds` gets those kinds at any hour, as if each had been asked for."""
        self._day, self._meals, self._chose_kinds = day, meals_of(day), chose_kinds
        self._begins = {meal: day.during(meal.begins) for meal in MEALS}
        self._usual = {theme: day.during(theme.usual_hours) for theme in themes()}
        self._good = {theme: day.during(theme.good_hours) for theme in themes()}

    def open_minutes(self, place: Candidate, *, is_asked_for: bool) -> int:
        """Unknown hours are taken to be the usual ones of its theme."""
        sure, possible = self._day.hours_of(place.source)
        minutes = sure | possible & self._usual[place.theme]
        return minutes if is_asked_for or self._chose_kinds else minutes & self._good[place.theme]

    def to(
        self, place: Candidate, fit: float | None, wishes: Sequence[Wish], *, is_must: bool
    ) -> Iterator[Visit]:
        """`fit` is None for a place that has no suggestion score."""
        theme, sure = place.theme, self._day.hours_of(place.source).sure
        quality = (fit or MIDDLING_FIT) * theme.appeal
        quality *= 1 + theme.fame * (place.source.get("prominence", 0) / LANDMARK) ** FAME_EXPONENT
        if not sure and not theme.is_open_air:
            quality *= UNKNOWN_HOURS_SHARE
        worth = quality * (place.stay_minutes / USUAL_STAY_MINUTES) ** STAY_EXPONENT
        for wish in (*wishes, None):
            is_asked_for = is_must or wish is not None
            its_worth = worth * (wish.share_of(place) ** MATCH_EXPONENT if wish else 1)
            for meal in self._meals_at(place, wish, is_asked_for=is_asked_for):
                ways = self._ways(place, meal, is_asked_for=is_asked_for, is_must=is_must)
                for compromises, begins, stay in ways:
                    for first, end in runs_of(begins):
                        yield Visit(
                            place, first, end - 1, stay, its_worth, compromises, meal, wish, is_must
                        )

    def _ways(
        self, place: Candidate, meal: Meal | None, *, is_asked_for: bool, is_must: bool
    ) -> Iterator[tuple[int, int, int]]:
        """Counts of compromises, each with the minutes at which to begin and the stay."""
        stay = max(place.stay_minutes, SHORTEST_MEAL_MINUTES if meal else 0)
        ways = [(self.open_minutes(place, is_asked_for=False), stay)]
        if is_asked_for:
            any_hour = self.open_minutes(place, is_asked_for=True)
            half = math.ceil(stay / 2 / STAY_STEP_MINUTES) * STAY_STEP_MINUTES
            ways += [(any_hour, stay), (any_hour, half)]
            if is_must:
                # A guess at unknown hours is no ground to refuse what the person insists on.
                possible = self._day.hours_of(place.source).possible
                ways += [(possible, stay), (possible, half)]
        for compromises, way in enumerate(ways):
            if way not in ways[:compromises]:
                begins = beginnings(*way) & (self._begins[meal] if meal else self._day.whole)
                yield compromises, begins, way[1]

    def _meals_at(
        self, place: Candidate, wish: Wish | None, *, is_asked_for: bool
    ) -> list[Meal | None]:
        """None stands for a stop that is no meal."""
        theme = place.theme
        if wish and wish.meal:
            return [wish.meal] if theme.serves or theme.name == "drinks" else []
        meals = [meal for meal in self._meals if meal.name in theme.serves]
        between = is_asked_for or self._chose_kinds or not theme.only_meals
        return [*meals, None] if between else [*meals]
