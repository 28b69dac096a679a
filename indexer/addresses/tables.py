"""The gazetteer's arrays.

An *entry* is anything with a name: the areas first, then the streets. A *zone* is one combination
of areas, with a column for each level. Points are lat, lon in units of a ten-millionth of a degree.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from indexer.arrays import Array, starts_of

# The levels of areas, smallest first, and the one further kind of entry.
POSTCODE, NEIGHBOURHOOD, DISTRICT, TOWN, COUNTY, STATE, COUNTRY, STREET = range(8)
LEVELS = COUNTRY + 1
NONE = -1
# How an area's shape is known. A guess is a circle round a point, or a hull round its houses.
MAPPED, CLIPPED, GUESSED, UNKNOWN = range(4)
# What carries a house number. Of several with one address, the first of these stands for it.
BUILDING, BARE_POINT, TENANT, INTERPOLATED = range(4)
FOOTPRINT_UNITS_PER_DEGREE = 1e6
LONGEST_SEGMENT_M = 100


@dataclass(frozen=True, slots=True)
class Entry:
    level: int
    names: Mapping[str, str]  # by the map's key: "name", "name:en", "alt_name"
    osm: str = ""  # such as "w123"
    tag: tuple[str, str] = ("", "")  # the one that says what it is
    codes: tuple[str, ...] = ()  # further spellings, such as a country's "DE"

    def name(self, language: str | None = None) -> str:
        return self.names.get(f"name:{language}") or self.names["name"]

    def all_names(self) -> list[str]:
        listed = (each.strip() for names in self.names.values() for each in names.split(";"))
        return list(dict.fromkeys(filter(None, (self.name(), *listed, *self.codes))))


class Blobs(NamedTuple):
    first_byte: Array
    content: Array

    @classmethod
    def of(cls, blobs: Iterable[bytes]) -> Self:
        listed = list(blobs)
        return cls(starts_of(map(len, listed)), np.frombuffer(b"".join(listed), np.uint8))

    def at(self, row: int) -> bytes:
        return self.content[self.first_byte[row] : self.first_byte[row + 1]].tobytes()


class Entries(NamedTuple):
    level: Array
    point: Array
    box: Array  # south, west, north, east
    zone: Array
    certainty: Array  # by area
    within: Array  # sorted pairs of an entry and an area that it lies in, at least in part
    zones: Array


class Houses(NamedTuple):
    """In the order of their cells."""

    cell: Array
    point: Array
    street: Array
    number: Array  # a row of the numbers' texts
    zone: Array
    carrier: Array
    osm: Array  # see `osm_code`
    first_corner: Array
    corner: Array  # lat, lon from the house's point, in footprint units


class Numbers(NamedTuple):
    key: Array  # sorted pairs of a street and a number's code
    house: Array
    is_part: Array  # of a list or a range


class Segments(NamedTuple):
    """Short straight pieces of the streets, in the order of their cells."""

    cell: Array
    ends: Array  # [segment, end, lat or lon]
    street: Array
    first_of_entry: Array  # into `by_entry`
    by_entry: Array


class MainTags(NamedTuple):
    """What each named object of the map is, for clients that ask by tag."""

    osm: Array  # sorted
    tag: Array  # a row of the tags' texts


def pairs(high: Array | int, low: Array | int) -> Array:
    """Two numbers in one, which sorts by the first."""
    return np.asarray(np.asarray(high, np.int64) << 32 | low)


def osm_code(kind: str, id: int) -> int:
    return id * 4 + "nwr".index(kind)


def osm_id(code: int) -> str:
    return f"{'nwr'[code % 4]}{code // 4}"
