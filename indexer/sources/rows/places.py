"""A plain row's cells, made into a place."""

from collections.abc import Iterable
from typing import Any

from indexer import values
from indexer.fields import PARSERS, postcode_of
from indexer.kinds.feature_rules import as_fields
from indexer.kinds.features import all_features
from indexer.records import Place, Position
from indexer.sources.rows import extra
from indexer.sources.rows.categories import categories_of
from indexer.sources.rows.closures import closure_from
from indexer.sources.rows.dates import possible_dates
from indexer.sources.rows.features import features_from
from indexer.sources.rows.id_spelling import id_spelling
from indexer.sources.rows.positions import position_of
from indexer.sources.rows.schedules import opening_hours_of
from indexer.values import Cell

MAX_ID_BYTES = 400  # the engine takes 512, and an id may gain a suffix
MAX_NAME_LENGTH = 500
MAX_TEXT_LENGTH = 100_000
MAX_LIST_LENGTH = 100


def place_from(
    cell: Cell, given_id: str, parsed: Iterable[str], *, is_address_whole: bool = False
) -> Place | str:
    """The place, still without its rating, or the reason why the row is not one.

    `parsed` are those of `PARSERS` that the table has, so that no row pays for the rest.
    """
    name = values.label(cell("name"))
    if not name:
        return "no name"
    position = position_of(cell("lat"), cell("lon"), cell("position"))
    if isinstance(position, str):
        return position
    categories = categories_of(cell("categories"))
    if (cuisines := cell("cuisine")) is not None:
        categories = categories_of([*categories, *categories_of(cuisines)])
    votes = cell("rating_count")
    place = Place(
        id=given_id or derived_id(name, position),
        name=name,
        lat=position.lat,
        lon=position.lon,
        address=values.optional(cell("address")) if is_address_whole else address_from(cell),
        other_ids=_texts(cell("other_ids"), besides=given_id),
        other_names=_texts(cell("other_names"), besides=name),
        categories=categories,
        rating_count=values.count(cell("reviews") if votes is None else votes),
        opening_hours=opening_hours_of(cell("opening_hours")),
        entrances=_entrances(cell("entrances")),
        **closure_from(cell).closure._asdict(),
        **(as_fields(known) if (known := features_from(cell)) else {}),
        extra=extra.extra_from(cell),
        sample=bool(values.flag(cell("sample"))),
        **{key: PARSERS[key](raw) for key in parsed if (raw := cell(key)) is not None},
    )
    return past_limits(place) or place


def past_limits(place: Place) -> str | None:
    """Why the place cannot be stored, or None if it can."""
    if is_too_long(place.id):
        return "id too long"
    if max(len(place.name), len(place.address)) > MAX_NAME_LENGTH:
        return "name or address too long"
    if place.closing_date and possible_dates(str(place.closing_date)) != {place.closing_date}:
        return "closing date not YYYY-MM-DD"
    if (named := {*place.features, *place.lacks}) and not named <= all_features().keys():
        return "unknown feature"
    if place.extra and (fault := extra.fault_of(place.extra)):
        return fault
    return "text too long" if len(place.description) > MAX_TEXT_LENGTH else None


def is_too_long(id: str) -> bool:
    return len(id) > MAX_ID_BYTES // 4 and len(id.encode(errors="replace")) > MAX_ID_BYTES


def derived_id(name: str, position: Position) -> str:
    """For a row without one: the same in every build, wherever the row stands in its file."""
    return "p-" + values.digest(id_spelling(name), round(position.lat, 5), round(position.lon, 5))


def address_from(cell: Cell) -> str:
    address = values.optional(cell("address"))
    if cell("house_number") is None and cell("city") is None and cell("postcode") is None:
        return address
    if (number := values.identifier(cell("house_number"))) and number not in address.split():
        address = f"{number} {address}".strip()
    for part in (values.optional(cell("city")), postcode_of(cell("postcode"))):
        if part and part.lower() not in address.lower().partition(",")[2]:
            address = f"{address}, {part}" if address else part
    return address


def _texts(value: Any, besides: str) -> tuple[str, ...]:
    if value is None:
        return ()
    texts = (text for text in values.listed(value, "[;|]") if text != besides)
    return tuple(text for text in texts if len(text) <= MAX_NAME_LENGTH)[:MAX_LIST_LENGTH]


def _entrances(value: Any) -> tuple[Position, ...]:
    if value is None:
        return ()
    points = (values.items(pair) for pair in (values.items(value) or [])[:MAX_LIST_LENGTH])
    found = (position_of(None, None, point) for point in points)
    return tuple(position for position in found if isinstance(position, Position))
