"""Follows the alias, so that a long-running process answers from the live generation."""

import threading
import time
from collections.abc import Callable
from typing import TypeVar

import elasticsearch

from indexer.engine import connect, engine_errors
from indexer.engine.schema import install_scripts
from indexer.errors import EngineError
from indexer.generations import live_generation, live_version
from indexer.progress import Progress
from indexer.settings import Settings
from search_app.dataset.snapshot import Snapshot

CHECK_INTERVAL_S = 1.0
MISSING_SCRIPT = "unable to find script"  # in the words of both engines

Answer = TypeVar("Answer")


class LiveData:
    def __init__(self, settings: Settings, progress: Progress) -> None:
        self._settings, self._progress = settings, progress
        self._client: elasticsearch.Elasticsearch | None = None
        self._snapshot: Snapshot | None = None
        self._prepare: Callable[[Snapshot], None] = lambda snapshot: None
        self._checked_at = 0.0
        self._checking = threading.Lock()

    def snapshot(self) -> Snapshot:
        """At most a second out of date. While one thread loads a new one, the rest carry on."""
        current = self._snapshot
        if current is None:
            return self.refresh()
        if time.monotonic() - self._checked_at < CHECK_INTERVAL_S or self._checking.locked():
            return current
        try:
            return self.refresh()
        except EngineError:
            return current  # routes and map tiles need no engine

    def refresh(self) -> Snapshot:
        with self._checking:
            try:
                return self._load_if_changed()
            finally:
                self._checked_at = time.monotonic()

    def answer(self, ask: Callable[[Snapshot], Answer]) -> Answer:
        """`ask` a snapshot, and again if it has been replaced or its scripts were missing."""
        snapshot = self.snapshot()
        try:
            with engine_errors():
                return ask(snapshot)
        except EngineError as error:
            if isinstance(error.__cause__, elasticsearch.TransportError):
                raise
            newer = self.refresh()
            if MISSING_SCRIPT in str(error):
                _store_scripts(newer.client)
            elif newer is snapshot:
                raise
        with engine_errors():
            return ask(newer)

    def warm_up(self, prepare: Callable[[Snapshot], None]) -> None:
        """Prepare this snapshot, and every later one before it is used."""
        self._prepare = prepare
        if self._snapshot is None:
            self.refresh()
        else:
            self.answer(prepare)

    def connect(self) -> elasticsearch.Elasticsearch:
        if self._client is None:
            self._client = connect(self._settings, progress=self._progress)
        return self._client

    def close(self) -> None:
        if self._client is not None:
            self._client.close()
        self._client = self._snapshot = None

    def _load_if_changed(self) -> Snapshot:
        client, current = self.connect(), self._snapshot
        if current and live_version(client, self._settings) == current.generation.version:
            return current
        fresh = Snapshot(client, live_generation(client, self._settings))
        with engine_errors():
            self._prepare(fresh)
        self._snapshot = fresh
        return fresh


@engine_errors()
def _store_scripts(client: elasticsearch.Elasticsearch) -> None:
    """A cluster lacks this release's scripts after an upgrade, and all of them after a restore."""
    try:
        install_scripts(client)
    except elasticsearch.AuthorizationException:
        raise EngineError(
            "The cluster lacks this release's scripts, and this account may not store them: "
            "run `worthwalk doctor --repair` as the account that builds."
        ) from None
