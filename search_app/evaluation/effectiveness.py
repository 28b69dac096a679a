"""Precision, reciprocal rank and nDCG of a run, as trec_eval defines them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from indexer.errors import InputError
from search_app.evaluation.estimates import Estimate, estimate

Grades = Mapping[str, float]  # by document id
Qrels = Mapping[str, Grades]  # by query id
Run = Mapping[str, Sequence[str]]  # document ids, best first, by query id


@dataclass(frozen=True)
class RunScore:
    """Measures are named P@5, MRR, nDCG@5 and nDCG, where 5 is the cutoff."""

    measures: dict[str, Estimate]
    per_query: dict[str, dict[str, float]]
    unanswered: list[str]  # judged queries that the run lacks: each scores 0
    unjudged: list[str]  # the run's queries that have no judgments: left out


def score_run(qrels: Qrels, run: Run, *, cutoff: int = 5, min_grade: float = 1) -> RunScore:
    """Means over every judged query. From `min_grade` up, a document counts for P and MRR."""
    if cutoff < 1:
        raise InputError("cutoff must be 1 or more.")
    if not qrels.keys() & run.keys():
        raise InputError("The run and the judgments have no query id in common.")
    per_query = {}
    for query, grades in qrels.items():
        ranking = run.get(query, ())
        if len(set(ranking)) < len(ranking):
            raise InputError(f"The run ranks a document twice for query {query}.")
        relevant = [grades.get(document, -math.inf) >= min_grade for document in ranking]
        per_query[query] = {
            f"P@{cutoff}": sum(relevant[:cutoff]) / cutoff,
            "MRR": 1 / (relevant.index(True) + 1) if any(relevant) else 0.0,
            f"nDCG@{cutoff}": ndcg(ranking, grades, cutoff),
            "nDCG": ndcg(ranking, grades),
        }
    rows = list(per_query.values())
    return RunScore(
        measures={name: estimate(row[name] for row in rows) for name in rows[0]},
        per_query=per_query,
        unanswered=[query for query in qrels if query not in run],
        unjudged=[query for query in run if query not in qrels],
    )


def ndcg(ranking: Sequence[str], grades: Grades, cutoff: int | None = None) -> float:
    """A document gains its grade. Unjudged documents and negative grades gain nothing."""
    ideal = discounted_gain(sorted(grades.values(), reverse=True)[:cutoff])
    found = discounted_gain(grades.get(document, 0) for document in ranking[:cutoff])
    return found / ideal if ideal else 0.0


def discounted_gain(grades: Iterable[float]) -> float:
    return sum(grade / math.log2(rank + 1) for rank, grade in enumerate(grades, 1) if grade > 0)
