"""A Nominatim and a PostgreSQL cluster to throw away, both in one temporary folder."""

import os
import pwd
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.harness import Visitor

ROLE = "nominatim"
START_S = 60
# As Nominatim's manual advises, scaled down to a city.
TUNING = (
    "shared_buffers=1GB", "maintenance_work_mem=1GB", "work_mem=50MB", "synchronous_commit=off",
    "max_wal_size=1GB", "checkpoint_timeout=60min", "random_page_cost=1.0", "wal_level=minimal",
    "max_wal_senders=0",
)  # fmt: skip


@dataclass(frozen=True)
class Nominatim:
    venv: Path
    postgres_bin: Path
    folder: Path

    @contextmanager
    def database(self) -> Iterator[None]:
        """It has no port, only a socket in our own folder, so no other cluster can be reached."""
        settings = [f"--{each}" for each in (*TUNING, "listen_addresses=")]
        command = [self.postgres_bin / "postgres", "-D", "data", "-k", self.folder, *settings]
        with self._running(command, signal.SIGINT, **_unprivileged()) as server:
            ready = [self.postgres_bin / "pg_isready", "-q", "-h", self.folder, "-U", ROLE]
            deadline = time.monotonic() + START_S
            while subprocess.run(ready, env=self._environment).returncode:
                if server.poll() is not None or time.monotonic() > deadline:
                    raise self._failure("PostgreSQL")
                time.sleep(0.1)
            yield

    def create_cluster(self) -> None:
        initdb = self.postgres_bin / "initdb"
        self._run([initdb, "-D", "data", "-U", ROLE, "-E", "UTF8", "--no-sync"], **_unprivileged())

    def import_map(self, path: Path) -> None:
        """The manual advises --no-partitions for one country, and it makes the import quicker."""
        options = ["--offline", "--no-partitions", "--osm-file", path.resolve()]
        self._run([self.venv / "bin" / "nominatim", "import", *options])

    @contextmanager
    def serving(self, workers: int) -> Iterator[int]:
        """Gives its port, which is bound here and handed over."""
        with socket.create_server(("127.0.0.1", 0)) as listener:
            port, handle = listener.getsockname()[1], listener.fileno()
            command = [
                self.venv / "bin" / "gunicorn", f"--bind=fd://{handle}", f"--workers={workers}",
                "--worker-class=uvicorn.workers.UvicornWorker", "--no-control-socket",
                "nominatim_api.server.falcon.server:run_wsgi()",
            ]  # fmt: skip
            with self._running(command, signal.SIGTERM, pass_fds=[handle]):
                listener.close()  # If the server dies now, a request fails and does not hang.
                with closing(Visitor(port)) as visitor:
                    try:
                        visitor.get("/status")
                    except ConnectionError:
                        raise self._failure("Nominatim's server") from None
                yield port

    @property
    def _environment(self) -> dict[str, str]:
        """Nothing is inherited that could name another database."""
        return {
            "PATH": os.environ["PATH"],
            "LANG": "C.UTF-8",
            "NOMINATIM_DATABASE_DSN": f"pgsql:dbname=nominatim;host={self.folder};user={ROLE}",
            "NOMINATIM_DATABASE_WEBUSER": ROLE,
        }

    @contextmanager
    def _running(
        self, command: list[Any], stop: signal.Signals, **options: Any
    ) -> Iterator[subprocess.Popen[bytes]]:
        with (self.folder / "log").open("ab") as log:
            options |= {"cwd": self.folder, "env": self._environment, "stdout": log, "stderr": log}
            with subprocess.Popen(command, **options) as process:
                try:
                    yield process
                finally:
                    process.send_signal(stop)

    def _run(self, command: list[Any], **options: Any) -> None:
        with self._running(command, signal.SIGTERM, **options) as process:
            if process.wait():
                raise self._failure(Path(command[0]).name)

    def _failure(self, program: str) -> RuntimeError:
        return RuntimeError(f"{program} failed:\n{(self.folder / 'log').read_text()[-3_000:]}")


@contextmanager
def scratch_nominatim(venv: Path, postgres_bin: Path) -> Iterator[Nominatim]:
    with tempfile.TemporaryDirectory(prefix="nominatim-") as folder:
        if owner := _unprivileged():
            os.chown(folder, owner["user"], owner["group"])
        nominatim = Nominatim(venv.absolute(), postgres_bin.absolute(), Path(folder))
        nominatim.create_cluster()
        yield nominatim


def _unprivileged() -> dict[str, Any]:
    """PostgreSQL refuses to run as root."""
    if os.geteuid():
        return {}
    account = pwd.getpwnam("postgres")
    return {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
