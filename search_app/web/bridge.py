"""Between gunicorn's event loop, which speaks ASGI, and the WSGI application."""

import io
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote_to_bytes
from wsgiref.types import WSGIApplication, WSGIEnvironment

# A proxy may ask for a whole URL in place of a path.
SCHEME_AND_HOST = re.compile(rb"^https?://[^/]*")


@dataclass(frozen=True)
class WholeResponse:
    status: int
    headers: list[tuple[bytes, bytes]]
    body: bytes


def respond(app: WSGIApplication, scope: Mapping[str, Any], body: bytes) -> WholeResponse:
    """Run the application from memory to memory, so that no client can keep its thread waiting."""
    started: list[Any] = []
    chunks: list[bytes] = []

    def start_response(status: str, headers: list[tuple[str, str]], error: Any = None) -> Any:
        started[:] = status, headers
        return chunks.append

    produced = app(environ_of(scope, body), start_response)
    try:
        chunks.extend(produced)
    finally:
        if hasattr(produced, "close"):
            produced.close()
    status, headers = started
    encoded = [(name.encode("latin-1"), value.encode("latin-1")) for name, value in headers]
    return WholeResponse(int(status[:3]), encoded, b"".join(chunks))


def environ_of(scope: Mapping[str, Any], body: bytes) -> WSGIEnvironment:
    environ: WSGIEnvironment = {}
    for name, value in scope["headers"]:
        # The body is no longer in chunks, and X_Y must not pass for the header X-Y.
        if name != b"transfer-encoding" and b"_" not in name:
            key = "HTTP_" + name.decode("latin-1").upper().replace("-", "_")
            text = value.decode("latin-1")
            environ[key] = f"{environ[key]},{text}" if key in environ else text
    path = unquote_to_bytes(SCHEME_AND_HOST.sub(b"", scope["raw_path"])).decode("latin-1")
    return environ | {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": scope["root_path"],
        "PATH_INFO": path.removeprefix(scope["root_path"]),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "CONTENT_TYPE": environ.pop("HTTP_CONTENT_TYPE", ""),
        "CONTENT_LENGTH": environ.pop("HTTP_CONTENT_LENGTH", str(len(body))),
        "REMOTE_ADDR": scope["client"][0] if scope["client"] else "",
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "wsgi.version": (1, 0),
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.input": io.BytesIO(body),
        "wsgi.errors": sys.stderr,
        "wsgi.multithread": True,
        "wsgi.multiprocess": True,
        "wsgi.run_once": False,
    }
