"""Follows the alias, so that a long-running process answers from the live generation."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import elasticsearch

from indexer.engine import Revival, connect, engine_errors
from indexer.engine.schema import install_scripts
from indexer.errors import DamagedError, EngineError, TooNewError
from indexer.generations.bundles import MissingFilesError
from indexer.generations.generation import (
    live_manifest,
    open_generation,
    prune_copies,
)
from indexer.generations.local import disk_errors
from indexer.generations.manifest import Manifest
from indexer.progress import Progress
from indexer.settings import Settings
from search_app.dataset.snapshot import Snapshot

POLL_TIMEOUT_S = 5
CHECK_INTERVAL_S = 1.0
MISSING_SCRIPT = "unable to find script"  # in the words of both engines

Answer = TypeVar("Answer")


class LiveData:
    def __init__(self, settings: Settings, progress: Progress, revival: Revival) -> None:
        self._settings, self._progress, self._revival = settings, progress, revival
        self._client: elasticsearch.Elasticsearch | None = None
        self._snapshot: Snapshot | None = None
        self._prepare: Callable[[Snapshot], None] = lambda snapshot: None
        self._checked_at = 0.0
        self._checking = threading.Lock()
        self._loading = threading.Lock()
        self._erased_position = 0

    def snapshot(self) -> Snapshot:
        """At most a second out of date: when a check is due, every request waits for it.

        Only while one thread loads another generation do the rest carry on with the old one, from
        which take-downs are erased too.
        """
        if self._snapshot is None:
            return self.refresh()
        asked_at = time.monotonic()
        if asked_at - self._checked_at >= CHECK_INTERVAL_S:
            with self._checking:
                is_replaced = asked_at - self._checked_at >= CHECK_INTERVAL_S and self._check()
            if is_replaced and not self._loading.locked():
                with suppress(EngineError):
                    return self.refresh()
        return self._snapshot

    def refresh(self) -> Snapshot:
        with self._loading:
            current, started = self._snapshot, time.monotonic()
            live = self._poll()
            if current and _is_current(current, live):
                return current
            if live.is_old:
                from indexer.building.upgrade import upgrade_index

                upgrade_index(self._settings, progress=self._progress)
                live = self._poll()
            fresh = self._load(live)
            with self._checking:
                self._snapshot, self._checked_at = fresh, started
            return fresh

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
            self._client = connect(self._settings, progress=self._progress, revival=self._revival)
        return self._client

    def close(self) -> None:
        if self._client is not None:
            self._client.close()
        self._client = self._snapshot = None

    def _check(self) -> bool:
        """Follow the changes to the snapshot's generation. Returns whether another one is live."""
        current, started = self._snapshot, time.monotonic()
        assert current is not None
        try:
            live = self._poll()
        except TooNewError:
            raise
        except EngineError:
            # Routes and map tiles need no engine, and those who waited need not each try again.
            self._checked_at = time.monotonic()
            return False
        is_replaced = live.id != current.generation.id
        if not is_replaced and not _is_current(current, live):
            self._snapshot = self._load(live)
        self._checked_at = started
        return is_replaced

    def _poll(self) -> Manifest:
        client = self.connect().options(request_timeout=POLL_TIMEOUT_S)
        with engine_errors():
            live = live_manifest(client, self._settings.name)
            if self._snapshot and live.erased_position != self._erased_position:
                # This host may hold the previous generation's files, with the words taken down.
                with disk_errors():
                    prune_copies(client, self._settings)
                self._erased_position = live.erased_position
        return live

    def _load(self, live: Manifest) -> Snapshot:
        client = self.connect()

        @engine_errors()
        def load(manifest: Manifest) -> Snapshot:
            fresh = Snapshot(client, open_generation(client, self._settings, manifest))
            self._prepare(fresh)
            return fresh

        try:
            return load(live)
        except (DamagedError, MissingFilesError):
            return load(self._poll())  # A writer has replaced some files since we asked.


def _is_current(snapshot: Snapshot, live: Manifest) -> bool:
    generation = snapshot.generation
    return generation.version == (live.id, live.revision) and not generation.copies.were_touched()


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
