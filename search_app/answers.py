"""The shapes of answers: plain GeoJSON, typed for Python callers and for the API description."""

from typing import Any, Generic, Literal, NotRequired, TypeVar

from typing_extensions import TypedDict

from indexer.errors import Code
from indexer.records import (
    Aspect,
    AspectLabel,
    Mode,
    Sentiment,
    TemporaryClosure,
    Trend,
    Wheelchair,
)

DistanceKind = Literal["street", "straight_line"]
LocationKind = Literal[
    "house", "street", "place", "postcode", "district", "town", "county", "state", "country"
]
Properties = TypeVar("Properties")


class Feature(TypedDict, Generic[Properties]):
    type: Literal["Feature"]
    id: NotRequired[str]
    geometry: dict[str, Any] | None
    properties: Properties


class Collection(TypedDict, Generic[Properties]):
    type: Literal["FeatureCollection"]
    features: list[Feature[Properties]]


class Factor(TypedDict):
    name: str
    label: str
    value: float


class TermShare(TypedDict):
    """One term's part of the `text` factor: the product of its own factors."""

    term: str
    value: float
    factors: list[Factor]


class Explanation(TypedDict):
    """The factors multiply out to the score, and the terms add up to the `text` factor."""

    factors: list[Factor]
    terms: list[TermShare]


class Passage(TypedDict):
    """Plain text, and the spans of it that match, in code points."""

    text: str
    highlights: list[tuple[int, int]]


class AspectVerdict(TypedDict):
    label: AspectLabel
    score: float  # -1 to 1
    confidence: float
    count: int  # of the reviewers who judge it


class PlaceFacts(TypedDict):
    id: str
    name: str
    unnamed: bool
    kind: str | None
    kind_label: str | None
    facilities: list[str]
    address: str
    categories: list[str]
    category_labels: NotRequired[list[str]]  # in `lang`, if that was given
    rating: float | None
    rating_count: int | None
    review_count: int
    price: int | None
    wheelchair: Wheelchair | None
    website: str | None
    phone: str | None
    photo: str | None
    brand: str | None
    postcode: str | None
    district: str | None
    city: str | None
    features: list[str]
    lacks: list[str]
    extra: dict[str, str]
    prominence: float
    opening_hours: str | None
    open_now: bool | None
    temporary_closure: TemporaryClosure | None
    closing_date: str | None
    sentiment: Sentiment | None
    sentiment_confidence: float
    aspects: dict[Aspect, AspectVerdict]
    trend: Trend | None
    sample: bool


class FoundPlace(PlaceFacts):
    score: float
    distance_m: int
    duration_s: int
    distance_kind: DistanceKind
    street_gap_m: int | None
    route: dict[str, Any] | None
    detour_m: NotRequired[int]
    unconfirmed: NotRequired[list[str]]
    passage: NotRequired[Passage | None]
    explain: NotRequired[Explanation]
    reason: NotRequired[str]


class Location(TypedDict):
    kind: LocationKind
    name: str
    label: str
    housenumber: str | None
    street: str | None
    postcode: str | None
    district: str | None
    city: str | None
    state: str | None
    country: str | None
    country_code: str | None
    confidence: float
    interpolated: bool
    note: str | None
    id: NotRequired[str]
    categories: NotRequired[list[str]]
    sample: NotRequired[bool]
    straight_line_m: NotRequired[int]
    bounds: NotRequired[list[float]]  # west, south, east, north
    outline: NotRequired[dict[str, Any]]


class CategoryCount(TypedDict):
    name: str
    count: int
    label: NotRequired[str]  # in `lang`, if that was given


class FeatureCount(TypedDict):
    name: str
    label: str
    count: int


UnderstoodAs = Literal[
    "kind", "name", "brand", "need", "quality", "near", "in", "towards", "open", "price",
    "min_rating", "good", "feature", "wheelchair", "with", "not", "mode", "max_minutes",
    "radius_m", "sort",
]  # fmt: skip
# Some of the typed words, and what they were taken for. A class could not have the key "as".
Understood = TypedDict(
    "Understood",
    {"text": str, "as": UnderstoodAs, "value": str | float, "spans": list[list[int]], "label": str},
)


class SearchAnswer(Collection[FoundPlace]):
    total: int
    ranker: str
    mode: Mode
    distance_kind: DistanceKind
    searched_for: str | None
    notes: list[str]
    generation: str
    categories: NotRequired[list[CategoryCount]]
    feature_counts: NotRequired[list[FeatureCount]]
    engine_query: NotRequired[str]
    near: NotRequired[Feature[Location]]
    understood: NotRequired[list[Understood]]
    unknown_ids: NotRequired[list[str]]


class Leg(TypedDict):
    """The way to a stop, or to the plan's end."""

    depart: str
    distance_m: int
    duration_s: int
    route: dict[str, Any] | None


class Stop(PlaceFacts):
    arrive: str
    leave: str
    leg: Leg
    reason: str
    hours_known: bool  # whether it is sure to be open for the whole stay
    meal: Literal["breakfast", "lunch", "dinner"] | None
    wish: str | None
    must: bool


