"""The ways in which each place could be a stop: when, for how long, and what that is worth."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from search_app.planning.candidates import MIDDLING_FIT, Candidate, Fits
from search_app.planning.day import Day, beginnings, runs_of
from search_app.planning.themes import (
    MEALS,
    MEALTIME_MINUTES,
    STAY_STEP_MINUTES,
    Meal,
    Theme,
    themes,
)
from search_app.planning.wishes import Wish

USUAL_STAY_MINUTES = 30
# Below 1, two short stops are worth a little more than one of their joint length.
STAY_EXPONENT = 0.6
# The prominence at which a theme's `fame` is added in full. Any house with an article has over
# half of that, so the curve is steep.
LANDMARK, FAME_EXPONENT = 0.8, 4
# A place that fully meets an interest is worth as much to that person as a landmark.
KEENNESS_GAIN, KEEN = 7.0, 0.25
PUT_OFF, FAME_IF_PUT_OFF = -0.05, 0.3  # A famous church is not much to a child.
UNKNOWN_HOURS_SHARE = 0.75
SIDELINE_SHARE = 0.6  # What speaks for a restaurant says less of its bar.
CHAIN_SHARE = 0.25  # Nobody goes out to eat what every town has.
MATCH_EXPONENT = 0.5
SHORTEST_MEAL_MINUTES = 30


@dataclass(frozen=True, eq=False)
class Visit:
    place: Candidate
    theme: Theme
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

    @property
    def run_theme(self) -> Theme:
        """What it counts as among stops in a row. A look at a famous cafe is one more cafe."""
        return self.theme if self.theme.pursuit else self.place.themes[0]


def meals_of(day: Day) -> list[Meal]:
    return [each for each in MEALS if day.during(each.mealtime).bit_count() >= MEALTIME_MINUTES]


def _halved(minutes: int) -> int:
    return math.ceil(minutes / 2 / STAY_STEP_MINUTES) * STAY_STEP_MINUTES


class Visits:
    """Lists the visits of one day."""

    def __init__(
        self, day: Day, fits: Fits, keenness: Mapping[int, float], *, chose_kinds: bool
    ) -> None:
        """Who `chose_kinds` gets those kinds at any hour, as if each had been asked for."""
        self._day, self._meals, self._chose_kinds = day, meals_of(day), chose_kinds
        self._fits, self._keenness = fits, keenness
        self._begins = {meal: day.during(meal.begins) for meal in MEALS}
        self._usual = {theme: day.during(theme.usual_hours) for theme in themes()}
        self._good = {theme: day.during(theme.good_hours) for theme in themes()}

    def open_minutes(self, place: Candidate, theme: Theme, *, is_asked_for: bool) -> int:
        """Unknown hours are taken to be the usual ones of the theme."""
        sure, possible = self._day.hours_of(place.source)
        minutes = sure | possible & self._usual[theme]
        return minutes if is_asked_for or self._chose_kinds else minutes & self._good[theme]

    def offered(self, place: Candidate, theme: Theme) -> list[Visit]:
        is_sideline = theme is not place.themes[0]
        is_keen = not is_sideline and self._keenness[place.slot] >= KEEN
        is_needless = (theme.only_if_keen and not is_keen) or (theme.no_sideline and is_sideline)
        is_wanted = self._chose_kinds or not is_needless
        return list(self._to(place, theme, None)) if is_wanted else []

    def asked_for(self, place: Candidate, wishes: Sequence[Wish], *, is_must: bool) -> list[Visit]:
        ways: list[tuple[Theme, Wish | None]] = [
            (theme, wish) for wish in wishes for theme in wish.themes_at(place)
        ]
        ways += [(theme, None) for theme in place.themes if is_must]
        return [each for way in ways for each in self._to(place, *way, is_must=is_must)]

    def _to(
        self, place: Candidate, theme: Theme, wish: Wish | None, *, is_must: bool = False
    ) -> Iterator[Visit]:
        is_asked_for = is_must or wish is not None
        usual_stay = theme.stay_minutes(place.kinds, place.source.get("prominence", 0))
        worth = self._quality(place, theme) * (usual_stay / USUAL_STAY_MINUTES) ** STAY_EXPONENT
        worth *= wish.share_of(place) ** MATCH_EXPONENT if wish else 1
        for meal in self._meals_at(place, theme, wish, is_asked_for=is_asked_for):
            when = self._begins[meal] if meal else self._day.whole
            if wish and wish.begins:
                when = self._day.during(wish.begins) & (self._day.whole if wish.meal else when)
            full = _halved(usual_stay) if wish and wish.is_brief else usual_stay
            full = max(full, SHORTEST_MEAL_MINUTES if meal else 0)
            ways = self._ways(place, theme, full, is_asked_for=is_asked_for, is_must=is_must)
            for (minutes, stay), compromises in ways.items():
                for first, end in runs_of(beginnings(minutes, stay) & when):
                    yield Visit(
                        place, theme, first, end - 1, stay, worth, compromises, meal, wish, is_must
                    )

    def _quality(self, place: Candidate, theme: Theme) -> float:
        is_a_branch = theme.family == "table" and "brand" in place.source
        keenness = (
            0 if is_a_branch or place.is_only_looked_at(theme) else self._keenness[place.slot]
        )
        fame = theme.fame * (place.source.get("prominence", 0) / LANDMARK) ** FAME_EXPONENT
        fame *= FAME_IF_PUT_OFF if keenness <= PUT_OFF else 1
        draw = 1 + fame + KEENNESS_GAIN * min(max(keenness, 0), 1)
        if not (theme.is_open_air or self._day.hours_of(place.source).sure):
            draw *= UNKNOWN_HOURS_SHARE
        if theme is not place.themes[0]:
            draw *= SIDELINE_SHARE
        if is_a_branch:
            draw *= CHAIN_SHARE
        return float((self._fits.at(place.slot) or MIDDLING_FIT) * theme.appeal * draw)

    def _ways(
        self, place: Candidate, theme: Theme, stay: int, *, is_asked_for: bool, is_must: bool
    ) -> dict[tuple[int, int], int]:
        """The minutes in which to stay and for how long, with the count of compromises."""
        ways = [(self.open_minutes(place, theme, is_asked_for=False), stay)]
        if is_asked_for:
            any_hour = self.open_minutes(place, theme, is_asked_for=True)
            half = _halved(stay)
            ways += [(any_hour, stay), (any_hour, half)]
            if is_must:
                # A guess at unknown hours is no ground to refuse what the person insists on.
                possible = self._day.hours_of(place.source).possible
                ways += [(possible, stay), (possible, half)]
        return {way: ways.index(way) for way in ways}

    def _meals_at(
        self, place: Candidate, theme: Theme, wish: Wish | None, *, is_asked_for: bool
    ) -> list[Meal | None]:
        """None stands for a stop that is no meal."""
        if wish and wish.meal:
            return [wish.meal] if theme.serves or theme.pursuit == "drinks" else []
        meals = [meal for meal in self._meals if meal.name in theme.serves]
        has_no_other_use = all(each.only_meals for each in place.themes)
        insists = wish is not None or self._chose_kinds or (is_asked_for and has_no_other_use)
        return [*meals, None] if insists or not theme.only_meals else [*meals]
