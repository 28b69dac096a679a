"""What may be asked. Python's keywords, HTTP's parameters and the commands' options come from here.

Type checkers see a default only if it is given as `default=`. A field with `kw_only=False` may be
passed by position.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, Self, TypeAlias, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    field_validator,
    model_validator,
)

from indexer.geometry import Box
from indexer.records import Algorithm, Aspect, Mode, Position, Sentiment, Trend

MAX_QUERY_CHARACTERS = 200
MAX_RADIUS_M = 50_000
MAX_LIMIT = 100
MAX_OFFSET = 9_900  # with a full page, the 10,000 hits that the engine pages through
MAX_MINUTES = 120
FINEST_ZOOM = 19  # of the sentiment map's cells
LOCALE = r"^[A-Za-z]{2,3}([-_][A-Za-z0-9]{1,8}){0,3}$"

RankerName = Literal["tuned", "paper", "distance"]
DEFAULT_RANKER: RankerName = "tuned"

Item = TypeVar("Item")
if TYPE_CHECKING:
    # Callers may pass more than a validated field holds.
    Several: TypeAlias = Item | Sequence[Item]

    class Moment:
        def __get__(self, query: object, owner: object) -> datetime | None: ...
        def __set__(self, query: object, value: datetime | str | None) -> None: ...
else:
    Several, Moment = tuple[Item, ...], datetime | None

Latitude = Annotated[float, Field(ge=-90, le=90, description="Latitude in degrees.")]
Longitude = Annotated[float, Field(ge=-180, le=180, description="Longitude in degrees.")]
Text = Annotated[str, Field(max_length=MAX_QUERY_CHARACTERS)]
PlaceId = Annotated[str, Field(min_length=1, max_length=512)]
Limit = Annotated[int, Field(ge=1, le=MAX_LIMIT, description="How many to return.")]
Offset = Annotated[int, Field(ge=0, le=MAX_OFFSET, description="How many to skip.")]
Minutes = Annotated[float, Field(gt=0, le=MAX_MINUTES, description="Travel time from the start.")]
OneOrMany = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
Lang = Annotated[
    str | None,
    Field(
        pattern=LOCALE,
        description="The visitor's language, such as de or pt-BR, for words, names and sentences.",
    ),
]
Categories = Annotated[
    Several[Text], Field(max_length=20, description="Any of these kinds."), OneOrMany
]


@dataclass(frozen=True)
class Keeps:
    """Marks a parameter as a filter on a stored field. With several values, all must hold."""

    field: str
    bound: Literal["gte", "lte"] | None = None  # without one, the field must have the value
    value: str | None = None  # what a parameter that is only a switch asks for


def _feature_name(phrase: str) -> str:
    from indexer.kinds.features import checked_name

    return checked_name(phrase)


class Query(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class FromPosition(Query):
    lat: Latitude
    lon: Longitude

    @property
    def origin(self) -> Position:
        return Position(self.lat, self.lon)


class MaybeFromPosition(Query):
    lat: Latitude | None = None
    lon: Longitude | None = None

    @model_validator(mode="after")
    def _whole_position(self) -> Self:
        if (self.lat is None) != (self.lon is None):
            missing = "lon" if self.lon is None else "lat"
            raise ValueError(f"The parameter {missing} is required: give lat and lon together.")
        return self

    @property
    def position(self) -> Position | None:
        return None if self.lat is None or self.lon is None else Position(self.lat, self.lon)


class InBox(Query):
    bbox: str | None = Field(
        default=None, max_length=200, description="Only within west,south,east,north, in degrees."
    )

    @field_validator("bbox", mode="before")
    @classmethod
    def _as_text(cls, value: object) -> object:
        text = ",".join(map(str, value)) if isinstance(value, list | tuple) else value
        if isinstance(text, str):
            Box.parse(text)
        return text

    @property
    def box(self) -> Box | None:
        return None if self.bbox is None else Box.parse(self.bbox)


class InLanguage(Query):
    lang: Lang = None

    @property
    def language(self) -> str | None:
        return self.lang and language_of(self.lang)


def language_of(tag: str) -> str:
    """The language alone: pt for pt-BR."""
    return tag.replace("_", "-").partition("-")[0].lower()


class WithinReach(InBox, MaybeFromPosition):
    """Which places count, for searches and suggestions alike."""

    needs_a_start: ClassVar[bool] = True

    near: Text | None = Field(
        default=None, min_length=1, description="Start at this name, address, postcode or district."
    )
    mode: Mode = "walk"
    lang: Lang = None
    radius_m: float | None = Field(
        default=None,
        gt=0,
        le=MAX_RADIUS_M,
        description="The longest way to a place, or longest detour. The default suits the mode.",
    )
    max_minutes: Minutes | None = None
    open_now: bool = Field(default=False, description="Only places known to be open.")
    open_at: Moment = Field(
        default=None,
        validate_default=True,
        description="The same at 2030-05-17T19:30. Without an offset it is the place's own time.",
    )
    feature: Annotated[
        Several[Annotated[Text, AfterValidator(_feature_name)]], Keeps("features"), OneOrMany
    ] = Field(
        default=(), max_length=20, description="Only places known to have all these, such as wifi."
    )
    wheelchair: Annotated[bool, Keeps("wheelchair", value="yes")] = Field(
        default=False, description="Only places with full wheelchair access."
    )

    @field_validator("open_at", mode="before")
    @classmethod
    def _with_a_time_of_day(cls, value: object) -> object:
        if value is not None and ":" not in str(value):
            raise ValueError("it needs a date and a time, such as 2030-05-17T19:30")
        return value

    @model_validator(mode="after")
    def _one_plausible_time(self) -> Self:
        if self.open_now and self.open_at:
            raise ValueError("Give open_now or open_at, not both.")
        if self.open_at and not 2000 <= self.open_at.year < 2200:
            raise ValueError("open_at must be a date and time such as 2030-05-17T19:30.")
        return self

    @model_validator(mode="after")
    def _some_start(self) -> Self:
        if self.needs_a_start and self.lat is None and self.near is None and self.bbox is None:
            raise ValueError(
                "The parameter lat is required, with lon, unless near or bbox is given."
            )
        return self

    @property
    def origin(self) -> Position:
        """Known once `near` or `bbox` has been turned into `lat` and `lon`."""
        assert self.position is not None
        return self.position

    @property
    def max_s(self) -> float | None:
        return None if self.max_minutes is None else self.max_minutes * 60


class SearchQuery(WithinReach):
    needs_a_start = False

    q: Text = Field(default="", kw_only=False, description="What to look for. Blank to browse.")
    literal: bool = Field(
        default=False, description="Match the words as typed, understanding none."
    )
    limit: Limit = 10
    offset: Offset = 0
    ranker: RankerName = DEFAULT_RANKER
    sort: Literal["best", "nearest", "rating", Aspect] = "best"
    category: Categories = ()
    min_rating: Annotated[float | None, Keeps("rating", "gte")] = Field(
        default=None, ge=0, le=5, description="Stars out of five."
    )
    max_price: Annotated[int | None, Keeps("price", "lte")] = Field(
        default=None, ge=1, le=4, description="1 is cheap, 4 is dear."
    )
    sentiment: Annotated[Sentiment | None, Keeps("sentiment")] = None
    good: Annotated[Several[Aspect], Keeps("good_at"), OneOrMany] = Field(
        default=(), max_length=20, description="Only places whose reviews praise all these aspects."
    )
    trend: Annotated[Trend | None, Keeps("trend")] = Field(
        default=None, description="Only places that are clearly getting better, or worse."
    )
    to_lat: Latitude | None = Field(default=None, description="Search on the way to there.")
    to_lon: Longitude | None = None
    explain: bool = Field(default=False, description="List the factors of each score.")
    facets: bool = Field(default=False, description="Count the matches by category and feature.")
    passages: bool = Field(default=False, description="Quote a matching review of each place.")
    show_query: bool = Field(default=False, description="Include the request that the engine ran.")

    @model_validator(mode="after")
    def _whole_destination(self) -> Self:
        if (self.to_lat is None) != (self.to_lon is None):
            raise ValueError("Give to_lat and to_lon together.")
        return self

    @property
    def destination(self) -> Position | None:
        if self.to_lat is None or self.to_lon is None:
            return None
        return Position(self.to_lat, self.to_lon)


class PythonSearchQuery(SearchQuery):
    """With what is too slow to offer to a server's visitors."""

    algorithm: Algorithm | None = None


