"""A whole country beside one city: building, searching, and each request's memory. Linux only.

python -m benchmarks.country --data FOLDER [--copies 100] [--only grid|build|requests --keep NAME]

The country is joined copies of Milan's streets. Each has generated places, addresses and reviews.
"""

import argparse
import multiprocessing
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import astuple, replace
from itertools import chain
from pathlib import Path

import numpy as np
import osmium
from osmium.osm import NODE
from osmium.osm.mutable import Node, Way

from benchmarks.copies import shifts_of, write_copies
from benchmarks.country_requests import report_memory, report_searches
from benchmarks.generated import generate_places, generate_reviews
from benchmarks.harness import print_table, scratch_data_set
from benchmarks.indexing import PLACE_COLUMNS, REVIEW_COLUMNS, write_csv
from benchmarks.meters import Cost, StageMeter
from indexer import build_index
from indexer.records import Place
from indexer.settings import Settings
from indexer.streets.build import build_streets

GRID_SIDES = (100, 316)
GRID_DEGREES = np.array([0.00127, 0.0009])  # lon, lat: blocks of 100 m


def build(settings: Settings, options: argparse.Namespace, copies: int) -> dict[str, Cost]:
    """In a process of its own, so that its memory is the build's alone."""
    with tempfile.TemporaryDirectory() as scratch:
        _write_inputs(Path(scratch), options, copies)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            return process.submit(_metered_build, settings, Path(scratch)).result()


def _write_inputs(folder: Path, options: argparse.Namespace, copies: int) -> None:
    milan = options.data / "osm" / "milan.osm.pbf"
    write_copies(milan, folder / "map.osm.pbf", copies, houses=options.houses)
    nodes = np.array([(each.lat, each.lon) for each in osmium.FileProcessor(milan, NODE)])
    reviewed: list[list[Place]] = []

    def places() -> Iterator[Place]:
        for copy, shift in enumerate(shifts_of(copies)):
            made = generate_places(options.places, along=nodes + shift, seed=copy)
            own = [replace(place, id=f"{copy}-{place.id}") for place in made]
            reviewed.append(own[: options.reviews])
            yield from own

    write_csv(folder / "places.csv", places(), PLACE_COLUMNS)
    reviews = chain.from_iterable(
        (
            replace(each, id=f"{copy}-{each.id}")
            for each in generate_reviews(own, len(own), seed=copy)
        )
        for copy, own in enumerate(reviewed)
    )
    write_csv(folder / "reviews.csv", reviews, REVIEW_COLUMNS)


def _metered_build(settings: Settings, folder: Path) -> dict[str, Cost]:
    meter = StageMeter()
    summary = build_index(
        settings,
        places=[folder / "places.csv"],
        reviews=[folder / "reviews.csv"],
        streets=[folder / "map.osm.pbf"],
        progress=meter,
    )
    meter.book()
    print(f"{summary.places:,} places, {summary.reviews:,} reviews, {summary.streets}\n")
    wall_s, cpu_s, peak_mb, silence_s = zip(*map(astuple, meter.costs.values()), strict=True)
    return meter.costs | {"All": Cost(sum(wall_s), sum(cpu_s), max(peak_mb), max(silence_s))}


def report_building(city: dict[str, Cost], country: dict[str, Cost], copies: int) -> None:
    rows = [
        (stage, *(f"{each:.0f}" for each in astuple(cost)), f"{city.get(stage, Cost()).cpu_s:.1f}")
        for stage, cost in country.items()
    ]
    print_table(("Stage", "s", "CPU s", "Peak MB", "Longest silence, s", "The city, CPU s"), rows)
    print(f"{country['All'].cpu_s / city['All'].cpu_s / copies:.2f} times linear in CPU time\n")


def report_grid() -> None:
    """A grid is the worst case for a hierarchy, since no street matters more than another."""
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        build_streets([_write_grid(Path(scratch, "warm-up.osm.pbf"), 5)])
        for side in GRID_SIDES:
            path = _write_grid(Path(scratch, f"{side}.osm.pbf"), side)
            started = time.process_time()
            build_streets([path])
            rows.append((f"{side**2:,}", f"{time.process_time() - started:.1f}"))
    print_table(("Junctions of a grid", "CPU s"), rows)


def _write_grid(path: Path, side: int) -> Path:
    ids = np.arange(side**2).reshape(side, side) + 1
    with osmium.SimpleWriter(path) as writer:
        for at, id in np.ndenumerate(ids):
            writer.add_node(Node(id=int(id), location=tuple((9, 45) + GRID_DEGREES * at)))
        for id, nodes in enumerate([*ids.tolist(), *ids.T.tolist()], 1):
            writer.add_way(Way(id=id, nodes=nodes, tags={"highway": "residential"}))
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds osm/")
    parser.add_argument("--copies", type=int, default=100)
    parser.add_argument("--places", type=int, default=15_000, help="in each copy")
    parser.add_argument("--houses", type=int, default=15_000, help="in each copy")
    parser.add_argument("--reviews", type=int, default=1_000, help="in each copy")
    parser.add_argument("--only", choices=("grid", "build", "requests"))
    parser.add_argument("--keep", metavar="NAME", help="build as NAME and NAME-city, and keep both")
    options = parser.parse_args()
    if options.only == "requests" and not options.keep:
        parser.error("--only requests needs the --keep of an earlier build")
    if options.only in (None, "grid"):
        report_grid()
    if options.only == "grid":
        return
    with ExitStack() as stack:
        city, country = (
            Settings.from_environment(name=options.keep + suffix)
            if options.keep
            else stack.enter_context(scratch_data_set())
            for suffix in ("-city", "")
        )
        if options.only != "requests":
            build(city, options, 1)  # Compiling the kernels would count against the city alone.
            with scratch_data_set() as afresh:  # Built again in place, it would reuse its streets.
                one_copy = build(afresh, options, 1)
            report_building(one_copy, build(country, options, options.copies), options.copies)
        if options.only != "build":
            report_searches(city, country, options.copies)
            report_memory(country, options.copies)


if __name__ == "__main__":
    main()
