"""Opening a user's file, and saying in one sentence why it cannot be read."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from indexer.errors import InputError

# A place with 50,000 nested reviews of the usual length fits.
MAX_RECORD_CHARS = 64_000_000

_UTF_8 = "utf-8-sig"
_DECOMPRESSORS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}


@dataclass(frozen=True, slots=True)
class Unreadable:
    """Stands in for a record that is broken, in a file that can be read on past it."""

    cause: str


Record = dict[str, Any]
Records = Iterator[tuple[int, Record | Unreadable]]  # each with the line it starts on


@dataclass(frozen=True, slots=True)
class Sheet:
    """One table: a file, a sheet of a workbook, or a layer."""

    label: str
    records: Records
    # What the file holds besides, for the summary. Complete when the records have been read.
    notes: list[str] = field(default_factory=list)
    has_cut_names: bool = False  # as a Shapefile's columns do


def format_of(path: Path) -> str:
    """The file's ending in lower case, looking through compression: `.csv` for `a.CSV.gz`."""
    suffix = path.suffix.lower()
    return Path(path.stem).suffix.lower() if suffix in _DECOMPRESSORS else suffix


def is_osm_file(path: Path) -> bool:
    ending = format_of(path)
    return ending in (".pbf", ".osm") or (ending == ".xml" and ".osm." in path.name.lower())


def check_exists(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder; name the files in it.")
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    if not path.is_file():
        raise InputError(f"{path} is not an ordinary file; save its contents to one first.")
    if path.stat().st_size == 0:
        raise InputError(f"{path} is empty.")


def open_bytes(path: Path, mode: str = "rb") -> IO[bytes]:
    opener: Callable[..., IO[bytes]] = _DECOMPRESSORS.get(path.suffix.lower(), open)
    return opener(path, mode)


@contextmanager
def read_errors(path: Path, encoding: str | None = None) -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        ends_in_a_character = re.search("unexpected end|truncated|incomplete", str(error))
        cause = f"{'is cut short or ' if ends_in_a_character else ''}is not {encoding or 'UTF-8'}"
        raise InputError(
            f"{path} {cause} text; save it as UTF-8, or name its encoding "
            "with --encoding (Excel’s “CSV” is cp1252 in Western Europe and the Americas, and its "
            "“Unicode text” is utf-16)."
        ) from None
    except EOFError:
        raise InputError(f"{path} cannot be read: it is cut short.") from None
    except (OSError, zlib.error, lzma.LZMAError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise InputError(f"{path} cannot be read: {cause.rstrip('.')}.") from None


def codec_of(encoding: str | None) -> str:
    """What `open` is given. None stands for UTF-8, which may start with a byte-order mark."""
    if encoding is None:
        return _UTF_8
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(
            f"“{encoding}” is not a text encoding; --encoding takes names such as utf-8, cp1252, "
            "utf-16 and shift_jis."
        ) from None
    return _UTF_8 if codecs.lookup(encoding).name == "utf-8" else encoding


@contextmanager
def open_text(
    path: Path, encoding: str | None = None, newline: str | None = None
) -> Iterator[IO[str]]:
    opener, codec = _DECOMPRESSORS.get(path.suffix.lower(), open), codec_of(encoding)
    with read_errors(path, encoding), opener(path, "rt", encoding=codec, newline=newline) as stream:
        yield stream


def is_utf_8(path: Path, *, beyond_ascii: bool = False) -> bool:
    """`beyond_ascii` also asks for a character, or a byte-order mark, that ASCII lacks."""
    is_ascii = True
    try:
        with read_errors(path), io.TextIOWrapper(open_bytes(path), "utf-8") as stream:
            while part := stream.read(1 << 20):
                if "\0" in part:  # UTF-16 with no byte-order mark decodes too, with NULs.
                    return False
                is_ascii &= part.isascii()
    except InputError:
        return False
    return not (beyond_ascii and is_ascii)


def check_encoding(path: Path, encoding: str | None) -> None:
    """Refuses a UTF-8 file under another encoding, which would turn its “é” into “Ã©”."""
    if codecs.lookup(codec_of(encoding)).name != _UTF_8 and is_utf_8(path, beyond_ascii=True):
        raise InputError(
            f"{path} is UTF-8 text, not {encoding}; give --encoding utf-8, and save all the files "
            "of one command in one encoding."
        )


def bounded_lines(stream: IO[str], path: Path) -> Iterator[str]:
    while line := stream.readline(MAX_RECORD_CHARS):
        if len(line) == MAX_RECORD_CHARS:
            raise too_long(path)
        yield line


def cut_short(path: Path, line: int) -> InputError:
    return InputError(
        f"{path} looks cut short inside its last row, on line {line}; copy it again or, if it is "
        "whole, end it with a line break."
    )


def too_long(path: Path) -> InputError:
    return InputError(f"{path} holds a record of over {MAX_RECORD_CHARS:,} characters, the limit.")
