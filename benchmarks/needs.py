"""How well search finds the places that meet a need, from their reviews alone.

python -m benchmarks.needs --data FOLDER [--development]

The right answers to a query in yelp/needs.csv are the places that have its Yelp attribute, which
the index does not see. For choosing weights, --development has other towns.
"""

import argparse
import ast
import csv
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import orjson

from benchmarks.harness import print_table, scratch_data_set
from benchmarks.relevance import plain_rankings, tuned_ranking
from indexer import build_index
from indexer.records import Place, Review
from indexer.settings import Settings
from indexer.sources import read_catalog
from search_app.evaluation.effectiveness import ndcg
from search_app.evaluation.estimates import estimate

FEWEST_RIGHT = 5
NO_PRIORS = {"akin_kind": 1, "on_topic": 1, "track_record": 0}


@dataclass(frozen=True)
class Trial:
    query: str
    is_plain: bool  # An attribute's first query names it, and its second is as people say it.
    right: dict[str, float]


def attributes_of(given: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Yelp writes each value as Python would, and a group of them as a dictionary."""
    for name, text in given.items():
        value: object = text
        with suppress(ValueError, SyntaxError):
            value = ast.literal_eval(text)
        if isinstance(value, dict):
            yield from ((f"{name}.{key}", str(each)) for key, each in value.items())
        else:
            yield name, str(value)


def read_town(folder: Path, scratch: Path) -> tuple[list[Place], list[list[Review]], list[Trial]]:
    """The places as they would be with no attributes, their reviews, and the queries to judge."""
    records = [orjson.loads(line) for line in (folder / "business.json").read_bytes().splitlines()]
    files = [each for each in sorted(folder.glob("*.json")) if each.name != "business.json"]
    hidden = [each | {"attributes": None, "is_open": 1} for each in records]
    with read_catalog([hidden], files, scratch=scratch) as catalog:
        places = catalog.places
        reviews = list(catalog.reviews_of([place.id for place in places]))
    merged_into = {id: place.id for place in places for id in (place.id, *place.other_ids)}
    right: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for record in (each for each in records if each["business_id"] in merged_into):
        for attribute in attributes_of(record["attributes"] or {}):
            right[attribute][merged_into[record["business_id"]]] = 1
    trials, seen = [], set()
    with (folder.parent / "needs.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            attribute = row["attribute"], row["value"]
            if len(right[attribute]) >= FEWEST_RIGHT:
                trials.append(Trial(row["query"], attribute not in seen, right[attribute]))
            seen.add(attribute)
    return places, reviews, trials


def judged(rank: Callable[[str], list[str]], trials: Sequence[Trial]) -> list[float]:
    return [ndcg(rank(each.query), each.right, 10) for each in trials]


def scores_in(folder: Path, settings: Settings) -> tuple[list[Trial], dict[str, list[float]]]:
    places, reviews, trials = read_town(folder, settings.home)
    build_index(settings, places=places, reviews=[each for some in reviews for each in some])

    def best_bm25(*more_fields: str) -> list[float]:
        rankings = plain_rankings(settings, places, reviews, more_fields)
        return max((judged(rank, trials) for _, rank in rankings), key=sum)

    return trials, {
        "Best plain BM25": best_bm25(),
        "The same with categories, as `tuned` has": best_bm25("categories"),
        "`tuned` without meaning": judged(
            tuned_ranking(settings, needed_kind=0, related_words=0, **NO_PRIORS), trials
        ),
        "`tuned` without likely places": judged(tuned_ranking(settings, **NO_PRIORS), trials),
        "`tuned`": judged(tuned_ranking(settings), trials),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--development", action="store_true")
    options = parser.parse_args()
    trials: list[Trial] = []
    scores: dict[str, list[float]] = defaultdict(list)
    for town in ("ajax", "brooklyn-oh", "ahwatukee") if options.development else ("cleveland",):
        with scratch_data_set() as settings:
            its_trials, its_scores = scores_in(options.data / "yelp" / town, settings)
        trials += its_trials
        for name, some in its_scores.items():
            scores[name] += some

    def row(name: str, found: list[float]) -> list[str]:
        halves = (
            fmean(each for each, trial in zip(found, trials, strict=True) if trial.is_plain == half)
            for half in (True, False)
        )
        whole = estimate(found)
        return [
            name,
            *(f"{each:.3f}" for each in halves),
            f"{whole.mean:.3f} ± {whole.standard_error:.3f}",
            f"{whole.mean / fmean(scores['Best plain BM25']):.2f}x",
        ]

    header = [f"nDCG@10, {len(trials)} queries", "Plain", "As said", "All", "To BM25"]
    print_table(header, (row(*each) for each in scores.items()))


if __name__ == "__main__":
    main()
