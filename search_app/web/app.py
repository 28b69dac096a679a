"""The Flask application."""

import traceback
from functools import partial

from elasticsearch import ApiError
from flask import Flask, Response, abort, current_app, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from indexer.errors import Code, WorthwalkError
from search_app.api import Worthwalk
from search_app.web import access, api, embedding, page, photon
from search_app.web.allowances import Allowances
from search_app.web.failures import failure
from search_app.web.metrics import add_metrics
from search_app.web.publishing import Publishing

MAX_BODY_BYTES = 2_000_000
UNAVAILABLE = "Search is not available just now, so please try again in a moment."
RETRY_AFTER_S = 5

_CODES: dict[int, Code] = {404: "not_found", 413: "body_too_large"}
_REFUSALS = {
    404: "There is nothing at this path: {root}/api/openapi.json lists what there is.",
    413: f"The body is larger than the limit of {MAX_BODY_BYTES:,} bytes.",
}


def create_app(worthwalk: Worthwalk | None = None, allowances: Allowances | None = None) -> Flask:
    """Serves `worthwalk`, by default the data set that the WORTHWALK_* variables name.

    Processes that are given the same `allowances` keep one rate limit between them.
    """
    worthwalk = worthwalk or Worthwalk(wait_for_engine=False)
    app = Flask(__name__, static_folder=None)
    # A chunked body is silently cut at this length, so one byte more shows that it was too long.
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY_BYTES + 1
    app.url_map.merge_slashes = False  # a place's id may be a URL
    app.extensions["worthwalk"] = worthwalk
    app.extensions["publishing"] = publishing = Publishing.of(worthwalk.settings)
    if prefix := publishing.url_prefix:
        prefixed = embedding.under_prefix(app.wsgi_app, prefix)
        app.wsgi_app = prefixed  # type: ignore[assignment, method-assign]
    add_metrics(app, worthwalk)
    app.before_request(_refuse_large_body)
    # The limit comes first, so that it also slows down the guessing of a token.
    app.before_request(partial(access.limit_rate, allowances or Allowances()))
    app.before_request(access.keep_private_parts)
    app.after_request(embedding.allow_origins)
    app.register_blueprint(api.blueprint)
    app.register_blueprint(page.blueprint)
    app.register_blueprint(photon.blueprint)
    app.register_error_handler(WorthwalkError, _known_failure)
    app.register_error_handler(HTTPException, _refusal)
    app.register_error_handler(Exception, _fault)
    return app


def _refuse_large_body() -> None:
    if (request.content_length or len(request.get_data())) > MAX_BODY_BYTES:
        abort(413)


def _known_failure(error: WorthwalkError) -> Response:
    if error.http_status < 500:
        return failure(error.code, str(error), error.http_status)
    # The message is for the operator: it names commands, variables and paths.
    current_app.logger.warning(
        "%s answered %d: %s", request.endpoint, error.http_status, _without_the_query(error)
    )
    response = failure(error.code, UNAVAILABLE, error.http_status)
    response.retry_after = RETRY_AFTER_S
    return response


def _without_the_query(error: WorthwalkError) -> str:
    """The message, less the engine's own reason, which is in brackets and can quote the query."""
    if isinstance(error.__cause__, ApiError):
        return str(error).partition(" (")[0]
    return str(error)


def _refusal(error: HTTPException) -> Response:
    status = error.code or 400
    sentence = _REFUSALS.get(status, "").format(root=request.script_root) or str(error.description)
    response = failure(_CODES.get(status, "invalid_request"), sentence, status)
    if isinstance(error, MethodNotAllowed):
        response.allow.update(error.valid_methods or ())
    return response


def _fault(error: Exception) -> Response:
    # The stack without the exception's text, which may hold a position or a query.
    stack = "".join(traceback.format_tb(error.__traceback__))
    current_app.logger.error("%s raised %s\n%s", request.endpoint, type(error).__name__, stack)
    return failure("server_error", "The server failed, and its log says where.", 500)
