"""A plan whose stops and their order are given, as in a shared link, with one perhaps swapped."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from indexer.arrays import Array
from indexer.errors import InputError
from search_app.dataset.snapshot import Snapshot
from search_app.locales.saying import say
from search_app.planning.candidates import Candidate, by_id
from search_app.planning.choosing import NO_WAY_MINUTES
from search_app.planning.requests import PlanRequest
from search_app.planning.tours import FIRST_VISIT
from search_app.planning.visits import Visit
from search_app.planning.wishes import Wish


@dataclass(frozen=True)
class GivenStops:
    turns: list[list[Candidate]]  # in order, each with the places of which one is to be visited
    swapped: Candidate | None
    unknown_ids: list[str]

    @classmethod
    def of(
        cls,
        snapshot: Snapshot,
        request: PlanRequest,
        others: Iterable[Candidate],
        wishes: Sequence[Wish],
    ) -> Self:
        named = by_id(snapshot, request.stops)
        stops = {named[name].slot: named[name] for name in request.stops if name in named}
        swapped = named.get(request.swap or "")
        names = {each.source["name"] for each in stops.values()}
        turns = [
            [each for each in _like(stop, others, wishes) if each.source["name"] not in names]
            if swapped and stop.slot == swapped.slot
            else [stop]
            for stop in stops.values()
        ]
        return cls(turns, swapped, [name for name in request.stops if name not in named])

    @property
    def places(self) -> dict[int, Candidate]:
        return {place.slot: place for turn in self.turns for place in turn}

    def forwards_only(self, travel: Array, visits: Sequence[Visit]) -> Array:
        """The travel times, with no way to a place of the same turn or an earlier one."""
        turn_of = {place.slot: row for row, turn in enumerate(self.turns) for place in turn}
        turns = np.array([turn_of[visit.place.slot] for visit in visits], int)
        limited = travel.copy()
        limited[FIRST_VISIT:, FIRST_VISIT:][turns[:, None] >= turns] = NO_WAY_MINUTES
        return limited

    def left_out(self, chosen: Sequence[Visit]) -> list[str]:
        """A note for each stop that is not in the plan. A swap that costs a stop is refused."""
        if self.swapped and len(chosen) < len(self.turns):
            name = self.swapped.source["name"]
            raise InputError(f"Nothing else like {name} fits in its turn.", code="nothing_to_swap")
        planned = {visit.place.slot for visit in chosen}
        missed = [turn[0] for turn in self.turns if planned.isdisjoint(each.slot for each in turn)]
        notes = [
            say("{name} is closed then or does not fit in.", name=each.source["name"])
            for each in missed
        ]
        return notes + [say("A stop is no longer listed, and is left out.")] * bool(
            self.unknown_ids
        )


def _like(stop: Candidate, others: Iterable[Candidate], wishes: Sequence[Wish]) -> list[Candidate]:
    """The places of its themes that would grant each wish that it does."""
    granted = [wish for wish in wishes if wish.share_of(stop)]
    able = [place for place in others if all(wish.share_of(place) for wish in granted)]
    able = [each for each in able if each.slot != stop.slot and stop.themes[0] in each.themes]
    # A restaurant with a bar may be the plan's stop for a drink.
    return [each for each in able if {*stop.themes} <= {*each.themes}] or able
