"""What a folder of HTML files or a WARC file holds, as bytes."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed

from indexer.crawling.outcomes import ASKED, MAX_PAGE_BYTES, OUTCOME, WITHDRAWN
from indexer.errors import InputError
from indexer.sources.formats.files import open_bytes, read_errors

HTML_ENDINGS = (".html", ".htm", ".xhtml")
WARC_ENDINGS = (".warc", ".warc.gz")


@dataclass(frozen=True, kw_only=True)
class Saved:
    content: bytes  # one byte over the limit, if it is too large
    label: str = ""  # its file's name or its WARC-TREC-ID, which may be a place's id
    url: str = ""
    asked: str = ""  # what `crawl` asked for, before any redirect
    content_type: str = "text/html"
    robots: str = ""  # its X-Robots-Tag
    is_withdrawn: bool = False  # `crawl` found that it is gone, or no longer for robots

    @property
    def is_html(self) -> bool:
        return not self.is_withdrawn and "html" in self.content_type.lower()


def files_in(source: Path) -> list[Path]:
    if not source.exists():
        raise InputError(f"{source} does not exist.")
    paths = [
        path
        for path in (sorted(source.rglob("*")) if source.is_dir() else [source])
        if path.name.lower().endswith(HTML_ENDINGS + WARC_ENDINGS) and path.is_file()
    ]
    if not paths:
        raise InputError(f"{source} holds no .html, .warc or .warc.gz file.")
    return paths


def read_saved(source: Path) -> Iterator[Saved]:
    for path in files_in(source):
        with read_errors(path), open_bytes(path) as stream:
            if path.name.lower().endswith(HTML_ENDINGS):
                yield Saved(content=stream.read(MAX_PAGE_BYTES + 1), label=path.stem)
                continue
            try:
                yield from _archived(stream)
            except ArchiveLoadFailed:
                raise InputError(f"{path} is not a whole WARC file.") from None


def _archived(stream: IO[bytes]) -> Iterator[Saved]:
    for record in ArchiveIterator(stream):
        http, field = record.http_headers, record.rec_headers.get_header
        if field(OUTCOME) in WITHDRAWN:
            yield Saved(content=b"", asked=field(ASKED, ""), is_withdrawn=True)
        elif record.rec_type in ("response", "resource") and (
            not http or http.get_statuscode() == "200"
        ):
            header = http.get_header if http else field
            yield Saved(
                content=record.content_stream().read(MAX_PAGE_BYTES + 1),
                label=field("WARC-TREC-ID", ""),
                url=field("WARC-Target-URI", ""),
                asked=field(ASKED, ""),
                content_type=header("Content-Type", "text/html"),
                robots=header("X-Robots-Tag", ""),
            )
