"""OpenSearch and its JDK in the cache folder, installed once and shared by every home."""

import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from indexer.errors import EngineError
from indexer.progress import Progress

VERSION = "3.5.0"
PACKAGES = (f"opensearch =={VERSION}", "openjdk 25.*")
# No query needs these. They slow the start, take 90 MB, or let a request open connections.
UNUSED_MODULES = ("ingest-geoip", "repository-url", "test-delayed-aggs", "transport-grpc")
UNFINISHED = "unfinished-"


@dataclass(frozen=True)
class Installation:
    prefix: Path

    @property
    def java(self) -> Path:
        return self.prefix / "bin" / "java"

    @property
    def opensearch(self) -> Path:
        return self.prefix / "libexec" / "opensearch"

    @property
    def mount_point(self) -> Path:
        return self.prefix / "node"

    def is_whole(self) -> bool:
        return self.java.exists() and (self.opensearch / "agent/opensearch-agent.jar").exists()


def install(cache: Path, progress: Progress) -> Installation:
    """Download unless it is there already. An installation gets its name only once it is whole."""
    installation = Installation(cache / f"opensearch-{VERSION}")
    if installation.is_whole():
        return installation
    make_public_folder(cache)
    with FileLock(cache / "install.lock"):
        if not installation.is_whole():
            for leftover in [installation.prefix, *cache.glob(f"{UNFINISHED}*")]:
                shutil.rmtree(leftover, ignore_errors=True)
            with tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=cache) as scratch:
                unfinished = Installation(Path(scratch, "prefix"))
                download(unfinished.prefix, Path(scratch), progress)
                for module in UNUSED_MODULES:
                    shutil.rmtree(unfinished.opensearch / "modules" / module)
                make_public_folder(unfinished.opensearch / "plugins")
                make_public_folder(unfinished.mount_point)
                unfinished.prefix.rename(installation.prefix)
    return installation


def make_public_folder(folder: Path) -> None:
    """Whatever the umask, the engine's user can enter the folders that this creates."""
    if not folder.exists():
        make_public_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        folder.chmod(0o755)


def download(prefix: Path, scratch: Path, progress: Progress) -> None:
    script = Path(__file__).with_name("download.py")
    complaints = scratch / "download.log"
    with (
        complaints.open("wb") as stderr,
        subprocess.Popen(
            [sys.executable, "-P", script, prefix, scratch, *PACKAGES],
            stdout=subprocess.PIPE,
            stderr=stderr,
            umask=0o022,
        ) as child,
    ):
        assert child.stdout is not None
        with progress("Looking up the engine on conda-forge"):
            total_bytes = int(child.stdout.readline() or 0)
        if total_bytes:
            stage = f"Installing the engine, once ({total_bytes / 1e6:.0f} MB)"
            with progress(stage, total_bytes) as advance:
                for line in child.stdout:
                    advance(int(line))
    if child.returncode != 0:
        cause = " ".join(complaints.read_text(errors="replace").split())[:300] or "interrupted"
        raise EngineError(
            f"The engine could not be installed from conda-forge ({cause}): check the network "
            "and the disk, or name a cluster in WORTHWALK_ES_URL."
        )
