"""Zip archives, and the parts of a Shapefile as files on disk."""

import shutil
import tempfile
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from indexer.errors import InputError
from indexer.sources.formats.files import read_errors

MAX_UNPACKED_BYTES = 4_000_000_000

Source = Path | zipfile.Path


@contextmanager
def staged(parts: Mapping[str, Source]) -> Iterator[Path]:
    """`parts` has a file for each ending. Gives the place of the first, with the rest beside it."""
    with tempfile.TemporaryDirectory(prefix="worthwalk-") as folder:
        targets = [Path(folder, f"layer{ending}") for ending in parts]
        for target, source in zip(targets, parts.values(), strict=True):
            if isinstance(source, Path):
                target.symlink_to(source.resolve())
            else:
                with source.open("rb") as packed, target.open("wb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
        yield targets[0]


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
