"""A Question as the `tuned` ranker and its filters."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from indexer.kinds.presets import Kind
from indexer.kinds.words import Strength
from search_app.dataset.clauses import NOTHING, Json, any_of, none_of, term
from search_app.dataset.kinds import HeldKinds, houses_kind, is_of_kind
from search_app.dataset.names import names_hold
from search_app.dataset.snapshot import Snapshot
from search_app.dataset.vocabulary import Vocabulary
from search_app.queries import SearchQuery
from search_app.ranking.conditions import CUISINE, Condition
from search_app.ranking.kinds import KindEvidence, are_loosely_tagged, minor_only_if_meant
from search_app.ranking.meaning import MeaningEvidence
from search_app.ranking.subject_match import SubjectMatch
from search_app.ranking.tuned import TunedRanker
from search_app.ranking.weights import Weights
from search_app.understanding.errands import NEARLY_SURE
from search_app.understanding.question import Question
from search_app.understanding.subject import Subject


@dataclass(frozen=True)
class Tuning:
    snapshot: Snapshot
    query: SearchQuery
    question: Question
    weights: Weights
    conditions: Sequence[Condition]
    far_place: str | None  # the id of one that was asked for by name

    @cached_property
    def ranker(self) -> TunedRanker:
        """Only a smooth score can push partial matches down, so any other order leaves them out."""
        if not self._is_stepped:
            return self._smooth
        guesses = "sort" not in self.query.model_fields_set or self.query.sort == "best"
        # Few reviews say "cosy", so other cafes follow those that are known to be.
        strict = [
            replace(each, strict=True, guesses=guesses, needs_qualities=self.query.sort != "best")
            for each in self._smooth.subjects
        ]
        return replace(self._smooth, subjects=strict)

    @property
    def looser(self) -> TunedRanker | None:
        """None where some of the words are no answer, as with "thai restaurant"."""
        is_whole = all(
            each.is_only_kinds and len(each.kinds) == 1 for each in self.question.subjects
        )
        return self._smooth if self._is_stepped and not (is_whole and self.conditions) else None

    def filters(self, *, has_categories: bool) -> list[Json]:
        subjects, filters = self._smooth.subjects, []
        if subjects[0].subject.own_words and self._held.hides_minor and not has_categories:
            meant = (
                minor_only_if_meant(each.text, each.subject.kinds, each.meaning.kinds)
                for each in subjects
            )
            filters.append(any_of(meant))
        if self.conditions or self.question.start or self.question.settings:
            of_kind = [self._of_its_kind(each) for each in self.question.subjects]
            filters += [any_of(filter(None, of_kind))] if all(of_kind) else []
        filters += _shops_asked_for(self.question.subjects)
        filters += _not_by_its_stem(self.question.subjects)
        if all(each.chain for each in self.question.subjects):
            filters.append(any_of(map(_branches, self.question.subjects)))
        is_named = any(each.bearers for each in self.question.subjects)
        if (start := self.question.start) and start.match.place and not is_named:
            filters.append(none_of([term("id", start.match.place["id"])]))
        return filters

    @property
    def _held(self) -> HeldKinds:
        return self.snapshot.cached(HeldKinds)

    @property
    def _is_stepped(self) -> bool:
        is_tiered = any(each.is_telling for each in self.conditions)
        return is_tiered or self.query.sort != "best" or len(self.question.subjects) > 1

    @cached_property
    def _smooth(self) -> TunedRanker:
        telling = [each for each in self.conditions if each.is_telling]
        subjects = [self._match(each) for each in self.question.subjects]
        preferred = [term("id", self.far_place)] if self.far_place else []
        # The supermarket is the branch, and not the snack bar or car park that is called after it.
        preferred += [
            is_of_kind([each.chain.kind]) for each in self.question.subjects if each.chain
        ]
        if (
            (start := self.question.start)
            and start.where.relation == "in"
            and start.match.kind == "street"
        ):
            preferred.append(
                {"match": {"address_variants": {"query": start.match.name, "operator": "and"}}}
            )
        return TunedRanker(subjects, self.weights, self.query.mode, telling, preferred)

    def _match(self, subject: Subject) -> SubjectMatch:
        fits = {each.wish: each.fits for each in self.conditions if each.is_telling}
        return SubjectMatch(
            subject,
            self.snapshot.generation.place_count,
            self.weights,
            self.snapshot.cached(Vocabulary).empty_fields,
            KindEvidence(subject, self._held, self.weights),
            MeaningEvidence(
                subject, self._held, self.weights, bool(self.snapshot.generation.review_count)
            ),
            {row: known for row, wish in subject.wishes.items() if (known := fits.get(wish))},
        )

    def _of_its_kind(self, subject: Subject) -> Json | None:
        """An open shop called "The Pharmacy" is no answer when every pharmacy is closed."""
        kinds = {
            kind
            for each in subject.kinds
            if each.strength >= Strength.ALIAS or each.is_an_errand
            for kind in each.foremost
        }
        needed = subject.need.kinds if subject.need else {}
        is_sure = max(needed.values(), default=0) >= NEARLY_SURE
        if is_sure and not kinds and not self.snapshot.generation.review_count:
            # With no reviews to vouch for it, any other place only shares a word.
            kinds = {*needed, *(kind for each in subject.kinds for kind in each.kinds)}
        is_named = subject.bearers and not subject.is_only_kinds
        if not kinds or is_named or are_loosely_tagged(kinds):
            return None
        return _may_be_of(kinds)


def _shops_asked_for(subjects: Sequence[Subject]) -> list[Json]:
    """A cuisine only describes the shop after it: an Asian supermarket is no Asian restaurant."""
    subject, *alternatives = subjects
    if alternatives or any(each.is_exact for each in subject.bearers):
        return []
    return [
        _may_be_of(shop.foremost)
        for cuisine, shop in pairwise(subject.kinds)
        if cuisine.rows.stop == shop.rows.start
        and shop.strength >= Strength.ALIAS
        and any(kind.startswith(CUISINE) for kind in cuisine.foremost)
        and all(kind.startswith("shop/") for kind in shop.foremost)
    ]


def _branches(subject: Subject) -> Json:
    """Who asks for a chain wants no place that shares a word with it, or whose reviews name it."""
    called = {"terms": {"id": [each.source["id"] for each in subject.bearers]}}
    return any_of([names_hold(subject.text), called]) if subject.bearers else NOTHING


def _not_by_its_stem(subjects: Sequence[Subject]) -> list[Json]:
    """In a town with no bowling, the Fish Bowl would be first for sharing the word's stem."""
    subject, *alternatives = subjects
    if alternatives or len(subject.own_words) != 1 or not (subject.absent_rows or subject.kinds):
        return []
    (word,), kinds = subject.own_words, [kind for each in subject.kinds for kind in each.kinds]
    is_sure = any(each.strength >= Strength.ALIAS for each in subject.kinds)
    if is_sure or not word.folded.endswith("ing") or word.term == word.folded:
        return []
    meant = [{"match": {"spelling": word.typed}}, is_of_kind(kinds), houses_kind(kinds)]
    return [none_of([{"bool": {"filter": term("name", word.term), "must_not": meant}}])]


def _may_be_of(kinds: Collection[Kind]) -> Json:
    uncategorised = none_of([{"exists": {"field": "categories"}}])
    return any_of([is_of_kind(kinds), houses_kind(kinds), uncategorised])
