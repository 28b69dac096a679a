"""How good labels are, and what a model's code tables look like."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from indexer.arrays import Array
from indexer.sentiment.krimp.classifier import dissimilarity
from indexer.sentiment.model import CLASSES, SentimentModel


@dataclass(frozen=True, slots=True)
class Measures:
    """Fractions. A review with no label is an error, whichever its class."""

    accuracy: float
    balanced_accuracy: float
    precision: float
    recall: float
    f1: float
    tnr: float  # true negative rate
    ppcr: float  # predicted positive condition rate
    unlabelled: float

    @classmethod
    def of(cls, truth: Array, labels: Array) -> Self:
        def share(chosen: Array, among: Array) -> float:
            return float(chosen[among].mean()) if among.any() else 0.0

        right = labels == truth
        precision, recall, tnr = (share(right, rows) for rows in (labels > 0, truth > 0, truth < 0))
        return cls(
            accuracy=float(right.mean()),
            balanced_accuracy=(recall + tnr) / 2,
            precision=precision,
            recall=recall,
            f1=2 * precision * recall / (precision + recall) if recall else 0.0,
            tnr=tnr,
            ppcr=float((labels > 0).mean()),
            unlabelled=float((labels == 0).mean()),
        )


@dataclass(frozen=True, slots=True)
class TableStatistics:
    """A row of the paper's Table 1."""

    sentiment: str
    transactions: int
    items: int
    max_length: int
    candidates: int | None  # None where the patterns were not chosen for this table alone
    used_items: int
    used_patterns: int
    standard_bits: float
    data_bits: float
    table_bits: float
    total_bits: float


def describe_tables(
    model: SentimentModel, texts: Sequence[str], labels: Array
) -> tuple[list[TableStatistics], float]:
    """Each class's statistics on the rows that trained the model, and their dissimilarity."""
    by_class = ([texts[row] for row in np.flatnonzero(labels == side).tolist()] for side in (-1, 1))
    databases, tables = [model.transactions(rows) for rows in by_class], model.tables()
    statistics = [
        TableStatistics(
            sentiment=name,
            transactions=len(database),
            items=int(np.count_nonzero(table.item_supports)),
            max_length=int(database.lengths.max(initial=0)),
            candidates=table.candidates if model.method == "paper" else None,
            used_items=int(np.count_nonzero(table.usages[: table.item_count])),
            used_patterns=int(np.count_nonzero(table.usages[table.item_count :])),
            standard_bits=table.standard_bits,
            data_bits=table.data_bits,
            table_bits=table.table_bits,
            total_bits=table.total_bits,
        )
        for name, database, table in zip(CLASSES, databases, tables, strict=True)
    ]
    return statistics, dissimilarity(databases, tables)
