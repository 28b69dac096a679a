"""The default method: two code tables over the same codes, applied a clause at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np

from indexer.arrays import Array
from indexer.compiling import kernel
from indexer.sentiment.clauses import STOP, Clauses, Grammar, batches, item_keys
from indexer.sentiment.key_table import find_all, key_table
from indexer.sentiment.krimp.code_table import CodeTable, Coverer, shannon_bits
from indexer.sentiment.krimp.itemsets import Itemsets
from indexer.sentiment.languages import languages_of
from indexer.sentiment.lexicon import LANGUAGES, NEGATED, lexicon_of
from indexer.sentiment.model import (
    CLASSES,
    Evidence,
    SentimentModel,
    code_items,
    stored_column,
    stored_patterns,
    strongest_first,
)
from indexer.sentiment.prior import prior_margins

# The words of a review are far from independent, so ten times the words are not ten times the
# evidence. A review of TYPICAL_CODES different codes counts in full; a longer one is scaled down.
TYPICAL_CODES, EXTRA_CODES, LENGTH_EXPONENT = 6, 4, 0.6
HINT_BITS = 0.5  # a rating this faint is no evidence until training has met the word


@dataclass(frozen=True, slots=True, eq=False)
class Encoding:
    clauses: Clauses
    items: Array  # of the clauses; -1 where unknown
    covers: Itemsets  # by clause
    by_text: Itemsets  # the same codes, by text
    shares: Array  # how much each of those codes counts


class Codebook:
    """The items and patterns that both classes share."""

    def __init__(self, grammar: Grammar, items: Sequence[str], patterns: Itemsets) -> None:
        self.grammar, self.items, self.patterns = grammar, items, patterns
        self._table = key_table(item_keys(items))
        self._coverer = Coverer(patterns, len(items))

    def __len__(self) -> int:
        return len(self.items) + len(self.patterns)

    def transactions(self, clauses: Clauses) -> Itemsets:
        return Itemsets(find_all(self._table, clauses.keys), clauses.starts)

    def encode(self, clauses: Clauses) -> Encoding:
        transactions = self.transactions(clauses)
        covers = self._coverer.cover(transactions)
        by_text = Itemsets(covers.items, covers.starts[clauses.text_starts])
        shares = np.repeat(clauses.weights, covers.lengths)
        _weigh_codes(by_text.items, by_text.starts, np.zeros(len(self), np.int32), shares)
        return Encoding(clauses, transactions.items, covers, by_text, shares)


@kernel
def _weigh_codes(codes: Array, starts: Array, repeats: Array, shares: Array) -> None:
    """A code counts once in a review: the mean weight of its clauses, scaled for length."""
    for text in range(len(starts) - 1):
        different = 0
        for at in range(starts[text], starts[text + 1]):
            different += not repeats[codes[at]]
            repeats[codes[at]] += 1
        scale = ((TYPICAL_CODES + EXTRA_CODES) / (different + EXTRA_CODES)) ** LENGTH_EXPONENT
        for at in range(starts[text], starts[text + 1]):
            shares[at] *= scale / repeats[codes[at]]
        for at in range(starts[text], starts[text + 1]):
            repeats[codes[at]] = 0


class MdlModel(SentimentModel):
    """`usages`, `code_bits` and `class_bits` have the negative class first.

    A model that `defers` leaves a review in another language to that language's lexicon.
    """

    method = "mdl"

    def __init__(
        self,
        language: str,
        codebook: Codebook,
        usages: Array,
        code_bits: Array,
        class_bits: Array,
        *,
        defers: bool = True,
    ) -> None:
        self.defers = defers
        self.language, self.codebook = language, codebook
        self.usages, self.code_bits, self.class_bits = usages, code_bits, class_bits
        self.code_margins = code_bits[0] - code_bits[1]
        # The last entry is for unknown words, whose number is -1.
        self.item_margins = np.append(self.code_margins[: len(codebook.items)], 0)
        self._class_margin = float(class_bits[0] - class_bits[1])
        floor_bits = np.where(usages.any(axis=0), 0, HINT_BITS)
        telling = np.abs(self.code_margins) > floor_bits
        self._is_telling = np.append(telling[: len(codebook.items)], False)
        self._is_telling[codebook.patterns.items] = True

    def encode(self, texts: Sequence[str]) -> Encoding:
        return self.codebook.encode(self.codebook.grammar.read(texts))

    def by_language(self, texts: Sequence[str]) -> dict["MdlModel", Array]:
        """The tables that judge some of the texts, and the rows of those."""
        found = languages_of(texts, self.language) if self.defers else np.full(len(texts), -1)
        shares, is_left = {}, np.ones(len(texts), bool)
        for number in np.unique(found[found >= 0]).tolist():
            tables, rows = prior_model(LANGUAGES[number]), np.flatnonzero(found == number)
            # Danish looks rather like Dutch, so a lexicon takes only what it has words to judge.
            shares[tables] = rows[
                tables.margins(tables.encode([texts[row] for row in rows.tolist()])) != 0
            ]
            is_left[shares[tables]] = False
        shares[self] = np.flatnonzero(is_left)
        return {tables: rows for tables, rows in shares.items() if len(rows)}

    def encodings(self, texts: Sequence[str]) -> Iterator[tuple[Array, "MdlModel", Encoding]]:
        """Some of the texts at a time: their rows, the tables that judge them, and their codes."""
        for run in batches(texts):
            for tables, rows in self.by_language(some := texts[run]).items():
                yield rows + run.start, tables, tables.encode([some[row] for row in rows.tolist()])

    def label(self, texts: Sequence[str]) -> tuple[Array, Array]:
        margins = np.zeros(len(texts))
        for rows, tables, encoding in self.encodings(texts):
            margins[rows] = tables.margins(encoding)
        return np.sign(margins).astype(np.int8), margins

    def margins(self, encoding: Encoding) -> Array:
        by_text, clauses = encoding.by_text, encoding.clauses
        bits = encoding.shares * self.code_margins[by_text.items]
        margins = np.bincount(by_text.owners, bits, len(by_text)) + self._class_margin
        # Stop words, hints and the classes' own codes may tip a decision, but never make one alone.
        telling = self._is_telling[encoding.items] & (clauses.flags & STOP == 0)
        return np.where(clauses.count_by_text(telling) > 0, margins, 0.0)

    def explain(self, text: str) -> list[Evidence]:
        ((_, tables, encoding),) = self.encodings([text])
        return tables.evidence_in(encoding) if tables.margins(encoding)[0] else []

    def evidence_in(self, encoding: Encoding) -> list[Evidence]:
        book = self.codebook
        codes, places = np.unique(encoding.by_text.items, return_inverse=True)
        code_bits = np.bincount(places, encoding.shares) * self.code_margins[codes]
        evidence = [
            Evidence(code_items(code, book.items, book.patterns), bits)
            for code, bits in zip(codes.tolist(), code_bits.tolist(), strict=True)
        ]
        return strongest_first([*evidence, Evidence((), self._class_margin)])

    def transactions(self, texts: Sequence[str]) -> Itemsets:
        return self.codebook.transactions(self.codebook.grammar.read(texts))

    def tables(self) -> Sequence[CodeTable]:
        return [CodeTable(self.codebook.patterns, usages) for usages in self.usages]

    def contents(self) -> dict[str, Any]:
        book = self.codebook
        columns = zip(CLASSES, self.class_bits, self.usages, self.code_bits, strict=True)
        return {
            "language": self.language,
            "defers": self.defers,
            "roles": book.grammar.roles,
            "phrases": book.grammar.phrases,
            "items": book.items,
            "patterns": list(book.patterns),
            "tables": {
                name: {"class_bits": [class_bits], "usages": usages, "bits": bits}
                for name, class_bits, usages, bits in columns
            },
        }

    @classmethod
    def from_contents(cls, stored: dict[str, Any]) -> Self:
        grammar = Grammar(stored["roles"], stored["phrases"])
        patterns = stored_patterns(stored["patterns"], len(stored["items"]))
        book = Codebook(grammar, stored["items"], patterns)

        def both(column: str, length: int) -> Array:
            return np.array([stored_column(stored["tables"], column, c, length) for c in CLASSES])

        usages, class_bits = both("usages", len(book)).astype(np.int64), both("class_bits", 1)
        code_bits, defers = both("bits", len(book)), stored.get("defers", False)
        return cls(stored["language"], book, usages, code_bits, class_bits[:, 0], defers=defers)


@cache
def prior_model(language: str) -> MdlModel:
    """The model before any training."""
    lexicon, margins = lexicon_of(language), prior_margins(language)
    phrases = sorted({term.removeprefix(NEGATED) for term in lexicon.ratings if " " in term})
    book = Codebook(Grammar(lexicon.roles, phrases), list(margins), Itemsets.of([]))
    unused = np.zeros((2, len(book)), np.int64)
    return tilted_model(language, book, unused, np.array(list(margins.values())), 0.0)


def tilted_model(
    language: str, book: Codebook, usages: Array, code_margins: Array, class_margin: float
) -> MdlModel:
    """Split each code's probability between the classes so that its lengths differ by its margin.

    Neither class gets more than the whole, so both tables satisfy Kraft's inequality.
    """

    def split_bits(margins: Array) -> Array:
        return np.asarray(np.logaddexp2(0, np.array([margins, -margins])))

    code_bits = shannon_bits(usages.sum(axis=0) + 1) + split_bits(code_margins)
    class_bits = split_bits(np.array(class_margin))
    return MdlModel(language, book, usages, code_bits.round(5), class_bits.round(5))
