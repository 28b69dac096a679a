"""A Question and its surroundings as one request to the engine."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from indexer.records import ASPECTS
from search_app.dataset.clauses import (
    NOTHING,
    Json,
    all_of,
    any_of,
    everything,
    none_of,
    stored_script,
)
from search_app.dataset.kinds import NOT_MINOR, HeldKinds
from search_app.dataset.snapshot import Snapshot
from search_app.queries import SearchQuery
from search_app.ranking.conditions import Condition, Conditions
from search_app.ranking.filters import attribute_filters, availability_filters, category_filters
from search_app.ranking.paper import DistanceRanker, PaperRanker
from search_app.ranking.ranker import Ranker
from search_app.ranking.signals import Signals
from search_app.ranking.tuned import CONFIRMED_FROM
from search_app.ranking.tuning import Tuning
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
    looser: Ranker | None = None  # to try if `ranker` finds nothing
    conditions: Sequence[Condition] = ()

    @classmethod
    def of(
        cls,
        snapshot: Snapshot,
        query: SearchQuery,
        question: Question,
        weights: Weights,
        far_place: str | None = None,
    ) -> Self:
        """`far_place` is the id of a named place, whose distance should not count against it."""
        filters = [*availability_filters(snapshot, query), *attribute_filters(query)]
        categories = category_filters(snapshot, query.category, query.lang)
        words = question.subjects[0].words
        if not question.subjects[0].own_words and snapshot.cached(HeldKinds).hides_minor:
            filters.append(any_of([NOT_MINOR, *categories]))
        if question.is_only_signs:
            filters.append(NOTHING)
        if query.ranker != "tuned":
            places = snapshot.generation.place_count
            ranker = (
                PaperRanker(words, places) if query.ranker == "paper" else DistanceRanker(words)
            )
            return cls(query, question, ranker, filters, categories)
        conditions = list(snapshot.cached(Conditions).of(question))
        tuning = Tuning(snapshot, query, question, weights, conditions, far_place)
        filters += tuning.filters(has_categories=bool(categories))
        return cls(query, question, tuning.ranker, filters, categories, tuning.looser, conditions)

    def matches(self) -> Json:
        """The places that would be found if all were in reach."""
        return all_of([self.ranker.matches(), *self.filters, *self.categories, *self._not_failing])

    def request(self, signals: Signals) -> Json:
        query, filters = self.query, [signals.filter, *self.filters, *self._not_failing]
        # These rule nothing out, but have each hit say which conditions it is known to fit.
        named = [{"bool": {"filter": c.fits, "_name": c.label}} for c in self.conditions if c.fits]
        filters += [any_of([everything(), *named])] if named else []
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

    def unconfirmed(self, hit: Json) -> list[str]:
        """What the words asked for, and the place is neither known to fit nor known not to."""
        known = hit.get("matched_queries", ())
        return [each.label for each in self.conditions if each.fits and each.label not in known]

    @property
    def _not_failing(self) -> list[Json]:
        return [none_of(each.fails for each in self.conditions)] if self.conditions else []

    def _order(self, distances: Json) -> list[Json | str]:
        """An order that the words ask for keeps the places that are known to fit first."""
        is_said = any(each.parameter == "sort" for each in self.question.settings)
        if not is_said or not any(each.is_telling for each in self.conditions):
            return self._plain_order(distances)
        confirmed = stored_script("confirmed", {"least": CONFIRMED_FROM})
        first = {"_script": {"type": "number", "script": confirmed, "order": "desc"}}
        return [first, *self._plain_order(distances)]

    def _plain_order(self, distances: Json) -> list[Json | str]:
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
