"""Saved answers of Foursquare's Places API and of its older Venues API, and its OS Places."""

from typing import Any

from indexer import values
from indexer.kinds.feature_rules import features_of_attributes
from indexer.sources.formats.files import Record
from indexer.sources.providers.nested import dig, elements, features_in, joined, objects
from indexer.sources.rows import schedules
from indexer.sources.rows.dialects import Dialect, Header
from indexer.sources.rows.features import KNOWN


def dialect(header: Header) -> Dialect | None:
    spellings = {"place_id": "fsqplaceid fsqid", "categories": "fsqcategorylabels"}
    return Dialect(spellings=spellings) if header.named(" ".join(spellings.values())) else None


def place(record: Record) -> Record | None:
    location = record.get("location")
    if not record.keys() & {"fsq_id", "fsq_place_id"} or not (
        isinstance(location, dict) or "geocodes" in record
    ):
        return None
    point = dig(record, "geocodes", "main") or record
    entries = [
        (entry.get("day"), entry.get("open"), entry.get("close"))
        for entry in objects(dig(record, "hours", "regular"))
    ]
    return {
        "id": record.get("fsq_place_id") or record.get("fsq_id"),
        "name": record.get("name"),
        "lat": dig(point, "latitude"),
        "lon": dig(point, "longitude"),
        "address": dig(location, "formatted_address")
        or joined(*(dig(location, part) for part in ("address", "locality", "postcode"))),
        "categories": record.get("categories"),
        "description": record.get("description"),
        "rating": _of_ten(record.get("rating")),
        "rating_count": dig(record, "stats", "total_ratings"),
        "price": record.get("price"),
        "opening_hours": schedules.from_clock_times(entries, monday=1),
        "website": record.get("website"),
        "phone": record.get("tel"),
        "photo": _photo(next(iter(objects(record.get("photos"))), None)),
        "brand": next((each.get("name") for each in objects(record.get("chains"))), None),
        "postcode": dig(location, "postcode"),
        "district": next(iter(elements(dig(location, "neighborhood"))), None),
        "city": dig(location, "locality"),
        KNOWN: features_in(record, ["features", "attributes"]),
        "closed": record.get("date_closed") or record.get("closed_bucket") == "VeryLikelyClosed",
        "reviews": record.get("tips"),
    }


def venue(record: Record) -> Record | None:
    location = record.get("location")
    telltales = {"cc", "labeledLatLngs", "formattedAddress"}
    if not isinstance(location, dict) or telltales.isdisjoint(location):
        return None
    groups = objects(dig(record, "tips", "groups"))
    return {
        "id": record.get("id"),
        "name": record.get("name"),
        "lat": location.get("lat"),
        "lon": location.get("lng"),
        "address": joined(*elements(location.get("formattedAddress")))
        or joined(*(location.get(part) for part in ("address", "city", "postalCode"))),
        "categories": record.get("categories"),
        "description": record.get("description"),
        "rating": _of_ten(record.get("rating")),
        "rating_count": record.get("ratingSignals"),
        "price": dig(record, "price", "tier"),
        "website": record.get("url"),
        "phone": dig(record, "contact", "formattedPhone") or dig(record, "contact", "phone"),
        "photo": _photo(record.get("bestPhoto")),
        "postcode": location.get("postalCode"),
        "district": location.get("neighborhood"),
        "city": location.get("city"),
        KNOWN: features_of_attributes(
            # The value is "Yes", "No", or such as "Yes (incl. Visa)" and "Free".
            (
                values.label(item.get("displayName")),
                values.label(item.get("displayValue")).partition(" (")[0],
            )
            for group in objects(dig(record, "attributes", "groups"))
            for item in objects(group.get("items"))
        ),
        "closed": record.get("closed"),
        "reviews": [tip for group in groups for tip in objects(group.get("items"))],
    }


def _photo(photo: Any) -> str | None:
    prefix, suffix = dig(photo, "prefix"), dig(photo, "suffix")
    return f"{prefix}original{suffix}" if prefix and suffix else None


def _of_ten(rating: Any) -> str | None:
    return None if rating is None else f"{values.label(rating)}/10"
