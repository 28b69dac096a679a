"""Zip archives, and the files in them."""

import shutil
import tempfile
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from indexer.errors import InputError
from indexer.sources.formats.files import read_errors

MAX_UNPACKED_BYTES = 4_000_000_000

Source = TypeVar("Source", Path, zipfile.Path)


@contextmanager
def unpacked(members: Mapping[str, zipfile.Path]) -> Iterator[dict[str, Path]]:
    """Copies on disk, by their endings. Reading out of order is slow in an archive."""
    with tempfile.TemporaryDirectory(prefix="worthwalk-") as folder:
        copies = {ending: Path(folder, f"layer{ending}") for ending in members}
        for ending, member in members.items():
            with member.open("rb") as packed, copies[ending].open("wb") as copy:
                shutil.copyfileobj(packed, copy)
        yield copies


@contextmanager
def opened_archive(path: Path) -> Iterator[list[zipfile.Path]]:
    """The files in a zip archive, without the hidden ones that macOS adds."""
    try:
        with read_errors(path), zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            if sum(each.file_size for each in members) > MAX_UNPACKED_BYTES:
                raise InputError(f"{path} unpacks to over 4 GB, the limit; unpack it yourself.")
            if any(each.flag_bits & 1 for each in members):
                raise InputError(f"{path} has a password; unpack it yourself.")
            root = zipfile.Path(archive)
            files = (root / each.filename for each in members if not each.is_dir())
            yield [file for file in files if not file.name.startswith(".")]
    except (zipfile.BadZipFile, NotImplementedError):
        raise InputError(f"{path} is not a whole zip archive that can be read.") from None


def first_bytes(source: Source, count: int) -> bytes:
    with source.open("rb") as stream:
        return stream.read(count)
