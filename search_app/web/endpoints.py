"""The HTTP API as a table. Both the routes and the OpenAPI description are made from it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel

from search_app import answers, queries
from search_app.answers import Collection
from search_app.api import Worthwalk
from search_app.suggestions.requests import SuggestRequest, TrecRequest

GPX = "application/gpx+xml"


@dataclass(frozen=True)
class Endpoint:
    method: Literal["GET", "POST"]
    path: str
    summary: str
    question: type[BaseModel]
    answer: object
    call: Callable[..., Any]  # a method of Worthwalk; a text answer is GPX

    @property
    def name(self) -> str:
        return self.call.__name__


def route(worthwalk: Worthwalk, **options: Any) -> object:
    wanted = Worthwalk.route_gpx if options.get("format") == "gpx" else Worthwalk.route
    return wanted(worthwalk, **options)


def trec(worthwalk: Worthwalk, /, **request: Any) -> object:
    return worthwalk.trec(request)


ENDPOINTS = (
    Endpoint(
        "GET",
        "/api/search",
        "Places that match, best first, with their routes",
        queries.SearchQuery,
        answers.SearchAnswer,
        Worthwalk.search,
    ),
    Endpoint(
        "GET",
        "/api/route",
        "The best route and its alternatives, with steps",
        queries.RouteQuery,
        Collection[answers.RouteFacts],
        route,
    ),
    Endpoint(
        "GET",
        "/api/reach",
        "The outline of what can be reached in a time",
        queries.ReachQuery,
        Collection[answers.ReachFacts],
        Worthwalk.reach,
    ),
    Endpoint(
        "GET",
        "/api/autocomplete",
        "Categories, then places and streets, nearest first",
        queries.AutocompleteQuery,
        Collection[answers.Completion],
        Worthwalk.autocomplete,
    ),
    Endpoint(
        "GET",
        "/api/places/{id}",
        "One place, with a page of its reviews",
        queries.PlaceQuery,
        Collection[answers.PlaceDetails],
        Worthwalk.place,
    ),
    Endpoint(
        "GET",
        "/api/compare",
        "One search by two rankers, with overlap, F, G and M",
        queries.CompareQuery,
        answers.Comparison,
        Worthwalk.compare,
    ),
    Endpoint(
        "GET",
        "/api/sentiment-map",
        "Sentiment by map cell",
        queries.SentimentMapQuery,
        Collection[answers.MapCell],
        Worthwalk.sentiment_map,
    ),
    Endpoint(
        "GET",
        "/api/status",
        "What is being served",
        queries.Query,
        answers.Status,
        Worthwalk.status,
    ),
    Endpoint(
        "GET",
        "/api/health",
        "200 when a search would be answered in full, else 503",
        queries.Query,
        answers.Health,
        Worthwalk.health,
    ),
    Endpoint(
        "POST",
        "/api/suggest",
        "Places that a person may like on this trip",
        SuggestRequest,
        answers.SearchAnswer,
        Worthwalk.suggest,
    ),
    Endpoint(
        "POST",
        "/api/trec",
        "A live request of the TREC Contextual Suggestion track",
        TrecRequest,
        answers.TrecAnswer,
        trec,
    ),
)
