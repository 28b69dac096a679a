"""Which places may be offered at all."""

from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime
from functools import cache, lru_cache, partial

from indexer.hours import follows_holiday, holiday_offsets, is_open, local_time, minute_of_week
from indexer.kinds.lexicon import best_of, meanings_of
from indexer.kinds.presets import taggings
from indexer.kinds.words import Strength
from indexer.public_holidays import is_holiday
from indexer.text.folding import close_up, fold
from search_app.dataset.clauses import STILL_TRADING, Json, all_of, any_of, term, within_box
from search_app.dataset.inventory import Holdings
from search_app.dataset.kinds import HeldKinds, houses_kind, is_of_kind
from search_app.dataset.snapshot import Snapshot
from search_app.queries import Keeps, Query, WithinReach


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


class OpenHours:
    """An ordinary week's hours are ranges in the index. Those that vary by date are worked out
    here, and so are those that mention public holidays, on the days when that matters."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._zones = snapshot.generation.time_zones
        self._irregular = snapshot.distinct_values("irregular_hours")
        self._with_holidays = snapshot.distinct_values("holiday_hours")
        self._holiday_offsets = set().union(*map(holiday_offsets, self._with_holidays))
        self.at = lru_cache(maxsize=64)(self._filter)

    def _filter(self, moment: datetime) -> Json:
        # The engine limits a request's clauses, so zones with the same filter share one.
        shared: dict[str, tuple[list[str], Json]] = {}
        for zone in self._zones:
            is_open_there = self._filter_in(zone, local_time(moment, zone))
            shared.setdefault(repr(is_open_there), ([], is_open_there))[0].append(zone)
        return any_of(
            all_of([{"terms": {"time_zone": zones}}, each]) for zones, each in shared.values()
        )

    def _filter_in(self, zone: str, local: datetime) -> Json:
        def open_among(field: str, texts: Iterable[str]) -> Json:
            return {"terms": {field: [each for each in texts if is_open(each, zone, local)]}}

        weekly = term("open_minutes", minute_of_week(local))
        hours = [weekly, open_among("irregular_hours", self._irregular)]
        if self._may_be_special(zone, local.date()):
            hours[0] = _without(weekly, {"exists": {"field": "holiday_hours"}})
            hours.append(open_among("holiday_hours", self._with_holidays))
        closed_by_then = {"range": {"closing_date": {"lte": local.date().isoformat()}}}
        return _without(any_of(hours), closed_by_then)

    def _may_be_special(self, zone: str, day: date) -> bool:
        calendar = partial(is_holiday, zone)
        answers = (follows_holiday(calendar, day, each) for each in self._holiday_offsets)
        return any(answer is not False for answer in answers)


def _without(kept: Json, left_out: Json) -> Json:
    return {"bool": {"filter": kept, "must_not": left_out}}
