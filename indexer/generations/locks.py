"""Writers' locks: leases in the cluster, so they hold across hosts.

A holder rewrites its lease every second. One left unchanged for LEASE_S may be taken over, which
needs no agreement between clocks. On the holder's own host a file lock proves its death at once.
"""

import os
import secrets
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from typing import Any, Literal

import filelock
from elasticsearch import ApiError, ConflictError, Elasticsearch, NotFoundError, TransportError

from indexer.errors import RefusedError
from indexer.generations.local import PRIVATE_FILE, private_folder
from indexer.generations.names import control_index
from indexer.settings import Settings

# `build` is held for a whole build, `change` only while the live generation or the alias changes.
# So a place can be taken down in the middle of a build. Whoever needs both takes `build` first.
LockName = Literal["build", "change"]
PATIENCE_S: dict[LockName, float] = {"build": 0, "change": 900}
LEASE_S = 30.0
RENEWAL_S = 1.0
POLL_S = 0.2


class BusyError(RefusedError):
    """Another writer holds the lock."""

    def __init__(self, name: str, holder: str) -> None:
        super().__init__(f"'{name}' is being written by {holder}, so wait for it to end.")
        self.is_upgrading = holder.startswith("`upgrade`")


class Lease:
    def __init__(self, client: Elasticsearch, name: str, lock: LockName) -> None:
        self._client = client.options(request_timeout=LEASE_S)
        self._name, self._lock = name, lock
        self._address: dict[str, Any] = {"index": control_index(name), "id": f"lock:{lock}"}
        self._renewing = threading.Lock()
        self.token = secrets.token_hex(16)

    def read(self) -> dict[str, Any] | None:
        try:
            return dict(self._client.get(**self._address).body)
        except NotFoundError:
            return None

    def acquire(self, purpose: str, dead_token: str) -> None:
        holder = {
            "token": self.token,
            "holder": f"`{purpose}` on {socket.gethostname()} (process {os.getpid()}, "
            f"since {datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC)",
        }
        started = changed_at = time.monotonic()
        last_seen = None
        while True:
            held = self.read()
            if held is not None and held["_source"]["token"] not in (dead_token, self.token):
                if held["_seq_no"] != last_seen:
                    changed_at = time.monotonic()
                    if last_seen is not None and changed_at - started > PATIENCE_S[self._lock]:
                        raise self.busy(held)
                    last_seen = held["_seq_no"]
                if time.monotonic() - changed_at < LEASE_S:
                    time.sleep(POLL_S)
                    continue
            with suppress(ConflictError):
                self._client.index(**self._address, document=holder, **_if_still(held))
                return

    def confirm(self) -> None:
        """Renew the lease. Raises RefusedError if another writer has taken it over."""
        with self._renewing:
            # A conflict may be our own renewal, sent twice after a lost answer.
            while (held := self.read()) and held["_source"]["token"] == self.token:
                with suppress(ConflictError):
                    self._client.index(**self._address, document=held["_source"], **_if_still(held))
                    return
        raise RefusedError(
            f"This command was silent for over {LEASE_S:.0f} s and another writer took over "
            f"'{self._name}', so run it again."
        )

    def release(self) -> None:
        if (held := self.read()) and held["_source"]["token"] == self.token:
            self._client.delete(**self._address, **_if_still(held))

    def busy(self, held: dict[str, Any] | None) -> BusyError:
        holder = held["_source"]["holder"] if held else "another command"
        return BusyError(self._name, holder)


def holders(client: Elasticsearch, name: str) -> dict[LockName, str]:
    """Who holds each lock, leaving out those who have stopped renewing theirs."""
    leases = {lock: Lease(client, name, lock) for lock in PATIENCE_S}
    first = {lock: held for lock, lease in leases.items() if (held := lease.read())}
    if first:
        time.sleep(3 * RENEWAL_S)
    return {
        lock: now["_source"]["holder"]
        for lock, held in first.items()
        if (now := leases[lock].read()) and now["_seq_no"] != held["_seq_no"]
    }


@contextmanager
def hold(
    client: Elasticsearch, settings: Settings, lock: LockName, purpose: str
) -> Iterator[Lease]:
    """Raises BusyError if a live writer holds the lock for longer than we wait."""
    lease = Lease(client, settings.name, lock)
    folder = private_folder(settings)
    file_lock = filelock.FileLock(folder / f"{lock}.lock", mode=PRIVATE_FILE)
    try:
        on_this_host = file_lock.acquire(PATIENCE_S[lock])
    except filelock.Timeout:
        raise lease.busy(lease.read()) from None
    with on_this_host:
        token_file = folder / f"{lock}.token"
        token_file.touch(PRIVATE_FILE)
        dead_token = token_file.read_text()
        token_file.write_text(lease.token)
        try:
            lease.acquire(purpose, dead_token)
        except BaseException:
            token_file.write_text(dead_token)
            raise
        with _renewed(lease):
            yield lease


@contextmanager
def _renewed(lease: Lease) -> Iterator[None]:
    done = threading.Event()

    def renew() -> None:
        while not done.wait(RENEWAL_S):
            # The writer finds out for itself, when it confirms the lease before it publishes.
            with suppress(ApiError, TransportError, RefusedError):
                lease.confirm()

    renewer = threading.Thread(target=renew, name="lease", daemon=True)
    renewer.start()
    try:
        yield
    finally:
        done.set()
        renewer.join()
        # A lease that we cannot release is taken over like a dead holder's.
        with suppress(ApiError, TransportError):
            lease.release()


def _if_still(held: dict[str, Any] | None) -> dict[str, Any]:
    if held is None:
        return {"op_type": "create"}
    return {"if_seq_no": held["_seq_no"], "if_primary_term": held["_primary_term"]}
