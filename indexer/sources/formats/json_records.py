"""The objects in a JSON or JSON Lines file, one at a time, however large the file."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from indexer.errors import InputError
from indexer.sources.formats.files import (
    MAX_RECORD_CHARS,
    Records,
    Unreadable,
    bounded_lines,
    cut_short,
    open_text,
    too_long,
)

# An outermost object's member that holds the records, as a FeatureCollection's "features" does.
LIST_MEMBERS = (
    "features",
    "elements",
    "results",
    "businesses",
    "places",
    "venues",
    "data",
    "items",
    "records",
)
CHUNK_CHARS = 1 << 20

_SPACE = re.compile(r"[\s\x1e]*")  # GeoJSON text sequences put \x1e before each record
_TEXTS = re.compile(r'\[\s*"')
# Unlike orjson, it takes the NaN that Python writes, and keeps an id of over 64 bits whole.
_DECODER = json.JSONDecoder(strict=False)


def json_records(path: Path, encoding: str | None = None) -> Records:
    with open_text(path, encoding) as stream:
        by_line = _has_a_record_a_line(stream)
        stream.seek(0)
        for line, value in _lines(stream, path) if by_line else _Document(stream, path).values():
            if isinstance(value, dict | Unreadable):
                yield line, value
            else:
                for item in value if isinstance(value, list) else [value]:
                    yield line, item if isinstance(item, dict) else Unreadable("not a JSON object")


def _has_a_record_a_line(stream: IO[str]) -> bool:
    """Such a file can be read on past a broken line. Its name is no guide: Yelp's end in .json."""
    top = [text.rstrip() for _ in range(20) if (text := stream.readline(CHUNK_CHARS)).strip()]
    whole_objects = sum(line.startswith("{") and line.endswith("}") for line in top)
    return whole_objects > 1 and top[0].startswith("{") and not top[0].endswith(("[", "{", ","))


def _holds_records(key: str, members: dict[str, Any]) -> bool:
    """Whether a list under `key` is the data, and not, say, one place's "features"."""
    is_collection = members.get("type") == "FeatureCollection"
    is_a_place = "name" in members or (key == "features" and "id" in members)
    return key in LIST_MEMBERS and (is_collection or not is_a_place)


def _lines(stream: IO[str], path: Path) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(bounded_lines(stream, path), 1):
        if line.isspace():
            continue
        try:
            value = _DECODER.decode(line)
        except (ValueError, RecursionError):
            if not line.endswith("\n") and line.lstrip().startswith(("{", "\0")):
                raise cut_short(path, number) from None
            value = Unreadable("not valid JSON")
        yield number, value


class _Document:
    """Steps through the outermost array or object, and decodes each value in it whole.

    `json.load` would hold a file of any size in memory, and tell no record's line.
    """

    def __init__(self, stream: IO[str], path: Path) -> None:
        self._stream, self._path = stream, path
        self._text, self._at, self._line = "", 0, 1

    def values(self) -> Iterator[tuple[int, Any]]:
        while opening := self._peek():
            if opening == "[":
                yield from self._array()
            elif opening == "{":
                yield from self._object()
            else:
                raise self._invalid("expected [ or {")

    def _array(self) -> Iterator[tuple[int, Any]]:
        for _ in self._entries("]"):
            yield self._line, self._value()

    def _object(self) -> Iterator[tuple[int, Any]]:
        line, is_wrapper = self._line, False
        members: dict[str, Any] = {}
        for _ in self._entries("}"):
            key = self._value()
            if not isinstance(key, str) or self._peek() != ":":
                raise self._invalid("expected a name and a colon")
            self._advance(self._at + 1)
            is_list = self._peek() == "[" and not _TEXTS.match(self._text, self._at)
            if is_list and _holds_records(key, members):
                is_wrapper = True
                yield from self._array()
            else:
                members[key] = self._value()
        if not is_wrapper:
            yield line, members

    def _entries(self, closing: str) -> Iterator[None]:
        self._advance(self._at + 1)
        while self._peek() != closing:
            yield
            if self._peek() == ",":
                self._advance(self._at + 1)
            elif self._peek() != closing:
                raise self._invalid(f"expected a comma or {closing}")
        self._advance(self._at + 1)

    def _value(self) -> Any:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except RecursionError:
                raise self._invalid("nested too deeply") from None
            except json.JSONDecodeError as error:
                is_open = "Unterminated" in error.msg
                if not ((is_open or error.pos > len(self._text) - 16) and self._read_more()):
                    self._advance(error.pos)
                    cause = (
                        "a string is not closed, or the file is cut short" if is_open else error.msg
                    )
                    raise self._invalid(cause.removesuffix(" at").lower()) from None
            except ValueError:
                raise self._invalid("a number has too many digits") from None
            else:
                # A number at the end of the chunk may go on in the next.
                if end < len(self._text) - 2 or not self._read_more():
                    self._advance(end)
                    return value

    def _peek(self) -> str:
        """The next character that is not space, or "" at the end of the file."""
        while True:
            if space := _SPACE.match(self._text, self._at):
                self._advance(space.end())
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def _advance(self, to: int) -> None:
        self._line += self._text.count("\n", self._at, to)
        self._at = to

    def _read_more(self) -> bool:
        pending = len(self._text) - self._at
        if pending >= MAX_RECORD_CHARS:
            raise too_long(self._path)
        more = self._stream.read(max(CHUNK_CHARS, pending))
        if more:
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)

    def _invalid(self, cause: str) -> InputError:
        if self._at >= len(self._text):
            cause = "it is cut short"
        return InputError(f"{self._path}, line {self._line}: not valid JSON ({cause}).")
