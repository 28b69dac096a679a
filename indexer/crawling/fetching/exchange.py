"""One request and its answer, within limits of size and time.

`http.client` is handed a socket that the guard opened. It knows nothing of proxies, .netrc,
cookies or redirects, so nothing in the environment or in an answer can get round the guard.
"""

import socket
import ssl
import threading
import time
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from email.message import Message
from functools import cache
from http.client import HTTPConnection, HTTPException, HTTPResponse

from indexer.crawling.fetching.guard import Guard, Target
from indexer.crawling.outcomes import NotFetchedError

CHUNK_BYTES = 1 << 16
_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32


@dataclass(frozen=True)
class Answer:
    url: str
    status: int
    headers: Message
    body: bytes  # decompressed, and read only after a success
    is_cut: bool  # at the limit of size


def exchange(
    guard: Guard, target: Target, headers: Mapping[str, str], *, most_bytes: int, timeout_s: float
) -> Answer:
    deadline = time.monotonic() + timeout_s
    sent = {"Host": target.authority, "Accept-Encoding": "gzip", "Connection": "close", **headers}
    try:
        with (
            guard.open(target, timeout_s) as plain,
            _cut_off(plain, deadline),
            closing(HTTPConnection(target.host, target.port)) as connection,
        ):
            plain.settimeout(timeout_s)
            connection.sock = plain
            if target.scheme == "https":
                connection.sock = tls_context().wrap_socket(plain, server_hostname=target.host)
            connection.request("GET", target.path, headers=sent)
            with connection.getresponse() as response:
                body, is_cut = _body(response, most_bytes)
    except (OSError, HTTPException, ValueError, zlib.error):
        raise NotFetchedError("failed" if time.monotonic() < deadline else "too slow") from None
    # An answer with no stated length looks whole when it is cut off.
    if time.monotonic() >= deadline:
        raise NotFetchedError("too slow")
    return Answer(target.url, response.status, response.headers, body, is_cut)


@cache
def tls_context() -> ssl.SSLContext:
    return ssl.create_default_context()


@contextmanager
def _cut_off(connected: socket.socket, deadline: float) -> Iterator[None]:
    """A socket's timeout starts again with every byte, so it never stops a slow drip."""
    with connected.dup() as twin:  # TLS takes the original over

        def shut() -> None:
            with suppress(OSError):
                twin.shutdown(socket.SHUT_RDWR)

        timer = threading.Timer(deadline - time.monotonic(), shut)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()


def _body(response: HTTPResponse, most_bytes: int) -> tuple[bytes, bool]:
    if not 200 <= response.status < 300:
        return b"", False
    received = bytearray()
    while len(received) <= most_bytes and (chunk := response.read1(CHUNK_BYTES)):
        received += chunk
    body, is_cut, is_short = bytes(received), len(received) > most_bytes, bool(response.length)
    if response.headers.get("Content-Encoding", "").lower() in ("gzip", "x-gzip", "deflate"):
        unpacker = zlib.decompressobj(_GZIP_OR_ZLIB)
        body = unpacker.decompress(body, most_bytes + 1)
        is_cut, is_short = is_cut or len(body) > most_bytes, bool(received) and not unpacker.eof
    if is_short and not is_cut:
        raise HTTPException("The answer ended early.")
    return body[:most_bytes], is_cut
