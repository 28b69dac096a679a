"""Every kind of request through Python, HTTP and the command line, and start-up.

python -m benchmarks.interfaces --data FOLDER [--places N --reviews N]
"""

import argparse
import random
import statistics
import subprocess
import time
from collections.abc import Callable
from contextlib import closing
from typing import Any

from benchmarks.city import add_city_options, generated_city, starts
from benchmarks.generated import CUISINES, TOPICS, generate_queries, vocabulary
from benchmarks.harness import WORTHWALK, Visitor, flags_for, print_table, race, serving
from indexer.errors import NotFoundError
from indexer.records import ASPECTS, Position
from indexer.settings import Settings
from search_app import Worthwalk

Options = dict[str, Any]
PATHS = {"place": "/api/places/{id}"}
WITH_A_COMMAND = ("search", "route", "suggest", "geocode", "reverse", "plan")
POSTED = ("suggest", "plan")
NEEDS = ("somewhere to take the children", "my tooth hurts", "a present for", "quiet spot with")


def requests(worthwalk: Worthwalk, rounds: int, seed: int) -> dict[str, tuple[str, list[Options]]]:
    """For each row: the method of Worthwalk, and the options of each call."""
    rng, places = random.Random(seed), worthwalk.snapshot().generation.place_count
    where = starts(worthwalk, rounds, seed=seed)
    two_words = generate_queries(rounds, terms=2, seed=seed)

    def each(make: Callable[[int], Options]) -> list[Options]:
        return [where[n]._asdict() | make(n) for n in range(rounds)]

    def search(**options: Any) -> tuple[str, list[Options]]:
        return "search", each(lambda n: {"q": two_words[n], **options})

    def words(choose: Callable[[], str]) -> tuple[str, list[Options]]:
        return "search", each(lambda n: {"q": choose()})

    def typo() -> str:
        word = rng.choice([topic for topic in TOPICS if len(topic) > 5])
        at = rng.randrange(1, len(word))
        return word[:at] + rng.choice("xzq") + word[at:]

    def to(n: int) -> Options:
        end = min(where[:n] + where[n + 1 :], key=lambda other: _apart(other, where[n]))
        return {"to_lat": end.lat, "to_lon": end.lon}

    def some_ids(count: int) -> list[str]:
        chosen = {"query": {"terms": {"slot": rng.sample(range(places), count)}}, "size": count}
        return [hit["_id"] for hit in worthwalk.snapshot().search(chosen)["hits"]["hits"]]

    ends = [{"from_lat": s.lat, "from_lon": s.lon, **to(n)} for n, s in enumerate(where)]
    joined = [n for n, one in enumerate(ends) if _is_possible(worthwalk, one)]

    def routes(**options: Any) -> tuple[str, list[Options]]:
        return "route", [ends[n] | options for n in joined]

    def address_near(start: Position) -> str:
        found = worthwalk.reverse(**start._asdict())["features"]
        return found[0]["properties"]["label"] if found else "Via Roma 1"

    selections = [{"aspect": aspect} for aspect in ("overall", *ASPECTS)][seed % 2 :: 2]
    # These two reports refuse over 100,000 places.
    narrowed = [
        one | {"category": rng.choice(CUISINES), "bbox": _town_around(start)}
        for one, start in zip(selections, where, strict=False)
    ]
    return {
        "Common word": words(lambda: rng.choice(TOPICS[:8])),
        "Rare word, never asked before": words(lambda: rng.choice(vocabulary()[500:5_000])),
        "Two words": search(),
        "Ten words": words(lambda: " ".join(rng.sample(TOPICS, 10))),
        "Typo": words(typo),
        "Sentence": words(lambda: f"cheap {rng.choice(CUISINES)} within {rng.randint(9, 30)} min"),
        "Need, never asked before": words(lambda: f"{rng.choice(NEEDS)} {rng.choice(TOPICS)}"),
        "Browse": words(str),
        "Filters and open at": search(min_rating=4, max_price=2, open_at="2030-05-17T19:30"),
        "Nearest first": search(sort="nearest"),
        "Passages and category counts": search(passages=True, facets=True),
        "Explain": search(explain=True),
        "Driving, 15 km": search(mode="drive"),
        "On the way": (
            "search",
            [where[n]._asdict() | {"q": two_words[n]} | to(n) for n in joined],
        ),
        "Autocomplete": ("autocomplete", each(lambda n: {"q": two_words[n][: 2 + n % 5]})),
        "Place with reviews": ("place", [{"id": id} for id in some_ids(rounds)]),
        "Route with steps": routes(),
        "Route with two alternatives": routes(alternatives=2),
        "Outline of 15 minutes": ("reach", each(lambda n: {"max_minutes": 15})),
        "Suggestions": ("suggest", each(lambda n: {"like": some_ids(5), "season": "summer"})),
        "Plan of four hours": ("plan", each(lambda n: {"start": "2030-05-17T10:00"})),
        "Address": ("geocode", [{"q": address_near(start)} for start in where]),
        "Reverse": ("reverse", each(lambda n: {})),
        "Kinds by sentiment": ("sentiment_ranking", narrowed),
        "Trend by year": ("sentiment_trend", narrowed),
        "Sentiment map": ("sentiment_map", selections),
    }


