"""Saved answers of Google's Places API, legacy and new, and reviews from Takeout."""

import re
from collections.abc import Iterable
from typing import Any

from indexer import values
from indexer.hours.clock import MINUTES_PER_DAY, MINUTES_PER_WEEK
from indexer.sources.formats.files import Record
from indexer.sources.providers import maps_listing
from indexer.sources.providers.nested import dig, elements, feature_columns, features_in, objects
from indexer.sources.rows import schedules
from indexer.sources.rows.dialects import Derived, Dialect, Header
from indexer.sources.rows.features import KNOWN

_ATTRIBUTE = re.compile(
    "serves|goodFor|takeout|delivery|curbside|reservable|outdoorSeating|liveMusic|menuForChildren"
    "|allowsDogs|restroom|(payment|parking|accessibility)Options"
)


def dialect(header: Header) -> Dialect | None:
    """The legacy API's answers saved as a table, and the Google Local data set."""
    if not header.named("gmapid userratingstotal geometrylocationlat"):
        return None
    spellings = {
        "place_id": "placeid gmapid",
        "lat": "geometrylocationlat",
        "lon": "geometrylocationlng",
        "rating_count": "userratingstotal",
        "phone": "internationalphonenumber formattedphonenumber",
    }
    hours = header.named("hours") if header.named("gmapid") else []

    def weekly_hours(row: Record, _: object) -> Any:
        pairs = [pair for pair in map(elements, elements(row[hours[0]])) if len(pair) == 2]
        return maps_listing.weekly_hours(map(tuple, pairs)) if pairs else row[hours[0]]

    derived = {
        "opening_hours": Derived(hours, weekly_hours),
        KNOWN: feature_columns([*header.under("misc"), *_attributes(header.names)]),
    }
    # "url" is the listing on Maps.
    return Dialect(spellings=spellings, derived=derived, misleading=header.named("url"))


def place(record: Record) -> Record | None:
    location = dig(record, "geometry", "location")
    if location is None:
        return None
    return {
        "id": record.get("place_id"),
        "name": record.get("name"),
        "lat": dig(location, "lat"),
        "lon": dig(location, "lng"),
        "address": record.get("formatted_address") or record.get("vicinity"),
        "categories": record.get("types"),
        "description": dig(record, "editorial_summary", "overview"),
        "rating": record.get("rating"),
        "rating_count": record.get("user_ratings_total"),
        "price": record.get("price_level"),
        "opening_hours": _hours(record.get("opening_hours")),
        "wheelchair": record.get("wheelchair_accessible_entrance"),
        "website": record.get("website"),
        "phone": record.get("international_phone_number") or record.get("formatted_phone_number"),
        **_whereabouts(record.get("address_components")),
        KNOWN: features_in(record, _attributes(record)),
        "closed": record.get("permanently_closed") if "business_status" not in record else None,
        "status": record.get("business_status"),
        "reviews": [
            _review(each.get("text"), each.get("rating"), each.get("author_url"), each.get("time"))
            for each in objects(record.get("reviews"))
        ],
    }


def new_place(record: Record) -> Record | None:
    if not isinstance(record.get("displayName"), dict):
        return None
    return {
        "id": record.get("id") or values.label(record.get("name")).removeprefix("places/"),
        "name": dig(record, "displayName", "text"),
        "lat": dig(record, "location", "latitude"),
        "lon": dig(record, "location", "longitude"),
        "address": record.get("formattedAddress") or record.get("shortFormattedAddress"),
        "categories": [record.get("primaryType"), *elements(record.get("types"))],
        "description": dig(record, "editorialSummary", "text"),
        "rating": record.get("rating"),
        "rating_count": record.get("userRatingCount"),
        "price": record.get("priceLevel"),
        "opening_hours": _hours(record.get("regularOpeningHours")),
        "wheelchair": dig(record, "accessibilityOptions", "wheelchairAccessibleEntrance"),
        "website": record.get("websiteUri"),
        "phone": record.get("internationalPhoneNumber") or record.get("nationalPhoneNumber"),
        **_whereabouts(record.get("addressComponents")),
        KNOWN: features_in(record, _attributes(record)),
        "status": record.get("businessStatus"),
        "reviews": [
            _review(
                dig(each, "text", "text") or dig(each, "originalText", "text"),
                each.get("rating"),
                dig(each, "authorAttribution", "uri"),
                each.get("publishTime"),
            )
            | {"id": values.label(each.get("name")).rpartition("/")[2]}
            for each in objects(record.get("reviews"))
        ],
    }


