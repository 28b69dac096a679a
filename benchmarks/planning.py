"""The solver beside PyVRP on orienteering instances, and the time of a whole plan.

python -m benchmarks.planning --data FOLDER [--only solver|plan] [--held-out]

FOLDER, or its optw/, holds instances in the format of Righini and Salani, and best_known.csv with
the columns instance, best_known and decimals. Whole plans need FOLDER/osm/milan.osm.pbf.
"""

import argparse
import csv
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.city import starts
from benchmarks.generated import generate_places
from benchmarks.harness import print_table, race, scratch_data_set
from benchmarks.suggestions import CENTRAL_MILAN
from indexer import build_index
from indexer.records import Position
from search_app import Worthwalk
from search_app.planning.solver import EFFORT, solve
from search_app.planning.tours import END, FIRST_VISIT, NO_FAMILY, START, Problem

PLACES = 21_000
PEER_CPU_S = (0.02, 0.1)
# The best of nine settings, on the instances that --held-out leaves out.
PEER_PRIZE_SCALE, PEER_MAX_PENALTY = 1_000, 2_000


@dataclass(frozen=True)
class Instance:
    name: str
    problem: Problem
    best_known: float


def read_instances(folder: Path) -> Iterator[Instance]:
    with (folder / "best_known.csv").open(encoding="utf-8-sig", newline="") as table:
        for row in sorted(csv.DictReader(table), key=lambda row: row["instance"]):
            problem = _read_problem(folder / f"{row['instance']}.txt", 10 ** int(row["decimals"]))
            yield Instance(row["instance"], problem, float(row["best_known"]))


def _read_problem(path: Path, scale: int) -> Problem:
    lines = [line.split() for line in path.read_text("utf-8-sig").splitlines() if line.strip()][2:]
    rows = np.array([[*line[1:5], *line[-2:]] for line in (lines[0], *lines)], float)
    x, y, stay, worth, earliest, latest = np.ascontiguousarray(rows.T)
    size = len(rows)
    return Problem(
        travel=np.floor(np.hypot(x[:, None] - x, y[:, None] - y) * scale + 1e-9).astype(np.int64),
        stay=np.rint(stay * scale).astype(np.int64),
        earliest=np.rint(earliest * scale).astype(np.int64),
        latest=np.rint(latest * scale).astype(np.int64),
        worth=worth,
        bonus=np.zeros(size),
        tallies=np.arange(size).reshape(size, 1),
        tally_cost=np.tile([0, np.inf], (size, 1)),
        family=np.full(size, NO_FAMILY),
        longest_run=np.ones(size, np.int64),
        is_asked_for=np.zeros(size, np.bool_),
        travel_cost=0.0,
        usual_worth=float(np.median(worth[FIRST_VISIT:])),
    )


def checked_score(problem: Problem, visits: list[int]) -> float:
    """Worked out apart from either solver. A tour that breaks a rule raises."""
    now, before = 0, START
    for visit in (*visits, END):
        now = max(now + problem.travel[before, visit], problem.earliest[visit])
        if now > problem.latest[visit] or visits.count(visit) > 1:
            raise ValueError(f"The tour {visits} is infeasible at {visit}.")
        now, before = now + problem.stay[visit], visit
    return float(problem.worth[visits].sum())


def by_pyvrp(problem: Problem, seed: int, cpu_s: float) -> list[int]:
    """Prizes far outweigh travel, which only guides it. Its clock starts once its data is built."""
    import pyvrp

    rows = range(END, len(problem.stay))  # END is its depot
    clients = [
        pyvrp.Client(
            location=row - END,
            service_duration=problem.stay[row],
            tw_early=problem.earliest[row],
            tw_late=problem.latest[row],
            prize=round(problem.worth[row] * PEER_PRIZE_SCALE),
            required=False,
        )
        for row in rows[1:]
    ]
    travel = problem.travel[END:, END:]
    data = pyvrp.ProblemData(
        locations=[pyvrp.Location(0, 0) for _ in rows],
        clients=clients,
        depots=[pyvrp.Depot(location=0)],
        vehicle_types=[pyvrp.VehicleType(1, tw_late=problem.latest[END])],
        distance_matrices=[travel],
        duration_matrices=[travel],
    )
    ends = time.process_time() + cpu_s
    settings = pyvrp.SolveParams(penalty=pyvrp.PenaltyParams(max_penalty=PEER_MAX_PENALTY))
    best = pyvrp.solve(
        data, lambda _: time.process_time() > ends, seed, collect_stats=False, params=settings
    ).best
    routes = best.routes() if best.is_feasible() else []
    return [FIRST_VISIT + each.idx for route in routes for each in route if each.is_client()]


