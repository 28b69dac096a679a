"""How often completion offers a known place or house, from a random start, and how quickly.

python -m benchmarks.completion --data FOLDER [--development]

The weights were chosen with --development, on a city that the report leaves out.
"""

import argparse
import random
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.harness import print_table, scratch_data_set
from benchmarks.relevance import TRIALS, with_typo
from indexer import build_index
from indexer.kinds.of_places import is_minor
from indexer.records import Place
from indexer.sources import read_catalog
from indexer.text.folding import close_up
from search_app import Worthwalk
from search_app.geocoding.written import taken_apart

LETTERS_OF_A_START = 5


class Trial(NamedTuple):
    typed: Callable[[Place, random.Random], str | None]
    meant: Callable[[Place], str] = lambda place: place.name
    within: int = 1


def house_of(place: Place) -> str:
    written = taken_apart(place.address)
    return written.house if written.number else ""


TRIAL_KINDS = {
    "Whole name first": Trial(lambda place, rng: place.name),
    "One typo, first": Trial(with_typo),
    "Five letters, listed": Trial(lambda place, rng: place.name[:LETTERS_OF_A_START], within=8),
    "Address first": Trial(lambda place, rng: house_of(place), house_of),
}


def completions(path: Path, show_misses: bool) -> list[str]:
    """A namesake counts. Nothing narrows the kinds, so a street or a category may take the lead."""
    with scratch_data_set() as settings, Worthwalk(settings) as worthwalk:
        with read_catalog([path], scratch=settings.home) as catalog:
            every = list(catalog.places)
        build_index(settings, places=every, streets=[path])
        places = [each for each in every if not each.closed and not is_minor(each)]
        cells = []
        for kind, trial in TRIAL_KINDS.items():
            rng = random.Random(kind)
            spelt = [(each, trial.typed(each, rng)) for each in rng.sample(places, len(places))]
            asked = [(place, text) for place, text in spelt if text][:TRIALS]
            found, times_ms = 0, []
            for place, text in asked:
                start, began = rng.choice(places), time.perf_counter()
                answer = worthwalk.autocomplete(text, lat=start.lat, lon=start.lon)
                times_ms.append(1000 * (time.perf_counter() - began))
                names = [each["properties"]["name"] for each in answer["features"]]
                if close_up(trial.meant(place)) in map(close_up, names[: trial.within]):
                    found += 1
                elif show_misses:
                    print(kind, trial.meant(place), text, names[:3], sep=" | ")
            cells.append(f"{found / len(asked):.1%} of {len(asked)}, {median(times_ms):.1f} ms")
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--development", action="store_true")
    options = parser.parse_args()
    cities = {"Aachen": "aachen", "Porto": "porto-centre"}
    if options.development:
        cities = {"Munich": "munchen"}
    print_table(
        ["", *TRIAL_KINDS],
        [
            [city, *completions(options.data / "osm" / f"{file}.osm.pbf", options.development)]
            for city, file in cities.items()
        ],
    )


if __name__ == "__main__":
    main()
