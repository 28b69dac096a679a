"""Writing files that appear whole or not at all, and that a spreadsheet will not run."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from indexer.drafts import draft_of
from indexer.errors import InputError
from indexer.sources.formats.files import open_bytes

# The apostrophe is among them so that taking one off again is never a guess.
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠", "'")


@contextmanager
def written_whole(path: Path) -> Iterator[IO[bytes]]:
    """Compresses if the name ends in .gz, .bz2 or .xz. A failure leaves the old file as it was."""
    try:
        with draft_of(path) as draft:
            draft.touch(0o600)  # It may hold reviews, so it is its owner's to share.
            with open_bytes(draft, "wb") as stream:
                yield stream
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror or error}.") from error


@contextmanager
def csv_rows(stream: IO[bytes], header: Iterable[str]) -> Iterator[Callable[[Iterable[Any]], Any]]:
    # Excel takes a file without a byte-order mark for its own code page.
    with io.TextIOWrapper(stream, encoding="utf-8-sig", errors="replace", newline="") as text:
        # Quoted, text stays one cell even in a spreadsheet that also splits at semicolons.
        writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
        csv.writer(text).writerow(header)
        yield writer.writerow


def spreadsheet_safe(value: Any) -> Any:
    is_formula = isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS)
    return f"'{value}" if is_formula else value


def as_written(value: Any) -> Any:
    """Undoes `spreadsheet_safe`."""
    is_guarded = (
        isinstance(value, str)
        and value[:1] == "'"
        and value[1:].lstrip(" ").startswith(_FORMULA_STARTS)
    )
    return value[1:] if is_guarded else value
