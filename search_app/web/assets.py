"""The page's static files: compressed once, and named so that a browser keeps them for good."""

import gzip
import hashlib
from functools import cache
from pathlib import Path

from flask import Response, abort, request

STATIC = Path(__file__).with_name("static")
FOR_GOOD = "public, max-age=31536000, immutable"
_MEDIA_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".mjs": "text/javascript",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
    ".woff2": "font/woff2",
}


@cache
def files() -> dict[str, bytes]:
    paths = sorted(path for path in STATIC.rglob("*") if path.suffix in _MEDIA_TYPES)
    return {path.relative_to(STATIC).as_posix(): path.read_bytes() for path in paths}


@cache
def digest() -> str:
    """One name for all the files, so that modules import each other by relative path."""
    return hashlib.sha256(b"".join(files().values())).hexdigest()[:12]


@cache
def _compressed(name: str) -> bytes:
    return gzip.compress(files()[name], 6)


def gzip_response(compressed: bytes, media_type: str, cache_control: str) -> Response:
    response = Response(compressed, mimetype=media_type, headers={"Cache-Control": cache_control})
    response.vary.add("Accept-Encoding")
    if request.accept_encodings["gzip"]:
        response.content_encoding = "gzip"
    else:
        response.set_data(gzip.decompress(compressed))
    return response


def asset(version: str, name: str) -> Response:
    if name not in files():
        abort(404)
    # During an upgrade a page may ask one host for another's files. Those must not be kept.
    cache_control = FOR_GOOD if version == digest() else "no-store"
    return gzip_response(_compressed(name), _MEDIA_TYPES[Path(name).suffix], cache_control)
