"""Chooses and orders visits by ruin and recreate, with simulated annealing.

Each round takes some visits out of the tour, and fills it again with those that give most worth
for their time. A worse tour is sometimes kept, less often as the search cools.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from indexer.arrays import Array
from indexer.compiling import helper, kernel, signed
from search_app.planning.insertions import Sieve, cheapest_position, make_room, sieve_for, sift
from search_app.planning.tours import (
    FIRST_VISIT,
    NO_FAMILY,
    Problem,
    Tour,
    added_worth,
    follow,
    insert,
)

# Effort counts the insertions tried, so it bounds the time and no result depends on a clock.
EFFORT = 2_900_000
EFFORT_PER_ROUND, EFFORT_PER_VISIT, SIFTED_PER_EFFORT = 100, 2, 12
FIRST_HEAT, LAST_HEAT = 1.0, 0.4  # in a problem's `usual_worth`
LONGEST_RUIN = 7
NOISE = 0.6  # the share of its worth that a visit may seem to lose, by chance
# A wild round has no limit to that. It also goes by whole worth, and so takes the briefest way
# to each bonus, where other rounds take the best.
WILD_SHARE = 0.15


class _Scratch(NamedTuple):
    best: Array
    current: Array
    wanted: Array
    waiting: Array
    luck: Array


def solve(problem: Problem, *, effort: int = EFFORT, seed: int = 0) -> list[int]:
    """The visits of the best tour found, in order. The way from START to END must fit."""
    rows = len(problem.stay)
    visits, leave, deadline, best, current, wanted, waiting = np.zeros((7, rows), np.int64)
    tour = Tour(visits, leave, deadline, np.zeros(len(problem.tally_cost), np.int64))
    scratch = _Scratch(best, current, wanted, waiting, luck=np.empty(rows))
    count = _anneal(problem, tour, sieve_for(problem), scratch, effort, seed)
    return list(map(int, best[:count]))


# It allocates nothing, and counting references to its arrays would only slow it.
@partial(kernel, _nrt=False)
def _anneal(
    problem: Problem, tour: Tour, sieve: Sieve, scratch: _Scratch, effort: int, seed: int
) -> int:
    np.random.seed(seed)
    current_count = best_count = spent = signed(0)
    current_value = best_value = -np.inf
    while spent < effort:
        count = _ruin(scratch.current, current_count, scratch.wanted)
        size, value = follow(problem, tour, scratch.wanted, count)
        sift(sieve, tour, size)
        spent += EFFORT_PER_ROUND + len(problem.stay) * size // SIFTED_PER_EFFORT
        size, added, tried = _recreate(problem, tour, sieve, scratch, size)
        spent, value = spent + tried, value + added
        for position in range(1, size):
            way = problem.travel[tour.visits[position - 1], tour.visits[position]]
            value -= problem.travel_cost * way
        if value > best_value:
            best_value, best_count = value, _copy(tour, size, scratch.best)
        heat = FIRST_HEAT * (LAST_HEAT / FIRST_HEAT) ** (spent / effort)
        if value > current_value + problem.usual_worth * heat * np.log(np.random.random()):
            current_value, current_count = value, _copy(tour, size, scratch.current)
    return int(best_count)


@helper
def _copy(tour: Tour, size: int, visits: Array) -> int:
    """All but the two ends. Gives their count."""
    for number in range(size - 2):
        visits[number] = tour.visits[number + 1]
    return size - 2


@helper
def _below(limit: int) -> int:
    return int(np.random.random() * limit)


@helper
def _ruin(current: Array, size: int, wanted: Array) -> int:
    """Copy the current visits, but for one or two stretches. Gives the count of those kept."""
    longest = min(LONGEST_RUIN, size)
    length, other_length = 1 + _below(longest), _below(longest // 2 + 2)
    first, other = _below(size + length - 1) - length + 1, _below(size)
    count = 0
    for position in range(size):
        if not (first <= position < first + length or other <= position < other + other_length):
            wanted[count], count = current[position], count + 1
    return count


@helper
def _recreate(
    problem: Problem, tour: Tour, sieve: Sieve, scratch: _Scratch, size: int
) -> tuple[int, float, int]:
    """Insert the visit of most merit until none fits. Gives the size, added worth and effort."""
    waiting, count, added, tried = scratch.waiting, 0, 0.0, 0
    for visit in range(FIRST_VISIT, len(problem.stay)):
        waiting[count], count = visit, count + (sieve.last[visit] > 0)
    is_wild = np.random.random() < WILD_SHARE
    for number in range(count):
        scratch.luck[waiting[number]] = 1 - (1.0 if is_wild else NOISE) * np.random.random()
    while count:
        best, best_position, best_merit, kept = -1, 0, -1.0, 0
        for number in range(count):
            visit = waiting[number]
            gain = added_worth(problem, tour, visit)
            if gain <= 0:
                continue
            tried += EFFORT_PER_VISIT + sieve.last[visit] - sieve.first[visit] + 1
            position, taken = cheapest_position(problem, tour, sieve, visit, gain)
            # A tour only gets tighter, so a visit that fits nowhere is not tried again.
            if position:
                waiting[kept], kept = visit, kept + 1
                bonus = 0.0 if is_wild else problem.bonus[visit]
                seems_worth = max(gain - bonus, problem.usual_worth / 100) * scratch.luck[visit]
                merit = (1 + bonus) * seems_worth**2 / max(taken, 1)
                if merit > best_merit:
                    best, best_position, best_merit = visit, position, merit
        if best < 0:
            break
        added += added_worth(problem, tour, best)
        insert(problem, tour, size, best, best_position)
        for number in range(kept):
            make_room(sieve, waiting[number], best_position)
        size, count, tried = size + 1, kept, tried + EFFORT_PER_VISIT * size
    return size, added, tried


def warm_up() -> None:
    """Compile or load the search now, so that no request waits for it."""
    zeros = np.zeros(FIRST_VISIT + 1, np.int64)
    travel, tallies = np.zeros((len(zeros), len(zeros)), np.int64), zeros.reshape(-1, 1)
    problem = Problem(
        travel, zeros, zeros, zeros, zeros + 1.0, zeros + 0.0, tallies, np.array([[0, np.inf]]),
        zeros + NO_FAMILY, zeros, zeros > 0, travel_cost=0.0, usual_worth=1.0,
    )  # fmt: skip
    solve(problem, effort=1)
