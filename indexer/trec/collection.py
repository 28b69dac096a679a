"""The track's attractions and contexts, and the paper's rules for their URLs."""

import html
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from indexer import values
from indexer.errors import InputError
from indexer.links import bare_url, website_of
from indexer.records import Place, Position
from indexer.sources.formats.tables import read_table
from indexer.sources.rows.categories import categories_of
from indexer.sources.rows.ratings import Rating, RatingScale, stars
from indexer.suggestions.facts import city_of, domain_of

UrlKind = Literal["tourist", "home", "noisy", "none"]

TOURIST_PAGES = ("foursquare.com/v/", "yelp.com/biz/", "tripadvisor.com/attraction")
MAX_HOME_PAGE_SLASHES = 3  # two of them follow the scheme
FOURSQUARE_TOP_RATING = 10

_COLUMNS = {
    "id": ("attraction id", "document id", "doc id", "docno"),
    "context": ("context id", "city id", "location id", "city"),
    "url": ("link",),
    "title": ("name",),
    "rating": ("average rating", "stars"),
    "rating_count": ("review count",),
    "categories": ("category", "tags"),
    "description": ("content", "summary"),
}
_CONTEXT_COLUMNS = {
    "id": ("context", "context id", "city id"),
    "name": ("city",),
    "state": (),
    "lat": ("latitude",),
    "lng": ("lon", "long", "longitude"),
}


@dataclass(frozen=True, slots=True)
class Attraction:
    place: Place  # with no position yet: its lat and lon are NaN
    city: int  # 0 if the file does not say
    url_kind: UrlKind


@dataclass(frozen=True, slots=True)
class Context:
    name: str
    state: str
    centre: Position


def url_kind(url: str) -> UrlKind:
    if not url:
        return "none"
    if bare_url(url).startswith(TOURIST_PAGES):
        return "tourist"
    slashes = url.count("/") + (0 if "://" in url else 2)
    return "home" if slashes <= MAX_HOME_PAGE_SLASHES else "noisy"


def has_positions(path: Path, encoding: str | None = None) -> bool:
    """Whether this is an ordinary file of places, and not one in the track's form."""
    columns = {"position": ("lat", "latitude", "geometry"), "context": _COLUMNS["context"][:3]}
    try:
        first = next(read_table(path, columns, encoding=encoding)).cells
    except InputError:
        return False  # reading it in the track's form will say what is wrong
    return first["position"] is not None and first["context"] is None


def read_attractions(path: Path, encoding: str | None = None) -> list[Attraction]:
    """The collection (id, context, URL, title; no header needed), or a table with more columns."""
    scale = RatingScale()
    found: dict[str, tuple[Attraction, Rating | None]] = {}
    for line, cells in read_table(
        path,
        _COLUMNS,
        required=["id", "title"],
        headerless=["id", "context", "url", "title"],
        encoding=encoding,
    ):
        if not any(value for name, value in cells.items() if name != "id"):
            continue  # a title above the table, or a word below it
        attraction = _attraction(cells, f"{path}, line {line}")
        found.setdefault(attraction.place.id, (attraction, _rating(cells, scale)))
    top = scale.top
    return [
        replace(each, place=replace(each.place, rating=stars(rating, top))) if rating else each
        for each, rating in found.values()
    ]


def read_contexts(path: Path, encoding: str | None = None) -> dict[int, Context]:
    contexts = {}
    for line, cells in read_table(
        path,
        _CONTEXT_COLUMNS,
        required=["id", "lat", "lng"],
        headerless=list(_CONTEXT_COLUMNS),
        encoding=encoding,
    ):
        number = values.count(cells["id"])
        lat, lon = values.number(cells["lat"]), values.number(cells["lng"])
        if number is None or lat is None or lon is None or abs(lat) > 90 or abs(lon) > 180:
            raise InputError(f"{path}, line {line}: a context needs a number, a lat and a lng.")
        name, state = values.label(cells["name"]), values.label(cells["state"])
        contexts[number] = Context(name, state, Position(lat, lon))
    return contexts


def _attraction(cells: dict[str, Any], where: str) -> Attraction:
    place_id, url = values.label(cells["id"]), values.optional(cells["url"])
    if not place_id:
        raise InputError(f"{where}: the attraction has no id.")
    city = values.count(cells["context"]) or city_of(place_id)
    if not city and values.optional(cells["context"]):
        raise InputError(f"{where}: the context is not a number.")
    place = Place(
        id=place_id,
        name=html.unescape(values.label(cells["title"])) or domain_of(url) or place_id,
        lat=float("nan"),
        lon=float("nan"),
        categories=categories_of(cells["categories"]),
        description=values.prose(cells["description"]),
        rating_count=values.count(cells["rating_count"]),
        website=website_of(url),
    )
    return Attraction(place, city, url_kind(url))


def _rating(cells: dict[str, Any], scale: RatingScale) -> Rating | None:
    """One file may hold ratings from sites with different scales."""
    plain = values.number(cells["rating"])
    if plain and plain > 0 and domain_of(values.optional(cells["url"])) == "foursquare.com":
        return plain, FOURSQUARE_TOP_RATING
    return scale.see(cells["rating"])
