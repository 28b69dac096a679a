"""Chooses and orders visits by ruin and recreate, with simulated annealing.

Each round takes some visits out of the tour, and fills it again with those that give most worth
for their time. A worse tour is sometimes kept, less often as the search cools.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from indexer.arrays import Array
from indexer.compiling import helper, kernel, signed
from search_app.planning.tours import (
    END,
    FIRST_VISIT,
    NO_FAMILY,
    START,
    Problem,
    Tour,
    added_worth,
    follow,
    insert,
    makes_long_run,
)

# Effort counts the insertions tried, so it bounds the time and no result depends on a clock.
EFFORT = 3_000_000
EFFORT_PER_ROUND, EFFORT_PER_VISIT = 100, 4


class Tuning(NamedTuple):
    """Heats are in a problem's `usual_worth`."""

    first_heat: float = 0.8
    last_heat: float = 0.1
    longest_ruin: int = 8
    noise: float = 0.8  # the share of its merit that a visit may lose by chance
    forcing: float = 0.3  # how often a round begins by pushing a visit in
    thrift: float = 0.3  # of two tours of equal worth, the shorter has more room to grow


def solve(
    problem: Problem, *, effort: int = EFFORT, seed: int = 0, tuning: Tuning | None = None
) -> list[int]:
    """The visits of the best tour found, in order. The way from START to END must fit."""
    size = len(problem.stay)
    if size == FIRST_VISIT:
        return []
    visits, leave, deadline = np.zeros((3, size + 1), np.int64)
    tour = Tour(visits, leave, deadline, np.zeros(len(problem.tally_cost), np.int64))
    best, current, wanted, waiting = np.empty((4, size), np.int64)
    scratch = _Scratch(best, current, wanted, waiting, luck=np.empty(size))
    count = _anneal(problem, tour, scratch, tuning or Tuning(), effort, seed)
    return list(map(int, scratch.best[:count]))


class _Scratch(NamedTuple):
    best: Array
    current: Array
    wanted: Array
    waiting: Array
    luck: Array


# It allocates nothing. Counting references to its arrays would take most of its time.
@partial(kernel, _nrt=False)
def _anneal(
    problem: Problem, tour: Tour, scratch: _Scratch, tuning: Tuning, effort: int, seed: int
) -> int:
    np.random.seed(seed)
    rows, middling = len(problem.stay), problem.usual_worth
    best, current, wanted, waiting, luck = scratch
    current_count = best_count = spent = signed(0)
    current_energy = best_value = -np.inf
    while spent < effort:
        count = _ruin(problem, tuning, current, current_count, wanted)
        size, worth = follow(problem, tour, wanted, count)
        size, added, tried = _recreate(problem, tour, tuning, size, waiting, luck)
        spent += tried + EFFORT_PER_ROUND + EFFORT_PER_VISIT * rows
        travelled = 0
        for position in range(1, size):
            travelled += problem.travel[tour.visits[position - 1], tour.visits[position]]
        value = worth + added - problem.travel_cost * travelled
        if value > best_value:
            best_value, best_count = value, size - 2
            for number in range(best_count):
                best[number] = tour.visits[number + 1]
        usual_worth_per_time = middling * best_count / max(problem.latest[END], 1)
        energy = value - tuning.thrift * usual_worth_per_time * travelled
        heat = tuning.first_heat * (tuning.last_heat / tuning.first_heat) ** (spent / effort)
        if energy > current_energy + middling * heat * np.log(np.random.random()):
            current_energy, current_count = energy, size - 2
            for number in range(current_count):
                current[number] = tour.visits[number + 1]
    return best_count


@helper
def _below(limit: int) -> int:
    return int(np.random.random() * limit)


