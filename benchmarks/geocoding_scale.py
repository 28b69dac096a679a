"""The gazetteer of a generated country: the cost of building it, and of asking it.

python -m benchmarks.geocoding_scale [--houses 3000000]

Every town has the same twenty common street names and eighty of its own, each with thirty houses.
"""

import argparse
import random
import resource
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import osmium
from osmium.osm.mutable import Node, Way

from benchmarks.harness import print_table
from indexer.addresses.build import build_gazetteer
from indexer.addresses.gazetteer import Gazetteer
from indexer.addresses.survey import Survey
from indexer.osm_files import UNSHARED
from indexer.records import Position
from search_app.geocoding.backward import houses_near
from search_app.geocoding.forward import complete
from search_app.geocoding.matches import Match, Scope
from search_app.geocoding.reading import Reader
from search_app.geocoding.typed import Typed

COMMON_STREETS, STREETS, HOUSES, TOWNS_IN_A_ROW = 20, 100, 30, 32
Street = tuple[str, str, float, float]  # its name, its town's, and where it begins


def generated_streets(houses: int, rng: random.Random) -> list[Street]:
    def word() -> str:
        return "".join(rng.choice("bdfghklmnprtvz") + rng.choice("aeiou") for _ in range(4)).title()

    common, streets = [f"{word()}straße" for _ in range(COMMON_STREETS)], []
    for town in range(houses // (STREETS * HOUSES)):
        (row, column), name = divmod(town, TOWNS_IN_A_ROW), word()
        names = [*common, *(f"{word()}weg" for _ in range(STREETS - COMMON_STREETS))]
        lat, lon = 48.5 + row * 0.12, 8.5 + column * 0.1
        streets += [(each, name, lat + at * 0.0005, lon) for at, each in enumerate(names)]
    return streets


def write_map(path: Path, streets: list[Street]) -> None:
    with osmium.SimpleWriter(path) as writer:
        for row, (name, town, lat, lon) in enumerate(streets):
            for number in range(1, HOUSES + 1):
                tags = {"addr:street": name, "addr:housenumber": str(number), "addr:city": town}
                location = lon + number * 0.0003, lat
                writer.add_node(Node(id=row * HOUSES + number, location=location, tags=tags))
        for row, (name, *_) in enumerate(streets):
            ends, tags = [row * HOUSES + 1, (row + 1) * HOUSES], {"highway": "road", "name": name}
            writer.add_way(Way(id=row + 1, nodes=ends, tags=tags))


def print_requests(gazetteer: Gazetteer, streets: list[Street]) -> None:
    scope = Scope(bias=Position(*streets[0][2:]))

    def read(text: str) -> list[Match]:
        reader = Reader(gazetteer, Typed(text), scope)
        if not reader.accounts_for_all:
            reader.allow_a_typo()
        return scope.best_of(reader.matches())

    asks: dict[str, Callable[[str, str, float, float], object]] = {
        "With the town": lambda name, town, *_: read(f"{name} 7, {town}"),
        "With a typo too": lambda name, town, *_: read(f"{name[:3]}{name[4:]} 7, {town}"),
        "Three letters": lambda name, *_: complete(gazetteer, name[:3], scope),
        "Reverse": lambda _, __, *at: houses_near(
            gazetteer, Scope(bias=Position(*at), limit=1), 40
        ),
    }
    rows = []
    for title, ask in asks.items():
        times_ms = []
        for street in streets:
            started = time.process_time()
            assert ask(*street), (title, street)
            times_ms.append((time.process_time() - started) * 1000)
        rows.append((title, *(f"{each:.1f}" for each in np.percentile(times_ms, [50, 95]))))
    print_table(["Asked", "p50 CPU ms", "p95"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--houses", type=int, default=3_000_000)
    rng = random.Random(0)
    streets = generated_streets(parser.parse_args().houses, rng)
    with tempfile.TemporaryDirectory() as scratch:
        path, folder = Path(scratch, "country.osm.pbf"), Path(scratch, "addresses")
        write_map(path, streets)
        started = time.process_time()
        build_gazetteer([UNSHARED.read(path, Survey())]).save(folder)
        cost = (
            f"{time.process_time() - started:.0f}",
            resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
            sum(each.stat().st_size for each in folder.iterdir()) >> 20,
        )
        print_table(["Build, CPU s", "Peak MB", "On disk, MB"], [cost])
        print_requests(Gazetteer.load(folder), rng.sample(streets, 200))


if __name__ == "__main__":
    main()
