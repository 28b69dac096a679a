"""How well a place matches what is sought: the sum over words of share * w_field.

A word's share is its idf over that of all the words, so no field's own statistics distort it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from indexer.text.word_lists import SMALL_WORDS
from search_app.answers import TermShare
from search_app.dataset.clauses import (
    NOTHING,
    Json,
    all_of,
    any_of,
    everything,
    term,
)
from search_app.dataset.vocabulary import Word, compounds, idf
from search_app.ranking.by_name import enough_alone, for_name
from search_app.ranking.kinds import KindEvidence
from search_app.ranking.meaning import RELATED_WORDS, MeaningEvidence, meant_terms
from search_app.ranking.ranker import factor
from search_app.ranking.weights import Weights
from search_app.understanding.subject import Subject

WISH_IN_A_NAME = 0.4  # of what a word is worth there otherwise
RESPELT = {"name_variants", "address_variants"}
OWN_ANALYSIS = {*RESPELT, "completion"}  # other fields share `Word.term`
CLOSED_UP = {
    *RESPELT,
    "kinds",
    "guessed_kinds",
    "discussed_kinds",
}  # "ice cream" is "icecream" there


@dataclass(frozen=True)
class SubjectMatch:
    subject: Subject
    place_count: int
    weights: Weights
    empty_fields: frozenset[str]  # no place has them, so asking would only cost time
    kinds: KindEvidence
    meaning: MeaningEvidence
    fitting: Mapping[int, Json] = field(default_factory=dict)  # by the row of a wish's word
    strict: bool = False  # every word must match
    needs_qualities: bool = True  # Otherwise their words, like a wish's, only order places.
    guesses: bool = True  # a kind that is only guessed counts

    @property
    def text(self) -> str:
        return self.subject.text

    @property
    def words(self) -> Sequence[Word]:
        return self.subject.words

    @cached_property
    def matches(self) -> Json:
        meant = dict(self._meant)
        # Where every word must match, other words order the places but find none.
        related = meant.pop(RELATED_WORDS, None) if self.strict else None
        found = any_of([self._by_words, *meant.values()]) if meant else self._by_words
        return {"bool": {"must": found, "should": related}} if related else found

    @property
    def parts(self) -> list[Json]:
        """The queries whose scores `terms` needs."""
        return [self._by_words, *self._clauses, *self._meant.values()]

    def terms(self, place: str, hits: Sequence[Mapping[str, Json]]) -> list[TermShare]:
        """What each word, and meaning, adds to a place's score."""
        by_words, *each_part = hits
        terms: list[TermShare] = [
            {
                "term": word.typed,
                "value": (value := found[place]["_score"]),
                "factors": [factor("share", share), factor("w_field", value / share)],
            }
            for word, share, found in zip(self.words, self._shares, each_part, strict=False)
            if place in by_words and place in found and share
        ]
        return terms + meant_terms(place, self._meant, each_part[len(self.words) :])

    @cached_property
    def _by_words(self) -> Json:
        if not self.words:
            return everything()
        needed = [self._clauses[row] for row in self._needed_rows]
        text: Json = {"bool": {"must" if self.strict else "should": needed}}
        shares = {row: self._shares[row] for row in self._needed_rows}
        if not self.strict and (telling := enough_alone(self.subject, shares, self.empty_fields)):
            text = any_of(
                [*needed, {"constant_score": {"filter": telling, "boost": 0}}], at_least=2
            )
        rest = [each for row, each in enumerate(self._clauses) if row not in self._needed_rows]
        return {"bool": {"must": text, "should": rest}} if rest else text

    @cached_property
    def _main_rows(self) -> list[int]:
        rows = [row for row, word in enumerate(self.words) if word.typed not in SMALL_WORDS]
        return rows or list(range(len(self.words)))

    @cached_property
    def _needed_rows(self) -> list[int]:
        """A wish's words find no place by themselves, unless nothing else is sought."""
        optional = {*self.subject.wishes, *(() if self.needs_qualities else self.subject.qualities)}
        return [row for row in self._main_rows if row not in optional] or self._main_rows

    @cached_property
    def _shares(self) -> list[float]:
        rarities = [
            idf(word.findable, self.place_count)
            * (1 if row in self._main_rows else self.weights.small_word)
            for row, word in enumerate(self.words)
        ]
        return [each / sum(rarities) for each in rarities]

    @cached_property
    def _meant(self) -> dict[str, Json]:
        return self.meaning.clauses(strict=self.strict)

    @cached_property
    def _clauses(self) -> list[Json]:
        return [self._word_clause(row) for row in range(len(self.words))]

    def _word_clause(self, row: int) -> Json:
        """w_field: the best evidence for the word, and a part of each further kind of evidence."""
        word, weights = self.words[row], self.weights
        phrases = compounds(self.words, row)

        def holding(field: str, weight: float) -> list[Json]:
            """Clauses that cannot match are left out, since each costs the engine time."""
            if not weight or field in self.empty_fields:
                return []
            clauses = []
            if field in OWN_ANALYSIS:
                clauses.append({"match": {field: {"query": word.typed, "boost": weight}}})
            elif field != "kinds" or word.is_kind:
                clauses.append(term(field, {"value": word.term, "boost": weight}))
            for spelling in word.respellings if field in RESPELT else ():
                clauses.append({"match": {field: {"query": spelling, "boost": weight}}})
            for phrase in phrases if field in CLOSED_UP else ():
                boost = weight * weights.phrase
                clauses.append({"match": {field: {"query": phrase, "boost": boost}}})
            return clauses

        # A pizzeria is no more of one for having "pizza" in its name, so these do not add up.
        # A name seldom grants a wish: the Dental Group is not "good for groups".
        in_name = WISH_IN_A_NAME if row in self.subject.wishes and not word.is_kind else 1
        identity = holding("name", weights.name * in_name)
        evidence = [identity]
        if row in self._main_rows:
            identity += holding("name_variants", weights.name_variant * in_name)
            identity += self.kinds.unless_goods(row, holding("categories.words", weights.category))
            # "Drinks" are a bar's first, and only then a cafe's.
            is_broader = self.kinds.everyday(row) is not None
            identity += holding("kinds", weights.kind_term if is_broader else weights.everyday_word)
            identity += self.kinds.clauses(row)
            # It may have been cut short, though "zoo" is not the start of Zoom.
            if not word.findable and row not in self.subject.absent_rows:
                identity += holding("completion", weights.name_variant)
            if word.sounds:
                identity.append({"terms": {"name_sounds": word.sounds, "boost": weights.sound}})
            evidence.append(holding("address_variants", weights.address))
            vouched = self.meaning.vouching(row)
            evidence.append(vouched or holding("review_text", weights.reviews))
            if row in self.fitting:
                known = {"filter": self.fitting[row], "boost": weights.category}
                identity.append({"constant_score": known})
            if self.guesses:
                evidence.append(holding("guessed_kinds", weights.guessed_kind))
                evidence.append(holding("discussed_kinds", weights.discussed_kind))
        return {
            "dis_max": {
                "queries": [best_of(each) for each in evidence if each] or [NOTHING],
                "tie_breaker": weights.further_evidence,
                "boost": self._shares[row],
            }
        }

    def boosts(self) -> dict[str, list[Json]]:
        """The functions that the words add to w_length and w_pop."""
        words = [self.words[row] for row in self._needed_rows]
        by_name = for_name(self.subject, words, self.kinds, self.weights)
        boosts = {"w_length": self._for_every_word(), "w_pop": by_name}
        for name, functions in self.meaning.boosts().items():
            boosts[name] += functions
        return boosts

    def _for_every_word(self) -> list[Json]:
        """The parts of w_length: for every word of what is sought, and of what is wished for."""
        wished = [row for row in self._main_rows if row not in self._needed_rows]
        groups = (self._needed_rows if len(self._needed_rows) > 1 else [], wished)
        return [
            {"filter": all_of(self._clauses[row] for row in rows), "weight": self.weights.all_words}
            for rows in filter(None, groups)
        ]


def best_of(clauses: list[Json]) -> Json:
    return clauses[0] if len(clauses) == 1 else {"dis_max": {"queries": clauses}}
