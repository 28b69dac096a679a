"""The crawl's WARC file, which is also all that one crawl hands on to the next.

Each record is a gzip member of its own, appended as soon as it is known. A kill can therefore tear
only the last one. A page is a `response` record, and any other outcome a `metadata` record.
"""

import io
import threading
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import IO, Any

import orjson
from filelock import FileLock, Timeout
from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from indexer.crawling.fetching.exchange import CHUNK_BYTES, Answer
from indexer.crawling.outcomes import ASKED, MAX_PAGE_BYTES, OUTCOME, WITHDRAWN, Outcome
from indexer.drafts import draft_of
from indexer.errors import InputError, RefusedError

_DATA_SET, _RESTS = "Worthwalk-Data-Set", "Worthwalk-Rests"
_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_KEPT_HEADERS = ("Content-Type", "X-Robots-Tag", *_CONDITIONS)  # and so no cookie


@dataclass(frozen=True)
class Entry:
    start: int
    end: int
    outcome: Outcome
    written_at: float
    conditions: Mapping[str, Mapping[str, str]]  # as `Visitor.fetch` takes them


class Archive:
    """`pages` and `latest` are by what was asked for."""

    def __init__(self, path: Path, data_set: str) -> None:
        self._path, self._data_set, self._turn = path, data_set, threading.Lock()
        self.pages: dict[str, Entry] = {}
        self.latest: dict[str, Entry] = {}
        self.rests: dict[str, float] = {}
        if not path.exists() or not path.stat().st_size:
            with draft_of(path) as draft:
                draft.write_bytes(self._head())
        with path.open("r+b") as stream:
            members = _members(stream)
            _, whole, head = next(members, (0, 0, None))
            if head is None or head.rec_headers.get_header(_DATA_SET) != data_set:
                raise InputError(f"{path} is not a crawl of '{data_set}', so name another file.")
            self._take_in(0, whole, head)
            for start, whole, record in members:
                self._take_in(start, whole, record)
            stream.truncate(whole)

    def add_page(self, asked: str, answer: Answer) -> None:
        given = [(name, str(answer.headers.get(name, ""))) for name in _KEPT_HEADERS]
        kept = [(name, v) for name, v in given if v and v.isascii() and v.isprintable()]
        kept.append(("Content-Length", str(len(answer.body))))
        http = StatusAndHeaders("200 OK", kept, "HTTP/1.1")
        fields = {ASKED: asked, OUTCOME: "fetched"}
        self._append(_packed("response", answer.url, fields, answer.body, http))

    def add_outcome(self, asked: str, outcome: Outcome) -> None:
        self._append(_packed("metadata", asked, {ASKED: asked, OUTCOME: outcome}))

    def add_rests(self, rests: Mapping[str, float]) -> None:
        if new := {name: until for name, until in rests.items() if self.rests.get(name) != until}:
            self._append(_packed("metadata", "urn:worthwalk:rests", _rests_field(new)))

    def content(self, asked: str) -> bytes:
        with self._path.open("rb") as stream:
            stream.seek(self.pages[asked].start)
            return bytes(next(_members(stream))[2].content_stream().read())

    def compact(self, wanted: Collection[str], rests: Mapping[str, float]) -> None:
        """Leave only the last copy and the last outcome of these. It ends this object's use."""
        kept = {
            (entry.start, entry.end)
            for entries in (self.pages, self.latest)
            for asked, entry in entries.items()
            if asked in wanted
        }
        self.rests = dict(rests)
        with self._path.open("rb") as old, draft_of(self._path) as draft, draft.open("wb") as new:
            new.write(self._head())
            for start, end in sorted(kept):
                old.seek(start)
                new.write(old.read(end - start))

    def _head(self) -> bytes:
        fields = {_DATA_SET: self._data_set, **_rests_field(self.rests)}
        return _packed("warcinfo", "", fields, b"software: Worthwalk\r\n")

    def _append(self, member: bytes) -> None:
        with self._turn, self._path.open("ab") as stream:
            start = stream.tell()
            stream.write(member)
            self._take_in(start, start + len(member), next(_members(io.BytesIO(member)))[2])

    def _take_in(self, start: int, end: int, record: Any) -> None:
        field, http = record.rec_headers.get_header, record.http_headers or {}
        self.rests |= orjson.loads(field(_RESTS, "{}"))
        if (asked := field(ASKED)) is None:
            return
        conditions = {
            asks: str(http.get(name)) for name, asks in _CONDITIONS.items() if http.get(name)
        }
        written_at = datetime.fromisoformat(field("WARC-Date")).timestamp()
        entry = Entry(
            start, end, field(OUTCOME), written_at, {field("WARC-Target-URI"): conditions}
        )
        self.latest[asked] = entry
        if entry.outcome == "fetched":
            self.pages[asked] = entry
        elif entry.outcome in WITHDRAWN:
            self.pages.pop(asked, None)


@contextmanager
def open_archive(path: Path, data_set: str) -> Iterator[Archive]:
    try:
        with FileLock(path.with_name(f".{path.name}.lock"), blocking=False):
            yield Archive(path, data_set)
    except Timeout:
        raise RefusedError(f"Another crawl is writing {path}, so wait for it to end.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None


def _rests_field(rests: Mapping[str, float]) -> dict[str, str]:
    return {_RESTS: orjson.dumps(rests).decode()}


def _packed(
    kind: str, url: str, fields: dict[str, str], body: bytes = b"", http: Any = None
) -> bytes:
    writer = WARCWriter(packed := io.BytesIO(), gzip=True, warc_version="1.1")
    content_type = "" if http else "application/warc-fields"
    writer.write_record(
        writer.create_warc_record(
            url, kind, io.BytesIO(body), len(body), content_type, fields, http_headers=http
        )
    )
    return packed.getvalue()


def _members(stream: IO[bytes]) -> Iterator[tuple[int, int, Any]]:
    """Each whole record with its place in the file. warcio would take a torn one for whole."""
    while True:
        start, unpacker, record = stream.tell(), zlib.decompressobj(31), bytearray()
        try:
            while not unpacker.eof:
                if len(record) > 2 * MAX_PAGE_BYTES or not (chunk := stream.read(CHUNK_BYTES)):
                    return
                record += unpacker.decompress(chunk)
            parsed = next(ArchiveIterator(io.BytesIO(record)))
        except (zlib.error, ArchiveLoadFailed, StopIteration):
            return
        yield start, stream.seek(-len(unpacker.unused_data), io.SEEK_CUR), parsed