def _town_around(start: Position) -> str:
    return f"{start.lon - 0.2},{start.lat - 0.15},{start.lon + 0.2},{start.lat + 0.15}"


def _apart(one: Position, other: Position) -> float:
    return abs(one.lat - other.lat) + abs(one.lon - other.lon)


def _is_possible(worthwalk: Worthwalk, options: Options) -> bool:
    try:
        return bool(worthwalk.route(**options))
    except NotFoundError:
        return False


def over_http(visitor: Visitor, method: str, options: Options) -> bytes:
    path = PATHS.get(method, f"/api/{method.replace('_', '-')}").format(**options)
    if method in POSTED:
        return visitor.post(path, **options)
    return visitor.get(path, **{name: value for name, value in options.items() if name != "id"})


def command_s(*arguments: object) -> float:
    started = time.perf_counter()
    subprocess.run([WORTHWALK, *map(str, arguments)], check=True, capture_output=True)
    return time.perf_counter() - started


def as_flags(options: Options) -> list[object]:
    flags: list[object] = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        for one in value if isinstance(value, list) else [value]:
            flags += [one] if name == "q" else [flag] if one is True else [f"{flag}={one}"]
    return flags


def by_feature(settings: Settings, worthwalk: Worthwalk, port: int, rounds: int) -> None:
    rows = []
    with closing(Visitor(port)) as visitor:
        for method, calls in requests(worthwalk, rounds, seed=1).values():
            for options in calls:  # other requests than those timed
                over_http(visitor, method, options)
                getattr(worthwalk, method)(**options)
        for name, (method, calls) in requests(worthwalk, rounds, seed=2).items():
            ms = race(
                {
                    "Python": lambda options, m=method: getattr(worthwalk, m)(**options),
                    "HTTP": lambda options, m=method: over_http(visitor, m, options),
                },
                calls,
            )
            flags = [*as_flags(calls[0]), *flags_for(settings)]
            command = f"{command_s(method, *flags):.2f}" if method in WITH_A_COMMAND else ""
            rows.append([name, *(f"{p50:.1f} / {p95:.1f}" for p50, p95 in ms.values()), command])
    print_table(["Request", "Python, ms", "HTTP, ms", "Command, s"], rows)


def start_up(settings: Settings, worthwalk: Worthwalk) -> None:
    help_s = statistics.median(command_s("--help") for _ in range(9))
    firsts = requests(worthwalk, 8, seed=4)
    started = time.perf_counter()
    with serving(settings) as port, closing(Visitor(port)) as visitor:
        rows = [["`worthwalk --help`", f"{help_s * 1000:.0f}"]]
        rows.append(
            ["`worthwalk serve` until it answers", f"{(time.perf_counter() - started) * 1000:.0f}"]
        )
        for name in (
            "Two words",
            "Driving, 15 km",
            "Route with two alternatives",
            "Outline of 15 minutes",
            "Suggestions",
            "Need, never asked before",
            "Plan of four hours",
        ):
            method, calls = firsts[name]
            ms = race({name: lambda options, m=method: over_http(visitor, m, options)}, calls[:1])
            rows.append([f"First request: {name.lower()}", f"{ms[name][0]:.0f}"])
    print_table(["Start-up", "ms"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_city_options(parser)
    parser.add_argument("--rounds", type=int, default=60, help="requests of each kind")
    options = parser.parse_args()
    with generated_city(options) as settings, Worthwalk(settings) as worthwalk:
        worthwalk.warm_up()
        status = worthwalk.status()
        print(f"{status['places']:,} places, {status['reviews']:,} reviews. Cells are p50 / p95.\n")
        with serving(settings, workers=2) as port:
            by_feature(settings, worthwalk, port, options.rounds)
        start_up(settings, worthwalk)


if __name__ == "__main__":
    main()
