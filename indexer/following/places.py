"""Finding a place again among others, whatever has become of its id."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from indexer.following.claims import SOUGHT, Claim, left_to_the_sought
from indexer.following.marks import SAME_ADDRESS_M, SAME_SPOT_M, Mark, Names, doubt_m
from indexer.following.sightings import remembered
from indexer.geometry import METRES_PER_DEGREE, on_sphere_m, straight_line_m
from indexer.records import Place

SAME_CITY_M = 30_000.0
NEIGHBOURS_KEPT = 8


@dataclass(frozen=True)
class PlaceTrace:
    sightings: tuple[Mark, ...]  # the latest last
    neighbours: tuple[Mark, ...] = ()  # other places that could be taken for it
    reach_m: float = SAME_CITY_M  # half the way to the nearest branch of the same name

    def joined(self, later: "PlaceTrace | None") -> "PlaceTrace":
        if later is None:
            return self
        # A neighbour that has been seen again is remembered once, as it is now.
        missed = [
            each
            for each in self.neighbours
            if all(doubt_m(each, again, 0) is None for again in later.neighbours)
        ]
        neighbours = (*later.neighbours, *missed)[:NEIGHBOURS_KEPT]
        seen = remembered(self.sightings, later.sightings)
        return PlaceTrace(seen, neighbours, min(self.reach_m, later.reach_m))

    def doubt_m(self, mark: Mark) -> float | None:
        # In a crowd, the next holder of an id may be a neighbour that there was no room for.
        is_crowded = len(self.neighbours) >= NEIGHBOURS_KEPT
        doubts = (
            doubt_m(each, mark, self.reach_m)
            for each in self.sightings
            if not (is_crowded and each.compare_names(mark) == Names.UNLIKE)
        )
        return min((each for each in doubts if each is not None), default=None)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        def marks(name: str) -> tuple[Mark, ...]:
            return tuple(
                Mark(**{key: tuple(v) if isinstance(v, list) else v for key, v in each.items()})  # type: ignore[arg-type]
                for each in stored[name]
            )

        return cls(marks("sightings"), marks("neighbours"), stored["reach_m"])


class PlaceIndex:
    """Places to look among. Nothing is worked out for those that no trace comes near."""

    def __init__(self, places: Iterable[Place]) -> None:
        self.places = list(places)
        self._marks: dict[int, Mark] = {}
        self._found: dict[PlaceTrace, list[Place]] = {}

    def with_ids(self, ids: Iterable[str]) -> list[Place]:
        numbers = dict.fromkeys(self._numbers[id] for id in ids if id in self._numbers)
        return [self.places[each] for each in numbers]

    def find(self, trace: PlaceTrace) -> list[Place]:
        """The place, followed by any other rows for it that merging has left apart."""
        if trace not in self._found:
            self._found[trace] = [self.places[each] for each in self._find(trace)]
        return self._found[trace]

    def successors(self, trace: PlaceTrace) -> list[Place]:
        """Newcomers on the place's spot, one of which may be it under a new name and id."""
        last = trace.sightings[-1]
        return [
            self.places[number]
            for number in self._near(last)
            if last.apart_m(mark := self._mark(number)) <= SAME_SPOT_M
            and all(doubt_m(each, mark, 0) is None for each in trace.neighbours)
        ]

    def trace_of(self, place: Place, *, apart_from: Iterable[str] = ()) -> PlaceTrace:
        """`apart_from` are further ids under which the index has this very place."""
        mark, own_ids = Mark.of(place), {place.id, *apart_from}
        near = [self._mark(each) for each in self._near(mark)]
        alike = [
            (names, mark.apart_m(each), each.ids, each)
            for each in near
            if each.ids[0] not in own_ids
            if (names := mark.compare_names(each)) != Names.UNLIKE
            or _could_inherit_the_id(mark, each)
        ]
        branches = [e for e in self._named.get(place.name.casefold(), ()) if e.id not in own_ids]
        apart_m = straight_line_m(
            place.lat, place.lon, [each.lat for each in branches], [each.lon for each in branches]
        )
        neighbours = tuple(each[-1] for each in sorted(alike, key=lambda each: each[:3]))
        reach_m = float(np.min(apart_m / 2, initial=SAME_CITY_M))
        return PlaceTrace((mark,), neighbours[:NEIGHBOURS_KEPT], round(reach_m))

    def _find(self, trace: PlaceTrace) -> list[int]:
        candidates = {number for mark in trace.sightings for number in self._near(mark)}
        ids = {id for mark in trace.sightings for id in mark.ids}
        candidates |= {self._numbers[id] for id in ids if id in self._numbers}
        claims = []
        for number in candidates:
            if (doubt := trace.doubt_m(self._mark(number))) is not None:
                claims.append(Claim(doubt, SOUGHT, number))
        if not claims:
            return []
        for claimant, neighbour in enumerate(trace.neighbours):
            for number in candidates:
                if (doubt := doubt_m(neighbour, self._mark(number), 0)) is not None:
                    claims.append(Claim(doubt, claimant, number))
        found = left_to_the_sought(claims)
        return found[:1] + [each for each in found[1:] if self._is_copy(trace, each)]

    def _is_copy(self, trace: PlaceTrace, number: int) -> bool:
        mark = self._mark(number)
        return any(
            (names == Names.SAME and each.apart_m(mark) <= SAME_SPOT_M)
            or (len(each.ids) > 1 and mark.ids[0] in each.ids)
            for each in trace.sightings
            if (names := each.compare_names(mark)) != Names.UNLIKE
        )

    def _mark(self, number: int) -> Mark:
        if number not in self._marks:
            self._marks[number] = Mark.of(self.places[number])
        return self._marks[number]

    def _near(self, mark: Mark) -> list[int]:
        return list(self._tree.query_ball_point(on_sphere_m(mark.lat, mark.lon)[0], SAME_ADDRESS_M))

    @cached_property
    def _tree(self) -> Any:
        from scipy.spatial import KDTree

        return KDTree(on_sphere_m([p.lat for p in self.places], [p.lon for p in self.places]))

    @cached_property
    def _numbers(self) -> dict[str, int]:
        numbers = {id: n for n, place in enumerate(self.places) for id in place.other_ids}
        return numbers | {place.id: number for number, place in enumerate(self.places)}

    @cached_property
    def _named(self) -> dict[str, list[Place]]:
        named = defaultdict(list)
        for place in self.places:
            named[place.name.casefold()].append(place)
        return named


def _could_inherit_the_id(mark: Mark, other: Mark) -> bool:
    """Whether the other would pass for this place renamed, if it were given its id."""
    is_near = abs(mark.lat - other.lat) * METRES_PER_DEGREE <= SAME_SPOT_M
    return (is_near and mark.apart_m(other) <= SAME_SPOT_M) or "" != mark.street == other.street
