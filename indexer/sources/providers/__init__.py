"""Records from GeoJSON and from data providers, each made into plain rows with our names."""

from collections.abc import Callable, Iterator
from typing import Any

from indexer.sources.files import Record
from indexer.sources.json_records import LIST_MEMBERS
from indexer.sources.providers import foursquare, google, overpass, overture, own, yelp
from indexer.sources.providers.nested import dig, objects

MAX_DEPTH = 4

# Each reader returns None for a record that is not its provider's.
_READERS: tuple[tuple[str, Callable[[Record], Record | None]], ...] = (
    ("export", own.exported),
    ("google", google.place),
    ("google", google.new_place),
    ("takeout", google.takeout_review),
    ("osm", overpass.place),
    ("overture", overture.place),
    ("foursquare", foursquare.place),
    ("foursquare", foursquare.venue),
    ("yelp", yelp.business),
    ("yelp", yelp.review),
)
# These stay whole: their readers know what is in them.
_NOT_FLATTENED = frozenset({"geometry", "hours", "opening_hours"})


def is_plain(record: Record) -> bool:
    """The quick answer for most rows: nothing is nested."""
    kinds = set(map(type, record.values()))
    return dict not in kinds and list not in kinds and own.VERSION_FIELD not in record


def plain_rows(record: Record, depth: int = 0) -> Iterator[tuple[str, Record]]:
    """The places or reviews in a record, each with its provider's name, or "" if none is known."""
    inner = _wrapped(record) if depth < MAX_DEPTH else None
    if inner is not None:
        for each in inner:
            yield from plain_rows(each, depth + 1)
        return
    if record.get("type") == "Feature":
        properties = record.get("properties")
        identity = {"id": record["id"]} if "id" in record else {}
        record = (
            identity
            | (properties if isinstance(properties, dict) else {})
            | {"geometry": record.get("geometry")}
        )
        if dig(record, "geometry", "coordinates"):  # the geometry is what a GIS shows and edits
            record = {key: value for key, value in record.items() if key not in ("lat", "lon")}
    for provider, read in _READERS:
        if (row := read(record)) is not None:
            yield provider, row
            return
    yield "", flattened(record)


def _wrapped(record: Record) -> list[Record] | None:
    """What an API's answer holds, without the envelope."""
    if "name" in record and record.get("type") != "FeatureCollection":
        return None
    for key in ("result", "response", "venue"):
        if isinstance(record.get(key), dict) and "text" not in record:
            return [record[key]]
    for key in (*LIST_MEMBERS, "groups", "candidates"):
        if isinstance(record.get(key), list):
            return objects(record[key])
    if isinstance(record.get("reviews"), list) and record.keys() <= {
        "reviews",
        "total",
        "possible_languages",
    }:
        return objects(record["reviews"])
    return None


def flattened(record: Record, prefix: str = "", depth: int = 0) -> Record:
    """Nested values under their paths, so that an owner's name is never taken for the place's."""
    flat: dict[str, Any] = {}
    for key, value in record.items():
        if not isinstance(value, dict) or key in _NOT_FLATTENED or value.get("type") == "Point":
            flat[f"{prefix}{key}"] = value
        elif depth < MAX_DEPTH:
            flat |= flattened(value, f"{prefix}{key}.", depth + 1)
    return flat
