"""The worker under real sockets, with a small application that needs no engine."""

import http.client
import resource
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager

import psutil
import pytest

from search_app.web.app import MAX_BODY_BYTES

PROGRAM = """
import resource, sys
from flask import request
from search_app.web import app, server, worker

listener, open_files, worker.PATIENCE_S = map(int, sys.argv[1:])
resource.setrlimit(resource.RLIMIT_NOFILE, (256, open_files))
worker.SLOWEST_BYTES_PER_S = 50_000_000
site = app.create_app()
site.add_url_rule("/bytes/<int:count>", "bytes", lambda count: b"x" * count)
site.add_url_rule(
    "/echo/<path:text>", "echo", lambda text: text.encode() + request.get_data(), methods=["POST"]
)
options = {"bind": f"fd://{listener}", "worker_class": worker.PatientWorker}
server._Server(lambda: site, options | {"control_socket_disable": True, "loglevel": "error"}).run()
"""
POST = b"POST /echo/a HTTP/1.1\r\nHost: a\r\n"
STALLS = {
    "silent": b"",
    "half a header": b"GET / HTTP/1.1\r\nHo",
    "half a body": POST + b"Content-Length: 100\r\n\r\n{",
    "half a chunk": POST + b"Transfer-Encoding: chunked\r\n\r\n10\r\n{",
    "kept alive": b"GET /bytes/1 HTTP/1.1\r\nHost: a\r\n\r\n",
    "half a second request": b"GET /bytes/1 HTTP/1.1\r\nHost: a\r\n\r\nGET /by",
}
NEVER_READ = b"GET /bytes/8000000 HTTP/1.1\r\nHost: a\r\n\r\n"


@contextmanager
def running(*, open_files, patience_s):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        arguments = map(str, [listener.fileno(), open_files, patience_s])
        command = [sys.executable, "-c", PROGRAM, *arguments]
        with subprocess.Popen(command, pass_fds=[listener.fileno()]) as server:
            try:
                address = listener.getsockname()
                assert ask(address, "GET", "/bytes/1", timeout_s=120) == (200, b"x")
                yield address, psutil.Process(server.pid).children()[0]
            finally:
                server.terminate()


@pytest.fixture(scope="module")
def hasty():
    with running(open_files=1024, patience_s=2) as server:
        yield server


def ask(address, method, path, body=None, timeout_s=10):
    with closing(http.client.HTTPConnection(*address, timeout=timeout_s)) as connection:
        connection.request(method, path, body)
        answer = connection.getresponse()
        return answer.status, answer.read()


def stall(stack, address, sent):
    connection = stack.enter_context(socket.create_connection(address))
    connection.sendall(sent)
    return connection


@pytest.mark.parametrize("open_files", [512, 2048])
def test_a_thousand_stalled_clients_delay_nobody(open_files):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2048), hard))
    with running(open_files=open_files, patience_s=600) as (address, _), ExitStack() as stack:
        for sent in [*STALLS.values()] * 170 + [NEVER_READ] * 8:
            stall(stack, address, sent)
        for _ in range(20):
            assert ask(address, "GET", "/bytes/2") == (200, b"xx")


def test_every_kind_of_slow_client_is_dropped(hasty):
    address, worker = hasty
    with ExitStack() as stack:
        for sent in (*STALLS.values(), NEVER_READ):
            stall(stack, address, sent)
        trickling = stall(stack, address, b"GET /")
        with pytest.raises(ConnectionError):
            for _ in range(200):
                trickling.sendall(b"a")
                time.sleep(0.1)
        deadline = time.monotonic() + 10
        while any(each.raddr for each in worker.net_connections()):
            assert time.monotonic() < deadline
            time.sleep(0.1)


@pytest.mark.parametrize("is_chunked", [False, True])
@pytest.mark.parametrize("size", [0, MAX_BODY_BYTES, MAX_BODY_BYTES + 1, 10 * MAX_BODY_BYTES])
def test_a_body_arrives_whole_or_is_refused(hasty, is_chunked, size):
    body = b"b" * size
    sent = iter([body[:9], body[9:]]) if is_chunked else body
    status, answer = ask(hasty[0], "POST", "/echo/caf%C3%A9%2F%3F", sent)
    if size > MAX_BODY_BYTES:
        assert (status, b"limit" in answer) == (413, True)
    else:
        assert (status, answer) == (200, "café/?".encode() + body)


GET = b"GET /bytes/1 HTTP/1.1\r\nHost: a\r\n"
WEBSOCKET = (
    b"Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
)


@pytest.mark.parametrize(
    ("head", "status"),
    [
        (GET, b"200"),
        (b"GET /bytes/1 HTTP/1.0\r\n", b"200"),
        (b"GET http://a/bytes/1 HTTP/1.1\r\nHost: a\r\n", b"200"),
        (GET + WEBSOCKET, b"400"),
        (GET + b"Content-Length: " + b"9" * 5000 + b"\r\n", b"400"),
        (GET + b"Transfer-Encoding: chunked\r\n\r\nzz", b"400"),
    ],
    ids=["plain", "old", "whole URL", "upgrade", "endless length", "bad chunk"],
)
def test_a_client_that_has_closed_its_side_is_answered(hasty, head, status):
    with socket.create_connection(hasty[0], timeout=10) as connection:
        connection.sendall(head + b"\r\n")
        connection.shutdown(socket.SHUT_WR)
        with connection.makefile("rb") as answer:
            assert answer.read().split()[1] == status
