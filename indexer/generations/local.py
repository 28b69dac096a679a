"""This host's copy of the generations' files. All of it can be fetched again."""

import secrets
import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from indexer.errors import WorthwalkError
from indexer.generations.manifest import Manifest
from indexer.settings import Settings

ABANDONED_DOWNLOAD_S = 3600
PRIVATE_FOLDER, PRIVATE_FILE = 0o700, 0o600


class HostDiskError(WorthwalkError):
    """This host's disk is full or read-only."""


def data_set_folder(settings: Settings) -> Path:
    return settings.home / "data-sets" / settings.name


def private_folder(settings: Settings) -> Path:
    """The data set's folder, made if need be, and closed to other users if it was left open.

    The home itself stays as it is, since root's embedded engine passes through it as `nobody`.
    """
    folder = data_set_folder(settings)
    folder.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
    for each in (folder, folder.parent, settings.home / "areas"):
        if each.exists() and each.stat().st_mode & ~PRIVATE_FOLDER & 0o777:
            make_private(each)
    return folder


def make_private(folder: Path) -> None:
    # The top goes last, so that a run which is cut short is repeated.
    for path in [*folder.rglob("*"), folder]:
        # A writer may be removing it, and what another user owns is theirs to open.
        with suppress(FileNotFoundError, PermissionError):
            if not path.is_symlink():
                path.chmod(PRIVATE_FOLDER if path.is_dir() else PRIVATE_FILE)


def generation_folder(settings: Settings, generation_id: str) -> Path:
    return data_set_folder(settings) / "generations" / generation_id


def prune(settings: Settings, in_cluster: Callable[[], Mapping[str, Manifest]]) -> None:
    """Remove copies of generations that the cluster has dropped, and files that were replaced."""
    # Listed first: a folder that appears while we ask the cluster is newer than its answer.
    held = {
        each: list(each.glob("*")) for each in generation_folder(settings, "_").parent.glob("*")
    }
    if not held:
        return
    manifests = in_cluster()
    for folder, copies in held.items():
        if folder.name not in manifests:
            shutil.rmtree(folder, ignore_errors=True)
            continue
        wanted = {bundle.key for bundle in manifests[folder.name].bundles.values()}
        for copy in copies:
            # Another process on this host may be pruning too.
            with suppress(FileNotFoundError):
                if copy.name not in wanted and not _is_arriving(copy):
                    discard(copy)


def discard(copy: Path) -> None:
    """Remove a bundle's folder, so that nobody meets half of it. Files that are open stay whole."""
    with suppress(FileNotFoundError):
        shutil.rmtree(copy.rename(copy.with_name(f".{secrets.token_hex(6)}")), ignore_errors=True)


def _is_arriving(copy: Path) -> bool:
    return copy.name[0] == "." and time.time() - copy.stat().st_mtime < ABANDONED_DOWNLOAD_S


@contextmanager
def disk_errors() -> Iterator[None]:
    """Turn a full or read-only disk into one sentence."""
    try:
        yield
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        raise HostDiskError(
            f"A file on this host could not be used{where}: {error.strerror or error}."
        ) from error
