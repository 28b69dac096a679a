"""A varied choice of the best places, in which each wish has its turn."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from indexer.compiling import helper, kernel
from indexer.suggestions.store import Attractions
from indexer.suggestions.vectors import kernels
from indexer.suggestions.vectors.field import Rows
from indexer.suggestions.vectors.kernels import Floats, Integers, TermRows
from search_app.suggestions.trips import Mask

# Choices are made among the best of this many chains, whatever the limit, so that a short
# list is the head of a long one. Each wish adds its own best.
POOL, POOL_OF_A_WISH = 300, 60
SAMENESS_PENALTY = 0.1  # for each place already chosen, times the cosine with it
TURN_PENALTY = 0.4  # for each place by which a wish is ahead of the least served one


def varied(
    attractions: Attractions,
    rows: Rows,
    scores: NDArray[Any],
    limit: int,
    serves: Mask | None = None,
) -> NDArray[Any]:
    """Positions in `rows`, best first. Each choice lowers the places like it, and a chain's
    second branch comes only after every other chain's first. `serves` is as in Offers."""
    serves = np.zeros((len(rows), 0), np.bool_) if serves is None else serves
    chains = attractions.chains[rows]
    pool = _best_of_chains(chains, scores, POOL)
    if serves.shape[1] > 1:
        for serving in map(np.flatnonzero, serves.T):
            best = serving[_best_of_chains(chains[serving], scores[serving], POOL_OF_A_WISH)]
            pool = np.concatenate([pool, best[~np.isin(chains[best], chains[pool])]])
    traits = attractions.traits.field
    order = _choose(
        traits.texts,
        traits.model.idf,
        rows[pool],
        scores[pool].astype(np.float32),
        np.ascontiguousarray(serves[pool]),
        min(limit, len(pool)),
    )
    if limit <= len(pool):
        return pool[order]
    rest = np.argsort(-scores, kind="stable")
    return np.concatenate([pool[order], rest[~np.isin(rest, pool)]])[:limit]


def best_for_each_wish(scores: NDArray[Any], serves: Mask) -> NDArray[np.float64]:
    """From 0 to 1, in an order whose head holds the best places of every wish."""
    ranks = np.empty(len(scores))
    order = np.argsort(-scores, kind="stable")
    ranks[order] = np.arange(len(scores))
    for serving in serves.T:
        own = order[serving[order]]
        ranks[own] = np.minimum(ranks[own], np.arange(len(own)))
    return 1 - ranks / len(scores)


def _best_of_chains(chains: NDArray[Any], scores: NDArray[Any], count: int) -> NDArray[Any]:
    """The position of the best branch of each of the best chains, best first."""
    size = 2 * count
    while True:
        least = np.partition(scores, -size)[-size] if size < len(scores) else -np.inf
        best = np.flatnonzero(scores >= least)
        best = best[np.argsort(-scores[best], kind="stable")]
        firsts = np.sort(np.unique(chains[best], return_index=True)[1])
        if len(firsts) >= count or len(best) == len(scores):
            return np.asarray(best[firsts[:count]])
        size *= 8


@kernel
def _choose(
    texts: TermRows, idf: Floats, rows: Rows, scores: Floats, serves: Mask, limit: int
) -> Integers:
    chosen = np.empty(limit, np.int64)
    scratch = np.zeros(len(idf), np.float32)
    served, left = np.zeros(serves.shape[1], np.int64), serves.sum(axis=0)
    for number in range(limit):
        best = chosen[number] = (scores - TURN_PENALTY * _leads(serves, served, left)).argmax()
        alike = kernels.row_cosines(texts, idf, rows[best], rows, scratch)
        scores -= np.float32(SAMENESS_PENALTY) * alike
        scores[best] = -np.inf
        served += serves[best]
        left -= serves[best]
    return chosen


@helper
def _leads(serves: Mask, served: Integers, left: Integers) -> Integers:
    """For each place, how often its neediest wish was served. One that serves none waits most."""
    leads = np.zeros(len(serves), np.int64)
    if left.any():
        leads[:] = served.max() + 1
        for place in range(len(serves)):
            for wish in range(len(served)):
                if serves[place, wish]:
                    leads[place] = min(leads[place], served[wish])
    return leads
