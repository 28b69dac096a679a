"""Requests of the TREC Contextual Suggestion track, in their 2015 and 2016 forms."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
)

from indexer.errors import InputError
from indexer.suggestions.trips import Duration, Group, Season, TripType, plain_choice

MAX_RATINGS = 1_000
MAX_CANDIDATES = 20_000
MAX_TAGS = 100
CITY_RADIUS_M = 30_000  # how far from its centre a place still belongs to a city

PlaceId = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=512)]
Tag = Annotated[str, StringConstraints(strip_whitespace=True, max_length=100)]
Choice = BeforeValidator(plain_choice)
NoneAsEmpty = BeforeValidator(lambda value: [] if value is None else value)
NoneAsUnrated = BeforeValidator(lambda value: -1 if value is None else value)
BlankAsNone = BeforeValidator(lambda value: None if value == "" else value)


class TrackModel(BaseModel):
    """The format is the track's, so what it has beyond these fields is passed over."""

    model_config = ConfigDict(
        frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True
    )


class Candidate(TrackModel):
    id: PlaceId = Field(alias="documentId")
    tags: Annotated[list[Tag], NoneAsEmpty] = Field([], max_length=MAX_TAGS)


class Preference(Candidate):
    rating: Annotated[int, NoneAsUnrated] = Field(ge=-1, le=4, description="-1 is no rating.")


class Traveller(TrackModel):
    id: str | None = None
    gender: str | None = None
    age: Annotated[float | None, BlankAsNone] = None
    preferences: Annotated[list[Preference], NoneAsEmpty] = Field(
        default=[], max_length=MAX_RATINGS
    )


class City(TrackModel):
    id: int | None = Field(None, ge=0, lt=2**31)
    lat: float | None = Field(None, ge=-90, le=90)
    lng: float | None = Field(None, ge=-180, le=180, validation_alias=AliasChoices("lng", "lon"))


class Trip(TrackModel):
    trip_type: Annotated[TripType | None, Choice] = None
    duration: Annotated[Duration | None, Choice] = None
    group: Annotated[Group | None, Choice] = None
    season: Annotated[Season | None, Choice] = None

    def pieces(self) -> dict[str, str]:
        return {name: value for name in Trip.model_fields if (value := getattr(self, name))}


class Body(Trip):
    person: Traveller = Traveller()
    location: City | None = None


def _as_candidate(value: object) -> object:
    return {"documentId": value} if isinstance(value, str) else value


class TrackRequest(TrackModel):
    id: int | str | None = None
    body: Body
    candidates: (
        list[
            Annotated[
                Candidate, BeforeValidator(_as_candidate, json_schema_input_type=Candidate | str)
            ]
        ]
        | None
    ) = Field(None, max_length=MAX_CANDIDATES, description="Without them, the whole city's.")


def read_requests(path: Path) -> list[TrackRequest]:
    """One request on each line, or a JSON array of them."""
    from indexer.sources.formats.tables import read_table

    columns: dict[str, Any] = dict.fromkeys(TrackRequest.model_fields, ())
    requests = []
    for line, cells in read_table(path, columns, required=["body"]):
        try:
            requests.append(TrackRequest.model_validate(cells))
        except ValidationError as error:
            fault = error.errors()[0]
            where = ".".join(map(str, fault["loc"]))
            raise InputError(f"{path}, line {line}, {where}: {fault['msg']}.") from None
    return requests
