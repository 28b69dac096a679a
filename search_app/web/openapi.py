"""The OpenAPI description, generated from the models that validate requests."""

from functools import cache
from importlib.metadata import version
from inspect import getdoc, signature
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import JsonSchemaMode

from search_app.answers import Failure
from search_app.parameters import parameters_of
from search_app.web.endpoints import ENDPOINTS, MEDIA_TYPES, Endpoint

Json = dict[str, Any]

_FAILURES = {
    "400": "A parameter is wrong, or the position is outside the data",
    "401": "On a public server, this needs the operator's token",
    "403": "On a public server, this is closed",
    "404": "No such place, or no route",
    "413": "The body is too large",
    "429": "Too many requests: Retry-After gives the seconds to wait",
    "503": "The engine could not give a whole answer",
}
_FORMAT = {
    "name": "format",
    "in": "query",
    "required": False,
    "schema": {"type": "string", "enum": ["json", "csv"], "default": "json"},
}


@cache
def describe_api() -> Json:
    answers = [signature(each.call).return_annotation for each in ENDPOINTS]
    types: list[Any] = [Failure, *(each.question for each in ENDPOINTS), *answers]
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
            each.path: {each.method.lower(): _operation(each, schema_of)} for each in ENDPOINTS
        },
        "components": {"schemas": definitions["$defs"]},
    }


def _operation(endpoint: Endpoint, schema_of: dict[object, Json]) -> Json:
    def content(kind: object) -> Json:
        return {"application/json": {"schema": schema_of[kind]}}

    call, question = endpoint.call, endpoint.question
    summary = (getdoc(call) or "").partition("\n")[0].rstrip(".")
    found = content(signature(call).return_annotation)
    found |= {MEDIA_TYPES[each]: {} for each in endpoint.downloads}
    found |= {MEDIA_TYPES["csv"]: {}} if endpoint.table else {}
    failed = {
        code: {"description": why, "content": content(Failure)} for code, why in _FAILURES.items()
    }
    responses = {"200": {"description": summary, "content": found}, **failed}
    operation: Json = {"operationId": call.__name__, "summary": summary, "responses": responses}
    if endpoint.method == "POST":
        return operation | {"requestBody": {"required": True, "content": content(question)}}
    parameters = [
        {
            "name": name,
            "in": "path" if f"{{{name}}}" in endpoint.path else "query",
            "required": question.model_fields[name].is_required(),
            "schema": schema,
        }
        for name, schema in parameters_of(question).items()
    ]
    return operation | {"parameters": [*parameters, _FORMAT] if endpoint.table else parameters}
