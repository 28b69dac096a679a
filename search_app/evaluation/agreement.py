"""Overlap, F, G and M: how alike two top-k lists are (the paper's equations 3 to 5)."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from indexer.errors import InputError

Ranks = Mapping[Hashable, int]
MEASURES = ("overlap", "F", "G", "M")


@dataclass(frozen=True)
class Agreement:
    overlap: float
    F: float | None
    G: float
    M: float


def compare_rankings(
    first: Sequence[Hashable], second: Sequence[Hashable], k: int = 10
) -> Agreement:
    """Compare the first `k` ids of two rankings, each best first.

    When both are shorter, k is the longer one's length, so that lists with nothing in common
    score 0 however short they are. F is None with fewer than two shared ids.
    """
    if k < 1:
        raise InputError("k must be 1 or more.")
    one, other = ranks_of(first[:k]), ranks_of(second[:k])
    k = max(len(one), len(other))
    if k == 0:
        return Agreement(overlap=1.0, F=None, G=1.0, M=1.0)
    pairs = [(one.get(item, k + 1), other.get(item, k + 1)) for item in {*one, *other}]
    return Agreement(
        overlap=len(one.keys() & other.keys()) / k,
        F=f_measure(one, other),
        G=g_measure(pairs, k),
        M=m_measure(pairs, k),
    )


def ranks_of(ranking: Sequence[Hashable]) -> Ranks:
    ranks = {item: rank for rank, item in enumerate(ranking, 1)}
    if len(ranks) < len(ranking):
        raise InputError("A ranking must not hold the same id twice.")
    return ranks


def footrule(pairs: Iterable[tuple[int, int]]) -> int:
    return sum(abs(one - other) for one, other in pairs)


def f_measure(one: Ranks, other: Ranks) -> float | None:
    """Spearman's footrule over the shared items alone, ranked again from 1."""
    here = ranks_of([item for item in one if item in other])
    there = ranks_of([item for item in other if item in one])
    if len(here) < 2:
        return None
    return 1 - footrule((here[item], there[item]) for item in here) / (len(here) ** 2 // 2)


def g_measure(pairs: Iterable[tuple[int, int]], k: int) -> float:
    """Fagin's footrule over all items, a missing one ranked k + 1."""
    return 1 - footrule(pairs) / (k * (k + 1))


def m_measure(pairs: Iterable[tuple[int, int]], k: int) -> float:
    """Bar-Ilan's measure: as G on reciprocal ranks, so that the top counts most."""
    return 1 - math.fsum(abs(1 / one - 1 / other) for one, other in pairs) / m_normaliser(k)


def m_normaliser(k: int) -> float:
    return 2 * math.fsum(1 / rank - 1 / (k + 1) for rank in range(1, k + 1))
