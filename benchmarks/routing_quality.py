"""Route lengths against OSRM's, on the pairs whose ends both routers snap alike.

Rules are developed on the even rows, and reported on the odd ones.
"""

from pathlib import Path

import numpy as np

from benchmarks.harness import print_table
from indexer.errors import NotFoundError
from indexer.records import Mode, Position
from indexer.streets.build import build_streets
from search_app.routing.router import Router

PROFILES: dict[str, Mode] = {"foot": "walk", "bicycle": "bike", "car": "drive"}
DEVELOPMENT, HELD_OUT = slice(0, None, 2), slice(1, None, 2)
# A row's ends are where OSRM snapped them. We snap alike if we move neither further than this.
ALIKE_M = 1.0


def report_agreement(folder: Path, half: slice = HELD_OUT) -> None:
    table = []
    for profile, mode in PROFILES.items():
        for path in sorted(folder.glob(f"*.osrm-{profile}.csv")):
            town = path.name.split(".")[0]
            router = Router(build_streets([folder / f"{town}.osm.pbf"], modes=[mode]))
            rows = np.loadtxt(path, delimiter=",", skiprows=1)[half]
            ours_m, gap_m = np.array([measure(router, mode, *row[:4]) for row in rows.tolist()]).T
            off = ((ours_m - rows[:, 4]) / np.maximum(rows[:, 4], 1))[gap_m <= ALIKE_M]
            spread = [f"{each:.2%}" for each in np.percentile(abs(off), [50, 90, 95])]
            tails = f"{(off < -0.02).sum()} / {(off > 0.02).sum()}"
            alike = f"{len(off)} of {len(rows)}"
            table.append((town, mode, alike, *spread, tails, np.isinf(ours_m).sum()))
    columns = ("Median", "p90", "p95", "Over 2% shorter / longer", "No route")
    print_table(("Extract", "Mode", "Pairs", *columns), table)


def measure(router: Router, mode: Mode, *degrees: float) -> tuple[float, float]:
    """The route's length, and the larger gap at its ends. Both are infinite without a route."""
    try:
        (route,) = router.route(Position(*degrees[:2]), Position(*degrees[2:]), mode=mode)
    except NotFoundError:
        return np.inf, np.inf
    return route.distance_m, max(route.start_gap_m, route.end_gap_m)
