"""How alike two rankings are, and how good a ranking is by a set of judgments."""

from search_app.evaluation.agreement import Agreement, compare_rankings
from search_app.evaluation.effectiveness import Qrels, Run, RunScore, score_run
from search_app.evaluation.estimates import Estimate
from search_app.evaluation.trec_files import read_qrels, read_run

__all__ = [
    "Agreement",
    "Estimate",
    "Qrels",
    "Run",
    "RunScore",
    "compare_rankings",
    "read_qrels",
    "read_run",
    "score_run",
]
