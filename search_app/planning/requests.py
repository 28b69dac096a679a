"""What a request for a day plan may hold."""

from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from indexer.records import Position
from search_app.planning.wording import split_wishes
from search_app.queries import Latitude, Longitude, Moment, OneOrMany, PlaceId, Several, Text
from search_app.suggestions.requests import PlaceIds, SuggestRequest

LEAST_MINUTES, MOST_MINUTES = 15, 960
MOST_MUSTS, MOST_WISHES, MOST_STOPS = 12, 8, 100


class PlanRequest(SuggestRequest):
    """A person, where they start and how long they have. Nothing of it is stored."""

    start: Moment = Field(
        default=None,
        validate_default=True,
        description="When to set out, such as 2030-05-17T10:00, by local clocks. By default now.",
    )
    minutes: int = Field(
        default=240, ge=LEAST_MINUTES, le=MOST_MINUTES, description="From setting out to the end."
    )
    to_lat: Latitude | None = Field(default=None, description="End there, and not at the start.")
    to_lon: Longitude | None = None
    must: Annotated[Several[PlaceId], OneOrMany] = Field(
        default=(), max_length=MOST_MUSTS, description="Ids of places that have to be stops."
    )
    refuse: PlaceIds = Field(
        default=(), description="Ids of places to leave out. Unlike dislike, it tells no taste."
    )
    stops: Annotated[Several[PlaceId], OneOrMany] = Field(
        default=(), max_length=MOST_STOPS, description="Ids of the only stops, in their order."
    )
    swap: PlaceId | None = Field(
        default=None, description="One of stops, to put another place of its sort in its stead."
    )
    wishes: Annotated[Several[Text], OneOrMany] = Field(
        default=(),
        max_length=MOST_WISHES,
        description="A stop for each: a museum, ice cream, lunch with outdoor seating.",
    )
    limit: int = Field(default=20, ge=1, le=MOST_STOPS, description="The most stops.")
    format: Literal["geojson", "gpx", "ics"] = "geojson"

    @field_validator("start", mode="before")
    @classmethod
    def _start_has_a_time_of_day(cls, value: object) -> object:
        return cls._with_a_time_of_day(value)

    @model_validator(mode="after")
    def _can_be_planned(self) -> Self:
        if self.start and not 2000 <= self.start.year < 2200:
            raise ValueError("start must be a date and time such as 2030-05-17T10:00.")
        if (self.to_lat is None) != (self.to_lon is None):
            raise ValueError("Give to_lat and to_lon together.")
        if len(set(self.must)) > self.limit:
            raise ValueError("must holds more places than limit allows.")
        if len(self.stops) > self.limit:
            raise ValueError("stops holds more places than limit allows.")
        if self.stops and not set(self.stops).issuperset(self.must):
            raise ValueError("must holds a place that is not in stops.")
        if self.stops and not set(self.stops).isdisjoint(self.refuse):
            raise ValueError("A place is in both stops and refuse.")
        if self.swap and (self.swap not in self.stops or self.swap in self.must):
            raise ValueError("swap must be one of stops, and not in must.")
        if len(self.each_wish) > MOST_WISHES:
            raise ValueError(f"wishes holds more than {MOST_WISHES} wishes.")
        return self

    @property
    def each_wish(self) -> list[str]:
        return split_wishes(self.wishes)

    @property
    def end(self) -> Position:
        if self.to_lat is None or self.to_lon is None:
            return self.origin
        return Position(self.to_lat, self.to_lon)
