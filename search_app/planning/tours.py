"""The orienteering problem with time windows, and the steps that keep a tour of it feasible."""

from typing import NamedTuple

import numpy as np

from indexer.arrays import Array
from indexer.compiling import helper, signed

START, END, FIRST_VISIT = 0, 1, 2
NO_FAMILY = -1


class Problem(NamedTuple):
    """A row is a visit: one place in one window of time. Times are whole numbers of any unit.

    Rows START and END are the tour's ends, and `latest[END]` is its budget. Each visit needs a
    tally that forbids a second, or it could be made twice.
    """

    travel: Array  # from each visit to each
    stay: Array
    earliest: Array  # when the stay may begin. Who comes sooner waits.
    latest: Array
    worth: Array
    bonus: Array  # the part of its worth that is there to make sure of a visit of its sort
    tallies: Array  # for each visit, the counts that it raises by one, such as its kind's
    tally_cost: Array  # by tally and count so far, the cost of one more. Infinity forbids it.
    family: Array
    longest_run: Array  # how many of the visit's family may follow each other
    is_asked_for: Array  # a run of nothing but such visits may be longer
    travel_cost: float  # worth lost for each unit of time on the way
    usual_worth: float  # of a middling visit, which sets the scale of the search
    # By visit, its first and last possible turn. None comes after one whose first turn is later
    # than its own last. With no rows, any order will do.
    turns: Array = np.zeros((0, 2), np.int64)


class Tour(NamedTuple):
    """A tour being changed. How many positions are in use is passed beside it."""

    visits: Array  # by position
    leave: Array  # as early as can be
    deadline: Array  # the latest beginning that keeps the rest of the tour feasible
    counts: Array  # by tally


@helper
def added_worth(problem: Problem, tour: Tour, visit: int) -> float:
    worth: float = problem.worth[visit]
    for column in range(problem.tallies.shape[1]):
        tally = problem.tallies[visit, column]
        worth -= problem.tally_cost[tally, tour.counts[tally]]
    return worth


@helper
def _count(problem: Problem, tour: Tour, visit: int) -> None:
    for column in range(problem.tallies.shape[1]):
        tour.counts[problem.tallies[visit, column]] += 1


@helper
def makes_long_run(problem: Problem, tour: Tour, visit: int, before: int, after: int) -> bool:
    """Whether it may not stand between two positions. An `after` of START looks only back."""
    family = problem.family[visit]
    if family == NO_FAMILY:
        return False
    run, all_asked_for = 1, problem.is_asked_for[visit]
    for position, step in ((before, -1), (after, 1)):
        while problem.family[tour.visits[position]] == family:
            all_asked_for &= problem.is_asked_for[tour.visits[position]]
            run, position = run + 1, position + step
    return bool(run > problem.longest_run[visit] and not all_asked_for)


@helper
def is_in_turn(problem: Problem, tour: Tour, visit: int, position: int) -> bool:
    """Whether it may be inserted there. Taking visits out never breaks the order."""
    turns, other = problem.turns, 1
    while len(turns) and tour.visits[other] != END:
        sooner, later = tour.visits[other], visit
        if other >= position:
            sooner, later = later, sooner
        if turns[sooner, 0] > turns[later, 1]:
            return False
        other += 1
    return True


@helper
def _set_times(problem: Problem, tour: Tour, size: int, changed: int) -> None:
    visits, travel = tour.visits, problem.travel
    for position in range(changed, size):
        visit = visits[position]
        arrival = tour.leave[position - 1] + travel[visits[position - 1], visit]
        tour.leave[position] = max(arrival, problem.earliest[visit]) + problem.stay[visit]
    tour.deadline[size - 1] = problem.latest[END]
    for position in range(size - 2, 0, -1):
        visit = visits[position]
        onward = problem.stay[visit] + travel[visit, visits[position + 1]]
        tour.deadline[position] = min(problem.latest[visit], tour.deadline[position + 1] - onward)


@helper
def insert(problem: Problem, tour: Tour, size: int, visit: int, position: int) -> None:
    for later in range(size, position, -1):
        tour.visits[later] = tour.visits[later - 1]
    tour.visits[position] = visit
    _count(problem, tour, visit)
    _set_times(problem, tour, size + 1, position)


@helper
def follow(problem: Problem, tour: Tour, wanted: Array, count: int) -> tuple[int, float]:
    """Make the tour of the wanted visits in order, less any that break a rule.

    Gives its size, and its worth before travel.
    """
    travel, size, worth = problem.travel, 1, 0.0
    for tally in range(len(tour.counts)):
        tour.counts[tally] = 0
    for number in range(count):
        visit = wanted[number]
        arrival = tour.leave[size - 1] + travel[tour.visits[size - 1], visit]
        leave = max(arrival, problem.earliest[visit]) + problem.stay[visit]
        gain = added_worth(problem, tour, visit)
        is_in_time = arrival <= problem.latest[visit]
        is_in_time &= leave + travel[visit, END] <= problem.latest[END]
        if (
            is_in_time
            and gain > -np.inf
            and not makes_long_run(problem, tour, visit, size - 1, signed(START))
        ):
            tour.visits[size], tour.leave[size] = visit, leave
            _count(problem, tour, visit)
            size, worth = size + 1, worth + gain
    tour.visits[size] = END
    _set_times(problem, tour, size + 1, size)
    return size + 1, worth
