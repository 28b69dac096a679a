"""The OpenSearch server of one WORTHWALK_HOME: started on demand, and shared by later commands."""

import hashlib
import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import psutil

from indexer.drafts import draft_of
from indexer.engine.access import Access
from indexer.engine.ports import choose_port
from indexer.engine.processes import carries, end_processes
from indexer.engine.readiness import wait_until_ready
from indexer.errors import EngineError, check_version
from indexer.progress import Progress, silent
from indexer.settings import Settings

STATE_FORMAT = 1
# Only Guard.java offers these, so an engine that lacks the guard stops as it starts.
GUARD_ARGUMENTS = ("-Ehttp.type=guarded", "-Etransport.type=portless")


@dataclass(frozen=True)
class State:
    """`pid` is set only once that process has answered on `port`."""

    port: int | None = None
    pid: int | None = None


class EmbeddedEngine:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.folder = settings.home / "engine"
        self.log = self.folder / "node" / "logs" / "engine.log"
        self._state_file = self.folder / "state.json"
        self._secret_file = self.folder / "secret"
        self._stopped_mark = self.folder / "stopped"
        self._console = self.folder / "console.log"

    def running(self) -> State | None:
        """The engine's port and pid while it runs. Takes no lock, and sends no request."""
        with self._file_errors():
            state = self._read_state()
            return state if state.pid and carries(state.pid, self._name_argument) else None

    def access(self) -> Access:
        """The way to the running engine. Raises ConnectionRefusedError while there is none."""
        if access := self._guarded_access():
            return access
        raise ConnectionRefusedError("The embedded engine is not running.")

    def start(self, *, progress: Progress = silent) -> Access:
        """The way to the running engine, installed and started first if need be.

        One that runs without the guard, or whose secret is lost, is stopped and started anew.
        """
        if access := self._guarded_access():
            return access
        with self._file_errors():
            self.folder.mkdir(parents=True, exist_ok=True)
            with self._lock_as_owner():
                self._stopped_mark.unlink(missing_ok=True)
                return self._guarded_access() or self._launch(progress)

    def revive(self) -> bool:
        """Start the engine if it has died, but not after `stop`. Returns whether this call did."""
        with self._file_errors():
            if not self._has_died():
                return False
            with self._lock_as_owner():
                if has_died := self._has_died():
                    self._launch(silent)
                return has_died

    def stop(self) -> bool:
        """Stop the engine and wait until it has gone. Returns whether it was running."""
        with self._file_errors():
            if not self._state_file.exists():
                return end_processes(self._name_argument)
            with self._lock():
                self._stopped_mark.touch(0o600)
                self._write_state(replace(self._read_state(), pid=None))
                return end_processes(self._name_argument)

    def _has_died(self) -> bool:
        is_wanted = self._state_file.exists() and not self._stopped_mark.exists()
        return is_wanted and not self._guarded_access()

    def _guarded_access(self) -> Access | None:
        state = self.running()
        if state and state.port and state.pid and carries(state.pid, GUARD_ARGUMENTS[0]):
            with self._file_errors():
                if secret := self._read_secret():
                    return Access(state.port, secret)
        return None

    def _launch(self, progress: Progress) -> Access:
        from indexer.engine.guard import install_guard
        from indexer.engine.installation import install
        from indexer.engine.launch import launch
        from indexer.engine.unprivileged import close_to_others

        close_to_others(self.folder)
        installation = install(self.settings.engine_cache, progress)
        with progress("Starting the engine"):
            modules_home = install_guard(installation)
            # It has no guard, or is left by an interrupted start or a home deleted under it.
            end_processes(self._name_argument)
            access = self._choose_access()
            try:
                pid = launch(
                    installation,
                    self.folder / "node",
                    modules_home=modules_home,
                    arguments=[*GUARD_ARGUMENTS, self._name_argument],
                    settings={"http.port": access.port},
                    guard_key=access.guard_key,
                    heap_mb=self.settings.engine_heap_mb,
                    console=self._console,
                )
                wait_until_ready(pid, access, log=self.log, console=self._console)
            except BaseException:
                end_processes(self._name_argument)
                raise
            self._write_state(State(access.port, pid))
            return access

    def _choose_access(self) -> Access:
        """As before, unless the port was taken: curl may have told its holder the secret."""
        kept_port, secret = self._read_state().port, self._read_secret()
        port = choose_port(kept_port)
        if port != kept_port or not secret:
            secret = secrets.token_hex(32)
        write_privately(self._secret_file, secret)
        self._write_state(State(port))
        return Access(port, secret)

    @property
    def _cluster_name(self) -> str:
        # The device tells this home from one at the same path in a container.
        folder = self.folder.resolve()
        device = next(each for each in (folder, *folder.parents) if each.exists()).stat().st_dev
        return "worthwalk-" + hashlib.sha256(os.fsencode(f"{device}:{folder}")).hexdigest()[:16]

    @property
    def _name_argument(self) -> str:
        """What tells this engine's process from any other."""
        return f"-Ecluster.name={self._cluster_name}"

    def _read_secret(self) -> str:
        try:
            return self._secret_file.read_text(errors="replace").strip()
        except FileNotFoundError:
            return ""

    def _read_state(self) -> State:
        try:
            stored = json.loads(self._state_file.read_bytes())
        except (FileNotFoundError, ValueError):
            return State()
        check_version(str(self._state_file), stored.pop("format"), STATE_FORMAT)
        return State(**stored)

    def _write_state(self, state: State) -> None:
        write_privately(self._state_file, json.dumps({"format": STATE_FORMAT, **asdict(state)}))

    @contextmanager
    def _lock_as_owner(self) -> Iterator[None]:
        if self.folder.stat().st_uid != os.geteuid():
            raise EngineError(
                f"The engine in {self.folder} belongs to another user: start it as that user, "
                "or choose another WORTHWALK_HOME."
            )
        with self._lock():
            yield

    @contextmanager
    def _lock(self) -> Iterator[None]:
        from filelock import FileLock

        with FileLock(self.folder / "lock"):
            yield

    @contextmanager
    def _file_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise EngineError(
                f"The embedded engine cannot use {error.filename or self.folder} "
                f"({error.strerror}): check WORTHWALK_HOME and WORTHWALK_ENGINE_CACHE."
            ) from error
        except psutil.AccessDenied as error:
            raise EngineError("The engine runs as another user: stop it as that user.") from error


def write_privately(path: Path, text: str) -> None:
    with draft_of(path) as draft:
        draft.touch(0o600)
        draft.write_text(text)