def compare_solvers(instances: list[Instance], seeds: int) -> None:
    solvers: dict[str, Callable[[Problem, int], list[int]]] = {
        "Worthwalk": lambda problem, seed: solve(problem, seed=seed),
        "Worthwalk, five times the effort": lambda problem, seed: solve(
            problem, seed=seed, effort=5 * EFFORT
        ),
    }
    for cpu_s in PEER_CPU_S:
        solvers[f"PyVRP, {cpu_s * 1000:.0f} ms"] = partial(by_pyvrp, cpu_s=cpu_s)
    rows = []
    for name, solver in solvers.items():
        solver(instances[0].problem, 0)
        gaps, cpu_ms = [], []
        for instance in instances:
            for seed in range(seeds):
                started = time.process_time()
                visits = solver(instance.problem, seed)
                cpu_ms.append((time.process_time() - started) * 1000)
                gaps.append(1 - checked_score(instance.problem, visits) / instance.best_known)
        figures = f"{np.mean(gaps):.2%}", f"{max(gaps):.1%}"
        rows.append([name, *figures, f"{np.mean(cpu_ms):.1f}", f"{max(cpu_ms):.1f}"])
    print(f"{len(instances)} instances, {seeds} seeds each.\n")
    print_table(["Solver", "Mean gap", "Worst gap", "Mean CPU ms", "Most CPU ms"], rows)


def time_whole_plans(data: Path) -> None:
    """Through the Python API, with the engine's time, on Milan's streets."""
    places = generate_places(PLACES, bounds=CENTRAL_MILAN)
    with scratch_data_set() as settings, Worthwalk(settings) as worthwalk:
        build_index(settings, places=places, streets=[data / "osm" / "milan.osm.pbf"])
        worthwalk.warm_up()
        positions, router = (
            starts(worthwalk, 30, seed=0, in_range=10_000),
            worthwalk.snapshot().router,
        )
        in_reach = np.median([len(router.reach(each, max_m=5_000).slots) for each in positions])
        liked = [place.id for place in places[:20]]

        def plans(**more: Any) -> Callable[[Position], object]:
            day = {"start": "2030-05-17T10:00", "like": liked}
            return lambda start: worthwalk.plan(**start._asdict(), **day, **more)

        rivals = {
            "4 hours": plans(minutes=240),
            "12 hours": plans(minutes=720),
            "6 hours, three wishes": plans(
                minutes=360, wishes="a museum, ice cream, pizza for lunch"
            ),
        }
        rows = []
        for name, plan in rivals.items():
            race({name: plan}, positions[:10])
            started = time.process_time()
            p50_ms, p95_ms = race({name: plan}, positions[10:])[name]
            cpu_ms = (time.process_time() - started) * 1000 / len(positions[10:])
            rows.append([name, *(f"{each:.0f}" for each in (p50_ms, p95_ms, cpu_ms))])
    print(f"{in_reach:,.0f} places in reach.\n")
    print_table(["Plan", "p50 ms", "p95 ms", "Mean CPU ms, without the engine"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--only", choices=["solver", "plan"])
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument(
        "--held-out", action="store_true", help="leave out every third instance, from the first"
    )
    options = parser.parse_args()
    if options.only != "plan":
        folder = options.data / "optw" if (options.data / "optw").is_dir() else options.data
        instances = list(read_instances(folder))
        if options.held_out:
            del instances[::3]
        compare_solvers(instances, options.seeds)
    if options.only == "plan" or (not options.only and (options.data / "osm").is_dir()):
        time_whole_plans(options.data)


if __name__ == "__main__":
    main()
