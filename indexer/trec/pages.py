"""Saved web pages, in a folder or a WARC file: whose they are, and their main text."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson
from lxml.html import HtmlElement
from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed

from indexer import values
from indexer.errors import InputError
from indexer.records import Position
from indexer.sources.formats.files import open_bytes, read_errors
from indexer.sources.rows.ratings import stars

with warnings.catch_warnings():
    # Its downloader, which we never use, makes urllib3 remark that PySocks is missing.
    warnings.filterwarnings("ignore", "SOCKS support")
    import trafilatura

MAX_PAGE_BYTES = 5 << 20
HTML_ENDINGS = (".html", ".htm", ".xhtml")
WARC_ENDINGS = (".warc", ".warc.gz")

_SAVED_FROM = re.compile(rb"<!-- saved from url=\(\d+\)(\S+) -->")
_OWN_URL = "//link[@rel='canonical']/@href | //meta[@property='og:url']/@content"
_POSITION = (
    "//meta[@name='geo.position' or @name='ICBM']/@content",
    "//meta[@property='place:location:latitude' or @property='place:location:longitude']/@content",
)


@dataclass(frozen=True)
class Page:
    label: str  # its file's name or its WARC-TREC-ID, which may be an attraction's id
    urls: tuple[str, ...]
    title: str
    position: Position | None
    rating: float | None  # 1 to 5
    rating_count: int | None
    reviews: tuple[tuple[str, float | None], ...]  # text and stars
    tree: HtmlElement

    def main_text(self) -> str:
        """Without menus, footers and comments. This is the slow step, so it waits to be asked."""
        return trafilatura.extract(self.tree, include_comments=False, fast=True) or ""


def read_pages(source: Path) -> Iterator[Page | None]:
    """The pages in a file or under a folder. None for each that is too large or is not HTML."""
    if not source.exists():
        raise InputError(f"{source} does not exist.")
    paths = [
        path
        for path in (sorted(source.rglob("*")) if source.is_dir() else [source])
        if path.name.lower().endswith(HTML_ENDINGS + WARC_ENDINGS) and path.is_file()
    ]
    if not paths:
        raise InputError(f"{source} holds no .html, .warc or .warc.gz file.")
    for path in paths:
        with read_errors(path), open_bytes(path) as stream:
            if path.name.lower().endswith(HTML_ENDINGS):
                yield _page(stream.read(MAX_PAGE_BYTES + 1), path.stem, "")
                continue
            try:
                yield from _archived(stream)
            except ArchiveLoadFailed:
                raise InputError(f"{path} is not a whole WARC file.") from None


def _archived(stream: Any) -> Iterator[Page | None]:
    for record in ArchiveIterator(stream):
        http, warc = record.http_headers, record.rec_headers
        if record.rec_type not in ("response", "resource"):
            continue
        is_html = "html" in (http or warc).get_header("Content-Type", "html").lower()
        if is_html and (not http or http.get_statuscode() == "200"):
            yield _page(
                record.content_stream().read(MAX_PAGE_BYTES + 1),
                warc.get_header("WARC-TREC-ID", ""),
                warc.get_header("WARC-Target-URI", ""),
            )


def _page(content: bytes, label: str, url: str) -> Page | None:
    if len(content) > MAX_PAGE_BYTES or (tree := trafilatura.load_html(content)) is None:
        return None
    saved_from = [found.decode(errors="replace") for found in _SAVED_FROM.findall(content[:2000])]
    about = _described_place(tree)
    overall = _object(about.get("aggregateRating"))
    reviews = map(_object, _as_list(about.get("review")))
    return Page(
        label=label,
        urls=tuple(values.distinct([url, *saved_from, *map(str, tree.xpath(_OWN_URL))])),
        title=values.label(about.get("name")) or values.label(tree.findtext(".//title")),
        position=_position(tree, _object(about.get("geo"))),
        rating=_stars(overall),
        rating_count=values.count(overall.get("ratingCount") or overall.get("reviewCount")),
        reviews=tuple(
            (text, _stars(_object(review.get("reviewRating"))))
            for review in reviews
            if (text := values.prose(review.get("reviewBody") or review.get("description")))
        ),
        tree=tree,
    )


def _described_place(tree: HtmlElement) -> dict[str, Any]:
    """The page's schema.org description of a place, as review sites embed it."""
    for script in tree.xpath("//script[@type='application/ld+json']/text()"):
        try:
            described = orjson.loads(str(script))
        except orjson.JSONDecodeError:
            continue
        for thing in map(_object, _as_list(_object(described).get("@graph", described))):
            if thing.keys() & {"geo", "aggregateRating", "review", "address"}:
                return thing
    return {}


def _position(tree: HtmlElement, geo: dict[str, Any]) -> Position | None:
    in_tags = (re.split("[;,]", ";".join(tree.xpath(path))) for path in _POSITION)
    for pair in ([geo.get("latitude"), geo.get("longitude")], *in_tags):
        lat, lon, *_ = (*map(values.number, pair), None)
        if lat and lon and abs(lat) <= 90 and abs(lon) <= 180:
            return Position(lat, lon)
    return None


def _stars(rating: dict[str, Any]) -> float | None:
    value = values.number(rating.get("ratingValue"))
    return stars((value, None), values.number(rating.get("bestRating")) or 5) if value else None


def _object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
