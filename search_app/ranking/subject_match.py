"""How well a place matches what is sought: the sum over words of share * w_field.

A word's share is its idf over that of all the words, so no field's own statistics distort it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, combinations
from statistics import fmean

from indexer.text.folding import close_up, fold
from indexer.text.spellings import respellings
from indexer.text.word_lists import SMALL_WORDS
from search_app.answers import TermShare
from search_app.dataset.clauses import (
    NOTHING,
    Json,
    all_of,
    any_of,
    everything,
    scored_by,
    term,
)
from search_app.dataset.kinds import MINOR, houses_kind, is_of_kind
from search_app.dataset.vocabulary import Word, compounds, idf
from search_app.ranking.kinds import KindEvidence
from search_app.ranking.meaning import RELATED_WORDS, MeaningEvidence, meant_terms
from search_app.ranking.ranker import factor
from search_app.ranking.weights import Weights
from search_app.understanding.subject import Subject

LONGEST_NAME = 40  # letters
SLACK = 0.9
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
    kinds: KindEvidence | None = None
    meaning: MeaningEvidence | None = None
    fitting: Mapping[int, Json] = field(default_factory=dict)  # by the row of a wish's word
    strict: bool = False  # every word must match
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
        if not self.strict and (telling := self._enough_alone()):
            text = any_of(
                [*needed, {"constant_score": {"filter": telling, "boost": 0}}], at_least=2
            )
        rest = [each for row, each in enumerate(self._clauses) if row not in self._needed_rows]
        return {"bool": {"must": text, "should": rest}} if rest else text

    def _enough_alone(self) -> Json | None:
        """The places for which one word of several will do. None if it will for all.

        It will not where it is an ordinary word that a name or an address happens to hold.
        """
        rows = self._needed_rows
        if len(rows) < 2 or self.subject.ordinary_rows.isdisjoint(rows):
            return None
        if self.subject.is_unknown_name:
            return NOTHING
        telling = [row for row in rows if row not in self.subject.ordinary_rows]
        clauses = [self._clauses[row] for row in telling]
        folded = [word.folded for word in self.words]
        runs = (
            "".join(folded[start:end]) for start, end in combinations(range(len(folded) + 1), 2)
        )
        clauses.append(
            {"terms": {"whole_names": [run for run in runs if len(run) <= LONGEST_NAME]}}
        )
        if kinds := {kind for each in self.subject.kinds for kind in each.foremost}:
            clauses += [is_of_kind(kinds), houses_kind(kinds)]
        mean = fmean(self._shares[row] for row in rows)
        rarer = [self.words[row].term for row in rows if self._shares[row] >= SLACK * mean]
        every = [self.words[row].term for row in rows]
        terms = {"review_text": rarer, "guessed_kinds": every, "discussed_kinds": every}
        clauses += [{"terms": {f: terms[f]}} for f in terms if f not in self.empty_fields]
        return any_of(clauses)

    @cached_property
    def _main_rows(self) -> list[int]:
        rows = [row for row, word in enumerate(self.words) if word.typed not in SMALL_WORDS]
        return rows or list(range(len(self.words)))

    @cached_property
    def _needed_rows(self) -> list[int]:
        """A wish's words find no place by themselves, unless nothing else is sought."""
        return [row for row in self._main_rows if row not in self.subject.wishes] or self._main_rows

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
        return self.meaning.clauses(strict=self.strict) if self.meaning else {}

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
        identity = holding("name", weights.name)
        evidence = [identity]
        if row in self._main_rows:
            identity += holding("name_variants", weights.name_variant)
            identity += holding("categories.words", weights.category)
            identity += holding("kinds", weights.everyday_word)
            identity += self.kinds.clauses(row) if self.kinds else []
            if not word.findable:  # it may have been cut short
                identity += holding("completion", weights.name_variant)
            if word.sounds:
                identity.append({"terms": {"name_sounds": word.sounds, "boost": weights.sound}})
            evidence.append(holding("address_variants", weights.address))
            vouched = self.meaning.vouching(row) if self.meaning else []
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
        boosts = {"w_length": self._for_every_word(), "w_pop": self._for_name()}
        for name, function in (self.meaning.boosts() if self.meaning else {}).items():
            boosts[name].append(function)
        return boosts

    def _for_every_word(self) -> list[Json]:
        """The parts of w_length: for every word of what is sought, and of what is wished for."""
        wished = [row for row in self._main_rows if row not in self._needed_rows]
        groups = (self._needed_rows if len(self._needed_rows) > 1 else [], wished)
        return [
            {"filter": all_of(self._clauses[row] for row in rows), "weight": self.weights.all_words}
            for rows in filter(None, groups)
        ]

    def _for_name(self) -> list[Json]:
        """The parts of w_pop: for being asked for by name, and well known."""
        functions = []
        if named := self._asked_for_by_name():
            # A place that is called "Sushi Bar" keeps its lead over the sushi bars.
            lead = self.weights.named_kind if self.kinds and self.kinds.are_named else 1
            functions += [{"filter": named, "weight": self.weights.whole_name * lead}, self._fame()]
            if self.kinds and self.kinds.held.hides_minor:
                # A stop comes after the place that it is named for.
                borrowed = all_of([MINOR, named])
                functions.append({"filter": borrowed, "weight": self.weights.borrowed_name})
        return functions

    def _fame(self) -> Json:
        """Among the places whose names hold the words, the well-known one is likelier meant."""
        words = " ".join(self.words[row].typed for row in self._needed_rows)
        in_name = {"match": {"name_variants": {"query": words, "operator": "and"}}}
        is_kind = {"match": {"kinds": close_up(self.text)}}
        named = {"bool": {"filter": in_name, "must_not": is_kind}}
        return {"filter": named, **scored_by("fame", {"weight": self.weights.prominence})}

    def _asked_for_by_name(self) -> Json | None:
        """Not when the query is a kind of place: "bar" does not mean a shop called Bär."""
        *starts, whole = accumulate(fold(self.text).split() or [""])
        if not self.subject.own_words or (not starts and self.words[0].is_kind):
            return None
        if self.kinds and self.kinds.rules_out_a_name:
            return None
        # "Tram" is the whole name of the Tram Café only if it is no word for a kind.
        is_kind = not starts and self.subject.is_only_kinds and self.subject.kinds[0].is_as_listed
        field = "exact_name" if is_kind else "whole_names"
        named: Json = {"terms": {field: [whole, *respellings(self.text)]}}
        if not starts:
            return named
        street = {"match": {"address_variants": self.subject.own_words[-1].typed}}
        named = any_of([named, all_of([{"terms": {"whole_names": starts}}, street])])
        return {"bool": {"filter": named, "must_not": {"match": {"kinds": whole}}}}


def best_of(clauses: list[Json]) -> Json:
    return clauses[0] if len(clauses) == 1 else {"dis_max": {"queries": clauses}}
