"""Flat arrays: runs laid end to end, and the folders from which processes map and share them.

A folder records each file's checksum as it is written, and a file is checked as it is opened.
The first release recorded none, so a file with no checksum is taken as it is.
"""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import BadZipFile

import numpy as np
import orjson
from numpy.typing import NDArray
from xxhash import xxh3_64

from indexer.drafts import draft_of
from indexer.errors import DamagedError, check_version
from indexer.spilling import release

Array = NDArray[Any]

FORMAT_VERSION = 1
CHECKSUMS_FILE = "checksums.json"


def frozen(values: Any, dtype: Any) -> Array:
    """Read-only like a mapped file, so that kernels compile once for built and loaded arrays."""
    array = np.ascontiguousarray(values, dtype).view()
    array.flags.writeable = False
    return array


def starts_of(lengths: Iterable[int] | Array) -> Array:
    """Where each run begins when runs of these lengths are laid end to end, and where all end."""
    counts = lengths if isinstance(lengths, np.ndarray) else np.fromiter(lengths, np.int64)
    return np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])


def owners_of(starts: Array) -> Array:
    """For each element of the runs that `starts` marks, the number of its run."""
    return np.repeat(np.arange(len(starts) - 1), np.diff(starts))


def ranges(starts: Array, counts: Array) -> Array:
    """start, start + 1, ... for each run, end to end."""
    first = starts_of(counts)
    return np.asarray(np.repeat(starts - first[:-1], counts) + np.arange(first[-1]))


def batches(count: int, size: int = 1 << 20) -> Iterator[slice]:
    """Rows a batch at a time, for work whose passing arrays are many times its result."""
    return (slice(first, min(first + size, count)) for first in range(0, count, size))


def save_arrays(folder: Path, **arrays: Array) -> None:
    for name, array in arrays.items():
        with writing(folder / f"{name}.npy") as file:
            np.save(file, array, allow_pickle=False)
        release(array)


def load_array(folder: Path, name: str) -> Array:
    """Mapped and read-only, so processes that load one folder share its pages."""
    with checked(folder / f"{name}.npy") as path:
        return np.asarray(np.load(path, mmap_mode="r"))


def save_tables(folder: Path, tables: Mapping[str, Any]) -> None:
    """Each table is a named tuple of arrays."""
    for name, table in tables.items():
        save_arrays(folder, **{f"{name}.{key}": each for key, each in table._asdict().items()})


def load_table(folder: Path, name: str, kind: Any) -> Any:
    return kind(*(load_array(folder, f"{name}.{key}") for key in kind._fields))


def save_facts(path: Path, facts: Mapping[str, Any], version_key: str = "version") -> None:
    """What a folder holds besides arrays, as JSON with the format's version.

    The streets' released files call the version "format", which is why its key can be chosen.
    """
    with writing(path) as file:
        file.write(orjson.dumps({version_key: FORMAT_VERSION, **facts}, default=list))


def load_facts(path: Path, version_key: str = "version") -> dict[str, Any]:
    # The version comes first, since a later format may record its checksums in another way.
    with _as_damage(path):
        facts: dict[str, Any] = orjson.loads(path.read_bytes())
        check_version(f"The folder {path.parent.name}", facts.pop(version_key), FORMAT_VERSION)
    with checked(path):
        return facts


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with draft_of(path) as draft, draft.open("wb") as file:
        yield file
    record_checksum(path)


def record_checksum(path: Path) -> None:
    checksums = _checksums(path.parent) | {path.name: _checksum(path)}
    path.with_name(CHECKSUMS_FILE).write_bytes(orjson.dumps(checksums))


@contextmanager
def checked(path: Path) -> Iterator[Path]:
    """Raises DamagedError if the file is not as it was written, or the block cannot read it."""
    with _as_damage(path):
        if (recorded := _checksums(path.parent).get(path.name)) and recorded != _checksum(path):
            raise DamagedError(path)
        yield path


def was_saved(path: Path) -> bool:
    """For a file that not every folder has. One that has gone missing counts as saved."""
    return path.exists() or path.name in _checksums(path.parent)


@contextmanager
def _as_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, EOFError, KeyError, BadZipFile) as error:
        raise DamagedError(path) from error


def _checksums(folder: Path) -> dict[str, str]:
    with _as_damage(path := folder / CHECKSUMS_FILE):
        return dict(orjson.loads(path.read_bytes())) if path.exists() else {}


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxh3_64).hexdigest()
