"""Finding the place that a review means, by its id or else by its name and address."""

from collections import ChainMap, defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from indexer import values
from indexer.geometry import METRES_PER_DEGREE, straight_line_m
from indexer.records import Place
from indexer.sources.intake.collector import Reference
from indexer.sources.rows import names

UNKNOWN_PLACE = "unknown place"
AMBIGUOUS_PLACE = "ambiguous place"
NEARBY_M = 200

_Key = tuple[str, str]


class NoMatch(NamedTuple):
    cause: str
    detail: str = ""


class _Namesakes:
    """The places of one name. A chain has thousands, and a review is compared with only a few."""

    __slots__ = ("_buckets", "places")

    def __init__(self) -> None:
        self.places: list[Place] = []
        self._buckets: dict[str | int, list[Place]] | None = None

    def candidates(self, reference: Reference) -> list[Place]:
        if len(self.places) < 10:
            return self.places
        if self._buckets is None:
            self._buckets = defaultdict(list)
            for place in self.places:
                self._buckets[names.house_number(place.address)].append(place)
                self._buckets[_band(place.lat)].append(place)
        wanted: Sequence[str | int]
        if reference.position:
            wanted = [_band(reference.position.lat) + step for step in (-1, 0, 1)]
        elif number := names.house_number(reference.address):
            wanted = [number, ""]
        else:
            return self.places
        return [place for bucket in wanted for place in self._buckets.get(bucket, ())]


def _band(lat: float) -> int:
    return int(lat * METRES_PER_DEGREE // NEARBY_M)


class PlaceFinder:
    """`known_places` is called only if some review needs more than `known_ids` to be placed."""

    def __init__(
        self,
        places: Sequence[Place],
        known_places: Callable[[], Iterable[Place]],
        known_ids: Container[str],
        shared_ids: Collection[str] = (),
    ) -> None:
        self._read_places, self._known_places = places, known_places
        self._known_ids, self._shared_ids = known_ids, shared_ids
        self._read_ids = _current_ids(places)

    def find(self, reference: Reference) -> str | NoMatch:
        """The id that the place now has."""
        if reference.id in self._shared_ids:
            if reference.name:
                return self._by_name(reference)
            return NoMatch(AMBIGUOUS_PLACE, "two files give this id to different places")
        if not reference.id:
            found = self._by_name(reference)
            # A column headed "place" may hold ids as well as names.
            is_id = isinstance(found, NoMatch) and reference.name not in self._shared_ids
            return self._all_ids.get(reference.name, found) if is_id else found
        if current := self._read_ids.get(reference.id):
            return current
        if reference.id in self._known_ids:
            return reference.id
        if current := self._all_ids.get(reference.id):
            return current
        if len(padded := self._by_number.get(values.unpadded(reference.id), ())) == 1:
            return next(iter(padded))
        # The id may be another provider's, but a name alone may be another branch's.
        is_described = reference.name and (reference.address or reference.position)
        return self._by_name(reference) if is_described else NoMatch(UNKNOWN_PLACE)

    @cached_property
    def _indexed_places(self) -> list[Place]:
        return [place for place in self._known_places() if place.id not in self._read_ids]

    @cached_property
    def _all_ids(self) -> Mapping[str, str]:
        return ChainMap(self._read_ids, _current_ids(self._indexed_places))

    @cached_property
    def _by_number(self) -> dict[str, set[str]]:
        """The places by their ids as a spreadsheet would leave them, without leading zeros."""
        found = defaultdict(set)
        for id, current in self._all_ids.items():
            if id.isdecimal() and id not in self._shared_ids:
                found[values.unpadded(id)].add(current)
        return found

    @cached_property
    def _named(self) -> dict[_Key, _Namesakes]:
        named: dict[_Key, _Namesakes] = defaultdict(_Namesakes)
        for place in sorted((*self._read_places, *self._indexed_places), key=lambda each: each.id):
            exact, _, loose = _keys(place.name)
            for key in {exact, loose, *(_keys(name)[1] for name in place.other_names)}:
                named[key].places.append(place)
        return named

    def _by_name(self, reference: Reference) -> str | NoMatch:
        elsewhere: list[Place] = []
        for key in _keys(reference.name):
            if (namesakes := self._named.get(key)) is None:
                continue
            candidates = namesakes.candidates(reference)
            if key[0] == "core":
                candidates = [
                    each for each in candidates if _is_shortened(each.name, reference.name)
                ]
            fitting = _fitting(candidates, reference)
            if len(fitting) == 1:
                return fitting[0].id
            if fitting:
                return NoMatch(AMBIGUOUS_PLACE, f"could be {_listing(fitting)}")
            elsewhere = elsewhere or namesakes.places
        return NoMatch(UNKNOWN_PLACE, f"does not fit {_listing(elsewhere)}" if elsewhere else "")


def _current_ids(places: Sequence[Place]) -> dict[str, str]:
    """Each id that a place has or once had, with the one it has now."""
    current = {id: place.id for place in places for id in place.other_ids}
    current.update((place.id, place.id) for place in places)
    return current


def _keys(name: str) -> tuple[_Key, _Key, _Key]:
    """The ways to look a name up, the strictest first."""
    key = names.name_key(name)
    return ("name", key), ("other name", key), ("core", "".join(names.core_words(name)) or name)


def _is_shortened(ours: str, theirs: str) -> bool:
    return names.name_similarity(ours, theirs) >= names.SAME_BUT_GENERIC_WORDS


def _fitting(places: list[Place], reference: Reference) -> list[Place]:
    """Those that the review's position and address do not rule out."""
    if reference.position and places:
        apart_m = straight_line_m(
            *reference.position, [each.lat for each in places], [each.lon for each in places]
        )
        limit_m = min(NEARBY_M, 2 * apart_m.min() + 10)
        places = [each for each, metres in zip(places, apart_m, strict=True) if metres <= limit_m]
        if len(places) == 1:
            return places
    if not reference.address:
        return places
    at_address = [each for each in places if names.same_address(each.address, reference.address)]
    return at_address or [
        each
        for each in places
        if not names.house_number(each.address) and not _contradicts(each, reference)
    ]


def _contradicts(place: Place, reference: Reference) -> bool:
    return bool(place.address) and names.address_words(place.address).isdisjoint(
        names.address_words(reference.address)
    )


def _listing(places: Sequence[Place]) -> str:
    shown = (f"{each.id} ({each.address})" if each.address else each.id for each in places[:5])
    return " or ".join(shown) + (f" or {len(places) - 5:,} more" if len(places) > 5 else "")
