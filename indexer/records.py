"""What every reader gives and every later stage takes."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Mode = Literal["walk", "bike", "drive"]
Algorithm = Literal["dijkstra", "astar", "yen"]
Sentiment = Literal["positive", "negative"]
Wheelchair = Literal["yes", "limited", "no"]


class Position(NamedTuple):
    """WGS 84 degrees."""

    lat: float
    lon: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Place:
    id: str
    name: str
    lat: float
    lon: float
    address: str = ""
    other_ids: tuple[str, ...] = ()  # its ids in the other sources that it was merged from
    other_names: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()  # lower case, the main one first: ("fast food", "pizza")
    description: str = ""
    rating: float | None = None  # 1 to 5
    rating_count: int | None = None
    price: int | None = None  # 1 (cheap) to 4
    opening_hours: str | None = None  # OpenStreetMap syntax, in the place's own time zone
    wheelchair: Wheelchair | None = None
    website: str | None = None
    entrances: tuple[Position, ...] = ()
    closed: bool = False  # for good: stored and exported, never offered
    sample: bool = False  # invented for the demo


@dataclass(frozen=True, slots=True, kw_only=True)
class Review:
    id: str
    place_id: str
    text: str  # empty when the reviewer gave only stars
    stars: float | None = None  # 1 to 5
    reviewer: str | None = None  # a hash of the source's user id; never served
    date: str | None = None  # YYYY-MM-DD
