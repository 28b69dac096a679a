"""The HTTP API as a table. Both the routes and the OpenAPI description are made from it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import BaseModel

from search_app import answers, queries
from search_app.api import Worthwalk
from search_app.planning.requests import PlanRequest
from search_app.suggestions.requests import SuggestRequest, TrecRequest

MEDIA_TYPES = {"gpx": "application/gpx+xml", "ics": "text/calendar", "csv": "text/csv"}


@dataclass(frozen=True)
class Table:
    """What `format=csv` gives: the rows under `key` of the answer, with the columns of `row`."""

    key: str
    row: type


@dataclass(frozen=True)
class Endpoint:
    method: Literal["GET", "POST"]
    path: str
    question: type[BaseModel]
    call: Callable[..., Any]  # Its name, docstring and return type describe the endpoint.
    downloads: Mapping[str, Callable[..., str]] = field(
        default_factory=dict, hash=False
    )  # by format
    table: Table | None = None
    points: float = 1  # what a request takes of the rate limit
    for_analysts: bool = False  # closed on a public server


ENDPOINTS = (
    Endpoint("GET", "/api/search", queries.SearchQuery, Worthwalk.search, points=4),
    Endpoint("GET", "/api/geocode", queries.GeocodeQuery, Worthwalk.geocode),
    Endpoint("GET", "/api/reverse", queries.ReverseQuery, Worthwalk.reverse),
    Endpoint(
        "GET",
        "/api/route",
        queries.RouteQuery,
        Worthwalk.route,
        {"gpx": Worthwalk.route_gpx},
        points=4,
    ),
    Endpoint("GET", "/api/reach", queries.ReachQuery, Worthwalk.reach, points=4),
    Endpoint("GET", "/api/autocomplete", queries.AutocompleteQuery, Worthwalk.autocomplete),
    Endpoint("GET", "/api/places/{id}", queries.PlaceQuery, Worthwalk.place),
    Endpoint(
        "GET", "/api/compare", queries.CompareQuery, Worthwalk.compare, points=10, for_analysts=True
    ),
    Endpoint(
        "GET",
        "/api/sentiment-map",
        queries.SentimentMapQuery,
        Worthwalk.sentiment_map,
        table=Table("features", answers.MapCell),
        points=10,
        for_analysts=True,
    ),
    Endpoint(
        "GET",
        "/api/sentiment-ranking",
        queries.SentimentRankingQuery,
        Worthwalk.sentiment_ranking,
        table=Table("groups", answers.RankedGroup),
        points=10,
        for_analysts=True,
    ),
    Endpoint(
        "GET",
        "/api/sentiment-trend",
        queries.PlacesSelection,
        Worthwalk.sentiment_trend,
        table=Table("years", answers.YearOpinion),
        points=10,
        for_analysts=True,
    ),
    Endpoint(
        "GET",
        "/api/sentiment-places",
        queries.SentimentPlacesQuery,
        Worthwalk.sentiment_places,
        table=Table("features", answers.PlaceOpinion),
        points=10,
        for_analysts=True,
    ),
    Endpoint("GET", "/api/status", queries.InLanguage, Worthwalk.status),
    Endpoint("GET", "/api/health", queries.Query, Worthwalk.health, points=0),
    Endpoint("POST", "/api/suggest", SuggestRequest, Worthwalk.suggest, points=10),
    Endpoint(
        "POST",
        "/api/plan",
        PlanRequest,
        Worthwalk.plan,
        {"gpx": Worthwalk.plan_gpx, "ics": Worthwalk.plan_ics},
        points=30,
    ),
    Endpoint("POST", "/api/trec", TrecRequest, Worthwalk.trec, points=30),
)
