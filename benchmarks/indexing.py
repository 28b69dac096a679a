"""`worthwalk index` against bulk-loading its finished documents alone, and the time of updates.

    python -m benchmarks.indexing --data FOLDER [--reviews 100000 1000000 7000000]

It builds on Milan's streets if FOLDER is given, with 15 places to 100 reviews, up to 150,000.
The nightly build has the same files, and a further one with 1% of new reviews.
"""

import argparse
import csv
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from elasticsearch import Elasticsearch

from benchmarks.generated import generate_places, generate_reviews
from benchmarks.harness import WORTHWALK, flags_for, print_table, scratch_data_set
from indexer.building.plan import make_plan
from indexer.engine import connect
from indexer.engine.schema import create_indices
from indexer.generations import live_generation
from indexer.generations.bulk import bulk_writer, index_action
from indexer.generations.lifecycle import delete_indices
from indexer.progress import silent
from indexer.records import Place, Review
from indexer.settings import Settings
from indexer.sources import read_catalog
from indexer.streets.build import build_streets
from indexer.writing.descriptions import Describer
from indexer.writing.models import stored_models
from search_app import Worthwalk

MOST_PLACES = 150_000
WARM_UP_REVIEWS = 10_000
PLACE_COLUMNS = "id name address lat lon categories rating rating_count price opening_hours"
REVIEW_COLUMNS = "id place_id text stars reviewer date"
# A child's peak memory includes its parent's at the fork, so a small process does the starting.
MEASURE = """
import os, sys
_, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
sys.exit(status > 0)
"""


@dataclass(frozen=True)
class Run:
    seconds: float
    engine_cpu_s: float
    cpu_s: float = 0
    peak_mb: float = 0


def write_csv(path: Path, records: Iterable[Place | Review], columns: str) -> Path:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer, names = csv.writer(file), columns.split()
        writer.writerow(name.replace("reviewer", "user_id") for name in names)
        for record in records:
            cells = (getattr(record, name) for name in names)
            writer.writerow(";".join(each) if isinstance(each, tuple) else each for each in cells)
    return path


def engine_cpu_s(client: Elasticsearch) -> float:
    nodes = client.nodes.stats(metric="process")["nodes"].values()
    return float(sum(each["process"]["cpu"]["total_in_millis"] for each in nodes) / 1000)


def run_worthwalk(client: Elasticsearch, settings: Settings, *arguments: Any) -> Run:
    command = [WORTHWALK, *arguments, *flags_for(settings)]
    spent_s, started = engine_cpu_s(client), time.monotonic()
    output = subprocess.check_output([sys.executable, "-c", MEASURE, *map(str, command)])
    cpu_s, peak = map(float, output.splitlines()[-1].split())
    peak_mb = peak / (2**20 if sys.platform == "darwin" else 2**10)
    return Run(time.monotonic() - started, engine_cpu_s(client) - spent_s, cpu_s, peak_mb)


def bulk_load(client: Elasticsearch, settings: Settings, folder: Path) -> Run:
    """The same documents, mappings and senders, from a file of ready requests, with no merge."""
    indices = [f"{settings.name}.alone-{kind}" for kind in ("places", "reviews")]
    describer = Describer(stored_models(live_generation(client, settings)), "english")
    with (
        read_catalog([folder / "places.csv"], [folder / "reviews.csv"], scratch=folder) as catalog,
        (folder / "ready.ndjson").open("wb") as ready,
    ):
        for each in describer.describe(make_plan(catalog, (), None, silent).placed()):
            ready.write(index_action(indices[0], each.place.id, each.document))
            for review, document in each.review_documents():
                ready.write(index_action(indices[1], review.id, document))
    spent_s, started = engine_cpu_s(client), time.monotonic()
    create_indices(client, *indices, language="english", shards=1, replicas=None, meta={})
    with (folder / "ready.ndjson").open("rb") as lines, bulk_writer(client) as writer:
        for action in lines:
            writer.add(action + next(lines))
    client.indices.refresh(index=indices)
    run = Run(time.monotonic() - started, engine_cpu_s(client) - spent_s)
    delete_indices(client, indices)
    return run


def search_ms(worthwalk: Worthwalk, place: Place) -> float:
    worthwalk.refresh()
    times = []
    for _ in range(300):
        started = time.perf_counter()
        answer = worthwalk.search(place.name, lat=place.lat, lon=place.lon)
        times.append(time.perf_counter() - started)
    assert place.id in [each["id"] for each in answer["features"]], orjson.dumps(answer)
    return 1000 * statistics.median(times[100:])


