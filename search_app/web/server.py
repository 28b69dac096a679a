"""Serves the application with gunicorn."""

import contextlib
import gc
import os
import shutil
import socket
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from ipaddress import ip_address
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication

from indexer.errors import EngineError, InputError
from indexer.progress import Progress, silent
from indexer.settings import Settings
from search_app.api import Worthwalk
from search_app.web.allowances import Allowances
from search_app.web.publishing import Publishing

LONGEST_REQUEST_LINE = 8190  # the most that gunicorn allows


class _Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, load: Callable[[], Flask], options: dict[str, Any]) -> None:
        self.load, self._options = load, options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)


def serve(
    settings: Settings,
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    workers: int = 1,
    progress: Progress = silent,
    make_app: Callable[[Worthwalk], Flask] | None = None,
) -> None:
    """Serve until interrupted. Raises EngineError if the engine cannot be reached at the start.

    With no data set yet it starts all the same, and answers 503 until there is one.
    """
    publishing = Publishing.of(settings)
    listener = _listen(host, port)
    settings = listening_on(listener.getsockname()[0], settings)
    allowances = Allowances()
    metrics_folder = tempfile.mkdtemp(prefix="worthwalk-metrics-")
    # prometheus_client reads this when it is imported.
    os.environ["PROMETHEUS_MULTIPROC_DIR"] = metrics_folder
    from search_app.web.app import create_app
    from search_app.web.page import content_security_policy

    def load() -> Flask:
        # It has connections of its own, made after the fork.
        worthwalk = Worthwalk(settings, wait_for_engine=False)
        with contextlib.suppress(EngineError):
            worthwalk.warm_up()
        return make_app(worthwalk) if make_app else create_app(worthwalk, allowances)

    shown_host = f"[{host}]" if ":" in host else host
    ready = f"Serving '{settings.name}' on http://{shown_host}:{listener.getsockname()[1]}"
    ready += publishing.url_prefix
    master = os.getpid()
    try:
        content_security_policy(settings)  # refuses a bad map setting now
        _prepare_for_workers(settings, progress)
        options = {
            "bind": f"fd://{listener.detach()}",
            "workers": workers,
            "worker_class": "search_app.web.worker.PatientWorker",
            "keepalive": 5,
            "limit_request_line": LONGEST_REQUEST_LINE,
            "root_path": os.environ.get("SCRIPT_NAME", ""),
            "timeout": 120,  # a new host may first have to fetch a generation's files
            "graceful_timeout": 15,
            "accesslog": None,  # URLs hold positions and queries
            "loglevel": "error",  # and a warning about a malformed request quotes it
            "control_socket_disable": True,
            "when_ready": lambda arbiter: print(ready, file=sys.stderr, flush=True),
        }
        _Server(load, options).run()
    finally:
        if os.getpid() == master:
            shutil.rmtree(metrics_folder, ignore_errors=True)


def listening_on(address: str, settings: Settings) -> Settings:
    """Beyond loopback a server is public, unless its operator has said otherwise."""
    if settings.public is None and not ip_address(address).is_loopback:
        return replace(settings, public=True)
    return settings


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0].lower()
        raise InputError(
            f"Cannot listen on {host}, port {port} ({cause}): choose another --host or --port."
        ) from None


def _prepare_for_workers(settings: Settings, progress: Progress) -> None:
    """Load the kernels and fetch the files once, for every worker to share."""
    with Worthwalk(settings, progress=progress) as worthwalk:
        worthwalk.connect()
        try:
            with progress("Warming up"):
                worthwalk.warm_up()
        except EngineError as error:
            print(f"Answering 503 for now. {error}", file=sys.stderr)
    gc.freeze()
