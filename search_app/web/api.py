"""Turns HTTP requests into calls of the Python API."""

import gzip
from functools import partial
from typing import Any

import orjson
from flask import Blueprint, Response, request
from pydantic import BaseModel

from indexer.errors import InputError
from search_app.api import Worthwalk
from search_app.parameters import parameters_of, parse
from search_app.routing.lines import lines_as_arrays
from search_app.web.context import worthwalk
from search_app.web.endpoints import ENDPOINTS, MEDIA_TYPES, Endpoint
from search_app.web.languages import accepted_language
from search_app.web.openapi import describe_api
from search_app.web.tables import csv_response

SMALLEST_TO_COMPRESS = 2_000

blueprint = Blueprint("api", __name__)


def json_response(value: object, status: int = 200) -> Response:
    body = orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)
    # An answer tells where its asker is.
    headers = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
    if len(body) >= SMALLEST_TO_COMPRESS and request.accept_encodings["gzip"]:
        body = gzip.compress(body, compresslevel=1)
        headers["Content-Encoding"] = "gzip"
    return Response(body, status, headers, content_type="application/json")


@blueprint.get("/api/openapi.json")
def openapi() -> Response:
    return json_response(describe_api() | {"servers": [{"url": request.script_root or "/"}]})


def _respond(endpoint: Endpoint, **in_path: str) -> Response:
    model = endpoint.question
    values = query_string(model) if endpoint.method == "GET" else _json_body()
    values |= in_path
    if endpoint.call is Worthwalk.trec:
        return json_response(worthwalk().trec(values))
    if "lang" in model.model_fields and (lang := accepted_language()):
        values.setdefault("lang", lang)
    table = endpoint.table if _wants_csv(endpoint, values) else None
    if not values.keys() <= model.model_fields.keys():
        parse(model, values)  # Names the stranger, which may be a keyword that only Python offers.
    for ending, download in endpoint.downloads.items():
        if values.get("format") == ending:
            name = f"{endpoint.call.__name__}.{ending}"
            headers = {"Content-Disposition": f"attachment; filename={name}"}
            headers["Cache-Control"] = "no-store"
            text = download(worthwalk(), **values)
            return Response(text, mimetype=MEDIA_TYPES[ending], headers=headers)
    with lines_as_arrays():
        answer = endpoint.call(worthwalk(), **values)
    return csv_response(answer, table, endpoint.call.__name__) if table else json_response(answer)


def _wants_csv(endpoint: Endpoint, values: dict[str, Any]) -> bool:
    """Takes `format` out of the values, since only HTTP has it."""
    chosen = (values.pop("format", "") if endpoint.table else "") or "json"
    if chosen not in ("json", "csv"):
        raise InputError("The parameter format is not valid: it should be 'json' or 'csv'.")
    return chosen == "csv"


def query_string(model: type[BaseModel]) -> dict[str, Any]:
    """A parameter left blank, as forms send them, counts as not given."""
    known = parameters_of(model)
    values: dict[str, Any] = {}
    for name, given in request.args.lists():
        if name in known and known[name]["type"] == "array":
            values[name] = [each for each in given if each]
        elif len(given) > 1:
            raise InputError(f"The parameter {name[:80]} is given more than once.")
        elif given[0] or name == "q" or name not in known:
            values[name] = given[0]
    if "q" in known:
        values.setdefault("q", "")
    return values


def _json_body() -> dict[str, Any]:
    try:
        body = orjson.loads(request.get_data())
    except orjson.JSONDecodeError as error:
        raise InputError(f"The body is not valid JSON ({error.msg}).") from None
    if not isinstance(body, dict):
        raise InputError("The body must be a JSON object.")
    return body


for _each in ENDPOINTS:
    _rule = _each.path.replace("{id}", "<path:id>")
    _view = partial(_respond, _each)
    blueprint.add_url_rule(_rule, _each.call.__name__, _view, methods=[_each.method])
