"""The method as published: RAKE keywords for items, and Algorithm 1."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any, Self

import numpy as np

from indexer.arrays import Array, starts_of
from indexer.errors import InputError
from indexer.sentiment.krimp.classifier import KrimpClassifier
from indexer.sentiment.krimp.code_table import CodeTable, shannon_bits
from indexer.sentiment.krimp.itemsets import Itemsets
from indexer.sentiment.lexicon import lexicon_of
from indexer.sentiment.model import (
    CLASSES,
    Evidence,
    SentimentModel,
    code_items,
    stored_column,
    stored_patterns,
    strongest_first,
)

# The paper mines its short reviews, of at most ten keywords, at support 1, and its long ones at 3.
SHORT_REVIEW_KEYWORDS, SHORT_MIN_SUPPORT, LONG_MIN_SUPPORT = 10, 1, 3
MAX_KEYWORD_WORDS = 50  # A longer run is text with no marks, and never recurs.

_MARKS = re.compile(r"[^\w' \t-]+")
_WORD = re.compile(r"\w+(?:'\w+)*")


def truncated(items: Sequence[str], delta: float) -> list[str]:
    """Line 3 of Algorithm 1: the first 1 - delta of the items in lexicographic order."""
    ordered = sorted(set(items))
    return ordered[: max(1, round((1 - delta) * len(ordered)))]


def rake_keywords(texts: Sequence[str], stop_words: Sequence[str]) -> list[list[str]]:
    """RAKE's keywords: the runs of words between stop words and marks.

    The method takes them all, so their scores are not needed.
    """
    parting = {"_", *stop_words}

    def keywords(text: str) -> Iterator[str]:
        for clause in _MARKS.split(text.replace("’", "'")):
            words = map(str.lower, _WORD.findall(clause))
            for is_parting, run in groupby(words, parting.__contains__):
                if not is_parting and len(keyword := list(run)) <= MAX_KEYWORD_WORDS:
                    yield " ".join(keyword)

    return [sorted(set(keywords(text))) for text in texts]


def fit_paper(texts: Sequence[str], positive: Array, language: str) -> "PaperModel":
    if positive.all() or not positive.any():
        raise InputError("The paper's method needs both positive and negative rows to train on.")
    roles = lexicon_of(language).roles
    stop_words = sorted({*roles["stop"], *roles["joint"], *roles["contrast"]})
    keywords = rake_keywords(texts, stop_words)
    items = sorted({keyword for row in keywords for keyword in row})
    numbers = {item: number for number, item in enumerate(items)}
    rows = Itemsets.of([numbers[keyword] for keyword in row] for row in keywords)
    is_short = rows.lengths.mean() <= SHORT_REVIEW_KEYWORDS
    classifier = KrimpClassifier.fit(
        [rows.take(np.flatnonzero(positive == side)) for side in (0, 1)],
        len(items),
        min_support=SHORT_MIN_SUPPORT if is_short else LONG_MIN_SUPPORT,
    )
    return PaperModel(language, stop_words, items, classifier)


class PaperModel(SentimentModel):
    method = "paper"

    def __init__(
        self, language: str, stop_words: list[str], items: list[str], classifier: KrimpClassifier
    ) -> None:
        self.language, self.stop_words = language, stop_words
        self.items, self.classifier = items, classifier

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {item: number for number, item in enumerate(self.items)}

    def transactions(self, texts: Sequence[str], truncation: float = 0.0) -> Itemsets:
        rows = [truncated(row, truncation) for row in rake_keywords(texts, self.stop_words)]
        items = [self._numbers.get(keyword, -1) for row in rows for keyword in row]
        return Itemsets(np.array(items, np.int32), starts_of(map(len, rows)))

    def label(self, texts: Sequence[str], truncation: float = 0.0) -> tuple[Array, Array]:
        transactions = self.transactions(texts, truncation)
        negative_bits, positive_bits = self.classifier.encoded_bits(transactions)
        labels = np.where(positive_bits < negative_bits, 1, -1) * (transactions.lengths > 0)
        return labels.astype(np.int8), negative_bits - positive_bits

    def explain(self, text: str) -> list[Evidence]:
        transaction = self.transactions([text])
        keywords = rake_keywords([text], self.stop_words)[0]
        strangers = [(keyword,) for keyword in keywords if keyword not in self._numbers]
        bits: Counter[tuple[str, ...]] = Counter()
        for sign, table in zip((1, -1), self.classifier.tables, strict=True):
            lengths = shannon_bits(table.usages + 1)
            for code in table.coverer.cover(transaction)[0]:
                bits[code_items(code, self.items, table.patterns)] += sign * lengths[code]
            bits.update(dict.fromkeys(strangers, sign * table.stranger_bits))
        return strongest_first([Evidence(items, float(margin)) for items, margin in bits.items()])

    def tables(self) -> Sequence[CodeTable]:
        return self.classifier.tables

    def contents(self) -> dict[str, Any]:
        tables = {
            name: {"patterns": list(table.patterns), "usages": table.usages}
            for name, table in zip(CLASSES, self.classifier.tables, strict=True)
        }
        words = {"stop_words": self.stop_words, "items": self.items}
        return {"language": self.language, **words, "tables": tables}

    @classmethod
    def from_contents(cls, stored: dict[str, Any]) -> Self:
        items, tables = stored["items"], []
        for name in CLASSES:
            patterns = stored_patterns(stored["tables"][name]["patterns"], len(items))
            usages = stored_column(stored["tables"], "usages", name, len(items) + len(patterns))
            tables.append(CodeTable(patterns, usages.astype(np.int64)))
        return cls(stored["language"], stored["stop_words"], items, KrimpClassifier(tables))
