"""What every reader gives and every later stage takes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, get_args

Mode = Literal["walk", "bike", "drive"]
Algorithm = Literal["dijkstra", "astar", "yen"]
Sentiment = Literal["positive", "negative"]
Aspect = Literal["food", "service", "value", "atmosphere", "cleanliness", "waiting"]
AspectLabel = Literal["positive", "negative", "neutral", "mixed"]
Trend = Literal["improving", "declining"]
Wheelchair = Literal["yes", "limited", "no"]
TemporaryClosure = Literal["temporarily closed", "not yet open"]

ASPECTS: tuple[Aspect, ...] = get_args(Aspect)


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
    unnamed: bool = False  # its name is only the English label of its kind
    translations: tuple[str, ...] = ()  # its name by language: ("en:Aachen Cathedral",)
    facilities: tuple[str, ...] = ()  # what it houses for anyone to use: ("atm", "toilets")
    description: str = ""
    rating: float | None = None  # 1 to 5
    rating_count: int | None = None
    price: int | None = None  # 1 (cheap) to 4
    opening_hours: str | None = None  # OpenStreetMap syntax, in the place's own time zone
    wheelchair: Wheelchair | None = None
    website: str | None = None
    phone: str | None = None  # the business's own
    photo: str | None = None  # an https address
    brand: str | None = None
    postcode: str | None = None
    district: str | None = None
    city: str | None = None
    wikidata: str | None = None  # of the place itself, and not of its chain: "Q5908"
    wikipedia: str | None = None  # "de:Aachener Dom"
    area_m2: int | None = None  # of its outline on the map
    # Names from kinds/data/features.toml, sorted. A feature that is in neither is unknown.
    features: tuple[str, ...] = ()
    lacks: tuple[str, ...] = ()
    extra: tuple[tuple[str, str], ...] = ()  # the operator's own columns: names and texts, sorted
    from_pages: tuple[str, ...] = ()  # lines of `PageFact`, which fill gaps in the fields above
    entrances: tuple[Position, ...] = ()
    closed: bool = False  # for good: stored and exported, never offered
    closing_date: str | None = None  # YYYY-MM-DD, from which day it counts as closed for good
    temporary_closure: TemporaryClosure | None = None  # offered, but never as open
    sample: bool = False  # invented for the demo


@dataclass(frozen=True, slots=True, kw_only=True)
class Review:
    id: str
    place_id: str
    text: str  # empty when the reviewer gave only stars
    stars: float | None = None  # 1 to 5
    reviewer: str | None = None  # a keyed hash of the source's user id; never served
    date: str | None = None  # YYYY-MM-DD


class Findings(NamedTuple):
    """What a build has worked out about a place."""

    time_zone: str = ""
    good_at: Sequence[str] = ()  # the aspects that its reviews praise
    said_to_be: Sequence[str] = ()  # the qualities that they vouch for


PLACE_FIELDS = frozenset(Place.__dataclass_fields__)


def place_from_json(stored: Mapping[str, Any]) -> Place:
    """The place that these keys describe. Keys that are not its fields are passed over."""
    given = {name: each for name, each in stored.items() if name in PLACE_FIELDS}
    given |= {name: tuple(each) for name, each in given.items() if isinstance(each, list)}
    given["entrances"] = tuple(Position(*each) for each in given.get("entrances", ()))
    given["extra"] = tuple(sorted(dict(given.get("extra", ())).items()))
    return Place(**given)
