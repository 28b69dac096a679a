"""Places and reviews from Outscraper's Google Maps exports and API."""

import re
from collections.abc import Sequence
from typing import Any

from indexer import values
from indexer.sources.formats.files import Record
from indexer.sources.providers import maps_listing
from indexer.sources.providers.nested import feature_columns, leaves
from indexer.sources.rows.dialects import Derived, Dialect, Header, path_of
from indexer.sources.rows.features import KNOWN

_ONLY_OUTSCRAPERS = """workinghoursoldformat workinghourscsvcompatible reviewdatetimeutc
    reviewsdata reviewpaginationid reviewsperscore"""
_TELLING = "subtypes googleid locationlink reviewslink authortitle"
_USUAL_TOO = "site placeid businessstatus fulladdress reviewrating"
_SPELLINGS = {
    "place_id": "placeid googleid",
    "address": "fulladdress",
    "website": "website site",
    "phone": "phone",
    "photo": "photo",
    "price": "range",
    "rating_count": "reviews",
    "reviews": "reviewsdata",
    "user_id": "authorid autorid",
    # The other date has its month first, which a spreadsheet may have turned round.
    "date": "reviewtimestamp reviewdatetimeutc",
}


def dialect(header: Header) -> Dialect | None:
    telling = header.named(_TELLING)
    if not header.named(_ONLY_OUTSCRAPERS) and not (
        telling and len(telling + header.named(_USUAL_TOO)) > 2
    ):
        return None
    kinds, text = header.named("type subtypes category categories"), header.named("reviewtext")
    about, table = header.under("about"), header.under("workinghours")
    lines = header.named("workinghoursoldformat workinghourscsvcompatible")
    derived = {
        "categories": Derived(
            kinds, lambda row, _: [each for kind in kinds for each in values.listed(row[kind], ",")]
        ),
        "opening_hours": Derived([*table, *lines], lambda row, _: _hours(row, table, lines)),
        "wheelchair": maps_listing.wheelchair_columns(about),
        KNOWN: feature_columns(about),
        "text": Derived(text, lambda row, _: re.sub("<br ?/?>", "\n", values.prose(row[text[0]]))),
    }
    # "about" holds a table of features, and no description.
    provider = "google" if header.named(_SPELLINGS["place_id"]) else ""
    return Dialect(provider, _SPELLINGS, derived, misleading=about)


def _hours(row: Record, table: Sequence[str], lines: Sequence[str]) -> Any:
    """From {"Monday": "9AM-5PM"}, else from "Monday:9AM-5PM|…" or "Monday,9AM,5PM|…"."""
    days = [
        (path_of(path)[1], hours)
        for path, hours in leaves(row, table)
        if len(path_of(path)) > 1 and values.optional(hours)
    ]
    if days:
        return maps_listing.weekly_hours(days)
    for column in lines:
        entries = (re.split("[:,]", each, maxsplit=1) for each in values.listed(row[column], r"\|"))
        if days := [(entry[0], _with_dashes(entry[-1])) for entry in entries]:
            return maps_listing.weekly_hours(days)
    return next((row[column] for column in table if row[column] != "{}"), None)


def _with_dashes(times: str) -> str:
    return times if re.search("[-–]", times) else re.sub("([^,]+),([^,]+)", r"\1-\2", times)
