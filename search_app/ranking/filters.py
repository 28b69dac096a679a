"""Which places may be offered at all."""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cache, lru_cache
from zoneinfo import ZoneInfo

from indexer.hours import MINUTES_PER_DAY, is_open
from indexer.text.folding import close_up, fold
from search_app.dataset.clauses import STILL_TRADING, Json, all_of, any_of, term
from search_app.dataset.inventory import Holdings
from search_app.dataset.snapshot import Snapshot
from search_app.queries import Keeps, Query, WithinReach


def availability_filters(snapshot: Snapshot, query: WithinReach) -> list[Json]:
    """Not closed for good and, if asked, open at the time."""
    moment = datetime.now(UTC) if query.open_now else query.open_at
    if moment is None:
        return [STILL_TRADING]
    return [STILL_TRADING, snapshot.cached(OpenHours).at(moment.replace(second=0, microsecond=0))]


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


def category_filters(snapshot: Snapshot, categories: Sequence[str]) -> list[Json]:
    """A category of the data set means exactly that. Anything else is read as an everyday word."""
    if not categories:
        return []
    known = snapshot.cached(Holdings).category_by_folded_name
    return [
        any_of(
            term("categories", known[folded]) if folded in known else _of_kind(folded)
            for folded in map(fold, categories)
        )
    ]


def _of_kind(folded: str) -> Json:
    in_a_category = {"match": {"categories.words": {"query": folded, "operator": "and"}}}
    return any_of([in_a_category, {"match": {"kinds": close_up(folded)}}])


class OpenHours:
    """Weekly hours are ranges in the index. Those that vary by date are worked out here."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._zones = snapshot.generation.time_zones
        self._irregular = snapshot.distinct_values("irregular_hours")
        self.at = lru_cache(maxsize=64)(self._filter)

    def _filter(self, moment: datetime) -> Json:
        return any_of(self._filter_in(zone, moment) for zone in self._zones)

    def _filter_in(self, zone: str, moment: datetime) -> Json:
        local = moment.astimezone(ZoneInfo(zone)) if moment.tzinfo else moment
        minute = local.weekday() * MINUTES_PER_DAY + local.hour * 60 + local.minute
        open_today = [hours for hours in self._irregular if is_open(hours, zone, local)]
        hours = any_of([term("open_minutes", minute), {"terms": {"irregular_hours": open_today}}])
        return all_of([term("time_zone", zone), hours])
