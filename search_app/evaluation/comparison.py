"""The paper's last experiment: every pair of rankers or routing algorithms, over many queries."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Protocol, get_args

from indexer.errors import EngineError, InputError
from indexer.progress import Progress, silent
from indexer.records import Algorithm
from search_app.answers import SearchAnswer, Status
from search_app.evaluation.agreement import MEASURES, Agreement, compare_rankings
from search_app.evaluation.estimates import Estimate, estimate
from search_app.evaluation.query_files import ListedQuery

ALGORITHMS: dict[str, Algorithm] = {name: name for name in get_args(Algorithm)}
# The paper's five intervals of overlap, each named by its least value, greatest first.
OVERLAP_BANDS = {0.8: "0.8–1", 0.6: "0.6–0.8", 0.4: "0.4–0.6", 0.2: "0.2–0.4", 0.0: "0–0.2"}


class Searcher(Protocol):
    """What a comparison needs of a `Worthwalk`."""

    def search(self, *arguments: Any, **options: Any) -> SearchAnswer: ...

    def status(self) -> Status: ...


@dataclass(frozen=True)
class Side:
    ranker: str
    algorithm: Algorithm | None = None

    def __str__(self) -> str:
        return f"{self.ranker}:{self.algorithm}" if self.algorithm else self.ranker


@dataclass(frozen=True)
class Summary:
    """A measure is None when no query defines it."""

    queries: int
    measures: dict[str, Estimate | None]


@dataclass(frozen=True)
class PairComparison:
    """`per_query` follows the queries' order, with None where neither side found anything."""

    first: str
    second: str
    overall: Summary
    by_overlap: dict[str, Summary]
    per_query: list[Agreement | None]


def parse_side(name: str, rankers: Sequence[str]) -> Side:
    """`tuned`, `tuned:astar`, or `astar` alone, which ranks as the paper does."""
    ranker, _, algorithm = name.lower().replace("a*", "astar").partition(":")
    if ranker in ALGORITHMS and not algorithm:
        return Side("paper", ALGORITHMS[ranker])
    if ranker in rankers and algorithm in ("", *ALGORITHMS):
        return Side(ranker, ALGORITHMS.get(algorithm))
    raise InputError(
        f"{name!r} is not a ranker ({', '.join(rankers)}), a routing algorithm "
        f"({', '.join(ALGORITHMS)}), or both as in paper:astar."
    )


def compare_sides(
    worthwalk: Searcher,
    names: Sequence[str],
    queries: Sequence[ListedQuery],
    *,
    k: int = 10,
    progress: Progress = silent,
) -> list[PairComparison]:
    """Search once for each side and query, and compare the top `k` of each pair of sides."""
    if len(names) < 2:
        raise InputError("Name at least two rankers or routing algorithms to compare.")
    status = worthwalk.status()
    sides = [parse_side(name, status["rankers"]) for name in names]
    if not status["has_streets"] and any(side.algorithm for side in sides):
        raise InputError("This data set has no streets, so there is no routing to compare.")
    rankings: dict[Side, list[list[str]]] = {side: [] for side in sides}
    generations = set()
    with progress("Searching", len(queries)) as advance:
        for query in queries:
            for side, found in rankings.items():
                answer = search(worthwalk, side, query, k)
                found.append([feature["properties"]["id"] for feature in answer["features"]])
                generations.add(answer["generation"])
            advance(1)
    if len(generations) > 1:
        raise EngineError("The data set was rebuilt during the comparison: run it again.")
    return [
        compare_pair(str(first), str(second), rankings[first], rankings[second], k)
        for first, second in combinations(sides, 2)
    ]


def search(worthwalk: Searcher, side: Side, query: ListedQuery, k: int) -> SearchAnswer:
    try:
        return worthwalk.search(
            query.text,
            lat=query.lat,
            lon=query.lon,
            mode=query.mode,
            limit=k,
            ranker=side.ranker,
            algorithm=side.algorithm,
        )
    except InputError as error:
        where = f" on line {query.line}" if query.line else ""
        raise InputError(f"Query {query.text!r:.60}{where}: {error}") from error


def compare_pair(
    first: str,
    second: str,
    first_rankings: Sequence[Sequence[str]],
    second_rankings: Sequence[Sequence[str]],
    k: int,
) -> PairComparison:
    # Two empty answers say nothing about the rankers, and would only raise the means.
    per_query = [
        compare_rankings(one, other, k) if one or other else None
        for one, other in zip(first_rankings, second_rankings, strict=True)
    ]
    agreements = [each for each in per_query if each]
    by_overlap = summarise_by_overlap(agreements)
    return PairComparison(first, second, summarise(agreements), by_overlap, per_query)


def summarise_by_overlap(agreements: Sequence[Agreement]) -> dict[str, Summary]:
    return {
        band: summarise([each for each in agreements if band_of(each.overlap) == band])
        for band in OVERLAP_BANDS.values()
    }


def band_of(overlap: float) -> str:
    return next(band for least, band in OVERLAP_BANDS.items() if overlap >= least)


def summarise(agreements: Sequence[Agreement]) -> Summary:
    measures = {}
    for name in MEASURES:
        values = [value for each in agreements if (value := getattr(each, name)) is not None]
        measures[name] = estimate(values) if values else None
    return Summary(len(agreements), measures)
