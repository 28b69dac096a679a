"""A snapshot's gazetteer, and its rows as matches."""

from dataclasses import replace
from typing import Any

from indexer.addresses import tables
from indexer.addresses.gazetteer import BUNDLE, Gazetteer, Locality
from indexer.arrays import Array
from indexer.countries import house_name
from indexer.geometry import Box
from indexer.records import Position
from indexer.streets.weights import UNITS_PER_DEGREE
from search_app.answers import LocationKind
from search_app.dataset.snapshot import Snapshot
from search_app.geocoding.matches import Match

# By level. Of several things with one name, people mostly mean the town, then the street.
KINDS: tuple[LocationKind, ...] = (
    "postcode", "district", "district", "town", "county", "state", "country", "street",
)  # fmt: skip
PROMINENCE = (0.6, 0.5, 0.75, 1.25, 0.5, 0.6, 1.0, 0.7)
# A street known only from addresses, as a hamlet's name often is.
WITHOUT_A_WAY = 0.4


def gazetteer_of(snapshot: Snapshot) -> Gazetteer:
    return snapshot.cached(_gazetteer)


def _gazetteer(snapshot: Snapshot) -> Gazetteer:
    if (folder := snapshot.generation.folder(BUNDLE)) is not None:
        return Gazetteer.load(folder)
    # The first release stored no addresses, but its street graph has names.
    from indexer.addresses.build import build_gazetteer

    return build_gazetteer([], snapshot.generation.streets())


def entry_match(gazetteer: Gazetteer, row: int, language: str | None, **fields: Any) -> Match:
    entry, entries = gazetteer.entry(row), gazetteer.entries
    south, west, north, east = (entries.box[row] / UNITS_PER_DEGREE).tolist()
    is_street = entry.level == tables.STREET
    is_guess = not is_street and entries.certainty[row] == tables.GUESSED
    match = Match(
        kind=KINDS[entry.level],
        name=entry.name(language),
        position=gazetteer.position(row),
        prominence=WITHOUT_A_WAY if is_street and not entry.osm else PROMINENCE[entry.level],
        street=entry.name(language) if is_street else None,
        locality=locality_of(gazetteer, entries.zone[row], language),
        box=None if is_guess else Box(west, south, east, north),
        entry=row,
        osm=entry.osm,
        tag=entry.tag,
    )
    return replace(match, **fields) if fields else match


def house_match(gazetteer: Gazetteer, row: int, language: str | None, **fields: Any) -> Match:
    houses = gazetteer.houses
    street = gazetteer.entry(int(houses.street[row])).name(language)
    locality = locality_of(gazetteer, houses.zone[row], language)
    number = gazetteer.number_texts.at(houses.number[row]).decode()
    return Match(
        kind="house",
        name=house_name(street, number, locality.country_code),
        position=house_position(gazetteer, row),
        prominence=PROMINENCE[tables.STREET],
        street=street,
        housenumber=number,
        interpolated=bool(houses.carrier[row] == tables.INTERPOLATED),
        locality=locality,
        osm=tables.osm_id(int(houses.osm[row])),
        tag=("place", "house"),
        **fields,
    )


def house_position(gazetteer: Gazetteer, row: int) -> Position:
    return Position(*(gazetteer.houses.point[row] / UNITS_PER_DEGREE).tolist())


def segments_of(gazetteer: Gazetteer, match: Match) -> Array:
    """Their rows. Only a street has any, and not one that is known from its houses alone."""
    segments = gazetteer.segments
    first, last = (0, 0) if match.entry is None else segments.first_of_entry[match.entry :][:2]
    return segments.by_entry[first:last]


def locality_of(gazetteer: Gazetteer, zone: int, language: str | None) -> Locality:
    return gazetteer.locality(tuple(gazetteer.entries.zones[zone].tolist()), language)
