"""Route lengths against OSRM's, on all pairs and on those whose ends both routers snap alike.

Rules are developed on the even rows, and reported on the odd ones.
"""

from pathlib import Path

import numpy as np

from benchmarks.harness import print_table
from indexer.arrays import Array
from indexer.errors import NotFoundError
from indexer.geometry import straight_line_m
from indexer.records import Mode, Position
from indexer.streets.build import build_streets
from search_app.routing.router import Router

PROFILES: dict[str, Mode] = {"foot": "walk", "bicycle": "bike", "car": "drive"}
DEVELOPMENT, HELD_OUT = slice(0, None, 2), slice(1, None, 2)
ALIKE_M = 2.0


def report_agreement(folder: Path, ends_folder: Path | None = None, half: slice = HELD_OUT) -> None:
    """`ends_folder` holds what routing_osrm_ends.py records."""
    table = []
    for profile, mode in PROFILES.items():
        for path in sorted(folder.glob(f"*.osrm-{profile}.csv")):
            town = path.name.split(".")[0]
            router = Router(build_streets([folder / f"{town}.osm.pbf"], modes=[mode]))
            rows = read_rows(path)[half]
            ours = np.array([measure(router, mode, *row[:4]) for row in rows.tolist()])
            off = (ours[:, 4] - rows[:, 4]) / np.maximum(rows[:, 4], 1)
            table.append((town, mode, "all", *spread(off)))
            if ends_folder:
                theirs = read_rows(ends_folder / path.name)[half]
                apart_m = [
                    straight_line_m(*ours.T[end], *theirs.T[end]) for end in ([0, 1], [2, 3])
                ]
                table.append((town, mode, "alike", *spread(off[np.maximum(*apart_m) <= ALIKE_M])))
    columns = ("Pairs", "Median", "p90", "p95", "Over 2% shorter / longer", "No route")
    print_table(("Extract", "Mode", "Ends", *columns), table)


def read_rows(path: Path) -> Array:
    return np.loadtxt(path, delimiter=",", skiprows=1)


def measure(router: Router, mode: Mode, *degrees: float) -> list[float]:
    """The lat and lon of both ends of the route, and its length."""
    try:
        (route,) = router.route(Position(*degrees[:2]), Position(*degrees[2:]), mode=mode)
    except NotFoundError:
        return [np.nan] * 4 + [np.inf]
    return [*route.coordinates[0, ::-1], *route.coordinates[-1, ::-1], route.distance_m]


def spread(off: Array) -> tuple[object, ...]:
    percentiles = [f"{each:.2%}" for each in np.percentile(abs(off), [50, 90, 95])]
    tails = f"{(off < -0.02).sum()} / {(off > 0.02).sum()}"
    return len(off), *percentiles, tails, np.isinf(off).sum()
