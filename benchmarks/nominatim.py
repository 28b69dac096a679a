"""Worthwalk beside Nominatim on Aachen: the build, right answers and requests a second over HTTP.

python -m benchmarks.nominatim --data FOLDER --venv VENV

It installs nothing. On Debian 12, with VENV outside this project, since Nominatim is under the GPL:

    apt-get install osm2pgsql postgresql-15-postgis-3 python3-icu python3-venv
    /usr/bin/python3 -m venv --system-site-packages VENV
    VENV/bin/pip install nominatim-db nominatim-api 'psycopg[binary]' falcon gunicorn
    VENV/bin/pip install uvicorn uvloop httptools
"""

import argparse
import os
import random
import shutil
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import orjson
import osmium
import shapely

from benchmarks.geocoding import RIGHT_WITHIN_M, Address, mapped_addresses
from benchmarks.harness import WORTHWALK, Visitor, flags_for, print_table, scratch_data_set, serving
from benchmarks.nominatim_server import Nominatim, scratch_nominatim
from indexer.engine import connect
from indexer.geometry import straight_line_m
from indexer.settings import Settings

PLACE_KEYS = ("amenity", "shop", "tourism", "leisure", "office", "craft", "historic")
NEAR_DEGREES = 0.0005  # 55 m northward, and 35 m eastward in Aachen
WORKERS, CLIENTS, ROUNDS = 2, 8, 4


class First(NamedTuple):
    name: str | None
    street: str | None
    number: str | None
    lat: float
    lon: float


@dataclass(frozen=True)
class Trial:
    asked: dict[str, Any]  # `q`, or `lat` and `lon`
    is_right: Callable[[First], bool]


def ask_worthwalk(visitor: Visitor, asked: dict[str, Any]) -> First | None:
    answer = orjson.loads(visitor.get("/api/geocode" if "q" in asked else "/api/reverse", **asked))
    for each in answer["features"]:
        facts, (lon, lat) = each["properties"], each["geometry"]["coordinates"]
        return First(facts["name"], facts["street"], facts["housenumber"], lat, lon)
    return None


def ask_nominatim(visitor: Visitor, asked: dict[str, Any]) -> First | None:
    """In reverse it is asked for addresses only, or it would answer with the nearest bench."""
    path, more = ("/search", {}) if "q" in asked else ("/reverse", {"layer": "address"})
    answer = orjson.loads(
        visitor.get(path, **asked, **more, format="geocodejson", addressdetails=1)
    )
    for each in answer.get("features", ()):
        facts, (lon, lat) = each["properties"]["geocoding"], each["geometry"]["coordinates"]
        street = facts.get("street") or facts.get("locality")
        return First(facts.get("name"), street, facts.get("housenumber"), lat, lon)
    return None


RIVALS = {"Worthwalk": ask_worthwalk, "Nominatim": ask_nominatim}


def name_trials(path: Path) -> list[Trial]:
    """Right is a result of that name, at or beside any place on the map that has it."""
    shapes, factory = defaultdict(list), osmium.geom.WKBFactory()
    for each in (
        osmium.FileProcessor(path).with_areas().with_filter(osmium.filter.KeyFilter("name"))
    ):
        if not any(key in each.tags for key in PLACE_KEYS):
            continue
        if each.is_node():
            shapes[each.tags["name"]].append(shapely.Point(each.lon, each.lat))
        elif each.is_area() and each.num_rings()[0]:
            shapes[each.tags["name"]].append(shapely.from_wkb(factory.create_multipolygon(each)))

    def trial(name: str) -> Trial:
        def is_right(first: First) -> bool:
            away = shapely.distance(shapes[name], shapely.Point(first.lon, first.lat)).min()
            return _alike(first.name, name) and bool(away <= NEAR_DEGREES)

        return Trial({"q": name}, is_right)

    return list(map(trial, sorted(shapes)))


def address_trial(address: Address, asked: dict[str, Any]) -> Trial:
    def is_right(first: First) -> bool:
        away_m = min(straight_line_m(first.lat, first.lon, *each) for each in address.positions)
        is_named = _alike(first.street, address.street) and _alike(first.number, address.number)
        return is_named and bool(away_m <= RIGHT_WITHIN_M)

    return Trial(asked, is_right)


def _alike(one: str | None, other: str) -> bool:
    """One rival writes the numbers 1,3 as 1;3, so only letters and digits count."""
    first, second = ([*filter(str.isalnum, each.casefold())] for each in (one or "", other))
    return first == second


def trials_in(path: Path, count: int) -> dict[str, list[Trial]]:
    rng = random.Random(0)
    addresses = mapped_addresses(path)
    forward, backward = (rng.sample(addresses, count) for _ in range(2))
    return {
        "Exact names": rng.sample(name_trials(path), count),
        "Addresses": [address_trial(a, {"q": f"{a.street} {a.number}"}) for a in forward],
        "Reverse": [
            address_trial(a, {"lat": a.positions[0][0], "lon": a.positions[0][1]}) for a in backward
        ],
    }


