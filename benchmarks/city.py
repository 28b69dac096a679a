"""Generated places on Milan's streets, as a live data set."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from benchmarks.generated import generate_places, generate_reviews
from benchmarks.harness import scratch_data_set
from indexer import build_index
from indexer.errors import EngineError, InputError
from indexer.records import Position
from indexer.settings import Settings
from indexer.streets.build import build_streets
from indexer.streets.weights import UNITS_PER_DEGREE
from search_app import Worthwalk


def add_city_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds osm/")
    parser.add_argument("--places", type=int, default=150_000)
    parser.add_argument("--reviews", type=int, default=150_000)
    parser.add_argument("--keep", metavar="NAME", help="build under this name once, and reuse it")


@contextmanager
def generated_city(options: argparse.Namespace) -> Iterator[Settings]:
    if not options.keep:
        with scratch_data_set() as settings:
            _build(settings, options)
            yield settings
        return
    settings = Settings.from_environment(name=options.keep)
    try:
        with Worthwalk(settings) as worthwalk:
            worthwalk.status()
    except EngineError:
        _build(settings, options)
    yield settings


def starts(worthwalk: Worthwalk, count: int, *, seed: int, in_range: int = 0) -> list[Position]:
    """Beside places chosen at random, each with at least `in_range` places within a 5 km walk."""
    snapshot, rng = worthwalk.snapshot(), np.random.default_rng(seed)
    positions, chosen = snapshot.generation.positions(), []
    while len(chosen) < count:
        start = Position(*(rng.choice(positions) + rng.normal(0, 2e-4, 2)).round(6).tolist())
        try:
            if len(snapshot.router.reach(start, max_m=5_000).slots) >= in_range:
                snapshot.router.reach(start, mode="drive", max_m=1)
                chosen.append(start)
        except InputError:
            continue
    return chosen


def _build(settings: Settings, options: argparse.Namespace) -> None:
    milan = options.data / "osm" / "milan.osm.pbf"
    junctions = build_streets([milan]).networks["walk"].graph.point / UNITS_PER_DEGREE
    places = generate_places(options.places, along=junctions)
    reviews = generate_reviews(places, options.reviews)
    build_index(settings, places=places, reviews=reviews, streets=[milan])
