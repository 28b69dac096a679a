"""Where in a tour a visit fits."""

from typing import NamedTuple

import numpy as np

from indexer.arrays import Array
from indexer.compiling import helper
from search_app.planning.tours import Problem, Tour, is_in_turn, makes_long_run

NO_POSITION = np.iinfo(np.int32).max


class Sieve(NamedTuple):
    """A problem's times again, narrow and laid out so that many visits are checked at once."""

    travel_from: Array
    stay_and_travel_to: Array  # a row for each next visit
    earliest: Array
    latest: Array
    first: Array  # by visit, the range of positions at which it may fit. A `last` of 0 is none.
    last: Array


def sieve_for(problem: Problem) -> Sieve:
    unset = np.zeros(len(problem.stay))
    onward = problem.travel.T + problem.stay
    arrays = problem.travel, onward, problem.earliest, problem.latest, unset, unset
    return Sieve(*(np.array(each, np.int32, order="C") for each in arrays))


@helper
def sift(sieve: Sieve, tour: Tour, size: int) -> None:
    """Set every visit's range. The inner loop has no branch, so it is vectorised."""
    travel_from, stay_and_travel_to, earliest, latest, first, last = sieve
    for visit in range(len(first)):
        first[visit], last[visit] = NO_POSITION, 0
    for position in range(1, size):
        there, onward = (
            travel_from[tour.visits[position - 1]],
            stay_and_travel_to[tour.visits[position]],
        )
        leave, deadline = np.int32(tour.leave[position - 1]), np.int32(tour.deadline[position])
        here = np.int32(position)
        for visit in range(len(first)):
            begin = max(np.int32(leave + there[visit]), earliest[visit])
            fits = begin <= min(latest[visit], np.int32(deadline - onward[visit]))
            first[visit] = min(first[visit], here if fits else np.int32(NO_POSITION))
            last[visit] = max(last[visit], here if fits else np.int32(0))


@helper
def cheapest_position(
    problem: Problem, tour: Tour, sieve: Sieve, visit: int, gain: float
) -> tuple[int, int]:
    """Where it takes least time, or else 0, and that time. Narrows the visit's range."""
    travel, stay = problem.travel, problem.stay[visit]
    best, least, first, last = 0, 1 << 60, NO_POSITION, 0
    for position in range(sieve.first[visit], sieve.last[visit] + 1):
        before, after = tour.visits[position - 1], tour.visits[position]
        arrival = tour.leave[position - 1] + travel[before, visit]
        begin, onward = max(arrival, problem.earliest[visit]), stay + travel[visit, after]
        if begin <= min(problem.latest[visit], tour.deadline[position] - onward):
            first, last = min(first, position), position
            detour = travel[before, visit] + travel[visit, after] - travel[before, after]
            # A wait counts for half, since a later insertion may use it.
            taken = detour + stay + (begin - arrival) // 2
            if (
                taken < least
                and gain > problem.travel_cost * detour
                and not makes_long_run(problem, tour, visit, position - 1, position)
                and is_in_turn(problem, tour, visit, position)
            ):
                best, least = position, taken
    sieve.first[visit], sieve.last[visit] = first, last
    return best, least


@helper
def make_room(sieve: Sieve, visit: int, inserted_at: int) -> None:
    """Keep a visit's range true after an insertion."""
    sieve.first[visit] += sieve.first[visit] > inserted_at
    sieve.last[visit] += sieve.last[visit] >= inserted_at
