"""A gunicorn worker that no slow or silent client can hold up.

An event loop does all the reading and writing, and a thread gets a request only once it is whole.
Gunicorn's own ASGI worker supplies the HTTP. It has no deadlines and no limit on connections, so
those are added here.
"""

import asyncio
import os
import resource
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from gunicorn.asgi.protocol import ASGIProtocol
from gunicorn.workers.gasgi import ASGIWorker

from search_app.web.app import MAX_BODY_BYTES
from search_app.web.bridge import respond

THREADS = 4
# A client has this long to send a request or take an answer, and longer for a large one.
PATIENCE_S = 15
SLOWEST_BYTES_PER_S = 8_000
LINGER_S = 2
SWEEP_INTERVAL_S = 0.25

MAX_CONNECTIONS = 4_096
MAX_HELD_BYTES = 256_000_000
# For the data set's files, connections to the engine, and sockets accepted but not yet counted.
SPARE_DESCRIPTORS = 192
ACCEPTS_AT_ONCE = 16

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]


class Connection(ASGIProtocol):  # type: ignore[misc]
    """At any time it either waits for its client, against a deadline, or for a thread."""

    def __init__(self, worker: "PatientWorker") -> None:
        super().__init__(worker)
        self.app = self._serve_request
        self.body_bytes = 0
        self._has_sent_all = False

    @property
    def held_bytes(self) -> int:
        return self.body_bytes + int(self.transport.get_write_buffer_size())

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._wait_for_client()
        if self.worker.nr_conns > self.worker.max_connections:
            next(iter(self.worker.deadlines)).drop()

    def connection_lost(self, error: Exception | None) -> None:
        self.worker.deadlines.pop(self, None)
        super().connection_lost(error)

    def data_received(self, data: bytes) -> None:
        try:
            super().data_received(data)
        except ValueError:
            # Gunicorn's parser lets this through for a length with thousands of digits.
            self._send_error_response(400, "Bad Request")
            self.transport.close()

    def eof_received(self) -> bool:
        """A client may close its side after a whole request. Returns whether to keep ours open."""
        self._has_sent_all = True
        return self._current_request is not None and bool(self._callback_parser.is_complete)

    def _is_websocket_upgrade(self, request: object) -> bool:
        return False

    def drop(self) -> None:
        self.worker.deadlines.pop(self, None)
        self.transport.abort()

    def _wait_for_client(self, size_bytes: int = 0) -> None:
        if not self.transport.is_closing():
            allowed_s = PATIENCE_S + size_bytes / SLOWEST_BYTES_PER_S
            self.worker.deadlines[self] = time.monotonic() + allowed_s

    async def _serve_request(self, scope: Message, receive: Receive, send: Send) -> None:
        body, is_whole = await self._read_body(scope, receive)
        if self.transport.is_closing():
            return
        self.worker.deadlines.pop(self, None)
        try:
            answer = await self.worker.loop.run_in_executor(
                self.worker.threads, respond, self.worker.asgi, scope, body
            )
        finally:
            del body
            self.body_bytes = 0
            self._wait_for_client()
        self._wait_for_client(len(answer.body))
        headers = answer.headers if is_whole else [*answer.headers, (b"connection", b"close")]
        await send({"type": "http.response.start", "status": answer.status, "headers": headers})
        await send({"type": "http.response.body", "body": answer.body, "more_body": not is_whole})
        if not is_whole:
            await _discard_body(receive)
            await send({"type": "http.response.body"})
        if self._has_sent_all or not is_whole:
            self.transport.close()

    async def _read_body(self, scope: Message, receive: Receive) -> tuple[bytes, bool]:
        """The body, or enough of it for the application to refuse it, and whether that is all."""
        if int(dict(scope["headers"]).get(b"content-length", 0)) > MAX_BODY_BYTES:
            return b"", False
        body = bytearray()
        while len(body) <= MAX_BODY_BYTES:
            message = await receive()
            if message["type"] == "http.disconnect":
                self.drop()
                break
            body += message["body"]
            self.body_bytes = len(body)
            if not message["more_body"]:
                return bytes(body), True
            if self in self.worker.deadlines:
                self.worker.deadlines[self] += len(message["body"]) / SLOWEST_BYTES_PER_S
        return bytes(body), False


async def _discard_body(receive: Receive) -> None:
    """Closing on a client that is still sending would reset the connection, and lose the answer."""
    with suppress(TimeoutError):
        async with asyncio.timeout(LINGER_S):
            while (await receive()).get("more_body"):
                pass


class PatientWorker(ASGIWorker):  # type: ignore[misc]
    alive: bool

    async def _serve(self) -> None:
        self.threads = ThreadPoolExecutor(THREADS)
        self.max_connections = _room_for_connections()
        # The connections that wait for their clients. The one that has waited longest is first.
        self.deadlines: dict[Connection, float] = {}
        for listener in self.sockets:
            # To asyncio the backlog is also how many it accepts at once, so the real one follows.
            server = await self.loop.create_server(
                lambda: Connection(self), sock=listener.sock, backlog=ACCEPTS_AT_ONCE
            )
            listener.listen(self.cfg.backlog)
            self.servers.append(server)
        while self.alive and self.ppid == os.getppid():
            self.notify()
            self._drop_the_slow()
            await asyncio.sleep(SWEEP_INTERVAL_S)
        await self._shutdown()

    async def _shutdown(self) -> None:
        """Answers under way are finished. Nobody waits for a request that has not arrived."""
        for server in self.servers:
            server.close()
        for connection in list(self.deadlines):
            connection.transport.close()
        await super()._shutdown()
        self.threads.shutdown(wait=False, cancel_futures=True)

    def _drop_the_slow(self) -> None:
        now, held_bytes = time.monotonic(), 0
        # The newest come first, so that those who have waited longest lose when memory is short.
        for connection, deadline in reversed(list(self.deadlines.items())):
            held_bytes += connection.held_bytes
            if deadline < now or (connection.held_bytes and held_bytes > MAX_HELD_BYTES):
                connection.drop()


def _room_for_connections() -> int:
    """Raises the limit on open files as far as is useful and allowed."""
    wanted = MAX_CONNECTIONS + SPARE_DESCRIPTORS
    soft, hard = (
        wanted if limit == resource.RLIM_INFINITY else limit
        for limit in resource.getrlimit(resource.RLIMIT_NOFILE)
    )
    allowed = min(wanted, hard)
    if soft < allowed:
        unchanged = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, unchanged))
    return max(allowed - SPARE_DESCRIPTORS, allowed // 4)
