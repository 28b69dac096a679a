"""What may be asked. These models check every interface's input and describe the HTTP API."""

import difflib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from indexer.errors import InputError
from indexer.records import Algorithm, Mode, Position, Sentiment

MAX_QUERY_CHARACTERS = 200
MAX_RADIUS_M = 50_000
MAX_LIMIT = 100
MAX_OFFSET = 9_900  # with a full page, the 10,000 hits that the engine pages through
MAX_MINUTES = 120

RankerName = Literal["tuned", "paper", "distance"]
DEFAULT_RANKER: RankerName = "tuned"

Latitude = Annotated[float, Field(ge=-90, le=90, description="Latitude in degrees.")]
Longitude = Annotated[float, Field(ge=-180, le=180, description="Longitude in degrees.")]
Text = Annotated[str, Field(max_length=MAX_QUERY_CHARACTERS)]
PlaceId = Annotated[str, Field(min_length=1, max_length=512)]
Limit = Annotated[int, Field(ge=1, le=MAX_LIMIT, description="How many to return.")]
Offset = Annotated[int, Field(ge=0, le=MAX_OFFSET, description="How many to skip.")]
Minutes = Annotated[float, Field(gt=0, le=MAX_MINUTES, description="Travel time from the start.")]
OneOrMany = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
Categories = Annotated[
    tuple[Text, ...], Field(max_length=20, description="Any of these kinds."), OneOrMany
]


@dataclass(frozen=True)
class Keeps:
    """Marks a parameter as a filter on a stored field. With several values, all must hold."""

    field: str
    bound: Literal["gte", "lte"] | None = None  # without one, the field must have the value
    value: str | None = None  # what a parameter that is only a switch asks for


class Query(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class FromPosition(Query):
    lat: Latitude
    lon: Longitude

    @property
    def origin(self) -> Position:
        return Position(self.lat, self.lon)


class WithinReach(FromPosition):
    """Which places count, for searches and suggestions alike."""

    mode: Mode = "walk"
    radius_m: float | None = Field(
        None,
        gt=0,
        le=MAX_RADIUS_M,
        description="The longest way to a place, or longest detour. The default suits the mode.",
    )
    max_minutes: Minutes | None = None
    open_now: bool = Field(False, description="Only places known to be open.")
    open_at: datetime | None = Field(
        None, description="The same at this time. Without an offset it is the place's own time."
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

    @property
    def max_s(self) -> float | None:
        return None if self.max_minutes is None else self.max_minutes * 60


class SearchQuery(WithinReach):
    q: Text = Field("", description="What to look for. Leave it out to browse.")
    limit: Limit = 10
    offset: Offset = 0
    ranker: RankerName = DEFAULT_RANKER
    sort: Literal["best", "nearest", "rating"] = "best"
    category: Categories = ()
    min_rating: Annotated[float | None, Keeps("rating", "gte")] = Field(
        None, ge=0, le=5, description="Stars out of five."
    )
    max_price: Annotated[int | None, Keeps("price", "lte")] = Field(
        None, ge=1, le=4, description="1 is cheap, 4 is dear."
    )
    sentiment: Annotated[Sentiment | None, Keeps("sentiment")] = None
    wheelchair: Annotated[bool, Keeps("wheelchair", value="yes")] = Field(
        False, description="Only places with full wheelchair access."
    )
    to_lat: Latitude | None = None
    to_lon: Longitude | None = None
    explain: bool = Field(False, description="List the factors of each score.")
    facets: bool = Field(False, description="Count the matches by category.")
    passages: bool = Field(False, description="Quote a review that matches, for each place.")
    show_query: bool = Field(False, description="Include the request that the engine ran.")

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


class RouteQuery(Query):
    from_lat: Latitude
    from_lon: Longitude
    to_lat: Latitude | None = None
    to_lon: Longitude | None = None
    to_place: PlaceId | None = Field(None, description="A place's id, in place of a position.")
    mode: Mode = "walk"
    algorithm: Algorithm | None = Field(None, description="By default, the quickest to run.")
    alternatives: int = Field(0, ge=0, le=5, description="How many further routes, at most.")
    only: int | None = Field(None, ge=0, le=5, description="Just this route: 0 is the best.")
    format: Literal["geojson", "gpx"] = "geojson"

    @model_validator(mode="after")
    def _one_destination(self) -> Self:
        given = (self.to_lat is not None, self.to_lon is not None, self.to_place is not None)
        if given not in ((True, True, False), (False, False, True)):
            raise ValueError("Give either to_lat and to_lon, or to_place.")
        return self


class ReachQuery(FromPosition):
    mode: Mode = "walk"
    max_minutes: Minutes = 15


CompletionKind = Literal["category", "place", "street", "address"]


class AutocompleteQuery(Query):
    q: Text = Field(description="What has been typed so far.")
    lat: Latitude | None = None
    lon: Longitude | None = None
    limit: Limit = 8
    kind: Annotated[tuple[CompletionKind, ...], Field(max_length=4), OneOrMany] = ()

    @model_validator(mode="after")
    def _whole_position(self) -> Self:
        if (self.lat is None) != (self.lon is None):
            raise ValueError("Give lat and lon together.")
        return self


class PlaceQuery(Query):
    """A page of a place's reviews, newest first."""

    id: PlaceId
    limit: Limit = 10
    offset: Offset = 0


class CompareQuery(FromPosition):
    q: Text = ""
    mode: Mode = "walk"
    limit: Limit = 10
    first: RankerName = "tuned"
    second: RankerName = "paper"


class SentimentMapQuery(Query):
    """A box, by default around the whole data set."""

    west: Longitude | None = None
    south: Latitude | None = None
    east: Longitude | None = None
    north: Latitude | None = None
    category: Categories = ()

    @model_validator(mode="after")
    def _whole_box(self) -> Self:
        if 0 < (self.west, self.south, self.east, self.north).count(None) < 4:
            raise ValueError("Give west, south, east and north together.")
        if self.south is not None and self.north is not None and self.south >= self.north:
            raise ValueError("south must be less than north.")
        if self.west is not None and self.west == self.east:
            raise ValueError("west must differ from east.")
        return self


Model = TypeVar("Model", bound=BaseModel)


def parse(model: type[Model], values: Mapping[str, Any]) -> Model:
    """Validate, raising InputError with one sentence that names the parameter at fault."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        # A misspelt name also shows up as a missing one, and is the more useful to hear of.
        first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        raise InputError(_sentence(model, first)) from None


def _sentence(model: type[BaseModel], error: Mapping[str, Any]) -> str:
    name = ".".join(str(part) for part in error["loc"])[:80]
    problem = str(error["msg"]).removeprefix("Value error, ").rstrip(".")
    if not name:
        return f"{problem}."
    if error["type"] == "missing":
        return f"The parameter {name} is required."
    if error["type"] == "extra_forbidden":
        close = difflib.get_close_matches(name, model.model_fields, n=1)
        return f"There is no parameter {name}" + (f": did you mean {close[0]}?" if close else ".")
    return f"The parameter {name} is not valid: {problem[0].lower()}{problem[1:]}."
