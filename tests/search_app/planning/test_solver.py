from itertools import groupby, permutations

import numpy as np
import pytest

from search_app.planning.solver import solve
from search_app.planning.tours import END, FIRST_VISIT, NO_FAMILY, START, Problem

ROWS = 9


def random_problem(seed):
    rng = np.random.default_rng(seed)
    points = rng.uniform(0, 30, (ROWS, 2))
    travel = np.ceil(np.linalg.norm(points[:, None] - points, axis=2)).astype(np.int64)
    stay, earliest = rng.integers(5, 20, ROWS), rng.integers(0, 100, ROWS)
    latest, family = earliest + rng.integers(0, 80, ROWS), rng.integers(0, 2, ROWS)
    stay[:2], earliest[:2], latest[:2], family[:2] = 0, 0, 160, NO_FAMILY
    # A tally for each visit, and one for each family that makes repeats dearer.
    costs = np.array([[0] + [np.inf] * ROWS] * ROWS + [np.arange(ROWS + 1) * 0.5] * 2)
    return Problem(
        travel, stay, earliest, latest, rng.uniform(3, 10, ROWS), np.zeros(ROWS),
        np.column_stack([np.arange(ROWS), ROWS + family]), costs,
        family, np.full(ROWS, 2), np.zeros(ROWS, bool), travel_cost=0.02, usual_worth=5.0,
    )  # fmt: skip


def value_of(problem, visits):
    now, before, value = 0, START, 0.0
    for visit in (*visits, END):
        now = max(now + problem.travel[before, visit], problem.earliest[visit])
        if now > problem.latest[visit]:
            return -np.inf
        value -= problem.travel_cost * problem.travel[before, visit]
        now, before = now + problem.stay[visit], visit
    families = [problem.family[each] for each in visits]
    if any(len(list(run)) > 2 for _, run in groupby(families)):
        return -np.inf
    repeats = sum(families[:number].count(each) for number, each in enumerate(families))
    return value + sum(problem.worth[each] for each in visits) - 0.5 * repeats


@pytest.mark.parametrize("seed", range(12))
def test_small_problems_are_solved_to_within_a_hundredth_of_every_order_tried(seed):
    problem = random_problem(seed)
    tours = (each for size in range(8) for each in permutations(range(FIRST_VISIT, ROWS), size))
    best = max(value_of(problem, tour) for tour in tours)
    found = solve(problem, effort=300_000)
    assert len(set(found)) == len(found)
    assert value_of(problem, found) >= 0.99 * best
    assert solve(problem, effort=300_000) == found
