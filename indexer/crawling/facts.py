"""A place together with what pages say of it.

Those facts stay in `Place.from_pages`, each with its source, and only fill gaps when the place is
described. So they never overwrite a given value, and no text is ever parted from its credit.
"""

from dataclasses import dataclass, replace
from typing import Any

from indexer.hours.rules import is_readable
from indexer.kinds.feature_rules import as_fields, known_of
from indexer.kinds.features import all_features, with_consequences
from indexer.page_facts import PageFact
from indexer.records import Place


@dataclass(frozen=True)
class Filled:
    place: Place
    used: tuple[PageFact, ...] = ()


@dataclass(frozen=True)
class PagesSummary:
    pages: dict[str, int]  # by what became of them
    gained: dict[str, int]  # how many places now have each field from pages


def filled_from_pages(place: Place) -> Filled:
    used = []
    for fact in filter(None, map(PageFact.parse, place.from_pages)):
        if (more := replace(place, **_gaps_filled(place, fact))) != place:
            place = more
            used.append(fact)
    return Filled(place, tuple(used))


def _gaps_filled(place: Place, fact: PageFact) -> dict[str, Any]:
    if fact.field in ("description", "opening_hours"):
        is_sound = fact.field == "description" or is_readable(fact.value)
        return {fact.field: fact.value} if is_sound and not getattr(place, fact.field) else {}
    known = known_of(place)
    for name in filter(all_features().__contains__, fact.value.split()):
        following = with_consequences({name: fact.field == "features"})
        if all(known.get(each, has) == has for each, has in following.items()):
            known |= following
    return as_fields(known)
