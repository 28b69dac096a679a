"""What a public server holds back: too many requests, and the parts that are the operator's."""

import hmac
import math
import time

from flask import Response, request
from pydantic import TypeAdapter, ValidationError
from werkzeug.datastructures import WWWAuthenticate

from search_app.web import clients
from search_app.web.allowances import Allowances
from search_app.web.api import json_response
from search_app.web.context import publishing
from search_app.web.endpoints import ENDPOINTS
from search_app.web.failures import failure
from search_app.web.languages import render_in, visitors_locale

DEFAULT_POINTS_PER_MINUTE = 2_400
BODY_BYTES_PER_POINT = 5_000
# A page needs points for its first requests too.
LEAST_RELOAD_S = 5

# By Flask's name for the endpoint. Any other request costs one point.
_POINTS = {f"api.{each.call.__name__}": each.points for each in ENDPOINTS} | {
    "photon.status": 0,
    # A page that lacks one of its scripts cannot even say what is wrong.
    "page.asset": 0,
    "page.brand_file": 0.1,
    "page.tile": 0.5,
    "page.place_tile": 0.5,
}
_PARTS = {f"api.{each.call.__name__}": "analysts" for each in ENDPOINTS if each.for_analysts} | {
    "page.analysts": "analysts",
    "metrics": "metrics",
}
_PAGES = ("page.search", "page.analysts")
_FLAG = TypeAdapter(bool)


def limit_rate(allowances: Allowances) -> Response | None:
    per_minute = publishing().points_per_minute
    if per_minute is None:
        per_minute = DEFAULT_POINTS_PER_MINUTE if _is_public() else 0
    points = _POINTS.get(request.endpoint or "", 1)
    # A page whose preflight is refused is never told why, or how long to wait.
    if not per_minute or not points or request.method == "OPTIONS" or _has_token():
        return None
    points += len(request.get_data()) // BODY_BYTES_PER_POINT
    client = clients.client(publishing().trusted_proxies)
    wait_s = allowances.spend(client, points, per_minute=per_minute, now_s=time.monotonic())
    if not wait_s:
        return None
    response = _too_many_requests(wait_s)
    response.retry_after = math.ceil(wait_s)
    return response


def _too_many_requests(wait_s: float) -> Response:
    if request.endpoint in _PAGES:
        reload_s = max(math.ceil(wait_s), LEAST_RELOAD_S)
        html = render_in(visitors_locale(), "busy.html", reload_s=reload_s)
        return Response(html, 429, {"Cache-Control": "no-store"})
    sentence = "Too many requests have come from your address, so please try again in a moment."
    if request.blueprint == "photon":
        return json_response({"message": sentence}, 429)
    return failure("rate_limited", sentence, 429)


def keep_private_parts() -> Response | None:
    part = _PARTS.get(request.endpoint or "") or ("queries" if _asks_for_query() else None)
    # A preflight carries no token, and its answer holds no data.
    if part is None or request.method == "OPTIONS" or may_see(part):
        return None
    subject = "The parameter show_query" if part == "queries" else "This address"
    response = failure("operator_only", f"{subject} is for the site's operator only.", 403)
    if publishing().token:
        # This makes a browser ask for the token, and send it with the page's own requests.
        response.status_code = 401
        response.www_authenticate = WWWAuthenticate("basic", {"realm": "Operator token"})
    return response


def may_see(part: str) -> bool:
    return not _is_public() or part in publishing().open_parts or _has_token()


def _is_public() -> bool:
    public = publishing().public
    # Another WSGI server does not say where it listens, but a peer from elsewhere shows it.
    return not clients.peer().is_loopback if public is None else public


def _has_token() -> bool:
    token, sent = publishing().token, request.authorization
    if not token or sent is None:
        return False
    # Werkzeug reads a bearer token with = inside it as parameters, so that one is taken as sent.
    given = sent.password if sent.type == "basic" else request.headers["Authorization"].split()[-1]
    return hmac.compare_digest((given or "").encode(), token.encode())


def _asks_for_query() -> bool:
    try:
        return _FLAG.validate_python(request.args.get("show_query") or False)
    except ValidationError:
        return False  # The endpoint reads the flag in the same way, and refuses it.
