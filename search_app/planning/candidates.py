"""The places that a plan is chosen from: the best of each theme, and those asked for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from indexer.arrays import Array
from indexer.hours.clock import MINUTES_PER_DAY
from indexer.kinds.presets import Kind
from search_app.dataset.clauses import (
    Json,
    all_of,
    any_of,
    everything,
    scored_by,
    times_all,
)
from search_app.dataset.kinds import is_of_kind
from search_app.dataset.snapshot import Snapshot
from search_app.planning.day import Day
from search_app.planning.requests import PlanRequest
from search_app.planning.themes import Theme, themes, themes_of
from search_app.ranking.filters import attribute_filters, availability_filters, category_filters
from search_app.ranking.signals import pack
from search_app.routing.protocol import ReachProtocol
from search_app.routing.router import SPEED_M_PER_S
from search_app.suggestions.appraisal import Appraisal

MIDDLING_FIT = 0.25
# On the shortlist a place counts for 1/e if the way there and on takes this share of the budget.
FAR_SHARE = 0.5
_READ = {
    "_source": [
        "id", "other_ids", "slot", "name", "prominence", "unnamed", "minor", "brand",
        "time_zone", "opening_hours", "closed", "closed_from", "temporary_closure",
    ],
    "docvalue_fields": ["is_a", "has_a"],
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Candidate:
    source: Json  # only the fields that planning reads
    kinds: frozenset[Kind]
    housed_kinds: frozenset[Kind]
    themes: list[Theme]

    @classmethod
    def of(cls, hit: Json) -> Self:
        kinds, housed = (frozenset(hit.get("fields", {}).get(key, ())) for key in ("is_a", "has_a"))
        return cls(hit["_source"], kinds, housed, themes_of(kinds))

    @property
    def serves_meals(self) -> bool:
        return any(each.serves for each in self.themes)

    def is_only_looked_at(self, theme: Theme) -> bool:
        """As a famous theatre or beer hall is by those who stop there to see the building."""
        others = (each for each in themes() if each.family == "table" or not each.every_minutes)
        return theme.is_open_air and any(self.kinds & each.stays.keys() for each in others)

    @property
    def slot(self) -> int:
        return int(self.source["slot"])

    @property
    def ids(self) -> list[str]:
        return [self.source["id"], *self.source.get("other_ids", ())]


@dataclass(frozen=True)
class Fits:
    """How well each place in reach that may be offered suits this person, from 0 to 1."""

    slots: Array
    shares: Array
    way_m: Array  # to the place, and on to the end

    @classmethod
    def of(cls, appraisal: Appraisal, reach: ReachProtocol) -> Self:
        kept, scores, _ = appraisal.offers(reach.slots, as_stops=True)
        if len(scores):
            # Each model has a scale of its own, so only the best and the middle are fixed.
            best = float(scores.max())
            spread = best - float(np.median(scores)) or float(np.ptp(scores)) or 1.0
            scores = MIDDLING_FIT ** ((best - scores.astype(float)) / spread)
        way_m = 2 * reach.distance_m if reach.detour_m is None else reach.detour_m
        return cls(reach.slots[kept], scores, way_m[kept])

    def at(self, slot: int) -> float | None:
        row = int(self.slots.searchsorted(slot))
        is_there = row < len(self.slots) and self.slots[row] == slot
        return float(self.shares[row]) if is_there else None


def by_id(snapshot: Snapshot, ids: Iterable[str]) -> dict[str, Candidate]:
    """A place that was merged from several sources also answers to the id it had in each."""
    if not (wanted := sorted(set(ids))):
        return {}
    hits = snapshot.search({"query": _known_as(wanted), "size": 2 * len(wanted), **_READ})
    found = [Candidate.of(hit) for hit in hits["hits"]["hits"]]
    former = {name: each for each in found for name in each.ids}
    return former | {each.source["id"]: each for each in found}


def shortlist(
    snapshot: Snapshot, request: PlanRequest, day: Day, appraisal: Appraisal, fits: Fits
) -> list[tuple[Candidate, Theme]]:
    """The engine ranks every place in reach, and sends back only the best of each theme."""
    if not len(fits.slots):
        return []
    far_m = FAR_SHARE * day.minutes * 60 * SPEED_M_PER_S[request.mode]
    promise = fits.shares * np.exp(-fits.way_m / far_m)
    signals = pack(fits.slots, promise=promise / promise.max())
    filters = [
        signals.filter,
        _may_be_open(day),
        {"bool": {"must_not": _known_as(request.refuse)}},
        *availability_filters(snapshot, request),
        *attribute_filters(request),
        *category_filters(snapshot, request.category, request.lang),
    ]
    by_fame = {"field": "prominence", "factor": 10, "modifier": "ln2p", "missing": 0}
    factors = [scored_by("by_signal", signals.params | {"by": "promise"})]
    query = times_all(everything(), filters, [*factors, {"field_value_factor": by_fame}])
    best_of_each = {
        theme.name: {
            "filter": _of_theme(theme, request),
            "aggs": {"best": {"top_hits": {"size": size, "sort": ["_score", "slot"], **_READ}}},
        }
        for theme in themes()
        if (size := _shortlist_size(theme, request, day, appraisal))
    }
    if not best_of_each:
        return []
    found = snapshot.search({"query": query, "size": 0, "aggs": best_of_each})["aggregations"]
    return [
        (Candidate.of(hit), theme)
        for theme in themes()
        if theme.name in found
        for hit in found[theme.name]["best"]["hits"]["hits"]
    ]


def _known_as(ids: Sequence[str]) -> Json:
    return any_of({"terms": {field: list(ids)}} for field in ("id", "other_ids"))


def _shortlist_size(theme: Theme, request: PlanRequest, day: Day, appraisal: Appraisal) -> int:
    if appraisal.rules_out(theme.pursuit):
        return 0
    if request.category:
        return max(theme.shortlist, 20)
    is_in_season = not (theme.not_in_winter and day.is_winter)
    return theme.shortlist if is_in_season and day.during(theme.good_hours) else 0


def _of_theme(theme: Theme, request: PlanRequest) -> Json:
    """As `themes_of` has it."""
    earlier = themes()[: themes().index(theme)]
    rivals = [each for each in earlier if not (theme.stays and each.beside_others)]
    taken = is_of_kind(kind for each in rivals for kind in each.stays)
    if not theme.stays:
        return {"bool": {"must_not": taken if request.category else {"exists": {"field": "kind"}}}}
    filters = [is_of_kind(theme.stays)]
    if theme.least_prominence and not request.category:
        filters.append({"range": {"prominence": {"gte": theme.least_prominence}}})
    return {"bool": {"filter": all_of(filters), "must_not": taken}}


def _may_be_open(day: Day) -> Json:
    """Leaves out places whose plain weekly hours miss the plan, to make room for others."""
    clauses: list[Json] = [
        {"bool": {"must_not": {"exists": {"field": "open_minutes"}}}},
        {"exists": {"field": "irregular_hours"}},
        {"exists": {"field": "holiday_hours"}},
    ]
    for stretch in day.stretches(day.zone):
        first = stretch.day.weekday() * MINUTES_PER_DAY + stretch.minute_of_day
        clauses.append({"range": {"open_minutes": {"gte": first, "lt": first + stretch.length}}})
    return any_of(clauses)
