"""Visits and travel times as the solver's problem, with the rules of a good day as its costs."""

import math
from collections.abc import Hashable, Sequence

import numpy as np

from indexer.arrays import Array
from indexer.records import Mode
from indexer.text.folding import close_up
from search_app.dataset.snapshot import Snapshot
from search_app.planning.day import Day
from search_app.planning.requests import PlanRequest
from search_app.planning.solver import solve
from search_app.planning.tours import END, FIRST_VISIT, NO_FAMILY, START, Problem
from search_app.planning.visits import Visit
from search_app.planning.wording import ANY_TURN, asks_for_short_ways
from search_app.routing.protocol import Door

# Each outweighs all that come after it, and the worth of any day's stops.
MUST_BONUS, WISH_BONUS, MEAL_BONUS = 1e6, 1e4, 1e3
# Too dear for any stop but one that is asked for, and for that only as a last resort.
OVER_THEMES_SHARE, COMPROMISE_COST = 300.0, 50.0
# In the worth of a middling visit: for each earlier stop of the same theme, and for a minute's way.
SAMENESS_COST, MINUTE_COST, MINUTE_COST_WITH_CHILDREN = 0.2, 0.03, 0.07
MINUTE_COST_FOR_SHORT_WAYS = 0.3
PARKING_MINUTES: dict[Mode, int] = {"walk": 0, "bike": 1, "drive": 5}
NO_WAY_MINUTES = 1_000_000
EFFORT = 1_500_000


def leg_minutes(duration_s: float | Array, mode: Mode) -> Array:
    """What a plan allows for a leg: whole minutes, with time to park."""
    minutes = np.ceil(np.divide(duration_s, 60)) + PARKING_MINUTES[mode] * np.greater(duration_s, 0)
    return np.asarray(np.minimum(minutes, NO_WAY_MINUTES), np.int64)


def doors_of(snapshot: Snapshot, request: PlanRequest, slots: Sequence[int]) -> Sequence[Door]:
    """A place has one door whatever its turn, so the legs join, and take as long as was planned."""
    return snapshot.router.doors(request.origin, slots, request.end, mode=request.mode)


def travel_minutes(snapshot: Snapshot, request: PlanRequest, visits: Sequence[Visit]) -> Array:
    """Between the rows of the problem: START, END and the visits."""
    slots = list(dict.fromkeys(visit.place.slot for visit in visits))
    doors = doors_of(snapshot, request, slots)
    table_s = snapshot.router.travel_s(
        [request.origin, *doors], [request.end, *doors], mode=request.mode
    )
    number_of = {slot: number for number, slot in enumerate(slots, 1)}
    numbers = [0, 0, *(number_of[visit.place.slot] for visit in visits)]
    return np.ascontiguousarray(leg_minutes(table_s, request.mode)[np.ix_(numbers, numbers)])


def choose(request: PlanRequest, day: Day, visits: Sequence[Visit], travel: Array) -> list[Visit]:
    """The stops in order."""
    if not visits:
        return []
    usual_worth = float(np.percentile([visit.worth for visit in visits], 75)) or 1.0
    tallies, tally_cost = _tallies(request, day, visits, usual_worth)
    names = [visit.run_theme.family or visit.run_theme.name for visit in visits]
    # Who asks for museums alone, or gives the stops, may have one after another.
    is_varied = not (request.category or request.stops)
    family = np.unique(names, return_inverse=True)[1] if is_varied else NO_FAMILY

    def column(values: object, dtype: type, at_ends: float = 0) -> Array:
        filled: Array = np.full(FIRST_VISIT + len(visits), at_ends, dtype)
        filled[FIRST_VISIT:] = values
        return filled

    minute_cost = MINUTE_COST_WITH_CHILDREN if request.group == "family" else MINUTE_COST
    if any(map(asks_for_short_ways, request.each_wish)):
        minute_cost = MINUTE_COST_FOR_SHORT_WAYS
    bonus = column([_bonus(visit) for visit in visits], float)
    problem = Problem(
        travel=travel,
        stay=column([visit.stay_minutes for visit in visits], np.int64),
        earliest=column([visit.earliest for visit in visits], np.int64),
        latest=column([visit.latest for visit in visits], np.int64, request.minutes),
        worth=bonus
        + column([each.worth - COMPROMISE_COST * each.compromises for each in visits], float),
        bonus=bonus,
        tallies=tallies,
        tally_cost=tally_cost,
        family=column(family, np.int64, NO_FAMILY),
        longest_run=column([visit.run_theme.longest_run for visit in visits], np.int64),
        is_asked_for=column([visit.is_asked_for for visit in visits], np.bool_),
        travel_cost=minute_cost * usual_worth,
        usual_worth=usual_worth / 2,
    )
    turns = [visit.wish.turns if visit.wish else ANY_TURN for visit in visits]
    if set(turns) != {ANY_TURN}:
        problem = problem._replace(turns=np.array([ANY_TURN] * FIRST_VISIT + turns, np.int64))
    return [visits[row - FIRST_VISIT] for row in solve(problem, effort=EFFORT)]


def fits_alone(request: PlanRequest, visits: Sequence[Visit], travel: Array) -> list[bool]:
    """For each visit, whether a plan of nothing else would be feasible."""
    there, on = travel[START, FIRST_VISIT:].tolist(), travel[FIRST_VISIT:, END].tolist()
    return [
        there_minutes <= visit.latest
        and max(there_minutes, visit.earliest) + visit.stay_minutes + on_minutes <= request.minutes
        for visit, there_minutes, on_minutes in zip(visits, there, on, strict=True)
    ]


def _bonus(visit: Visit) -> float:
    asked_for = MUST_BONUS * visit.is_must + WISH_BONUS * bool(visit.wish)
    return asked_for + MEAL_BONUS * bool(visit.meal)


def _tallies(
    request: PlanRequest, day: Day, visits: Sequence[Visit], usual_worth: float
) -> tuple[Array, Array]:
    """A plan has each name, meal and wish once, a share of each theme, and `limit` stops."""
    so_far = np.arange(5 * request.limit + 1)  # One visit may raise the free tally several times.
    once = np.where(so_far < 1, 0, np.inf)
    costs: dict[Hashable, Array] = {
        "free": np.zeros(len(so_far)),
        "stops": np.where(so_far < request.limit, 0, np.inf),
    }
    must_of_name = {_name(visit): visit.place.slot for visit in visits if visit.is_must}
    rows: list[list[Hashable]] = [["free"] * 5] * FIRST_VISIT
    for visit in visits:
        theme = visit.theme
        # Two branches of a chain are both stops only if both have to be.
        name = visit.place.slot if visit.is_must else must_of_name.get(_name(visit), _name(visit))
        single = [("name", name), visit.meal, visit.wish]
        costs |= {each: once for each in single if each}
        if not visit.meal and theme not in costs:
            costs[theme] = SAMENESS_COST * usual_worth * so_far
            if not request.category:
                good_minutes = day.during(theme.good_hours).bit_count()
                share = math.ceil(good_minutes / (theme.every_minutes or math.inf))
                costs[theme] += OVER_THEMES_SHARE * (so_far >= share)
        rows.append(
            [*(each or "free" for each in single), "free" if visit.meal else theme, "stops"]
        )
    number_of = {key: number for number, key in enumerate(costs)}
    return np.array([[number_of[key] for key in row] for row in rows]), np.array([*costs.values()])


def _name(visit: Visit) -> str:
    return close_up(visit.place.source["name"]) or visit.place.source["id"]