class RouteQuery(Query):
    from_lat: Latitude
    from_lon: Longitude
    to_lat: Latitude | None = None
    to_lon: Longitude | None = None
    to_place: PlaceId | None = Field(default=None, description="Or else a place's id.")
    then_lat: Latitude | None = Field(default=None, description="Where to go after the place.")
    then_lon: Longitude | None = None
    onward: bool = Field(default=False, description="The leg from the place, not the leg to it.")
    mode: Mode = "walk"
    algorithm: Algorithm | None = Field(default=None, description="By default the quickest.")
    alternatives: int = Field(default=0, ge=0, le=5, description="Further routes, at most.")
    only: int | None = Field(default=None, ge=0, le=5, description="Just this one: 0 is the best.")
    format: Literal["geojson", "gpx"] = "geojson"
    lang: Lang = None

    @model_validator(mode="after")
    def _one_destination(self) -> Self:
        given = (self.to_lat is not None, self.to_lon is not None, self.to_place is not None)
        if given not in ((True, True, False), (False, False, True)):
            raise ValueError("Give either to_lat and to_lon, or to_place.")
        goes_on = self.then_lat is not None or self.then_lon is not None or self.onward
        if goes_on and None in (self.then_lat, self.then_lon, self.to_place):
            raise ValueError("A trip that goes on needs to_place, then_lat and then_lon.")
        return self


