"""The ways in which each place could be a stop: when, for how long, and what that is worth."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from search_app.planning.candidates import MIDDLING_FIT, Candidate
from search_app.planning.day import Day, beginnings, runs_of
from search_app.planning.themes import MEALS, MEALTIME_MINUTES, STAY_STEP_MINUTES, Meal, themes
from search_app.planning.wishes import Wish

USUAL_STAY_MINUTES = 30
# Below 1, two short stops are worth a little more than one of their joint length.
STAY_EXPONENT = 0.7
UNKNOWN_HOURS_SHARE = 0.75
BRIEF_SHARE = 0.3  # what is left of a stop's worth if it has to be cut to half


@dataclass(frozen=True, eq=False)
class Visit:
    place: Candidate
    earliest: int  # minutes from the start at which the stay may begin
    latest: int
    stay_minutes: int
    worth: float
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
        """`fit` is None for a place that is a stop only if asked for."""
        theme, (sure, possible) = place.theme, self._day.hours_of(place.source)
        quality = (fit or MIDDLING_FIT) * theme.appeal
        quality *= 1 + theme.fame * place.source.get("prominence", 0) ** 2
        if not sure and not theme.is_open_air:
            quality *= UNKNOWN_HOURS_SHARE
        worth = quality * (place.stay_minutes / USUAL_STAY_MINUTES) ** STAY_EXPONENT
        for wish in (*wishes, None) if is_must or fit is not None else wishes:
            is_asked_for = is_must or wish is not None
            minutes = self.open_minutes(place, is_asked_for=is_asked_for)
            ways = [(minutes, place.stay_minutes, 1.0)]
            if is_asked_for:
                steps = -(-place.stay_minutes // (2 * STAY_STEP_MINUTES))
                ways.append((minutes, steps * STAY_STEP_MINUTES, BRIEF_SHARE))
            if is_must and possible != minutes:
                # A guess at unknown hours is no ground to refuse what the person insists on.
                ways.append((possible, ways[-1][1], 0.0))
            match = wish.matches[place.source["id"]] if wish else 1
            for meal in self._meals_at(place, wish, is_asked_for=is_asked_for):
                for open_minutes, stay, share in ways:
                    begins = beginnings(open_minutes, stay) & (self._begins[meal] if meal else -1)
                    for first, end in runs_of(begins):
                        its_worth = worth * match * share
                        yield Visit(place, first, end - 1, stay, its_worth, meal, wish, is_must)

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
