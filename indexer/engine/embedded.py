"""The OpenSearch server of one WORTHWALK_HOME: started on demand, and shared by later commands."""

import hashlib
import json
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace

import elasticsearch
import psutil

from indexer.drafts import draft_of
from indexer.engine.ports import HOST, choose_port
from indexer.engine.processes import POLL_S, carries, end_processes, is_alive
from indexer.engine.transport import client_for
from indexer.errors import EngineError, check_version
from indexer.progress import Progress, silent
from indexer.settings import Settings

STATE_FORMAT = 1
START_TIMEOUT_S = 600


@dataclass(frozen=True)
class State:
    """`pid` is set only once that process has answered on `port`."""

    port: int | None = None
    pid: int | None = None

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.port}"


class EmbeddedEngine:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.folder = settings.home / "engine"
        self.log = self.folder / "node" / "logs" / "engine.log"
        self._state_file = self.folder / "state.json"
        self._console = self.folder / "console.log"

    def running(self) -> State | None:
        """The engine's port and pid while it runs. Takes no lock, and sends no request."""
        with self._file_errors():
            state = self._read_state()
            return state if state.pid and carries(state.pid, self._name_argument) else None

    def start(self, *, progress: Progress = silent) -> str:
        """The URL of the running engine, installed and started first if need be."""
        if state := self.running():
            return state.url
        from indexer.engine.installation import install
        from indexer.engine.launch import launch

        with self._file_errors():
            self.folder.mkdir(parents=True, exist_ok=True)
            if self.folder.stat().st_uid != os.geteuid():
                raise EngineError(
                    f"The engine in {self.folder} belongs to another user: start it as that user, "
                    "or choose another WORTHWALK_HOME."
                )
            installation = install(self.settings.engine_cache, progress)
            with progress("Starting the engine"), self._lock():
                if state := self.running():
                    return state.url
                # Left by a start that was interrupted, or by a home that was deleted under it.
                end_processes(self._name_argument)
                state = State(port=(port := choose_port(self._read_state().port)))
                self._write_state(state)
                try:
                    pid = launch(
                        installation,
                        self.folder / "node",
                        name_argument=self._name_argument,
                        port=port,
                        heap_mb=self.settings.engine_heap_mb,
                        console=self._console,
                    )
                    self._wait_until_ready(pid, state.url)
                except BaseException:
                    end_processes(self._name_argument)
                    raise
                self._write_state(replace(state, pid=pid))
                return state.url

    def stop(self) -> bool:
        """Stop the engine and wait until it has gone. Returns whether it was running."""
        with self._file_errors():
            if not self._state_file.exists():
                return end_processes(self._name_argument)
            with self._lock():
                self._write_state(replace(self._read_state(), pid=None))
                return end_processes(self._name_argument)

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

    def _wait_until_ready(self, pid: int, url: str) -> None:
        deadline = time.monotonic() + START_TIMEOUT_S
        with suppress(psutil.NoSuchProcess), client_for(url, max_retries=0) as client:
            process = psutil.Process(pid)
            while is_alive(process):
                if has_recovered(client, self._cluster_name):
                    return
                if time.monotonic() > deadline:
                    raise EngineError(
                        f"The engine was not ready after {START_TIMEOUT_S} s: see {self.log}."
                    )
                time.sleep(POLL_S)
        output = self._console.read_text(errors="replace").strip()
        causes = re.findall(r"^(?:Caused by: )?\S*(?:Exception|Error)\b.*", output, re.MULTILINE)
        cause = (causes or output.splitlines() or ["killed, perhaps for lack of memory"])[-1]
        raise EngineError(f"The engine stopped as it started ({cause[:300]}): see {self._console}.")

    def _read_state(self) -> State:
        try:
            stored = json.loads(self._state_file.read_bytes())
        except (FileNotFoundError, ValueError):
            return State()
        check_version(str(self._state_file), stored.pop("format"), STATE_FORMAT)
        return State(**stored)

    def _write_state(self, state: State) -> None:
        with draft_of(self._state_file) as draft:
            draft.write_text(json.dumps({"format": STATE_FORMAT, **asdict(state)}))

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


def has_recovered(client: elasticsearch.Elasticsearch, cluster_name: str) -> bool:
    """Whether our node answers, and has opened each index that it can. A damaged one stays red."""
    try:
        patient = client.options(ignore_status=408, request_timeout=10)
        health = patient.cluster.health(wait_for_status="yellow", timeout="3s").body
    except (elasticsearch.ApiError, elasticsearch.TransportError):
        return False
    if not isinstance(health, dict) or health.get("cluster_name") != cluster_name:
        return False
    work = ("initializing_shards", "number_of_in_flight_fetch", "number_of_pending_tasks")
    has_given_up = health["unassigned_shards"] > 0 and not any(health[each] for each in work)
    return bool(health["status"] != "red" or has_given_up)
