"""Pieces of the engine's query language, as plain dicts: importing its DSL takes 35 ms."""

from collections.abc import Iterable, Mapping
from typing import Any

from indexer.engine.schema import script_id

Json = dict[str, Any]

NOTHING: Json = {"match_none": {}}
# Rounded to the minute, so that the engine can cache it.
_CLOSING_DATE_HAS_COME: Json = {"range": {"closed_from": {"lt": "now+1m/m"}}}
STILL_TRADING: Json = {"bool": {"must_not": [{"term": {"closed": True}}, _CLOSING_DATE_HAS_COME]}}
# Under any real score, and over the 0 that scripts give a place out of reach.
_LEAST_SCORE = 1e-20


def term(field: str, value: object) -> Json:
    return {"term": {field: value}}


def matching(field: str, weights: Mapping[str, float]) -> list[Json]:
    """A clause for each word, which the engine analyses."""
    return [{"match": {field: {"query": word, "boost": each}}} for word, each in weights.items()]


def any_of(clauses: Iterable[Json], at_least: int = 1) -> Json:
    return {"bool": {"should": list(clauses), "minimum_should_match": at_least}}


def all_of(clauses: Iterable[Json]) -> Json:
    return {"bool": {"filter": list(clauses)}}


def within_box(west: float, south: float, east: float, north: float) -> Json:
    corners = {"top_left": [west, north], "bottom_right": [east, south]}
    return {"geo_bounding_box": {"location": corners}}


def none_of(clauses: Iterable[Json]) -> Json:
    return {"bool": {"must_not": list(clauses)}}


def stored_script(name: str, params: Json) -> Json:
    return {"id": script_id(name), "params": params}


def scored_by(name: str, params: Json) -> Json:
    return {"script_score": {"script": stored_script(name, params)}}


def times_first(query: Json, functions: list[Json]) -> Json:
    """The query's score, times the first function whose filter matches."""
    return {"function_score": {"query": query, "functions": functions, "score_mode": "first"}}


def times_all(query: Json, filters: list[Json], functions: list[Json]) -> Json:
    """The query's score times every function, without the places that score 0."""
    return {
        "function_score": {
            "query": {"bool": {"must": query, "filter": filters}},
            "functions": functions,
            "min_score": _LEAST_SCORE,
        }
    }


def everything() -> Json:
    """Every place, with a score of 1."""
    return {"match_all": {}}
