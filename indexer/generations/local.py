"""This host's copy of the generations' files. All of it can be fetched again."""

import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path

from indexer.errors import WorthwalkError
from indexer.generations.manifest import Manifest
from indexer.settings import Settings

# How long a server on this host may take to notice that an update replaced some files.
REPLACED_FILES_KEPT_S = 60
ABANDONED_DOWNLOAD_S = 3600


def data_set_folder(settings: Settings) -> Path:
    return settings.home / "data-sets" / settings.name


def generation_folder(settings: Settings, generation_id: str) -> Path:
    return data_set_folder(settings) / "generations" / generation_id


def prune(settings: Settings, in_cluster: Callable[[], Mapping[str, Manifest]]) -> None:
    """Remove copies of generations that the cluster has dropped, and files that were replaced."""
    # Listed first: a folder that appears while we ask the cluster belongs to a newer build.
    folders = list(generation_folder(settings, "_").parent.glob("*"))
    if not folders:
        return
    manifests = in_cluster()
    for folder in folders:
        if folder.name not in manifests:
            shutil.rmtree(folder, ignore_errors=True)
        else:
            # Another process on this host may be pruning too.
            with suppress(FileNotFoundError):
                for stale in _replaced(folder, manifests[folder.name]):
                    shutil.rmtree(stale, ignore_errors=True)


def _replaced(folder: Path, manifest: Manifest) -> Iterator[Path]:
    age_s = {each: time.time() - each.stat().st_mtime for each in folder.iterdir()}
    yield from (
        each for each, age in age_s.items() if each.name[0] == "." and age > ABANDONED_DOWNLOAD_S
    )
    for part, bundle in manifest.bundles.items():
        copies = sorted((each for each in age_s if each.stem == part), key=age_s.__getitem__)
        for newer, older in pairwise(copies):
            if older.name != bundle.key and age_s[newer] > REPLACED_FILES_KEPT_S:
                yield older


@contextmanager
def disk_errors() -> Iterator[None]:
    """Turn a full or read-only disk into one sentence."""
    try:
        yield
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        raise WorthwalkError(
            f"A file on this host could not be used{where}: {error.strerror or error}."
        ) from error
