"""Being part of another site: calls from its pages, and a path under its address."""

from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Response, request

from search_app.web.context import publishing
from search_app.web.publishing import ANY_ORIGIN

_CALLABLE_PATHS = ("/api/", "/photon/", "/tiles/")
_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST",
    # The * stands for every header but Authorization.
    "Access-Control-Allow-Headers": "Authorization, Content-Type, *",
    "Access-Control-Max-Age": "7200",
}


def allow_origins(response: Response) -> Response:
    """Errors too can be read. Credentials are never allowed, so no page borrows a typed token."""
    allowed = publishing().allowed_origins
    if not allowed or not request.path.startswith(_CALLABLE_PATHS):
        return response
    response.vary.add("Origin")
    origin = ANY_ORIGIN if ANY_ORIGIN in allowed else request.origin
    if origin in allowed:
        response.access_control_allow_origin = origin
        response.headers["Access-Control-Expose-Headers"] = "Retry-After, Content-Disposition"
        if request.method == "OPTIONS":
            response.headers.update(_PREFLIGHT)
    return response


def under_prefix(app: WSGIApplication, prefix: str) -> WSGIApplication:
    """Every link gets the prefix. A proxy may pass it on or strip it."""

    def prefixed(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        path = environ.get("PATH_INFO", "")
        if f"{path}/".startswith(f"{prefix}/"):
            path = path.removeprefix(prefix)
        return app(environ | {"SCRIPT_NAME": prefix, "PATH_INFO": path or "/"}, start_response)

    return prefixed
