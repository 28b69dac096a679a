"""A Question and its surroundings as one request to the engine."""

from dataclasses import dataclass, replace
from typing import Self

from indexer.records import ASPECTS
from search_app.dataset.clauses import NOTHING, Json, all_of, any_of, stored_script
from search_app.dataset.kinds import NOT_MINOR, HeldKinds
from search_app.dataset.snapshot import Snapshot
from search_app.dataset.vocabulary import Vocabulary
from search_app.queries import SearchQuery
from search_app.ranking.filters import attribute_filters, availability_filters, category_filters
from search_app.ranking.kinds import KindEvidence, unnamed_only_if_meant
from search_app.ranking.meaning import MeaningEvidence
from search_app.ranking.paper import DistanceRanker, PaperRanker
from search_app.ranking.ranker import Ranker
from search_app.ranking.signals import Signals
from search_app.ranking.tuned import TunedRanker
from search_app.ranking.weights import Weights
from search_app.understanding.question import Question

CATEGORY_COUNTS = 20
FEATURE_COUNTS = 200  # more than there are


@dataclass(frozen=True)
class Ranking:
    """Which places a search may offer, and how it scores them."""

    query: SearchQuery
    question: Question
    ranker: Ranker
    filters: list[Json]
    categories: list[Json]  # apart, since categories are counted before they narrow the search
    looser: Ranker | None  # to try if `ranker` finds nothing

    @classmethod
    def of(
        cls, snapshot: Snapshot, query: SearchQuery, question: Question, weights: Weights
    ) -> Self:
        words, places, looser = question.words, snapshot.generation.place_count, None
        filters = [*availability_filters(snapshot, query), *attribute_filters(query)]
        categories = category_filters(snapshot, query.category, query.lang)
        held = snapshot.cached(HeldKinds)
        ranker: Ranker
        if query.ranker == "tuned":
            empty = snapshot.cached(Vocabulary).empty_fields
            kinds = KindEvidence(question, held, weights)
            meaning = MeaningEvidence(question, held, weights)
            ranker = TunedRanker(
                question.text, words, places, weights, query.mode, empty, kinds, meaning
            )
            if words and held.hides_minor and not categories:
                filters.append(unnamed_only_if_meant(question.text, question.kinds, meaning.kinds))
            # Only the best order can push partial matches down, so the others leave them out.
            if query.sort != "best":
                ranker, looser = replace(ranker, strict=True), ranker
        else:
            ranker = (
                PaperRanker(words, places) if query.ranker == "paper" else DistanceRanker(words)
            )
        if not words and held.hides_minor:
            filters.append(any_of([NOT_MINOR, *categories]))
        if question.is_only_signs:
            filters.append(NOTHING)
        return cls(query, question, ranker, filters, categories, looser)

    def matches(self) -> Json:
        """The places that would be found if all were in reach."""
        return all_of([self.ranker.matches(), *self.filters, *self.categories])

    def request(self, signals: Signals) -> Json:
        query, filters = self.query, [signals.filter, *self.filters]
        request: Json = {
            "from": query.offset,
            "size": query.limit,
            "track_total_hits": True,
            "sort": self._order(signals.params),
        }
        if query.sort != "best":
            request["track_scores"] = True
        if query.facets:
            counts = {"terms": {"field": "categories", "size": CATEGORY_COUNTS}}
            features = {"terms": {"field": "features", "size": FEATURE_COUNTS}}
            request["aggs"] = {
                "categories": counts,
                "kept": {"filter": all_of(self.categories), "aggs": {"features": features}},
            }
            if self.categories:
                request["post_filter"] = all_of(self.categories)
        else:
            filters += self.categories
        return request | {"query": self.ranker.query(filters, signals.params)}

    def _order(self, distances: Json) -> list[Json | str]:
        nearness = stored_script("nearness", distances)
        nearest = {"_script": {"type": "number", "script": nearness, "order": "desc"}}
        if self.query.sort == "nearest":
            return [nearest, "_score", "id"]
        best: list[Json | str] = (
            ["_score", nearest] if self.ranker.has_distance_ties else ["_score"]
        )
        if self.query.sort == "rating":
            return [{"trusted_rating": {"order": "desc", "missing": "_last"}}, *best, "id"]
        if self.query.sort in ASPECTS:
            # A place that nobody has judged lies between the praised and the faulted.
            by_aspect = {f"aspects.{self.query.sort}.score": {"order": "desc", "missing": 0}}
            return [by_aspect, *best, "id"]
        return [*best, "id"]