@helper
def _ruin(problem: Problem, tuning: Tuning, current: Array, size: int, wanted: Array) -> int:
    """Copy the current visits but for one or two stretches, and perhaps with a stranger."""
    longest = min(tuning.longest_ruin, size)
    length, other_length = 1 + _below(longest), _below(2) * (1 + _below(longest // 2))
    first, other = _below(size + length - 1) - length + 1, _below(size)
    stranger, its_place = -1, -1
    if np.random.random() < tuning.forcing:
        stranger, length = FIRST_VISIT + _below(len(problem.stay) - FIRST_VISIT), length // 2
        its_place = _place_for(problem, current, size, stranger)
        first = its_place - _below(length + 1)
    count = 0
    for position in range(size + 1):
        if position == its_place:
            wanted[count], count = stranger, count + 1
        is_ruined = first <= position < first + length or other <= position < other + other_length
        if position < size and not is_ruined and current[position] != stranger:
            wanted[count], count = current[position], count + 1
    return count


@helper
def _place_for(problem: Problem, current: Array, size: int, stranger: int) -> int:
    """Where it is reached in time by the least detour, whatever that does to later visits."""
    travel, before, leave = problem.travel, signed(START), 0
    best, least = 0, np.inf
    for position in range(size + 1):
        after = current[position] if position < size else END
        arrival = leave + travel[before, stranger]
        if arrival <= problem.latest[stranger]:
            begin = max(arrival, problem.earliest[stranger])
            delay = begin - leave + travel[stranger, after] - travel[before, after]
            blurred = (delay + 1) * (0.5 + np.random.random())
            if blurred < least:
                best, least = position, blurred
        leave = max(leave + travel[before, after], problem.earliest[after]) + problem.stay[after]
        before = after
    return best


@helper
def _recreate(
    problem: Problem, tour: Tour, tuning: Tuning, size: int, waiting: Array, luck: Array
) -> tuple[int, float, int]:
    """Insert the visit of most merit until none fits. Gives the size, added worth and effort."""
    travel, visits, leave, deadline = problem.travel, tour.visits, tour.leave, tour.deadline
    count, added, tried, is_first_pass = 0, 0.0, 0, True
    for visit in range(FIRST_VISIT, len(problem.stay)):
        waiting[count], count = visit, count + 1
    while count:
        best, best_position, best_merit, kept = -1, 0, -1.0, 0
        for number in range(count):
            visit = waiting[number]
            gain = added_worth(problem, tour, visit)
            if gain <= 0:
                continue
            earliest, latest, stay = (
                problem.earliest[visit],
                problem.latest[visit],
                problem.stay[visit],
            )
            its_position, least = 0, 1 << 60
            for position in range(1, size):
                if leave[position - 1] > latest:
                    break
                tried += 1
                if deadline[position] < max(earliest, leave[position - 1]) + stay:
                    continue
                before, after = visits[position - 1], visits[position]
                begin = max(leave[position - 1] + travel[before, visit], earliest)
                onward = begin + stay + travel[visit, after]
                if begin <= latest and onward <= deadline[position]:
                    detour = travel[before, visit] + travel[visit, after] - travel[before, after]
                    # Time spent waiting counts for half, since a later insertion may use it.
                    taken = (
                        detour + stay + (begin - leave[position - 1] - travel[before, visit]) // 2
                    )
                    if (
                        taken < least
                        and gain > problem.travel_cost * detour
                        and not makes_long_run(problem, tour, visit, position - 1, position)
                    ):
                        its_position, least = position, taken
            # A tour only gets tighter, so a visit that fits nowhere is not tried again.
            if its_position:
                waiting[kept], kept = visit, kept + 1
                if is_first_pass:
                    luck[visit] = 1 - tuning.noise * np.random.random()
                merit = (gain * luck[visit]) ** 2 / max(least, 1)
                if merit > best_merit:
                    best, best_position, best_merit = visit, its_position, merit
        if best < 0:
            break
        added += added_worth(problem, tour, best)
        insert(problem, tour, size, best, best_position)
        size, count, is_first_pass = size + 1, kept, False
        tried += EFFORT_PER_VISIT * (size + kept)
    return size, added, tried


def warm_up() -> None:
    """Compile or load the search now, so that no request waits for it."""
    zeros = np.zeros(FIRST_VISIT + 1, np.int64)
    travel, tallies = np.zeros((len(zeros), len(zeros)), np.int64), zeros.reshape(-1, 1)
    problem = Problem(
        travel, zeros, zeros, zeros, zeros + 1.0, tallies, np.array([[0, np.inf]]),
        zeros + NO_FAMILY, zeros, zeros > 0, travel_cost=0.0, usual_worth=1.0,
    )  # fmt: skip
    solve(problem, effort=1)
