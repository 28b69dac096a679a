"""Where reviews speak for a quality or against it: "aren't cheap" is against cheap."""

import unicodedata
from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from indexer.arrays import Array
from indexer.meaning.qualities import NO_QUALITY, wordings
from indexer.sentiment.clauses import (
    ASIDE,
    IS_NEGATED,
    NEGATION,
    Clauses,
    Grammar,
    batches,
    item_keys,
)
from indexer.sentiment.key_table import find_all, key_table
from indexer.sentiment.lexicon import NEGATED, ROLES, lexicon_of
from indexer.text.tokens import FULL_STOP

MOST_VOTES = 8
# What follows these is true of the place, unlike what follows "if" or "wish".
CONCESSIONS = frozenset({"although", "though", "even though", "despite", "in spite of"})
LATE_NEGATION_ITEMS = 3  # as in "cheap it is not"


class Remarks(NamedTuple):
    items: Array
    texts: Array
    qualities: Array
    sides: Array  # 1 for, -1 against, 0 for what is only supposed or wished


class RemarkReader:
    def __init__(self, language: str) -> None:
        listed = {each.phrase: each for each in wordings(language)}
        self._grammar = Grammar(_roles(language), list(listed))
        telling = [each for each in listed.values() if each.quality != NO_QUALITY]
        phrases = [each.phrase for each in telling]
        self.qualities = sorted({each.quality for each in telling})
        self._table = key_table(item_keys([*phrases, *(NEGATED + each for each in phrases)]))
        self._quality_of = np.array([self.qualities.index(each.quality) for each in telling] * 2)
        self._side_of = np.array([-1 if each.role == "against" else 1 for each in telling] * 2)

    def verdicts(self, texts: Sequence[str]) -> NDArray[np.int8]:
        """A row for each text and a column for each quality: 1 for, -1 against, or 0."""
        leads = np.zeros((len(texts), len(self.qualities)), np.int32)
        for batch in batches(texts):
            found = self._remarks(self._grammar.read(texts[batch]))
            np.add.at(leads[batch], (found.texts, found.qualities), found.sides)
        return np.sign(leads).astype(np.int8)

    def vouched(self, verdicts: NDArray[np.int8]) -> list[list[str]]:
        """The qualities that each text speaks for."""
        found: list[list[str]] = [[] for _ in range(len(verdicts))]
        for text, quality in np.argwhere(verdicts > 0).tolist():
            found[text].append(self.qualities[quality])
        return found

    def votes(self, reviews: NDArray[np.int8], description: NDArray[np.int8]) -> list[str]:
        """Each quality, once for each verdict by which those for it outnumber those against."""
        leads = (reviews.sum(axis=0) + description if len(reviews) else description).tolist()
        return [
            quality
            for quality, lead in zip(self.qualities, leads, strict=True)
            if lead > 0
            for _ in range(min(lead, MOST_VOTES))
        ]

    def backing(self, text: str, qualities: Collection[str]) -> tuple[str, list[tuple[int, int]]]:
        """The text in composed form, and the spans of it that speak for any of the qualities."""
        clauses = self._grammar.read([text])
        found, spans = self._remarks(clauses), []
        for item, quality, side in zip(found.items, found.qualities, found.sides, strict=True):
            if side > 0 and self.qualities[quality] in qualities:
                first = item
                while clauses.flags[item] & IS_NEGATED and not clauses.flags[first] & NEGATION:
                    first -= 1
                start = clauses.tokens.begins[clauses.firsts[first]]
                spans.append((int(start), int(clauses.tokens.ends[clauses.ends[item] - 1])))
        return unicodedata.normalize("NFC", text), spans

    def _remarks(self, clauses: Clauses) -> Remarks:
        wording = find_all(self._table, clauses.keys)
        items = np.flatnonzero(wording >= 0)
        flags, wording = clauses.flags, wording[items]
        clause = np.searchsorted(clauses.starts, items, side="right") - 1
        first, last = clauses.starts[clause], clauses.starts[clause + 1] - 1
        last -= clauses.tokens.kinds[clauses.firsts[last]] == FULL_STOP

        def is_negation(at: Array) -> Array:
            return np.asarray(flags[np.maximum(at, first)] & NEGATION > 0)

        said = self._side_of[wording]
        is_negated = flags[items] & IS_NEGATED > 0
        is_denied_late = is_negation(last) & (last - items <= LATE_NEGATION_ITEMS)
        sides = np.where(is_negated | is_denied_late, -said, said)
        # "Not too dirty" is praise, but "never seen such a dirty room" is none.
        sides[(sides > 0) & (said < 0) & ~(is_negation(items - 1) | is_negation(items - 2))] = 0
        sides[is_denied_late & (said < 0)] = 0
        sides[flags[first] & ASIDE > 0] = 0
        return Remarks(items, clauses.texts[clause], self._quality_of[wording], sides)


remark_reader = cache(RemarkReader)


def _roles(language: str) -> dict[str, list[str]]:
    """The language's own, with the English ones that are no words of it."""
    own, english = lexicon_of(language).roles, lexicon_of("english").roles
    taken = {term for terms in own.values() for term in terms}
    roles = {role: own[role] + [t for t in english[role] if t not in taken] for role in ROLES}
    return roles | {"aside": [term for term in roles["aside"] if term not in CONCESSIONS]}
