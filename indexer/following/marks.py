"""What is remembered of a place, and how unlike two such marks are.

Marks are stored, so the way that names are turned into fingerprints must not change.
"""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import Self

from indexer import values
from indexer.geometry import straight_line_m
from indexer.kinds.groups import could_be_one_place
from indexer.records import Place
from indexer.sources.rows.names import address_words, core_words, house_number, name_key

SAME_SPOT_M = 15.0
NEXT_DOOR_M = 30.0
SAME_STREET_M = 100.0
SAME_ADDRESS_M = 200.0
NAMES_KEPT = 4
SHORTEST_MISSPELT_WORD = 5  # "Rosa" is no slip for "Roma"

# The map never gives an id out twice, and a derived one is made from the name and position.
_LASTING_ID = re.compile(r"osm-[nwr]\d+|p-[0-9a-f]{16}(-[0-9a-f]{4})?")
_SPELT_EITHER_WAY = re.compile(r"(?<=[aou])e|([a-z])(?=\1)")


class Names(IntEnum):
    """How two names compare. Each value is the distance in metres that is as much of a doubt."""

    SAME = 0
    RESPELT = 20
    EXTENDED = 40
    UNLIKE = 60


_WITHIN_M = {Names.SAME: SAME_STREET_M, Names.RESPELT: 60.0, Names.EXTENDED: SAME_SPOT_M}


@dataclass(frozen=True, slots=True, kw_only=True)
class Mark:
    """A place as it was once seen. Its names and address are there only as fingerprints."""

    ids: tuple[str, ...]
    lat: float
    lon: float
    categories: tuple[str, ...]
    names: tuple[str, ...]
    spellings: tuple[str, ...]  # of the telling words together, also with any one letter missing
    words: tuple[str, ...]  # the telling words
    house: str
    street: str

    @classmethod
    def of(cls, place: Place) -> Self:
        # Every bench has the same label, so only its position tells one from the next.
        name = values.digest(place.name, place.lat, place.lon) if place.unnamed else place.name
        names = (name, *place.other_names)[:NAMES_KEPT]
        house, street = house_number(place.address), address_words(place.address.partition(",")[0])
        spellings, words = _fingerprints(name)
        return cls(
            ids=(place.id, *place.other_ids),
            lat=place.lat,
            lon=place.lon,
            categories=place.categories,
            names=tuple(_fingerprint(name_key(each)) for each in names),
            spellings=spellings,
            words=words,
            house=house and _fingerprint(house),
            street=house and _fingerprint(*sorted(street)),
        )

    def apart_m(self, other: "Mark") -> float:
        if (self.lat, self.lon) == (other.lat, other.lon):
            return 0.0
        return float(straight_line_m(self.lat, self.lon, other.lat, other.lon))

    def compare_names(self, other: "Mark") -> Names:
        if not set(self.names).isdisjoint(other.names):
            return Names.SAME
        ours, theirs = set(self.words), set(other.words)
        if ours == theirs or not set(self.spellings).isdisjoint(other.spellings):
            return Names.RESPELT
        return Names.EXTENDED if ours < theirs or theirs < ours else Names.UNLIKE


def doubt_m(ours: Mark, theirs: Mark, reach_m: float) -> float | None:
    """How unlike two sightings of one place are, or None if they are of two places.

    An id alone proves nothing, since files are numbered afresh. Under its id a place may take
    another name, or move as far as `reach_m`, but not both.
    """
    shared_ids = set(ours.ids).intersection(theirs.ids)
    names = ours.compare_names(theirs)
    if names == Names.UNLIKE and not shared_ids:
        return None
    apart_m = ours.apart_m(theirs)
    is_same_address = bool(ours.street) and ours.street == theirs.street
    is_other_house = bool(ours.house and theirs.house) and ours.house != theirs.house
    if any(map(_LASTING_ID.fullmatch, shared_ids)):
        return 0.0
    if shared_ids and names == Names.UNLIKE:
        within_m = SAME_STREET_M if is_same_address else -1 if is_other_house else SAME_SPOT_M
    elif shared_ids:
        within_m = max(SAME_ADDRESS_M, 0 if names == Names.EXTENDED else reach_m)
    elif not could_be_one_place(ours.categories, theirs.categories):
        within_m = SAME_SPOT_M if names == Names.SAME else -1
    elif is_other_house:
        within_m = SAME_SPOT_M if names < Names.EXTENDED else -1
    else:
        within_m = (
            SAME_ADDRESS_M if is_same_address and names < Names.EXTENDED else _WITHIN_M[names]
        )
    if apart_m > within_m:
        return None
    # The id counts for little: enough to tell twins apart, but not two shops side by side.
    return apart_m + names + NEXT_DOOR_M * is_other_house + (0 if shared_ids else 2)


@lru_cache(maxsize=4096)
def _fingerprints(name: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    # "Müller", "Mueller" and "Muler" come out alike.
    words = [_SPELT_EITHER_WAY.sub("", word) for word in core_words(name[:100])] or [name]
    spellings = {"".join(words)}
    for number, word in enumerate(words):
        if len(word) >= SHORTEST_MISSPELT_WORD and word.isalpha():
            before, after = "".join(words[:number]), "".join(words[number + 1 :])
            spellings |= {before + word[:at] + word[at + 1 :] + after for at in range(len(word))}
    return tuple(sorted(map(_fingerprint, spellings))), tuple(sorted({*map(_fingerprint, words)}))


def _fingerprint(*parts: str) -> str:
    return values.digest(*parts)[:8]
