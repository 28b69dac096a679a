"""Photon's parameters. It clamps numbers that are out of range, where our own API refuses them."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from search_app.queries import LOCALE, FromPosition, InBox, MaybeFromPosition, Query, Text

MOST_RESULTS, MOST_FILTERS = 50, 20
Layer = Literal[
    "house", "street", "locality", "district", "city", "county", "state", "country", "other"
]


def _clamped(least: float, most: float) -> AfterValidator:
    return AfterValidator(lambda value: min(max(value, least), most))


Switch = Annotated[bool, BeforeValidator(lambda value: str(value).lower() in ("1", "yes", "true"))]
Count = Annotated[int, _clamped(1, MOST_RESULTS)]
OsmTag = Annotated[str, Field(max_length=200, pattern=r"^(!?[^:!]+(:!?[^:!]+)?|!?:!?[^:!]+)$")]
Categories = Annotated[
    str, Field(max_length=500, pattern=r"^[\w-]+(\.[\w-]+)+(,[\w-]+(\.[\w-]+)+)*$")
]
CountryCode = Annotated[str, Field(pattern=r"^[A-Za-z]{2}$")]


class PhotonRequest(Query):
    limit: Count = 15
    lang: str = Field(default="default", pattern=f"^default$|{LOCALE}")
    osm_tag: tuple[OsmTag, ...] = Field(default=(), max_length=MOST_FILTERS)
    layer: tuple[Layer, ...] = Field(default=(), max_length=MOST_FILTERS)
    include: tuple[Categories, ...] = Field(default=(), max_length=MOST_FILTERS)
    exclude: tuple[Categories, ...] = Field(default=(), max_length=MOST_FILTERS)
    dedupe: Switch = True  # a street is one result in any case
    geometry: Switch = False
    debug: Switch = False


class Biased(PhotonRequest, MaybeFromPosition, InBox):
    zoom: Annotated[float, _clamped(0, 18)] = 12  # maps send fractions
    location_bias_scale: Annotated[float, _clamped(0, 1)] = 0.4
    suggest_addresses: Switch = False  # houses are offered once a number is begun
    countrycode: tuple[CountryCode, ...] = Field(default=(), max_length=MOST_FILTERS)


class Forward(Biased):
    q: Text = ""

    @model_validator(mode="after")
    def _asks_for_something(self) -> Self:
        if not self.q.strip() and not self.include:
            raise ValueError("The parameter q is required, unless include is given.")
        return self


class Structured(Biased):
    housenumber: Text = ""
    street: Text = ""
    district: Text = ""
    postcode: Text = ""
    city: Text = ""
    county: Text = ""
    state: Text = ""

    @property
    def parts(self) -> list[str]:
        """Those that were given, the most exact first."""
        house = f"{self.street} {self.housenumber}" if self.street else ""
        parts = house, self.district, self.postcode, self.city, self.county, self.state
        return [part.strip() for part in parts if part.strip()] or list(self.countrycode[:1])

    @model_validator(mode="after")
    def _asks_for_something(self) -> Self:
        if not self.parts and not self.housenumber:
            raise ValueError("Give at least one part of an address, such as street or city.")
        return self


class Backward(PhotonRequest, FromPosition):
    limit: Count = 1
    radius: float = Field(default=1, gt=0, le=5_000)  # in km
    distance_sort: Switch = True
    # Photon hands this to its engine as it is. We take only the form that clients send.
    query_string_filter: str | None = Field(default=None, pattern=r"^osm_(key|value):\w{1,100}$")


BY_PATH: dict[str, type[PhotonRequest]] = {
    "api": Forward,
    "structured": Structured,
    "reverse": Backward,
}