def takeout_review(record: Record) -> Record | None:
    """A feature's properties, under Takeout's present names or its older, capitalised ones."""
    if not record.keys() & {"five_star_rating_published", "review_text_published", "Star Rating"}:
        return None
    location = record.get("location") or record.get("Location")
    return {
        "name": dig(location, "name") or dig(location, "Business Name"),
        "address": dig(location, "address") or dig(location, "Address"),
        "lat": dig(location, "Geo Coordinates", "Latitude"),
        "lon": dig(location, "Geo Coordinates", "Longitude"),
        "geometry": record.get("geometry"),
        "text": record.get("review_text_published") or record.get("Review Comment"),
        "stars": record.get("five_star_rating_published") or record.get("Star Rating"),
        "date": record.get("date") or record.get("Published"),
    }


def business_review(record: Record) -> Record | None:
    """From a Business Profile's Takeout, which names the place only by its location's number."""
    if "starRating" not in record:
        return None
    path = re.search(r"locations/([^/]+)/reviews/(.+)", values.label(record.get("name")))
    return path and {
        "place_id": path[1],
        "review_id": path[2],
        "text": record.get("comment"),
        "stars": record["starRating"],
        "date": record.get("createTime"),
    }


def _attributes(names: Iterable[str]) -> list[str]:
    return [name for name in names if _ATTRIBUTE.match(name)]


def _whereabouts(components: Any) -> Record:
    names = {
        values.label(kind): each.get("long_name") or each.get("longText")
        for each in objects(components)
        for kind in elements(each.get("types"))
    }
    return {
        "postcode": names.get("postal_code"),
        "district": names.get("neighborhood") or names.get("sublocality"),
        "city": names.get("locality") or names.get("postal_town"),
    }


def _review(text: Any, rating: Any, profile_url: Any, date: Any) -> Record:
    contributor = re.search(r"/contrib/(\d+)", values.label(profile_url))
    user_id = contributor[1] if contributor else profile_url
    return {"text": text, "stars": rating, "user_id": user_id, "date": date}


def _hours(hours: Any) -> Any:
    periods = []
    for period in objects(dig(hours, "periods")):
        opens, closes = _minute_of_week(period.get("open")), _minute_of_week(period.get("close"))
        if opens is None:
            continue
        if closes is None:  # how both APIs say "always open"
            return "24/7" if len(hours["periods"]) == 1 else None
        day, start = divmod(opens, MINUTES_PER_DAY)
        length = (closes - opens) % MINUTES_PER_WEEK or MINUTES_PER_WEEK
        periods.append((day, start, start + length))
    return (
        schedules.from_periods(periods)
        or dig(hours, "weekday_text")
        or dig(hours, "weekdayDescriptions")
    )


def _minute_of_week(point: Any) -> int | None:
    """From Monday 00:00. Google's days start on Sunday, and its JSON may leave out zeros."""
    if not isinstance(point, dict):
        return None
    day, hour, minute = (values.count(point.get(part)) or 0 for part in ("day", "hour", "minute"))
    clock = schedules.clock_minutes(point["time"]) if "time" in point else hour * 60 + minute
    if clock is None:
        return None
    return ((day - 1) * MINUTES_PER_DAY + clock) % MINUTES_PER_WEEK
