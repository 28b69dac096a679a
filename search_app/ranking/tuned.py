"""The default ranker: the paper's five factors, made smooth.

    score = w_length * w_pop * w_sentiment * w_dist * sum over words of share * w_field

A word's share is its idf over that of all the words, so no field's own statistics distort it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from indexer.everyday_words import fold
from indexer.records import Mode
from search_app.answers import Explanation, TermShare
from search_app.ranking.clauses import (
    NOTHING,
    Json,
    all_of,
    everything,
    scored_by,
    times_all,
    times_first,
)
from search_app.ranking.ranker import Probe, factor
from search_app.ranking.vocabulary import Word, idf
from search_app.ranking.weights import Weights

# Articles and prepositions of the commonest languages: they count in a name, but find nothing.
_SMALL_WORDS = (
    "a an and at be by for in is near of on or the to with "
    "am das der die im und zum zur "
    "au da de del des di do dos du e el et il la le les los o y"
)
SMALL_WORDS = frozenset(_SMALL_WORDS.split())


@dataclass(frozen=True)
class TunedRanker:
    text: str
    words: Sequence[Word]
    place_count: int
    weights: Weights
    mode: Mode
    empty_fields: frozenset[str]  # no place has them, so asking would only cost time
    strict: bool = False  # every word must match, and no guess counts
    has_distance_ties = False

    def matches(self) -> Json:
        if not self.words:
            return everything()
        main = [self._clauses[row] for row in self._main_rows]
        text: Json = {"bool": {"must" if self.strict else "should": main}}
        small = [each for row, each in enumerate(self._clauses) if row not in self._main_rows]
        return {"bool": {"must": text, "should": small}} if small else text

    def query(self, filters: list[Json], distances: Json) -> Json:
        functions = [*self._word_boosts().values(), self._place_boost(distances)]
        return times_all(self.matches(), filters, functions)

    def explain(self, ids: Sequence[str], distances: Json, probe: Probe) -> list[Explanation]:
        functions = self._word_boosts() | {
            name: self._place_boost(distances | {"only": name})
            for name in ("w_sentiment", "w_dist")
        }
        hits = probe(
            [*self._clauses, *(times_first(everything(), [each]) for each in functions.values())]
        )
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
            factors = [factor("text", sum(each["value"] for each in terms) or 1)]
            for name, found in zip(functions, hits[len(self.words) :], strict=True):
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
        return [each / sum(rarities) for each in rarities]

    @cached_property
    def _clauses(self) -> list[Json]:
        return [self._word_clause(row) for row in range(len(self.words))]

    def _word_clause(self, row: int) -> Json:
        """w_field: the best evidence for the word, and a part of each further kind of evidence."""
        word, weights = self.words[row], self.weights
        phrases = compounds(self.words, row)

        def match(field: str, weight: float, *, closed_up: bool = False) -> list[Json]:
            if not weight or field in self.empty_fields:
                return []
            boosts = {word.typed: weight} | dict.fromkeys(
                phrases * closed_up, weight * weights.phrase
            )
            return [
                {"match": {field: {"query": text, "boost": each}}} for text, each in boosts.items()
            ]

        # A pizzeria is no more of one for having "pizza" in its name, so these do not add up.
        identity = match("name", weights.name)
        evidence = [identity]
        if row in self._main_rows:
            identity += match("name_variants", weights.name_variant, closed_up=True)
            identity += match("categories.words", weights.category)
            identity += match("kinds", weights.everyday_word, closed_up=True)
            if not word.findable:  # it may have been cut short
                identity += match("completion", weights.name_variant)
            evidence.append(match("address.loose", weights.address))
            evidence.append(match("review_text", weights.reviews))
            if not self.strict:
                evidence.append(match("guessed_kinds", weights.guessed_kind, closed_up=True))
                evidence.append(match("discussed_kinds", weights.discussed_kind, closed_up=True))
        return {
            "dis_max": {
                "queries": [_best_of(each) for each in evidence if each] or [NOTHING],
                "tie_breaker": weights.further_evidence,
                "boost": self._shares[row],
            }
        }

    def _word_boosts(self) -> dict[str, Json]:
        """w_length for holding every word, and w_pop for being asked for by name."""
        boosts: dict[str, Json] = {}
        if len(self._main_rows) > 1:
            every_word = all_of(self._clauses[row] for row in self._main_rows)
            boosts["w_length"] = {"filter": every_word, "weight": self.weights.all_words}
        # Someone who types only kinds of place, such as "bar", does not mean a shop called Bär.
        if any(not self.words[row].is_kind for row in self._main_rows):
            # The name may be followed by a street.
            named: Json = {"terms": {"whole_names": list(accumulate(fold(self.text).split()))}}
            if "w_length" in boosts:
                named = all_of([named, every_word])
            boosts["w_pop"] = {"filter": named, "weight": self.weights.whole_name}
        return boosts

    def _place_boost(self, distances: Json) -> Json:
        weights = {
            "distance_scale_m": self.weights.distance_scale_m(self.mode),
            "sentiment": self.weights.sentiment,
        }
        return scored_by("tuned_place", weights | distances)


def compounds(words: Sequence[Word], row: int) -> list[str]:
    """A word closed up with each of its neighbours: "brewhouse", and so also phrases."""
    return [
        fold(words[first].typed + words[first + 1].typed).replace(" ", "")
        for first in (row - 1, row)
        if 0 <= first < len(words) - 1
    ]


def _best_of(clauses: list[Json]) -> Json:
    return clauses[0] if len(clauses) == 1 else {"dis_max": {"queries": clauses}}