def _children_cpu_s() -> float:
    return os.times().children_user + os.times().children_system


def our_build(settings: Settings, path: Path) -> tuple[float, float]:
    """Seconds, and CPU seconds with the engine's."""
    with connect(settings) as client:

        def cpu_s() -> float:
            nodes = client.nodes.stats(metric="process")["nodes"].values()
            engine_ms = sum(each["process"]["cpu"]["total_in_millis"] for each in nodes)
            return float(_children_cpu_s() + engine_ms / 1000)

        command = [WORTHWALK, "index", f"--places={path}", f"--streets={path}"]
        cpu_before_s, started = cpu_s(), time.monotonic()
        subprocess.run([*command, *flags_for(settings)], check=True, stdout=subprocess.DEVNULL)
        return time.monotonic() - started, cpu_s() - cpu_before_s


def their_import(nominatim: Nominatim, path: Path) -> tuple[float, float]:
    """The same with PostgreSQL's, which is counted once it has stopped."""
    cpu_before_s = _children_cpu_s()
    with nominatim.database():
        started = time.monotonic()
        nominatim.import_map(path)
        seconds = time.monotonic() - started
    return seconds, _children_cpu_s() - cpu_before_s


def run(rival: str, port: int, trials: Sequence[Trial]) -> tuple[list[First | None], float]:
    """The first results, and the seconds that the clients took to get them all."""
    found: list[First | None] = [None] * len(trials)

    def visit(client: int) -> None:
        with closing(Visitor(port)) as visitor:
            for at in range(client, len(trials), CLIENTS):
                found[at] = RIVALS[rival](visitor, trials[at].asked)

    started = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(visit, range(CLIENTS)))
    return found, time.perf_counter() - started


def compare(ports: dict[str, int], trials: list[Trial], show_misses: bool) -> list[str]:
    """The rivals take turns, no request is made twice, and the first round only warms up."""
    right, seconds = dict.fromkeys(ports, 0), dict.fromkeys(ports, 0.0)
    for turn in range(ROUNDS + 1):
        some = trials[turn :: ROUNDS + 1]
        for rival, port in ports.items():
            found, took_s = run(rival, port, some)
            seconds[rival] += took_s if turn else 0
            for trial, first in zip(some, found, strict=True):
                right[rival] += (is_right := first is not None and trial.is_right(first))
                if show_misses and not is_right:
                    print(rival, trial.asked, first)
    timed = len(trials) - len(trials[:: ROUNDS + 1])
    ours, theirs = (timed / each for each in seconds.values())
    shares = (f"{each / len(trials):.1%}" for each in right.values())
    return [*shares, f"{ours:.0f}", f"{theirs:.0f}", f"{ours / theirs:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--data", type=Path, required=True, help="see docs/benchmarks.md")
    parser.add_argument("--venv", type=Path, required=True, help="the one that holds Nominatim")
    parser.add_argument("--postgres-bin", type=Path, default=Path("/usr/lib/postgresql/15/bin"))
    parser.add_argument("--map", default="aachen", help="another file of osm/")
    parser.add_argument("--requests", type=int, default=1_000, help="of each kind")
    parser.add_argument("--misses", action="store_true", help="list them")
    options = parser.parse_args()
    programs = ("osm2pgsql", options.venv / "bin" / "nominatim", options.postgres_bin / "postgres")
    if missing := [each for each in programs if not shutil.which(each)]:
        parser.error(f"{missing[0]} is not installed: --help says what to install")
    path = options.data / "osm" / f"{options.map}.osm.pbf"
    trials = trials_in(path, options.requests)
    with (
        scratch_data_set() as settings,
        scratch_nominatim(options.venv, options.postgres_bin) as nominatim,
    ):
        costs = zip(our_build(settings, path), their_import(nominatim, path), strict=True)
        rows = [
            [unit, f"{ours:.1f}", f"{theirs:.1f}", f"{ours / theirs:.2f}"]
            for unit, (ours, theirs) in zip(("Seconds", "CPU seconds"), costs, strict=True)
        ]
        print_table(["Build", *RIVALS, "Ratio"], rows)
        with (
            nominatim.database(),
            nominatim.serving(WORKERS) as their_port,
            serving(settings, workers=WORKERS) as our_port,
        ):
            ports = dict(zip(RIVALS, (our_port, their_port), strict=True))
            rows = [[name, *compare(ports, each, options.misses)] for name, each in trials.items()]
    columns = (f"{what}: {rival}" for what in ("Right first", "A second") for rival in RIVALS)
    print_table(["Asked", *columns, "Ratio"], rows)


if __name__ == "__main__":
    main()
