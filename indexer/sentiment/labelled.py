"""Reading reviews to train on, with their labels or stars, and reviews to label."""

import random
import re
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from indexer import values
from indexer.arrays import Array
from indexer.errors import InputError
from indexer.sentiment.label_values import Reading, classes_of
from indexer.sources.formats.files import bounded_lines, check_encoding, format_of, open_text
from indexer.sources.formats.headings import column_key
from indexer.sources.formats.tables import read_table

STANDARD_INPUT = Path("-")
_TEXT_NAMES = """text reviewtext reviewstext review reviewbody reviewcontent sentence comment
    comments body content feedback kommentar commentaire comentario 评论"""
_LABEL_NAMES = "sentiment polarity class liked target recommended"
_STARS_NAMES = "reviewstars reviewrating reviewsrating starrating rating score overall bewertung"
_SAMPLE_LINES = 30


@dataclass(frozen=True, slots=True, eq=False)
class Labelled:
    texts: list[str]
    labels: Array  # 1, -1, or 0 for a neutral or unlabelled row
    row_count: int  # in the file, of which these may be a sample


def read_labelled(
    path: Path, reading: Reading | None = None, *, limit: int | None = None
) -> Labelled:
    """The rows that have text, or a seeded sample of `limit` of them."""
    reading = reading or Reading()
    rows: list[tuple[str, tuple[bool, str]]] = []
    marks: Counter[tuple[bool, str]] = Counter()  # a mark is (whether it is stars, the value)
    first_lines: dict[tuple[bool, str], int] = {}
    chance, count = random.Random(0), 0
    for line, text, label, rating in _labelled_rows(path, reading):
        are_stars = label is None and rating is not None
        mark = are_stars, values.keyword(rating if are_stars else label)
        marks[mark] += 1
        first_lines.setdefault(mark, line)
        count += 1
        if limit is None or count <= limit:
            rows.append((text, mark))
        elif (place := chance.randrange(count)) < limit:
            rows[place] = (text, mark)
    if not rows:
        raise InputError(f"{_name(path)} has no review text.")
    classes = {}
    for are_stars in (False, True):
        seen = Counter({word: n for (kind, word), n in marks.items() if kind == are_stars})
        for word, side in classes_of(seen, are_stars, reading).items():
            if side is None:
                raise InputError(
                    f"{_name(path)}, line {first_lines[are_stars, word]}: cannot tell whether "
                    f"{word[:40]!r} is positive or negative; name the labels with --positive and "
                    "--negative, or give the top rating with --scale."
                )
            classes[are_stars, word] = side
    labels = np.array([classes[mark] for _, mark in rows], np.int8)
    return Labelled([text for text, _ in rows], labels, count)


def read_texts(
    path: Path, text_column: str | None = None, encoding: str | None = None
) -> Iterator[tuple[int, str]]:
    """Line numbers and texts: of a table's text column, or of every line of plain text."""
    with _on_disk(path) as file:
        if text_column or _is_table(file, encoding):
            for line, text, _, _ in _table_rows(
                file, Reading(text_column=text_column, encoding=encoding)
            ):
                yield line, text
        else:
            check_encoding(file, encoding)
            with open_text(file, encoding) as stream:
                yield from enumerate(map(values.prose, bounded_lines(stream, file)), 1)


def _labelled_rows(path: Path, reading: Reading) -> Iterator[tuple[int, str, object, object]]:
    with _on_disk(path) as file:
        yield from (row for row in _table_rows(file, reading) if row[1])


def _table_rows(file: Path, reading: Reading) -> Iterator[tuple[int, str, object, object]]:
    text, label = reading.text_column or "text", reading.label_column or "label"
    columns = {
        text: [] if reading.text_column else _TEXT_NAMES.split(),
        label: [] if reading.label_column else _LABEL_NAMES.split(),
    }
    if not reading.label_column:
        columns["stars"] = _STARS_NAMES.split()
    required = [text, label] if reading.label_column else [text]
    headerless = [] if reading.text_column or reading.label_column else [text, label]
    rows = partial(read_table, file, columns, required=required, encoding=reading.encoding)
    try:
        top = list(islice(rows(headerless=headerless), _SAMPLE_LINES))
    except InputError:
        next(rows())  # if a header that we do not know is the cause, this says so
        raise

    def length(column: str) -> int:
        return sum(len(values.prose(row.cells[column])) for row in top)

    if length(label) > 3 * length(text):
        headerless.reverse()  # with no header, the label may come first
    for line, cells in rows(headerless=headerless):
        yield line, values.prose(cells[text]), cells[label], cells.get("stars")


def _is_table(file: Path, encoding: str | None) -> bool:
    if format_of(file) not in ("", ".txt", ".text"):
        return True
    with open_text(file, encoding) as stream:
        lines = list(islice(filter(str.strip, bounded_lines(stream, file)), _SAMPLE_LINES))
    if not lines:
        return False
    header = {column_key(cell) for cell in re.split("[,;\t|]", lines[0][:10_000])}
    return (
        (len(header) > 1 and not header.isdisjoint(_TEXT_NAMES.split()))
        or re.match(r'[\[\s]*\{\s*"', "".join(line[:80] for line in lines)) is not None
        or all(line.strip().count("\t") == 1 for line in lines)
    )


def _name(path: Path) -> str:
    return "Standard input" if path == STANDARD_INPUT else str(path)


@contextmanager
def _on_disk(path: Path) -> Iterator[Path]:
    """A table is read more than once, which a pipe does not allow."""
    if path != STANDARD_INPUT and not path.is_fifo():
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "input")
        source = nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else path.open("rb")
        with source as pipe, copy.open("wb") as target:
            shutil.copyfileobj(pipe, target)
        try:
            yield copy
        except InputError as error:
            raise InputError(str(error).replace(str(copy), _name(path))) from None
