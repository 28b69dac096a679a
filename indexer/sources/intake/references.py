"""Finding the place that a review means, by its id or else by its name and address."""

from collections import ChainMap, defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from indexer import values
from indexer.geometry import METRES_PER_DEGREE, straight_line_m
from indexer.records import Place
from indexer.sources.intake.collector import MAX_CLAIMS, Claim, Reference
from indexer.sources.rows import names
from indexer.sources.rows.positions import is_rounded

UNKNOWN_PLACE = "unknown place"
AMBIGUOUS_PLACE = "ambiguous place"
WRONG_NAME = "id and name disagree"
PLACE_REJECTED = "its place was rejected"
NEARBY_M = 200
SAME_DOOR_M = 10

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
        shared_ids: Mapping[str, Sequence[Claim]] | None = None,
    ) -> None:
        self._read_places, self._known_places = places, known_places
        self._known_ids, self._shared_ids = known_ids, shared_ids or {}
        self._read_ids = _current_ids(places)

    def find(self, reference: Reference, *, may_name_person: bool = False) -> str | NoMatch:
        """The id that the place now has. A name that may be a person's never overrules an id."""
        if reference.id in self._shared_ids:
            return self._among_claims(reference)
        if not reference.id:
            found = self._by_name(reference)
            # A column headed "place" may hold ids as well as names.
            is_id = isinstance(found, NoMatch) and reference.name not in self._shared_ids
            return self._all_ids.get(reference.name, found) if is_id else found
        if current := self._by_id(reference.id):
            is_named = reference.name and not may_name_person
            return self._checked(current, reference) if is_named else current
        # The id may be another provider's, but a name alone may be another branch's.
        return self._by_name(reference) if _is_described(reference) else NoMatch(UNKNOWN_PLACE)

    def _by_id(self, id: str) -> str | None:
        if current := self._read_ids.get(id):
            return current
        if id in self._known_ids:
            return id
        if current := self._all_ids.get(id):
            return current
        padded = self._by_number.get(values.unpadded(id), ())
        return next(iter(padded)) if len(padded) == 1 else None

    def _checked(self, current: str, reference: Reference) -> str | NoMatch:
        """The place that the id gives, unless the review's name for it says otherwise."""
        place = self._read_by_id.get(current) or self._indexed_by_id.get(current)
        if place is None or self._is_called(place, reference):
            return current
        if _is_described(reference):
            if not isinstance(found := self._by_name(reference), NoMatch):
                return found
            if _keys(reference.name)[0] not in self._named and _is_at(place, reference):
                return current  # It has been renamed.
        return NoMatch(WRONG_NAME, f"the id is that of {place.name}")

    def _is_called(self, place: Place, reference: Reference) -> bool:
        name, its_names = reference.name, (place.name, *place.other_names)
        similarity = max(names.name_similarity(each, name) for each in its_names)
        if similarity == names.SAME or name == reference.id:
            return True
        # A name that is only close is not this place's if it is exactly another's.
        is_close = similarity > 0 or any(_is_within(each, name) for each in its_names)
        return is_close and _keys(name)[0] not in self._named

    def _among_claims(self, reference: Reference) -> str | NoMatch:
        """Which of the places that were given one id a review means."""
        claims = self._shared_ids[reference.id]
        places = [claim.listing.place for claim in claims]
        if reference.name and len(claims) <= MAX_CLAIMS:
            key = names.name_key(reference.name)
            called = [each for each in places if names.name_key(each.name) == key] or [
                each for each in places if self._is_called(each, reference)
            ]
            fitting = called if len(called) == 1 else _fitting(called, reference)
            if len(fitting) == 1:
                is_kept = any(each.is_kept and each.listing.place is fitting[0] for each in claims)
                current = self._read_ids.get(fitting[0].id) if is_kept else None
                return current or NoMatch(PLACE_REJECTED)
            if fitting:
                return NoMatch(AMBIGUOUS_PLACE, "several places have this id and name")
        if _is_described(reference):
            return self._by_name(reference)
        return NoMatch(AMBIGUOUS_PLACE, "this id was given to different places")

    @cached_property
    def _read_by_id(self) -> dict[str, Place]:
        return {place.id: place for place in self._read_places}

    @cached_property
    def _indexed_by_id(self) -> dict[str, Place]:
        return {place.id: place for place in self._indexed_places}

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


def _is_described(reference: Reference) -> bool:
    return bool(reference.name and (reference.address or reference.position))


def _is_at(place: Place, reference: Reference) -> bool:
    if names.house_number(reference.address):
        return names.same_address(place.address, reference.address)
    position = reference.position
    return bool(position and straight_line_m(*position, place.lat, place.lon) <= SAME_DOOR_M)


def _is_within(ours: str, theirs: str) -> bool:
    """As "Downtown" is within "Acme Coffee Downtown"."""
    our_words, their_words = set(names.core_words(ours)), set(names.core_words(theirs))
    return our_words <= their_words or their_words <= our_words


def _is_shortened(ours: str, theirs: str) -> bool:
    return names.name_similarity(ours, theirs) >= names.SAME_BUT_GENERIC_WORDS


def _fitting(places: list[Place], reference: Reference) -> list[Place]:
    """Those that the review's position and address do not rule out."""
    if reference.position and places:
        apart_m = straight_line_m(
            *reference.position, [each.lat for each in places], [each.lon for each in places]
        )
        limit_m = min(NEARBY_M, 2 * apart_m.min() + SAME_DOOR_M)
        places = [each for each, metres in zip(places, apart_m, strict=True) if metres <= limit_m]
        if len(places) == 1:
            # A rounded position may land on any branch.
            is_elsewhere = is_rounded(reference.position) and names.addresses_differ(
                places[0].address, reference.address
            )
            return [] if is_elsewhere else places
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
