"""Overlap, F, G and M: how alike two top-k lists are (the paper's equations 3 to 5)."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from indexer.errors import InputError

Ranks = Mapping[Hashable, int]
Pairs = Iterable[tuple[int, int]]  # each item's rank in one list and in the other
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

    When both are shorter, k is the longer one's length. Lists with nothing in common score 0,
    whatever their lengths, and so does an empty list beside another. F is None with fewer than
    two shared ids.
    """
    if k < 1:
        raise InputError("k must be 1 or more.")
    one, other = ranks_of(first[:k]), ranks_of(second[:k])
    k = max(len(one), len(other))
    if k == 0:
        return Agreement(overlap=1.0, F=None, G=1.0, M=1.0)
    pairs = [(one.get(item, k + 1), other.get(item, k + 1)) for item in {*one, *other}]
    if_disjoint = [(rank, k + 1) for rank in (*one.values(), *other.values())]
    return Agreement(
        overlap=len(one.keys() & other.keys()) / k,
        F=f_measure(one, other),
        G=g_measure(pairs, if_disjoint),
        M=m_measure(pairs, if_disjoint),
    )


def ranks_of(ranking: Sequence[Hashable]) -> Ranks:
    ranks = {item: rank for rank, item in enumerate(ranking, 1)}
    if len(ranks) < len(ranking):
        raise InputError("A ranking must not hold the same id twice.")
    return ranks


def footrule(pairs: Pairs) -> int:
    return sum(abs(one - other) for one, other in pairs)


def f_measure(one: Ranks, other: Ranks) -> float | None:
    """Spearman's footrule over the shared items alone, ranked again from 1."""
    here = ranks_of([item for item in one if item in other])
    there = ranks_of([item for item in other if item in one])
    if len(here) < 2:
        return None
    return 1 - footrule((here[item], there[item]) for item in here) / (len(here) ** 2 // 2)


def g_measure(pairs: Pairs, if_disjoint: Pairs) -> float:
    """Fagin's footrule over all items, a missing one ranked k + 1, as a share of its greatest."""
    return 1 - footrule(pairs) / footrule(if_disjoint)


def m_measure(pairs: Pairs, if_disjoint: Pairs) -> float:
    """Bar-Ilan's measure: as G on reciprocal ranks, so that the top counts most."""
    return 1 - reciprocal_footrule(pairs) / reciprocal_footrule(if_disjoint)


def reciprocal_footrule(pairs: Pairs) -> float:
    return math.fsum(abs(1 / one - 1 / other) for one, other in pairs)
