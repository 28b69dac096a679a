"""Searches a second with 16 clients, beside another version of Worthwalk in the same run.

git worktree add ../earlier 314f58d
python -m benchmarks.load --data FOLDER --earlier ../earlier

Each version builds the same generated city, and serves it with two workers on the same engine. They
take turns. No search is asked twice from the same start.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from benchmarks.city import add_city_options, generated_city, starts
from benchmarks.generated import generate_queries
from benchmarks.harness import Visitor, print_table, scratch_data_set, serving
from indexer.engine.embedded import EmbeddedEngine
from indexer.settings import Settings
from search_app import Worthwalk

CLIENTS, WORKERS, TURNS = 16, 2, 3
SERVE = "from search_app.cli.main import main; main()"
BUILD = """
import argparse, benchmarks.city as city
city.add_city_options(parser := argparse.ArgumentParser())
with city.generated_city(parser.parse_args()): pass
"""

Search = dict[str, object]


def python_in(checkout: Path, code: str) -> list[str]:
    return ["env", f"PYTHONPATH={checkout.resolve()}", sys.executable, "-P", "-c", code]


@contextmanager
def earlier_city(options: argparse.Namespace) -> Iterator[Settings]:
    with scratch_data_set() as scratch:
        kept = options.keep and Settings.from_environment(name=f"{options.keep}-earlier")
        settings = kept or scratch
        sizes = ["--places", str(options.places), "--reviews", str(options.reviews)]
        arguments = ["--data", options.data, "--keep", settings.name, *sizes]
        variables = os.environ | {"WORTHWALK_HOME": str(settings.home)}
        subprocess.run([*python_in(options.earlier, BUILD), *arguments], env=variables, check=True)
        yield settings


def searches_a_second(port: int, searches: Sequence[Search]) -> float:
    waiting = iter(searches)

    def visit(_: int) -> None:
        with closing(Visitor(port)) as visitor:
            for search in waiting:
                visitor.get("/api/search", **search)

    started = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(visit, range(CLIENTS)))
    return len(searches) / (time.perf_counter() - started)


def compare(worthwalk: Worthwalk, ports: dict[str, int], count: int) -> None:
    rows = []
    for terms in (1, 2, 3):
        rates: dict[str, list[float]] = {name: [] for name in ports}
        for turn in range(1 + TURNS):  # The first lets the engine and the workers settle.
            texts = generate_queries(count, terms=terms, seed=turn)
            where = starts(worthwalk, count, seed=10 * turn + terms)
            searches = [{"q": q, **each._asdict()} for q, each in zip(texts, where, strict=True)]
            for name, port in ports.items():
                rates[name].append(searches_a_second(port, searches))
        now, earlier = (statistics.median(each[1:]) for each in rates.values())
        rows.append([terms, f"{now:.0f}", f"{earlier:.0f}", f"{now / earlier:.2f}"])
    print_table(["Words", *ports, "Ratio"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_city_options(parser)
    parser.add_argument("--earlier", type=Path, required=True, help="a checkout of that version")
    parser.add_argument("--searches", type=int, default=800, help="in each turn")
    options = parser.parse_args()
    if (settings := Settings.from_environment()).es_url is None:
        # 0.1.0 knows nothing of the embedded engine's secret, and must be told its whole URL.
        os.environ["WORTHWALK_ES_URL"] = EmbeddedEngine(settings).start().secret_url
    with ExitStack() as stack:
        this = stack.enter_context(generated_city(options))
        that = stack.enter_context(earlier_city(options))
        command = [*python_in(options.earlier, SERVE), "serve"]
        ports = {
            "This version": stack.enter_context(serving(this, workers=WORKERS)),
            "The earlier": stack.enter_context(serving(that, workers=WORKERS, command=command)),
        }
        compare(stack.enter_context(Worthwalk(this)), ports, options.searches)


if __name__ == "__main__":
    main()
