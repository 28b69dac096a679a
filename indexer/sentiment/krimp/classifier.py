"""The KRIMP classifier: a code table for each class, and the shortest encoding wins."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from indexer.arrays import Array
from indexer.sentiment.krimp.code_table import CodeTable
from indexer.sentiment.krimp.itemsets import Itemsets
from indexer.sentiment.krimp.mining import TooManyCandidatesError

_MAX_CANDIDATES = 1_000_000


@dataclass(frozen=True, slots=True)
class KrimpClassifier:
    tables: Sequence[CodeTable]  # for any number of classes, over one alphabet

    @classmethod
    def fit(cls, databases: Sequence[Itemsets], item_count: int, *, min_support: int = 1) -> Self:
        """Line 2 of Algorithm 1. SLIM takes over where mining would blow up."""
        from indexer.sentiment.krimp.compress import krimp
        from indexer.sentiment.krimp.slim import slim

        def compress(database: Itemsets) -> CodeTable:
            try:
                return krimp(
                    database, item_count, min_support=min_support, max_candidates=_MAX_CANDIDATES
                )
            except TooManyCandidatesError:
                return slim(database, item_count, min_support=min_support)

        return cls([compress(database) for database in databases])

    def encoded_bits(self, transactions: Itemsets) -> Array:
        """Lines 7 to 10: a row for each class, a column for each transaction."""
        return np.array([table.encoded_bits(transactions) for table in self.tables])

    def classify(self, transactions: Itemsets) -> Array:
        """Lines 12 to 14: the number of the winning class. The first wins a tie."""
        return np.asarray(self.encoded_bits(transactions).argmin(axis=0))


def dissimilarity(databases: Sequence[Itemsets], tables: Sequence[CodeTable]) -> float:
    """How much longer a database gets under another's table, at most, as a fraction of its own."""
    bits = np.array([[table.encoded_bits(rows).sum() for table in tables] for rows in databases])
    own_bits = bits.diagonal()[:, None]
    return float(((bits - own_bits) / np.maximum(own_bits, 1)).max())
