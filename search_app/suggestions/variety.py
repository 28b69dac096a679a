"""Open suggestions: which places may be offered, and a varied choice of the best."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from indexer.compiling import kernel
from indexer.suggestions.people import Person
from indexer.suggestions.store import NO_ROW, Attractions
from indexer.suggestions.vectors import kernels
from indexer.suggestions.vectors.field import Rows
from indexer.suggestions.vectors.kernels import Floats, Integers, TermRows
from search_app.suggestions.models import Suggester
from search_app.suggestions.requests import ModelName

# A dentist may be well liked and still be no place to visit. See indexer/kinds/data/appeal.txt.
ERRAND_APPEAL, ERRAND_PENALTY = -0.5, 0.35
# A branch of a liked chain is the closest match there is, and the least news.
KNOWN_CHAIN_PENALTY = 0.35
# Choices are made among the best of this many chains, whatever the limit, so that a short
# list is the head of a long one.
POOL = 300
SAMENESS_PENALTY = 0.1  # for each place already chosen, times the cosine with it


def open_scores(
    suggester: Suggester, model: ModelName, person: Person, slots: NDArray[Any]
) -> tuple[NDArray[np.intp], NDArray[Any]]:
    """The positions in `slots` of the places that are not closed for good, rated below three
    stars or rated by this person, and their scores."""
    attractions = suggester.attractions
    rows = attractions.row_of_slot[slots]
    is_offered = attractions.is_offered.copy()
    is_offered[person.rows] = False
    kept = np.flatnonzero((rows != NO_ROW) & is_offered[rows])
    rows = rows[kept]
    scores = suggester.scores(model, person, rows)
    if model == "default":
        scores -= np.float32(ERRAND_PENALTY) * (attractions.kind_appeal[rows] <= ERRAND_APPEAL)
        if person.gave_examples and len(person.liked):
            is_known = np.isin(attractions.chains[rows], attractions.chains[person.liked])
            scores -= np.float32(KNOWN_CHAIN_PENALTY) * is_known
    return kept, scores


def varied(attractions: Attractions, rows: Rows, scores: NDArray[Any], limit: int) -> NDArray[Any]:
    """Positions in `rows`, best first. Each choice lowers the places like it, and a chain's
    second branch comes only after every other chain's first."""
    chains = attractions.chains[rows]
    size = 2 * POOL
    while True:
        least = np.partition(scores, -size)[-size] if size < len(scores) else -np.inf
        best = np.flatnonzero(scores >= least)
        best = best[np.argsort(-scores[best], kind="stable")]
        firsts = np.sort(np.unique(chains[best], return_index=True)[1])
        if len(firsts) >= POOL or len(best) == len(scores):
            break
        size *= 8
    pool, kind = best[firsts[:POOL]], attractions.fields["kind"]
    pool_scores, count = scores[pool].astype(np.float32), min(limit, len(pool))
    order = _choose(kind.texts, kind.model.idf, rows[pool], pool_scores, count)
    if limit <= len(pool):
        return pool[order]
    rest = np.argsort(-scores, kind="stable")
    return np.concatenate([pool[order], rest[~np.isin(rest, pool)]])[:limit]


@kernel
def _choose(texts: TermRows, idf: Floats, rows: Rows, scores: Floats, limit: int) -> Integers:
    chosen = np.empty(limit, np.int64)
    scratch = np.zeros(len(idf), np.float32)
    for number in range(limit):
        best = chosen[number] = scores.argmax()
        alike = kernels.row_cosines(texts, idf, rows[best], rows, scratch)
        scores -= np.float32(SAMENESS_PENALTY) * alike
        scores[best] = -np.inf
    return chosen
