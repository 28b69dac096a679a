"""The default ranker: the paper's five factors, made smooth.

    score = w_length * w_pop * w_sentiment * w_dist * sum over words of share * w_field

A word's share is its idf over that of all the words, so no field's own statistics distort it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain

from indexer.records import Mode
from indexer.text.folding import close_up, fold
from indexer.text.spellings import respellings
from indexer.text.word_lists import SMALL_WORDS
from search_app.answers import Explanation, TermShare
from search_app.dataset.clauses import (
    NOTHING,
    Json,
    all_of,
    any_of,
    everything,
    scored_by,
    term,
    times_all,
)
from search_app.dataset.kinds import MINOR
from search_app.dataset.vocabulary import Word, compounds, idf
from search_app.ranking.kinds import KindEvidence
from search_app.ranking.meaning import MeaningEvidence, meant_terms
from search_app.ranking.ranker import Probe, factor
from search_app.ranking.weights import Weights

RESPELT = {"name_variants", "address_variants"}
OWN_ANALYSIS = {*RESPELT, "completion"}  # other fields share `Word.term`
CLOSED_UP = {
    *RESPELT,
    "kinds",
    "guessed_kinds",
    "discussed_kinds",
}  # "ice cream" is "icecream" there


@dataclass(frozen=True)
class TunedRanker:
    text: str
    words: Sequence[Word]
    place_count: int
    weights: Weights
    mode: Mode
    empty_fields: frozenset[str]  # no place has them, so asking would only cost time
    kinds: KindEvidence | None = None
    meaning: MeaningEvidence | None = None
    strict: bool = False  # every word must match, and no guess counts
    has_distance_ties = False

    def matches(self) -> Json:
        if not self.words:
            return everything()
        main = [self._clauses[row] for row in self._main_rows]
        text: Json = {"bool": {"must" if self.strict else "should": main}}
        small = [each for row, each in enumerate(self._clauses) if row not in self._main_rows]
        text = {"bool": {"must": text, "should": small}} if small else text
        return any_of([text, *self._meant.values()]) if self._meant else text

    def query(self, filters: list[Json], distances: Json) -> Json:
        functions = [*chain(*self._word_boosts().values()), self._place_boost(distances)]
        return times_all(self.matches(), filters, functions)

    def explain(self, ids: Sequence[str], distances: Json, probe: Probe) -> list[Explanation]:
        functions = self._word_boosts() | {
            name: [self._place_boost(distances | {"only": name})]
            for name in ("w_sentiment", "w_dist")
        }
        parts = [*self._clauses, *self._meant.values()]
        hits = probe([*parts, *(times_all(everything(), [], each) for each in functions.values())])
        explanations: list[Explanation] = []
        for place in ids:
            terms: list[TermShare] = [
                {
                    "term": word.typed,
                    "value": (value := found[place]["_score"]),
                    "factors": [factor("share", share), factor("w_field", value / share)],
                }
                for word, share, found in zip(self.words, self._shares, hits, strict=False)
                if place in found and share
            ]
            terms += meant_terms(place, self._meant, hits[len(self.words) :])
            factors = [factor("text", sum(each["value"] for each in terms) or 1)]
            for name, found in zip(functions, hits[len(parts) :], strict=True):
                factors.append(factor(name, found[place]["_score"]))
            explanations.append({"factors": factors, "terms": terms})
        return explanations

    @cached_property
    def _main_rows(self) -> list[int]:
        rows = [row for row, word in enumerate(self.words) if word.typed not in SMALL_WORDS]
        return rows or list(range(len(self.words)))

    @cached_property
    def _shares(self) -> list[float]:
        rarities = [
            idf(word.findable, self.place_count)
            * (1 if row in self._main_rows else self.weights.small_word)
            for row, word in enumerate(self.words)
        ]
        literal = self.meaning.literal_share if self.meaning else 1
        return [literal * each / sum(rarities) for each in rarities]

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
            if not self.strict:
                evidence.append(holding("guessed_kinds", weights.guessed_kind))
                evidence.append(holding("discussed_kinds", weights.discussed_kind))
        return {
            "dis_max": {
                "queries": [_best_of(each) for each in evidence if each] or [NOTHING],
                "tie_breaker": weights.further_evidence,
                "boost": self._shares[row],
            }
        }

    def _word_boosts(self) -> dict[str, list[Json]]:
        """w_length for holding every word, and w_pop for being asked for by name and known."""
        boosts: dict[str, list[Json]] = {}
        if len(self._main_rows) > 1:
            every_word = all_of(self._clauses[row] for row in self._main_rows)
            boosts["w_length"] = [{"filter": every_word, "weight": self.weights.all_words}]
        if named := self._asked_for_by_name():
            # A place that is called "Sushi Bar" keeps its lead over the sushi bars.
            lead = self.weights.named_kind if self.kinds and self.kinds.are_named else 1
            by_name = {"filter": named, "weight": self.weights.whole_name * lead}
            boosts["w_pop"] = [by_name, self._fame()]
            if self.kinds and self.kinds.held.hides_minor:
                # A stop comes after the place that it is named for.
                borrowed = all_of([MINOR, named])
                boosts["w_pop"].append({"filter": borrowed, "weight": self.weights.borrowed_name})
        for name, function in self.meaning.boosts().items() if self.meaning else ():
            boosts.setdefault(name, []).append(function)
        return boosts

    def _fame(self) -> Json:
        """Among the places whose names hold the words, the well-known one is likelier meant."""
        words = " ".join(self.words[row].typed for row in self._main_rows)
        in_name = {"match": {"name_variants": {"query": words, "operator": "and"}}}
        is_kind = {"match": {"kinds": close_up(self.text)}}
        named = {"bool": {"filter": in_name, "must_not": is_kind}}
        return {"filter": named, **scored_by("fame", {"weight": self.weights.prominence})}

    def _asked_for_by_name(self) -> Json | None:
        """Not when the query is a kind of place: "bar" does not mean a shop called Bär."""
        *starts, whole = accumulate(fold(self.text).split() or [""])
        if not self.words or (not starts and self.words[0].is_kind):
            return None
        if self.kinds and self.kinds.rules_out_a_name:
            return None
        named: Json = {"terms": {"whole_names": [whole, *respellings(self.text)]}}
        if not starts:
            return named
        street = {"match": {"address_variants": self.words[-1].typed}}
        named = any_of([named, all_of([{"terms": {"whole_names": starts}}, street])])
        return {"bool": {"filter": named, "must_not": {"match": {"kinds": whole}}}}

    def _place_boost(self, distances: Json) -> Json:
        weights = {
            "distance_scale_m": self.weights.distance_scale_m(self.mode),
            "sentiment": self.weights.sentiment,
        }
        return scored_by("tuned_place", weights | distances)


def _best_of(clauses: list[Json]) -> Json:
    return clauses[0] if len(clauses) == 1 else {"dis_max": {"queries": clauses}}
