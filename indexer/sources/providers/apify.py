"""Places and reviews from Apify's Google Maps scrapers.

Its CSV and Excel files spread the JSON's lists over columns such as `openingHours/0/day`.
"""

from collections.abc import Sequence
from typing import Any

from indexer import values
from indexer.sources.formats.files import Record
from indexer.sources.formats.headings import column_key
from indexer.sources.providers import maps_listing
from indexer.sources.providers.nested import elements, feature_columns, objects
from indexer.sources.rows.dialects import Derived, Dialect, Header, path_of
from indexer.sources.rows.features import KNOWN

_ONLY_APIFYS = "openinghours0day claimthisbusiness searchpageurl publishedatdate"
_USUAL_TOO = frozenset({"totalScore", "categoryName", "placeId", "reviewsCount"})
_SPELLINGS = {
    "name": "title",
    "rating": "totalscore",
    "phone": "phone phoneunformatted",
    "date": "publishedatdate",
    "description": "description hoteldescription",
}


def dialect(header: Header) -> Dialect | None:
    if not _is_apifys(header):
        return None
    categories = [*header.named("categoryname"), *sorted(header.under("categories"))]
    hours, reviews = header.under("openinghours"), header.under("reviews")
    features = header.under("additionalinfo")
    is_review = bool(header.named("text"))
    # A review that Maps took from another site has a "rating" such as "4/5" and no "stars".
    marks = header.named("stars rating") if is_review else []
    derived = {
        "categories": Derived(categories, lambda row, _: _texts(row, categories)),
        "opening_hours": Derived(hours, lambda row, found: _hours(row, hours, found)),
        "reviews": Derived(reviews, lambda row, found: _list(row, reviews) or found.get("reviews")),
        "wheelchair": maps_listing.wheelchair_columns(features),
        KNOWN: feature_columns(features),
        "stars": Derived(marks, lambda row, _: next(filter(None, map(row.get, marks)), None)),
    }
    # "url" is the listing on Maps, and a review's "name" is its writer's.
    misleading = header.named("url name rating" if is_review else "url")
    return Dialect("google" if header.named("placeid") else "", _SPELLINGS, derived, misleading)


def _is_apifys(header: Header) -> bool:
    spelled_alike = _USUAL_TOO.intersection(header.names)
    if header.named(_ONLY_APIFYS) or ("totalScore" in spelled_alike and len(spelled_alike) > 1):
        return True
    has_score_and_count = len(header.named("totalscore reviewscount")) == 2
    return bool(header.named("title")) and (
        "totalScore" in spelled_alike or len(spelled_alike) > 1 or has_score_and_count
    )


def _texts(row: Record, columns: Sequence[str]) -> list[str]:
    return [text for column in columns for text in values.listed(row[column], "[;,|]")]


def _hours(row: Record, columns: Sequence[str], found: Any) -> Any:
    entries = (
        {column_key(str(key)): each for key, each in entry.items()}
        for entry in objects(_list(row, columns))
    )
    days = [(entry.get("day"), entry.get("hours")) for entry in entries]
    return maps_listing.weekly_hours(days) if days else found.get("opening_hours")


def _list(row: Record, columns: Sequence[str]) -> list[Any]:
    """A list that one cell holds whole, or that was spread over columns with an index each."""
    spread: dict[str, Record] = {}
    for column in columns:
        _, *path = path_of(column)
        if not path and (whole := elements(row[column])):
            return whole
        if len(path) > 1:
            spread.setdefault(path[0], {})[".".join(path[1:])] = row[column]
    return [each for each in spread.values() if any(map(values.optional, each.values()))]
