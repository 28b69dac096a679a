"""A generation's addresses, mapped from disk and shared between processes."""

import threading
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Self

import orjson
import shapely

from indexer.addresses import tables
from indexer.addresses.lexicon import Lexicon
from indexer.addresses.tables import (
    NONE,
    Blobs,
    Entries,
    Entry,
    Houses,
    MainTags,
    Numbers,
    Segments,
)
from indexer.addresses.zoning import zones_at
from indexer.arrays import Array, load_facts, load_table, save_facts, save_tables
from indexer.records import Position
from indexer.streets.weights import UNITS_PER_DEGREE

BUNDLE = "addresses"
_TABLES = {
    "entries": Entries,
    "records": Blobs,
    "shapes": Blobs,
    "houses": Houses,
    "number_texts": Blobs,
    "numbers": Numbers,
    "segments": Segments,
    "lexicon": Lexicon,
    "main_tags": MainTags,
    "tag_texts": Blobs,
}


class Locality(NamedTuple):
    """The names of the areas that something lies in."""

    postcode: str | None = None
    neighbourhood: str | None = None
    district: str | None = None
    city: str | None = None
    county: str | None = None
    state: str | None = None
    country: str | None = None
    country_code: str | None = None


@dataclass(frozen=True)
class Gazetteer:
    entries: Entries
    records: Blobs  # by entry, as JSON
    shapes: Blobs  # by area, as WKB
    houses: Houses
    number_texts: Blobs
    numbers: Numbers
    segments: Segments
    lexicon: Lexicon
    main_tags: MainTags
    tag_texts: Blobs  # key=value
    _areas: dict[int, Entry] = field(default_factory=dict)
    # A prepared shape builds its index as it is used, so threads may not share one.
    _prepared: threading.local = field(default_factory=threading.local)

    @property
    def area_count(self) -> int:
        return len(self.entries.certainty)

    def entry(self, row: int) -> Entry:
        if row in self._areas:
            return self._areas[row]
        level, names, osm, tag, codes = orjson.loads(self.records.at(row))
        entry = Entry(level, names, osm, tuple(tag), tuple(codes))
        if row < self.area_count:
            self._areas[row] = entry
        return entry

    def shape(self, area: int) -> shapely.Geometry:
        """In lon, lat."""
        shapes = vars(self._prepared).setdefault("shapes", {})
        if area not in shapes:
            shapes[area] = shapely.from_wkb(self.shapes.at(area))
            shapely.prepare(shapes[area])
        return shapes[area]

    def position(self, entry: int) -> Position:
        return Position(*(self.entries.point[entry] / UNITS_PER_DEGREE).tolist())

    def main_tag(self, osm: str) -> tuple[str, str] | None:
        """The key and value that say what an object such as "n123" is."""
        code, codes = tables.osm_code(osm[0], int(osm[1:])), self.main_tags.osm
        if (row := int(codes.searchsorted(code))) == len(codes) or codes[row] != code:
            return None
        key, _, value = self.tag_texts.at(self.main_tags.tag[row]).decode().partition("=")
        return key, value

    def zones_at(self, degrees: Array) -> Array:
        """For each row of lat and lon, its area at each level, or NONE."""
        entries, count = self.entries, self.area_count
        boxes = entries.box[:count] / UNITS_PER_DEGREE
        return zones_at(degrees, entries.level, entries.certainty, boxes, self.shape)

    def localities_at(self, degrees: Array, language: str | None = None) -> list[Locality]:
        """The district, town, postcode and so on for each row of lat and lon."""
        zones = [tuple(zone) for zone in self.zones_at(degrees).tolist()]
        named = {zone: self.locality(zone, language) for zone in set(zones)}
        return [named[zone] for zone in zones]

    def locality(self, zone: tuple[int, ...], language: str | None = None) -> Locality:
        areas = [None if row == NONE else self.entry(row) for row in zone]
        names = [None if area is None else area.name(language) for area in areas]
        # A neighbourhood with a boundary is surer than a circle round a district's point.
        levels = [each for each in (tables.DISTRICT, tables.NEIGHBOURHOOD) if areas[each]]
        if levels:
            surest = min(
                levels, key=lambda each: self.entries.certainty[zone[each]] >= tables.GUESSED
            )
            names[tables.DISTRICT] = names[surest]
        country = areas[tables.COUNTRY]
        return Locality(*names, *(country.codes[:1] if country else ()))

    def with_fresh_keys(self) -> Self:
        """Keys follow this release's fold and abbreviations, which may be newer than the data."""
        rows = range(len(self.entries.level))
        return replace(self, lexicon=Lexicon.of(map(self.entry, rows)))

    def save(self, folder: Path) -> None:
        save_tables(folder, {name: getattr(self, name) for name in _TABLES})
        save_facts(folder / "addresses.json", {})

    @classmethod
    def load(cls, folder: Path) -> Self:
        load_facts(folder / "addresses.json")
        return cls(**{name: load_table(folder, name, kind) for name, kind in _TABLES.items()})


def record_of(entry: Entry) -> bytes:
    return orjson.dumps((entry.level, entry.names, entry.osm, entry.tag, entry.codes))
