"""Records from GeoJSON and from data providers, each made into plain rows with our names.

A provider's nested record has a reader, which builds the row. Its flat table has a `Dialect`.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from indexer.sources.formats.files import Record
from indexer.sources.formats.json_records import LIST_MEMBERS
from indexer.sources.providers import (
    apify,
    foursquare,
    google,
    outscraper,
    overpass,
    overture,
    own,
    tagged,
    yelp,
)
from indexer.sources.providers.nested import MAX_DEPTH, dig, objects
from indexer.sources.rows.dialects import PLAIN, Dialect, Header

# Each reader returns None for a record that is not its provider's.
_READERS: tuple[tuple[str, Callable[[Record], Record | None]], ...] = (
    ("export", own.exported),
    ("yelp", yelp.dataset_business),
    ("google", google.place),
    ("google", google.new_place),
    ("takeout", google.takeout_review),
    ("takeout", google.business_review),
    ("osm", overpass.place),
    ("overture", overture.place),
    ("foursquare", foursquare.place),
    ("foursquare", foursquare.venue),
    ("yelp", yelp.business),
    ("yelp", yelp.review),
)
# Each returns None for a table that is not its provider's.
_DIALECTS = (
    apify.dialect,
    outscraper.dialect,
    yelp.dialect,
    foursquare.dialect,
    google.dialect,
    tagged.dialect,
)
# An API may wrap its records in an envelope, which has none of these keys.
_OF_A_ROW = frozenset({"text", "lat", "latitude", "geometry", "location", "coordinates"})
_MAYBE_A_ROW = frozenset({"id", "name", "reviews", "tips", "categories"})
_BESIDE_REVIEWS = frozenset(
    {"reviews", "total", "possible_languages", "averageRating", "totalReviewCount", "nextPageToken"}
)
_NESTED = frozenset({dict, list})
# These stay whole: their readers know what is in them.
_NOT_FLATTENED = frozenset({"geometry", "hours", "opening_hours"})


def dialect_of(names: Sequence[str]) -> Dialect:
    """Whose table has these columns. Unlike a provider's record, it may have its owner's too."""
    header = Header(names)
    return next(filter(None, (dialect(header) for dialect in _DIALECTS)), PLAIN)


def is_plain(record: Record) -> bool:
    """The quick answer for most rows: nothing is nested."""
    is_flat = _NESTED.isdisjoint(map(type, record.values()))
    return is_flat and own.VERSION_FIELD not in record and "attributes" not in record


def plain_rows(
    record: Record, named: Mapping[str, str] | None = None, depth: int = 0
) -> Iterator[tuple[str, Record]]:
    """The places or reviews in a record, each with its provider's name, or "" if none is known.

    `named` are further fields to take from a provider's record, each with its path there.
    """
    inner = _wrapped(record) if depth < MAX_DEPTH else None
    if inner is not None:
        for each in inner:
            yield from plain_rows(each, named, depth + 1)
        return
    if "properties" in record and "geometry" in record:  # a GeoJSON feature
        properties = record.get("properties")
        identity = {"id": record["id"]} if "id" in record else {}
        record = (
            identity
            | (properties if isinstance(properties, dict) else {})
            | {"geometry": record["geometry"]}
        )
        if dig(record, "geometry", "coordinates"):  # the geometry is what a GIS shows and edits
            record = {key: value for key, value in record.items() if key not in ("lat", "lon")}
    for provider, read in _READERS:
        if (row := read(record)) is not None:
            if named:
                flat = flattened(record)
                row = row | {field: flat[path] for field, path in named.items() if path in flat}
            yield provider, row
            return
    yield "", flattened(record)


def _wrapped(record: Record) -> list[Record] | None:
    """What an API's answer holds, without the envelope."""
    if not _OF_A_ROW.isdisjoint(record):
        return None
    for key in ("result", "response", "venue"):
        if isinstance(record.get(key), dict) and "name" not in record:
            return [record[key]]
    for key, inner in record.items():
        if key == "features" and inner == [] and record.get("type") != "FeatureCollection":
            continue  # a place that has none
        if isinstance(inner, list) and all(isinstance(each, dict) for each in inner):
            # Such as {"city": "Porto", "restaurants": [{"name": ...}]}.
            is_list_of_places = inner and "name" in inner[0] and _MAYBE_A_ROW.isdisjoint(record)
            if key in (*LIST_MEMBERS, "groups", "candidates") or is_list_of_places:
                return inner
    if record.keys() <= _BESIDE_REVIEWS and isinstance(record.get("reviews"), list):
        return objects(record["reviews"])
    return None


def flattened(record: Record, prefix: str = "", depth: int = 0) -> Record:
    """Nested values under their paths, so that an owner's name is never taken for the place's."""
    flat: dict[str, Any] = {}
    for key, value in record.items():
        if not isinstance(value, dict) or key in _NOT_FLATTENED or value.get("type") == "Point":
            flat[f"{prefix}{key}"] = value
            if isinstance(value, list) and len(value) == 2:  # for --column lat=position.0
                flat |= {f"{prefix}{key}.{index}": part for index, part in enumerate(value)}
        elif depth < MAX_DEPTH:
            flat |= flattened(value, f"{prefix}{key}.", depth + 1)
    return flat
