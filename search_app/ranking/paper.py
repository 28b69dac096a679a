"""The rankers of Puspitaningrum, Prasetya and Wicaksono (2018): equations 1 and 2, and distance.

    score = queryNorm * coord * w_length * w_sentiment * w_dist
            * sum over matched terms of tf * idf^2 * norm * w_pop * w_field

tf, idf and norm are the `text` field's scripted similarity. The rest are stored scripts.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from search_app.answers import Explanation, TermShare
from search_app.dataset.clauses import (
    Json,
    all_of,
    any_of,
    everything,
    scored_by,
    term,
    times_all,
    times_first,
)
from search_app.dataset.vocabulary import Word, idf
from search_app.ranking.ranker import Probe, factor

FARTHEST_M = 5_000


@dataclass(frozen=True)
class PaperRanker:
    words: Sequence[Word]
    place_count: int
    has_distance_ties = True

    @property
    def query_norm(self) -> float:
        squares = sum(idf(word.places, self.place_count) ** 2 for word in self.words)
        return 1 / math.sqrt(squares or 1)

    def matches(self) -> Json:
        return holding(self.words)

    def query(self, filters: list[Json], distances: Json) -> Json:
        terms = [
            times_first(self._tf_idf(word, self.query_norm), _field_boosts(word))
            for word in self.words
        ]
        text = times_first(any_of(terms) if terms else everything(), self._match_boosts())
        return times_all(text, filters, [scored_by("paper_distance", distances)])

    def explain(self, ids: Sequence[str], distances: Json, probe: Probe) -> list[Explanation]:
        whole = ("coord", "w_length", "w_sentiment")
        queries = [times_first(everything(), self._match_boosts(name)) for name in whole]
        queries.append(times_first(everything(), [scored_by("paper_distance", distances)]))
        for word in self.words:
            queries.append(self._tf_idf(word, 1))
            queries += [
                times_first(everything(), _field_boosts(word, name))
                for name in ("w_pop", "w_field")
            ]
        hits = probe(queries)
        explanations: list[Explanation] = []
        for place in ids:
            terms = [
                _term_share(word, *(each[place] for each in hits[row : row + 3]))
                for word, row in zip(self.words, range(4, len(hits), 3), strict=True)
                if place in hits[row]
            ]
            factors = [
                factor("text", sum(each["value"] for each in terms) or 1),
                factor("query_norm", self.query_norm),
                *(
                    factor(name, each[place]["_score"])
                    for name, each in zip((*whole, "w_dist"), hits, strict=False)
                ),
            ]
            explanations.append({"factors": factors, "terms": terms})
        return explanations

    def _tf_idf(self, word: Word, boost: float) -> Json:
        return term("text", {"value": word.term, "boost": boost})

    def _match_boosts(self, only: str | None = None) -> list[Json]:
        """One function for each number of matched terms, the highest first."""
        terms = [word.term for word in self.words] or [""]  # browsing counts as one match
        functions = []
        for matched in range(len(terms), 0, -1):
            params = {"matched": matched, "terms": terms} | _only(only)
            condition = {"filter": holding(self.words, matched)} if matched > 1 else {}
            functions.append(condition | scored_by("paper_match", params))
        return functions


@dataclass(frozen=True)
class DistanceRanker:
    """The paper's Dijkstra_norel: the matching places, nearest first."""

    words: Sequence[Word]
    has_distance_ties = False

    def matches(self) -> Json:
        return holding(self.words)

    def query(self, filters: list[Json], distances: Json) -> Json:
        return times_all(
            everything(), [self.matches(), *filters], [scored_by("nearness", distances)]
        )

    def explain(self, ids: Sequence[str], distances: Json, probe: Probe) -> list[Explanation]:
        (hits,) = probe([times_first(everything(), [scored_by("nearness", distances)])])
        return [{"factors": [factor("w_dist", hits[each]["_score"])], "terms": []} for each in ids]


def holding(words: Sequence[Word], at_least: int = 1) -> Json:
    return any_of((term("text", word.term) for word in words), at_least) if words else everything()


def _field_boosts(word: Word, only: str | None = None) -> list[Json]:
    """One function for each combination of fields that w_pop and w_field tell apart."""
    name, address = term("name", word.term), term("address", word.term)
    reviews = any_of([term("review_text", word.term), term("categories.words", word.term)])

    def boost(*, in_name: bool, in_address: bool, in_reviews: bool = False) -> Json:
        params = {"in_name": in_name, "in_address": in_address, "in_reviews": in_reviews}
        return scored_by("paper_term", params | _only(only))

    return [
        {"filter": all_of([name, address]), **boost(in_name=True, in_address=True)},
        {"filter": name, **boost(in_name=True, in_address=False)},
        {
            "filter": all_of([address, reviews]),
            **boost(in_name=False, in_address=True, in_reviews=True),
        },
        {"filter": address, **boost(in_name=False, in_address=True)},
        boost(in_name=False, in_address=False, in_reviews=True),
    ]


def _only(name: str | None) -> Json:
    return {"only": name} if name else {}


def _term_share(word: Word, tf_idf: Json, w_pop: Json, w_field: Json) -> TermShare:
    inputs = _similarity_inputs(tf_idf["_explanation"])
    factors = [
        factor("tf", math.sqrt(inputs["doc.freq"])),
        factor("idf_squared", inputs["weight"]),
        factor("norm", 1 / math.sqrt(inputs["doc.length"])),
        factor("w_pop", w_pop["_score"]),
        factor("w_field", w_field["_score"]),
    ]
    value = math.prod(each["value"] for each in factors)
    return {"term": word.term, "value": value, "factors": factors}


def _similarity_inputs(node: Json) -> dict[str, float]:
    """The variables that the engine says it gave the similarity script."""
    inputs = {node["description"]: node["value"]}
    for child in node.get("details", ()):
        inputs |= _similarity_inputs(child)
    return inputs
