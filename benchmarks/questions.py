"""How often a question, as people type it, gets a right first result.

python -m benchmarks.questions --data FOLDER [--development] [--keep NAME]

The 300 questions are model-written. A seeded draw within each sort and city split them into a half
to develop on and a half to report, whose misses are never listed. question_rules.py says what is
right. For the sort "nothing" the map holds no answer, and only an empty result is right.
"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import time_machine

from benchmarks.harness import print_table, scratch_data_set
from benchmarks.question_rules import Mapped, Question, read_map, read_questions, right_answers
from indexer import build_index
from indexer.demo import demo_sources
from indexer.errors import EngineError, InputError
from indexer.settings import Settings
from search_app import Worthwalk

ZONES = {"munich": "Europe/Berlin", "aachen": "Europe/Berlin", "helsinki": "Europe/Helsinki"}
UNANSWERABLE = "nothing"
SHOWN_KEYS = ("name", "amenity", "shop", "tourism", "leisure", "cuisine", "opening_hours")


def map_files(data: Path) -> dict[str, Path]:
    return {
        "munich": data / "osm" / "munchen.osm.pbf",
        "aachen": data / "osm" / "aachen.osm.pbf",
        "helsinki": demo_sources().streets,
    }


def answer_key(
    questions: list[Question], maps: dict[str, dict[str, Mapped]]
) -> dict[Question, set[str]]:
    key = {each: right_answers(each, maps[each.city]) for each in questions}
    if unfit := [q.text for q, right in key.items() if bool(right) == (q.sort == UNANSWERABLE)]:
        sys.exit(f"These questions' rules do not fit the maps: {unfit}")
    return key


@contextmanager
def data_set(path: Path, kept_as: str | None) -> Iterator[Settings]:
    if not kept_as:
        with scratch_data_set() as settings:
            build_index(settings, places=path, streets=[path])
            yield settings
        return
    settings = Settings.from_environment(name=kept_as)
    try:
        with Worthwalk(settings) as worthwalk:
            worthwalk.status()
    except EngineError:
        build_index(settings, places=path, streets=[path])
    yield settings


def ask(worthwalk: Worthwalk, question: Question) -> Any:
    start: dict[str, Any] = {}
    if question.lat:
        start = {"lat": float(question.lat), "lon": float(question.lon)}
    now = datetime.fromisoformat(question.now).replace(tzinfo=ZoneInfo(ZONES[question.city]))
    with time_machine.travel(now.timestamp()):
        try:
            return worthwalk.search(question.text, lang=question.lang, limit=3, **start)
        except InputError as error:
            return {"features": [], "refused": str(error)}


def objects_behind(worthwalk: Worthwalk, answer: Any) -> list[list[str]]:
    """For each result, its own object of the map and then those merged into it."""
    ids = [each["properties"]["id"] for each in answer["features"]]
    hits = worthwalk.snapshot().search({"query": {"ids": {"values": ids}}})["hits"]["hits"]
    merged = {hit["_id"]: hit["_source"].get("other_ids", ()) for hit in hits}
    return [[each.removeprefix("osm-") for each in (own, *merged.get(own, ()))] for own in ids]


def describe_miss(question: Question, answer: Any, right: set[str], city: dict[str, Mapped]) -> str:
    def describe(key: str) -> str:
        tags = city[key].tags if key in city else {}
        return f"{key} ({', '.join(tags[each] for each in SHOWN_KEYS if each in tags)})"

    first = answer.get("refused", "nothing")
    for place in (each["properties"] for each in answer["features"][:1]):
        first = f"{describe(place['id'].removeprefix('osm-'))}, {place.get('distance_m')} m"
    wanted = f"{len(right)}, such as {describe(min(right))}" if right else "nothing"
    return (
        f"- {question.sort}, {question.city}, {question.lang}: {question.text}\n"
        f"  first: {first}\n  understood: {answer.get('understood')}\n  right: {wanted}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="see docs/benchmarks.md")
    parser.add_argument("--development", action="store_true", help="that half, with its misses")
    parser.add_argument("--keep", metavar="NAME", help="build as NAME-CITY once, and reuse those")
    options = parser.parse_args()
    files = map_files(options.data)
    maps = {city: read_map(path) for city, path in files.items()}
    key = answer_key(read_questions("development" if options.development else "reported"), maps)

    marks: dict[str, list[list[bool]]] = defaultdict(list)
    for city, path in files.items():
        kept_as = options.keep and f"{options.keep}-{city}"
        with data_set(path, kept_as) as settings, Worthwalk(settings) as worthwalk:
            for question in (each for each in key if each.city == city):
                answer, right = ask(worthwalk, question), key[question]
                is_right = [not right.isdisjoint(ids) for ids in objects_behind(worthwalk, answer)]
                if not is_right:
                    is_right = [question.sort == UNANSWERABLE and "refused" not in answer]
                marks[question.sort].append(is_right)
                if options.development and not is_right[0]:
                    print(describe_miss(question, answer, right, maps[city]), flush=True)
    if options.development:
        print()
    marks["All"] = [each for of_sort in marks.values() for each in of_sort]
    rows = [
        (sort, len(m), f"{sum(e[0] for e in m) / len(m):.0%}", f"{sum(map(any, m)) / len(m):.0%}")
        for sort, m in marks.items()
    ]
    print_table(["Sort", "Questions", "Right first", "Right in the top three"], rows)


if __name__ == "__main__":
    main()
