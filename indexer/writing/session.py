"""What every operation starts with: a connection, and for a writer its lock and scratch folder."""

import gc
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from elasticsearch import Elasticsearch

from indexer.engine import connect, engine_errors
from indexer.engine.indices import check_disks
from indexer.generations.lifecycle import claim_name
from indexer.generations.local import data_set_folder, disk_errors
from indexer.generations.locks import BusyError, Lease, LockName, hold
from indexer.generations.names import control_index
from indexer.progress import Progress
from indexer.settings import Settings

RETRY_S = 0.5
OBJECTS_BETWEEN_COLLECTIONS = 200_000


@dataclass(frozen=True)
class Turn:
    """A held lock, with a folder that is emptied before and after."""

    lease: Lease
    scratch: Path


@dataclass(frozen=True)
class Session:
    client: Elasticsearch
    settings: Settings
    progress: Progress

    @property
    def name(self) -> str:
        return self.settings.name

    def scratch(self, lock: LockName) -> Path:
        return data_set_folder(self.settings) / f"{lock}-scratch"

    @contextmanager
    def rehearsal(self) -> Iterator[Turn]:
        """A dry run's turn, which writes nothing. It holds no lock, so it can confirm none."""
        with tempfile.TemporaryDirectory() as scratch:
            yield Turn(Lease(self.client, self.name, "change"), Path(scratch))

    @contextmanager
    def turn(
        self, lock: LockName, purpose: str, *, waiting_while: Callable[[], bool] = lambda: False
    ) -> Iterator[Turn]:
        """Raises BusyError if the lock is held, unless by an upgrade or `waiting_while` holds."""
        check_disks(self.client)
        claim_name(self.client, self.name)
        with ExitStack() as held:
            while True:
                try:
                    lease = held.enter_context(hold(self.client, self.settings, lock, purpose))
                    break
                except BusyError as busy:
                    if not (busy.is_upgrading or waiting_while()):
                        raise
                    time.sleep(RETRY_S)
            # The last holder may have been killed before its journal entries were searchable.
            self.client.indices.refresh(index=control_index(self.name))
            scratch = self.scratch(lock)
            shutil.rmtree(scratch, ignore_errors=True)
            scratch.mkdir()
            try:
                yield Turn(lease, scratch)
            finally:
                shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def open_session(settings: Settings, progress: Progress) -> Iterator[Session]:
    """Whatever the engine or the disk refuses inside the block becomes a WorthwalkError."""
    with (
        _rare_collections(),
        disk_errors(),
        engine_errors(),
        connect(settings, progress=progress) as client,
    ):
        yield Session(client, settings, progress)


@contextmanager
def _rare_collections() -> Iterator[None]:
    """At its usual pace, Python's collector goes through all places again for every few batches."""
    usual = gc.get_threshold()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