def measure(reviews: int, streets: Path | None, *, with_bulk_load: bool = True) -> dict[str, str]:
    along = build_streets([streets]).shapes.point / 1e7 if streets else None
    places = generate_places(min(reviews * 15 // 100, MOST_PLACES), along=along)
    with scratch_data_set() as settings, connect(settings) as client:
        folder = settings.home
        files = [
            *("--places", write_csv(folder / "places.csv", places, PLACE_COLUMNS)),
            *(
                "--reviews",
                write_csv(
                    folder / "reviews.csv", generate_reviews(places, reviews), REVIEW_COLUMNS
                ),
            ),
            *(("--streets", streets) if streets else ()),
        ]
        build = run_worthwalk(client, settings, "index", *files)
        alone = bulk_load(client, settings, folder) if with_bulk_load else None

        # The same seed, so that the busy places gain most and all their reviews are read again.
        news = generate_reviews(places, reviews // 100)
        sheet = write_csv(
            folder / "news.csv", (replace(r, id=f"new-{r.id}") for r in news), REVIEW_COLUMNS
        )
        nightly = run_worthwalk(client, settings, "index", *files, "--reviews", sheet)

        changed = [replace(each, name=f"New {each.name}") for each in places[:100]]
        changed[::2] = (replace(each, lat=each.lat + 1e-4) for each in changed[::2])
        sheet = write_csv(folder / "changed.csv", changed, PLACE_COLUMNS)
        update = run_worthwalk(client, settings, "update", "--quiet", "--places", sheet)

        centre = live_generation(client, settings).centre
        famous = places[
            100
            + int(
                np.argmin([abs(p.lat - centre.lat) + abs(p.lon - centre.lon) for p in places[100:]])
            )
        ]
        with Worthwalk(settings) as worthwalk:
            search_ms(worthwalk, famous)
            before_ms = search_ms(worthwalk, famous)
            more = (
                replace(r, id=f"more-{r.id}") for r in generate_reviews([famous], 10_000, seed=1)
            )
            sheet = write_csv(folder / "more.csv", more, REVIEW_COLUMNS)
            many = run_worthwalk(client, settings, "update", "--quiet", "--reviews", sheet)
            after_ms = search_ms(worthwalk, famous)
    return {
        "Places": f"{len(places):,}",
        "Reviews": f"{reviews:,}",
        "`index`, s": f"{build.seconds:.1f}",
        "Bulk load alone, s": f"{alone.seconds:.1f}" if alone else "",
        "Ratio": f"{build.seconds / alone.seconds:.2f}" if alone else "",
        "Indexer / engine CPU, s": f"{build.cpu_s:.1f} / {build.engine_cpu_s:.1f}",
        "Bulk load's engine CPU, s": f"{alone.engine_cpu_s:.1f}" if alone else "",
        "Indexer peak, MB": f"{build.peak_mb:,.0f}",
        "Nightly `index`, s": f"{nightly.seconds:.1f}",
        "Nightly ratio": f"{nightly.seconds / alone.seconds:.2f}" if alone else "",
        "Nightly indexer / engine CPU, s": f"{nightly.cpu_s:.1f} / {nightly.engine_cpu_s:.1f}",
        "Nightly peak, MB": f"{nightly.peak_mb:,.0f}",
        "Update 100 places, s": f"{update.seconds:.1f}",
        "Add 10,000 reviews, s": f"{many.seconds:.1f}",
        "Search for their place before / after, ms": f"{before_ms:.1f} / {after_ms:.1f}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="a folder that holds osm/milan.osm.pbf")
    parser.add_argument("--reviews", type=int, nargs="+", default=[100_000])
    parser.add_argument("--no-warm-up", action="store_true", help="skip the small first build")
    parser.add_argument("--no-bulk-load", action="store_true", help="time our side alone")
    options = parser.parse_args()
    streets = options.data and options.data / "osm" / "milan.osm.pbf"
    if not options.no_warm_up:
        # Compiles the kernels, and lets the engine's JIT see indexing before either side is timed.
        measure(WARM_UP_REVIEWS, streets)
    columns = [
        measure(reviews, streets, with_bulk_load=not options.no_bulk_load)
        for reviews in options.reviews
    ]
    header, *rows = ([label, *(each[label] for each in columns)] for label in columns[0])
    print_table(header, rows)


if __name__ == "__main__":
    main()
