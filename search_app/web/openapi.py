"""The OpenAPI description, generated from the models that validate requests."""

from functools import cache
from importlib.metadata import version
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import JsonSchemaMode

from search_app.answers import Failure
from search_app.web.endpoints import ENDPOINTS, GPX, Endpoint, route

Json = dict[str, Any]

_FAILURES = {
    "400": "A parameter is wrong, or the position is outside the data",
    "404": "No such place, or no route",
    "413": "The body is too large",
    "503": "The engine could not give a whole answer",
}


@cache
def describe_api() -> Json:
    types: list[Any] = [
        Failure,
        *(each.question for each in ENDPOINTS),
        *(each.answer for each in ENDPOINTS),
    ]
    mode: JsonSchemaMode = "validation"
    references, definitions = TypeAdapter.json_schemas(
        [(each, mode, TypeAdapter[Any](each)) for each in types],
        ref_template="#/components/schemas/{model}",
    )
    schema_of = {each: references[each, mode] for each in types}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Worthwalk", "version": version("worthwalk")},
        "paths": {
            each.path: {each.method.lower(): _operation(each, schema_of, definitions["$defs"])}
            for each in ENDPOINTS
        },
        "components": {"schemas": definitions["$defs"]},
    }


def _operation(endpoint: Endpoint, schema_of: dict[object, Json], definitions: Json) -> Json:
    def content(kind: object) -> Json:
        return {"application/json": {"schema": schema_of[kind]}}

    found: Json = content(endpoint.answer) | ({GPX: {}} if endpoint.call is route else {})
    operation: Json = {
        "operationId": endpoint.name,
        "summary": endpoint.summary,
        "responses": {"200": {"description": endpoint.summary, "content": found}}
        | {
            code: {"description": why, "content": content(Failure)}
            for code, why in _FAILURES.items()
        },
    }
    if endpoint.method == "POST":
        return operation | {
            "requestBody": {"required": True, "content": content(endpoint.question)}
        }
    question = definitions[schema_of[endpoint.question]["$ref"].rpartition("/")[2]]
    parameters = [
        {
            "name": name,
            "in": "path" if f"{{{name}}}" in endpoint.path else "query",
            "required": name in question.get("required", ()),
            "schema": _never_null(schema),
        }
        for name, schema in question["properties"].items()
    ]
    return operation | {"parameters": parameters}


def _never_null(schema: Json) -> Json:
    """A query string has no null: an optional parameter is left out."""
    kinds = [each for each in schema.get("anyOf", ()) if each.get("type") != "null"]
    rest = {key: value for key, value in schema.items() if key != "anyOf" and value is not None}
    return kinds[0] | rest if kinds else rest
