"""Digests of what a bundle was made from, by which a later build knows that it may reuse it."""

import hashlib
import re
from collections.abc import Sequence
from functools import cache
from importlib.metadata import distributions, requires
from pathlib import Path

from xxhash import xxh3_128

_PACKAGES = ("indexer", "es_mappings", "painless_scripts")


def origin_of(*groups_of_files: Sequence[Path]) -> str:
    """Changes with the files' contents, order and endings, and with the code that reads them."""
    described = [
        [(path.suffixes[-2:], _digest(path, _stamp(path))) for path in group]
        for group in groups_of_files
    ]
    return xxh3_128(repr((code_digest(), described)).encode()).hexdigest()


@cache
def code_digest() -> str:
    """Of all code, data and mappings that go into a build, and of the libraries' versions."""
    root, digest = Path(__file__).parents[2], xxh3_128()
    for path in sorted(each for package in _PACKAGES for each in (root / package).rglob("*")):
        if "__pycache__" not in path.parts and path.is_file():
            digest.update(bytes(path.relative_to(root)) + path.read_bytes())
    for name in (re.split(r"[^\w.-]", each)[0] for each in requires("worthwalk") or ()):
        digest.update(repr([each.version for each in distributions(name=name)]).encode())
    return digest.hexdigest()


def _stamp(path: Path) -> tuple[int, ...]:
    status = path.stat()
    return status.st_ino, status.st_size, status.st_ctime_ns


@cache
def _digest(path: Path, stamp: tuple[int, ...]) -> str:
    """A file is read again only once its `stamp` shows that it has been written to."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxh3_128).hexdigest()
