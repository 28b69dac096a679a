"""Saved web pages, parsed: whose they are, and their text."""

import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lxml import etree
from lxml.html import HtmlElement

from indexer import values
from indexer.crawling.markup import Thing, as_list, position_in, position_of, things_in
from indexer.crawling.outcomes import MAX_PAGE_BYTES
from indexer.crawling.saved import Saved, read_saved
from indexer.crawling.wikimedia import object_of
from indexer.records import Position
from indexer.sources.rows.ratings import stars

with warnings.catch_warnings():
    # Its downloader, which we never use, makes urllib3 remark that PySocks is missing.
    warnings.filterwarnings("ignore", "SOCKS support")
    import trafilatura

MOST_LINES, LONGEST_LINE = 2000, 2000

_SAVED_FROM = re.compile(rb"<!-- saved from url=\(\d+\)(\S+) -->")
_CHARSET = re.compile(r"""charset=["']?([\w-]{2,20})""", re.I)
_OWN_URL = "//link[@rel='canonical']/@href | //meta[@property='og:url']/@content"
_POSITION = (
    "//meta[@name='geo.position' or @name='ICBM']/@content",
    "//meta[@property='place:location:latitude' or @property='place:location:longitude']/@content",
)
_INLINE = {"a", "abbr", "b", "em", "font", "i", "small", "span", "strong", "sup", "time", "u"}
# Code, choices, and other people's words.
_NOT_SAID = {"head", "script", "style", "noscript", "template", "svg", "select", "blockquote"}
_UNSEEN = re.compile(r"display: ?none|cookie-?(banner|notice|consent)|testimonial", re.I)


@dataclass(frozen=True)
class Page:
    label: str  # its file's name or its WARC-TREC-ID, which may be a place's id
    urls: tuple[str, ...]
    title: str
    position: Position | None
    rating: float | None  # 1 to 5
    rating_count: int | None
    reviews: tuple[tuple[str, float | None], ...]  # text and stars
    things: tuple[Thing, ...]
    tree: HtmlElement

    def main_text(self) -> str:
        """Without menus, footers and comments. This is the slow step, so it waits to be asked."""
        return trafilatura.extract(self.tree, include_comments=False, fast=True) or ""

    def meta(self, name: str) -> str:
        return self._meta.get(name, "")

    @cached_property
    def _meta(self) -> dict[str, str]:
        return {
            (tag.get("name") or tag.get("property") or "").lower(): said[:LONGEST_LINE]
            for tag in reversed(self.tree.xpath("//meta"))
            if (said := values.label(tag.get("content")))
        }

    @cached_property
    def lines(self) -> list[str]:
        """What a visitor reads, with menus and footers: a line for each block."""
        parts: list[str] = []
        walk = etree.iterwalk(self.tree, events=("start", "end"))
        for event, element in walk:
            gap = "" if element.tag in _INLINE else "\0"
            if event == "end":
                parts += (gap or " " * (element.tag in ("span", "a")), element.tail or "")
            elif _is_unsaid(element):
                walk.skip_subtree()
            else:
                parts += (gap, element.text or "")
        lines = (values.label(line[: 5 * LONGEST_LINE]) for line in "".join(parts).split("\0"))
        return [line[:LONGEST_LINE] for line in lines if line][:MOST_LINES]


def _is_unsaid(element: HtmlElement) -> bool:
    marks = " ".join(element.get(name, "") for name in ("style", "class", "id"))
    is_part = element.tag not in ("html", "body", "main")
    return element.tag in _NOT_SAID or (is_part and bool(_UNSEEN.search(marks)))


def read_pages(source: Path) -> Iterator[Page | None]:
    """The pages in a file or under a folder. None for each that is too large or is not HTML."""
    return (page_of(saved) for saved in read_saved(source) if saved.is_html)


def page_of(saved: Saved) -> Page | None:
    content = saved.content
    if len(content) > MAX_PAGE_BYTES or (tree := trafilatura.load_html(_text(saved))) is None:
        return None
    saved_from = [found.decode(errors="replace") for found in _SAVED_FROM.findall(content[:2000])]
    things = things_in(tree)
    of_places = (t for t in things if t.keys() & {"geo", "aggregateRating", "review", "address"})
    about = next(of_places, {})
    overall = object_of(about.get("aggregateRating"))
    reviews = map(object_of, as_list(about.get("review")))
    return Page(
        label=saved.label,
        urls=tuple(values.distinct([saved.url, *saved_from, *map(str, tree.xpath(_OWN_URL))])),
        title=values.label(about.get("name")) or values.label(tree.findtext(".//title")),
        position=position_in(about) or _position_in_tags(tree),
        rating=_stars(overall),
        rating_count=values.count(overall.get("ratingCount") or overall.get("reviewCount")),
        reviews=tuple(
            (text, _stars(object_of(review.get("reviewRating"))))
            for review in reviews
            if (text := values.prose(review.get("reviewBody") or review.get("description")))
        ),
        things=tuple(things),
        tree=tree,
    )


def _text(saved: Saved) -> str | bytes:
    """As UTF-8 if it is, else in the encoding that it states. Bytes are left to be guessed."""
    head = saved.content_type + " " + saved.content[:2000].decode("latin-1")
    for encoding in ("utf-8-sig", *_CHARSET.findall(head)):
        # Browsers read Latin-1 as Windows' superset of it, and pages count on that.
        is_latin = encoding.lower() in ("iso-8859-1", "latin1")
        with suppress(UnicodeError, LookupError):
            return saved.content.decode("cp1252" if is_latin else encoding)
    return saved.content


def _position_in_tags(tree: HtmlElement) -> Position | None:
    pairs = (re.split("[;,]", ";".join(tree.xpath(path))) for path in _POSITION)
    return next(filter(None, (position_of(*each[:2]) for each in pairs if len(each) > 1)), None)


def _stars(rating: Thing) -> float | None:
    value = values.number(rating.get("ratingValue"))
    return stars((value, None), values.number(rating.get("bestRating")) or 5) if value else None
