"""Route lengths against OSRM's. The rules were developed on the even rows; these are the odd."""

from pathlib import Path

import numpy as np

from benchmarks.harness import print_table
from indexer.errors import NotFoundError
from indexer.records import Mode, Position
from indexer.streets.build import build_streets
from search_app.routing.router import Router

PROFILES: dict[str, Mode] = {"foot": "walk", "bicycle": "bike", "car": "drive"}


def report_agreement(folder: Path) -> None:
    table = []
    for profile, mode in PROFILES.items():
        for path in sorted(folder.glob(f"*.osrm-{profile}.csv")):
            town = path.name.split(".")[0]
            router = Router(build_streets([folder / f"{town}.osm.pbf"], modes=[mode]))
            rows = np.loadtxt(path, delimiter=",", skiprows=1)[1::2]
            ours_m = np.array([length_m(router, mode, *row[:4]) for row in rows.tolist()])
            off = (ours_m - rows[:, 4]) / np.maximum(rows[:, 4], 1)
            spread = [f"{each:.2%}" for each in np.percentile(abs(off), [50, 90, 95])]
            tails = f"{(off < -0.02).sum()} / {(off > 0.02).sum()}"
            table.append((town, mode, len(rows), *spread, tails, np.isinf(off).sum()))
    columns = ("Median", "p90", "p95", "Over 2% shorter / longer", "No route")
    print_table(("Extract", "Mode", "Pairs", *columns), table)


def length_m(router: Router, mode: Mode, *degrees: float) -> float:
    try:
        return router.route(Position(*degrees[:2]), Position(*degrees[2:]), mode=mode)[0].distance_m
    except NotFoundError:
        return np.inf
