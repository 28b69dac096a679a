"""The Yelp Open Dataset's businesses, and saved answers of Yelp's API.

The data set's reviews and tips are plain rows with usual column names.
"""

import re
from urllib.parse import unquote

from indexer import values
from indexer.sources.formats.files import Record
from indexer.sources.providers.nested import (
    dig,
    elements,
    feature_columns,
    features_in,
    joined,
    leaves,
    objects,
)
from indexer.sources.rows import schedules
from indexer.sources.rows.dialects import Derived, Dialect, Header, path_of
from indexer.sources.rows.features import KNOWN
from indexer.sources.rows.places import address_from


def dialect(header: Header) -> Dialect | None:
    """The data set's businesses as CSV: `attributes` and `hours` in a cell each, or spread out."""
    spellings = {
        "price": "attributesrestaurantspricerange2",
        "wheelchair": "attributeswheelchairaccessible",
    }
    attributes = header.under("attributes")
    is_yelps = header.named("businessid") and (attributes or header.named("hoursmonday"))
    if not is_yelps and not header.named(" ".join(spellings.values())):
        return None
    days = {path_of(name)[1]: name for name in header.under("hours") if len(path_of(name)) == 2}
    whole = header.named("attributes")

    def attribute(field: str, name: str) -> Derived:
        return Derived(
            whole,
            lambda row, found: (
                found.get(field) or dict(leaves(row, whole)).get(f"{whole[0]}.{name}")
            ),
        )

    derived = {
        "opening_hours": Derived(
            tuple(days.values()), lambda row, _: {day: row[name] for day, name in days.items()}
        ),
        KNOWN: feature_columns(attributes),
        "price": attribute("price", "RestaurantsPriceRange2"),
        "wheelchair": attribute("wheelchair", "WheelchairAccessible"),
    }
    return Dialect(spellings=spellings, derived=derived)


def dataset_business(record: Record) -> Record | None:
    if "business_id" not in record or not isinstance(record.get("attributes", ""), dict | None):
        return None
    same = ("name", "city", "neighborhood", "categories", "hours", "is_open", "reviews")
    parts = {"address": record.get("address"), "city": record.get("city")}
    parts["postcode"] = record.get("postal_code")
    return {field: record.get(field) for field in same} | {
        "address": address_from(parts.get),
        "postcode": parts["postcode"],
        KNOWN: features_in(record, ["attributes"]),
        "id": record["business_id"],
        "lat": record.get("latitude"),
        "lon": record.get("longitude"),
        "rating": record.get("stars"),
        "rating_count": record.get("review_count"),
        "price": dig(record, "attributes", "RestaurantsPriceRange2"),
        "wheelchair": dig(record, "attributes", "WheelchairAccessible"),
    }


def business(record: Record) -> Record | None:
    telltales = {"alias", "is_closed"}
    if not isinstance(record.get("coordinates"), dict) or telltales.isdisjoint(record):
        return None
    location = record.get("location")
    weeks = objects(record.get("hours")) or objects(record.get("business_hours"))
    regular = [week for week in weeks if week.get("hours_type", "REGULAR") == "REGULAR"]
    entries = [
        (entry.get("day"), entry.get("start"), entry.get("end"))
        for week in regular
        for entry in objects(week.get("open"))
    ]
    return {
        "id": record.get("id"),
        # The API's answers with reviews name their business only by this.
        "other_ids": [record.get("alias")],
        "name": record.get("name"),
        "lat": dig(record, "coordinates", "latitude"),
        "lon": dig(record, "coordinates", "longitude"),
        "address": joined(*elements(dig(location, "display_address")))
        or joined(dig(location, "address1"), dig(location, "city"), dig(location, "zip_code")),
        "categories": record.get("categories"),
        "rating": record.get("rating"),
        "rating_count": record.get("review_count"),
        "price": record.get("price"),
        "opening_hours": schedules.from_clock_times(entries, monday=0),
        "website": dig(record, "attributes", "business_url"),
        "phone": record.get("display_phone") or record.get("phone"),
        "photo": record.get("image_url"),
        "postcode": dig(location, "zip_code"),
        "city": dig(location, "city"),
        KNOWN: features_in(record, ["attributes", "transactions"]),
        "closed": record.get("is_closed"),
        "reviews": record.get("reviews"),
    }


def review(record: Record) -> Record | None:
    if "time_created" not in record or not isinstance(record.get("user"), dict):
        return None
    alias = re.search(r"/biz/([^/?#]+)", values.label(record.get("url")))
    return {
        "review_id": record.get("id"),
        "place_id": record.get("business_id") or (unquote(alias[1]) if alias else None),
        "text": record.get("text"),
        "stars": record.get("rating"),
        "user_id": dig(record, "user", "id"),
        "date": record.get("time_created"),
    }
