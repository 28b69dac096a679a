"""How alike two rankings are, and how good a ranking is by a set of judgments."""

from search_app.evaluation.agreement import compare_rankings
from search_app.evaluation.effectiveness import score_run
from search_app.evaluation.trec_files import read_qrels, read_run

__all__ = ["compare_rankings", "read_qrels", "read_run", "score_run"]
