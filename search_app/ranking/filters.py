"""Which places may be offered at all."""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cache

from indexer.kinds.lexicon import best_of, meanings_of
from indexer.kinds.presets import taggings
from indexer.kinds.words import Strength
from indexer.text.folding import close_up, fold
from search_app.dataset.clauses import STILL_TRADING, Json, any_of, term, within_box
from search_app.dataset.inventory import Holdings
from search_app.dataset.kinds import HeldKinds, houses_kind, is_of_kind
from search_app.dataset.snapshot import Snapshot
from search_app.queries import Keeps, Query, WithinReach
from search_app.ranking.hours import OpenHours


def availability_filters(snapshot: Snapshot, query: WithinReach) -> list[Json]:
    """Not closed for good and, if asked, inside the box and open at the time."""
    moment = datetime.now(UTC) if query.open_now else query.open_at
    filters = [STILL_TRADING, within_box(*query.box)] if query.box else [STILL_TRADING]
    if moment is None:
        return filters
    return [*filters, snapshot.cached(OpenHours).at(moment.replace(second=0, microsecond=0))]


def attribute_filters(query: Query) -> list[Json]:
    return [
        {"range": {keeps.field: {keeps.bound: each}}} if keeps.bound else term(keeps.field, each)
        for name, keeps in filters_of(type(query))
        if (asked := getattr(query, name))
        for each in (asked if isinstance(asked, tuple) else [keeps.value or asked])
    ]


@cache
def filters_of(model: type[Query]) -> list[tuple[str, Keeps]]:
    marks = ((name, mark) for name, field in model.model_fields.items() for mark in field.metadata)
    return [(name, mark) for name, mark in marks if isinstance(mark, Keeps)]


def category_filters(
    snapshot: Snapshot, categories: Sequence[str], lang: str | None = None
) -> list[Json]:
    """A category of the data set means exactly that. Anything else is a kind's id or its word."""
    if not categories:
        return []
    known = snapshot.cached(Holdings).category_by_folded_name
    languages = snapshot.cached(HeldKinds).languages(lang)
    clauses = []
    for category in categories:
        if (folded := fold(category)) in known:
            clauses += [term("categories", known[folded]), term("facilities", known[folded])]
        elif "/" in category and category in taggings():
            clauses += [is_of_kind([category]), houses_kind([category])]
        else:
            clauses += _called(folded, languages)
    return [any_of(clauses)]


def _called(folded: str, languages: tuple[str, ...]) -> list[Json]:
    meanings = meanings_of(folded, languages)
    kinds = [kind for kind in best_of(meanings) if meanings[kind] > Strength.TERM]
    in_a_category = {"match": {"categories.words": {"query": folded, "operator": "and"}}}
    by_word = {"match": {"kinds": close_up(folded)}}
    return [in_a_category, by_word, is_of_kind(kinds), houses_kind(kinds)]
