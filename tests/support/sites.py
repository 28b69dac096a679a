"""Stand-in websites on loopback, behind a resolver and a connection that reach nothing else."""

import socket
import time
from contextlib import ExitStack
from ipaddress import ip_network

from indexer.crawling.fetching.guard import Guard
from tests.support.servers import serving

LOOPBACK = "127.0.0.1"
HTML = {"Content-Type": "text/html"}


def html(title, body="", head="", lang="en"):
    head = f"<head><title>{title}</title>{head}</head>"
    return f'<html lang="{lang}">{head}<body>{body}</body></html>'.encode()


class Sites(ExitStack):
    """`names` holds what names resolve to. `asked` is every request's host, path, headers, time."""

    def __init__(self):
        super().__init__()
        self.names, self.ports, self.asked, self.connections = {}, set(), [], []
        self.guard = Guard([ip_network(LOOPBACK)], self.names.__getitem__, self.connect)

    def connect(self, address, port, timeout_s):
        self.connections.append((address, port))
        assert (address, port in self.ports) == (LOOPBACK, True), "not one of the stand-ins"
        return socket.create_connection((address, port), timeout_s)

    def serve(self, host, pages, *, tls=None):
        """A page is a body, a (status, headers, body), or a function from the request to either."""

        def answer(request, _):
            self.asked.append((host, request.path, request.headers, time.time()))
            page = pages.get(request.path, (404, {}, b""))
            page = page(request) if callable(page) else page
            return (200, HTML, page) if isinstance(page, bytes) else page

        self.ports.add(port := self.enter_context(serving(answer, tls=tls)))
        self.names[host] = [LOOPBACK]
        return f"{'https' if tls else 'http'}://{host}:{port}"

    def paths(self, host=None):
        return [path for name, path, *_ in self.asked if host in (None, name)]