class PlanAnswer(Collection[Stop]):
    start: str
    end: str
    time_zone: str
    last_leg: Leg
    distance_m: int
    mode: Mode
    distance_kind: DistanceKind
    unmet_wishes: list[str]
    unknown_ids: list[str]
    notes: list[str]
    generation: str
    near: NotRequired[Feature[Location]]


class Remark(TypedDict):
    phrase: str
    count: int
    quotation: str


class ShownReview(TypedDict):
    text: str
    stars: float | None
    date: str | None
    sentiment: Sentiment | None
    aspects: dict[Aspect, AspectLabel]


class Credit(TypedDict):
    """The web page that one of a place's values came from."""

    field: Literal["description", "opening_hours", "features", "lacks"]
    url: str | None
    licence: str | None


class OpeningDay(TypedDict):
    date: str
    open: list[tuple[str, str]]  # from and until, by local clocks; the end may be past midnight
    certain: bool  # false if it may be open at further times


class PlaceDetails(PlaceFacts):
    week: list[OpeningDay]
    description: str
    credits: list[Credit]
    wikidata: str | None
    wikipedia: str | None
    area_m2: int | None
    feature_labels: dict[str, str]
    time_zone: str
    closed: bool
    praise: list[Remark]
    complaints: list[Remark]
    reviews: list[ShownReview]


class Completion(TypedDict):
    kind: Literal["category", "place", "street", "address", "district"]
    name: str
    match: Literal["whole", "part", "typo"]
    category: NotRequired[str]  # what to search by, where `name` is its label
    kind_label: NotRequired[str]
    note: NotRequired[str]  # what was typed and not found, such as a house number
    id: NotRequired[str]
    address: NotRequired[str]
    sample: NotRequired[bool]
    straight_line_m: NotRequired[int]


class RouteStep(TypedDict):
    instruction: str
    maneuver: str
    street: str | None
    distance_m: float
    duration_s: float
    location: list[float]  # lon, lat


class RouteFacts(TypedDict):
    distance_m: float
    duration_s: float
    distance_kind: DistanceKind
    start_gap_m: float
    end_gap_m: float
    steps: list[RouteStep]


class ReachFacts(TypedDict):
    mode: Mode
    max_minutes: float
    distance_kind: DistanceKind


class LabelCounts(TypedDict):
    places: int  # Those that are neither positive nor negative are mixed.
    positive: int
    negative: int


class Interval(TypedDict):
    """An opinion from -1 to 1, and its 95% interval."""

    estimate: float
    low: float
    high: float


class Named(TypedDict):
    name: str


class MapCell(Named, LabelCounts, Interval):
    mean_score: float
    cell: str  # zoom/x/y


class SentimentMap(Collection[MapCell]):
    in_box: LabelCounts
    average: float | None  # of the scores of all the selected places, in the box or not


class RankedGroup(Named, Interval):
    mean: float  # of its own places alone, where `estimate` is drawn towards the average
    places: int
    reviews: int
    key: str


class GroupRanking(TypedDict):
    groups: list[RankedGroup]
    total: int
    average: float | None
    ungrouped: int  # the places with an opinion that have no kind, district or brand


class Yearly(TypedDict):
    year: int


class YearOpinion(Yearly, Interval):
    places: int
    reviews: int


class YearlyTrend(TypedDict):
    years: list[YearOpinion]


class PlaceOpinion(Named):
    label: str | None
    score: float  # as stored: nearer 0 the fewer its reviewers
    mean: float  # of its reviews' opinions
    reviews: int
    address: str
    kind: str | None
    brand: str | None
    district: str | None
    lat: float
    lon: float
    sample: bool
    id: str


class JudgedPlaces(Collection[PlaceOpinion]):
    total: int


class Start(TypedDict):
    lat: float
    lon: float
    label: str | None  # what an address or a name was taken for


class Comparison(TypedDict):
    start: Start
    first: SearchAnswer
    second: SearchAnswer
    measures: dict[str, float | None]


class Status(TypedDict):
    name: str
    generation: str
    built_at: str
    places: int
    reviews: int
    has_streets: bool
    has_samples: bool
    distance_kind: DistanceKind
    bounds: tuple[float, float, float, float]
    place_bounds: tuple[float, float, float, float]  # of the places, wherever the streets lie
    centre: dict[str, float]
    rankers: list[str]
    default_ranker: str
    categories: list[CategoryCount]
    feature_counts: list[FeatureCount]
    field_counts: dict[str, int]  # how many places have each fact that a filter needs
    engine: dict[str, str | None]


class Health(TypedDict):
    status: Literal["ok"]
    generation: str


class TrecAnswer(TypedDict):
    suggestions: list[str]


class Failure(TypedDict):
    error: str
    code: Code


def collection(features: list[Feature[Properties]]) -> Collection[Properties]:
    return {"type": "FeatureCollection", "features": features}


def feature(geometry: dict[str, Any] | None, properties: Properties) -> Feature[Properties]:
    return {"type": "Feature", "geometry": geometry, "properties": properties}


def point(location: dict[str, float]) -> dict[str, Any]:
    return {"type": "Point", "coordinates": [location["lon"], location["lat"]]}