class ReachQuery(FromPosition):
    mode: Mode = "walk"
    max_minutes: Minutes = 15


CompletionKind = Literal["category", "place", "street", "address", "district"]


class AutocompleteQuery(MaybeFromPosition):
    q: Text = Field(kw_only=False, description="What has been typed so far.")
    limit: Limit = 8
    kind: Annotated[Several[CompletionKind], Field(max_length=5), OneOrMany] = ()
    lang: Lang = None


class GeocodeQuery(InLanguage, InBox, MaybeFromPosition):
    """Of matches that are equally good, the one nearest to `lat` and `lon` comes first."""

    q: Text = Field(kw_only=False, description="An address, street, postcode, area or name.")
    limit: Limit = 10
    outline: bool = Field(default=False, description="Include the boundary of each area.")


class ReverseQuery(InLanguage, FromPosition):
    pass


class PlaceQuery(Query):
    """A page of a place's reviews, newest first."""

    id: PlaceId = Field(kw_only=False)
    lang: Lang = None
    limit: Limit = 10
    offset: Offset = 0


class CompareQuery(MaybeFromPosition):
    q: Text = Field(default="", kw_only=False)
    near: Text | None = Field(
        default=None, min_length=1, description="Start at this address, name or typed position."
    )
    mode: Mode = "walk"
    limit: Limit = 10
    first: RankerName = "tuned"
    second: RankerName = "paper"

    @model_validator(mode="after")
    def _some_start(self) -> Self:
        if self.lat is None and self.near is None:
            raise ValueError("The parameter lat is required, with lon, unless near is given.")
        return self


Grouping = Literal["kind", "district", "brand"]
Order = Annotated[Literal["worst", "best"], Field(description="Which come first.")]
GroupKey = Annotated[str, Field(max_length=256, description="Only this `key` of a ranking.")]


class Selection(Query):
    """Whose sentiment an analyst asks for, and about what."""

    aspect: Literal["overall", Aspect] = "overall"
    category: Categories = ()
    kind: GroupKey | None = None
    district: GroupKey | None = None
    brand: GroupKey | None = None


class PlacesSelection(Selection, InBox):
    cell: str | None = Field(
        default=None,
        pattern=r"^[0-9]{1,2}/[0-9]{1,6}/[0-9]{1,6}$",
        description="Only this cell of the sentiment map, as zoom/x/y.",
    )

    @field_validator("cell")
    @classmethod
    def _on_the_map(cls, cell: str | None) -> str | None:
        zoom, x, y = map(int, (cell or "0/0/0").split("/"))
        if zoom > FINEST_ZOOM or max(x, y) >= 2**zoom:
            raise ValueError("the map has no such cell")
        return cell


class SentimentPlacesQuery(PlacesSelection):
    order: Order = "worst"
    limit: int | None = Field(default=None, ge=1, description="How many. By default, all.")


class SentimentRankingQuery(SentimentPlacesQuery):
    by: Grouping = "kind"


class SentimentMapQuery(Selection):
    """A box, by default around the whole data set."""

    west: Longitude | None = None
    south: Latitude | None = None
    east: Longitude | None = None
    north: Latitude | None = None
    order: Order = "worst"

    @property
    def box(self) -> Box | None:
        if self.west is None or self.south is None or self.east is None or self.north is None:
            return None
        return Box(self.west, self.south, self.east, self.north)

    @model_validator(mode="after")
    def _whole_box(self) -> Self:
        if 0 < (self.west, self.south, self.east, self.north).count(None) < 4:
            raise ValueError("Give west, south, east and north together.")
        if self.south is not None and self.north is not None and self.south >= self.north:
            raise ValueError("south must be less than north.")
        if self.west is not None and self.west == self.east:
            raise ValueError("west must differ from east.")
        return self
