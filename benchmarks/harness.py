"""What every benchmark needs: a data set to throw away, a server, a stopwatch and a table."""

import http.client
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import numpy as np
import orjson

from indexer.engine import connect
from indexer.settings import Settings

WORTHWALK = str(Path(sys.executable).with_name("worthwalk"))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)


@contextmanager
def scratch_data_set() -> Iterator[Settings]:
    """Settings for a new data set on the usual engine. Its indices and files go afterwards."""
    usual = Settings.from_environment()
    with connect(usual) as client, tempfile.TemporaryDirectory() as home:
        # The link leads to the usual embedded engine, whose URL must stay off command lines.
        Path(home, "engine").symlink_to(usual.home / "engine")
        name = f"benchmark-{uuid.uuid4().hex[:8]}"
        try:
            yield replace(usual, name=name, home=Path(home))
        finally:
            for index in client.indices.get_alias(
                index=f"{name}.*,{name}@*", expand_wildcards="all"
            ):
                client.indices.delete(index=index)


def flags_for(settings: Settings) -> list[str]:
    is_inherited = settings.es_url == os.environ.get("WORTHWALK_ES_URL")
    cluster = ["--es-url", settings.es_url] if settings.es_url and not is_inherited else []
    return ["--name", settings.name, "--home", str(settings.home), *cluster]


@contextmanager
def serving(
    settings: Settings, *, workers: int = 1, command: Sequence[str] = (WORTHWALK, "serve")
) -> Iterator[int]:
    """Runs `worthwalk serve` until it answers, and gives its port."""
    arguments = [*command, "--port", "0", "--workers", str(workers), *flags_for(settings)]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as server:
        try:
            said = []
            for line in server.stderr or ():
                said.append(line)
                if ready := re.search(r"^Serving .*:(\d+)(/\S+)?$", line):
                    # A server whose log nobody reads would stop when the pipe is full.
                    threading.Thread(target=list, args=[server.stderr], daemon=True).start()
                    with closing(Visitor(int(ready[1]))) as visitor:
                        visitor.get("/api/health")
                    yield int(ready[1])
                    return
            raise RuntimeError("".join(said))
        finally:
            server.terminate()


class Visitor:
    """One kept-alive connection. Anything but a 200 raises."""

    def __init__(self, port: int) -> None:
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=300)

    def get(self, path: str, **parameters: Any) -> bytes:
        return self._ask("GET", f"{path}?{urlencode(parameters, doseq=True)}", None)

    def post(self, path: str, **body: Any) -> bytes:
        return self._ask("POST", path, orjson.dumps(body))

    def close(self) -> None:
        self._connection.close()

    def _ask(self, method: str, target: str, body: bytes | None) -> bytes:
        try:
            self._connection.request(method, target, body)
            response = self._connection.getresponse()
        except ConnectionError:  # the server closes a connection that has been idle
            self._connection.close()
            self._connection.request(method, target, body)
            response = self._connection.getresponse()
        content = response.read()
        if response.status != 200:
            raise RuntimeError(f"{target}: {response.status} {content[:300]!r}")
        return content


def race(
    rivals: Mapping[str, Callable[[Any], object]], inputs: Sequence[Any]
) -> dict[str, tuple[float, float]]:
    """Each rival's p50 and p95 in ms. They take turns, so that a noisy moment hits them alike."""
    times_ms: dict[str, list[float]] = {name: [] for name in rivals}
    names, rng = list(rivals), np.random.default_rng(0)
    for each in inputs:
        for turn in rng.permutation(len(names)):
            started = time.perf_counter()
            rivals[names[turn]](each)
            times_ms[names[turn]].append((time.perf_counter() - started) * 1000)
    return {
        name: (float(np.median(times)), float(np.percentile(times, 95)))
        for name, times in times_ms.items()
    }
