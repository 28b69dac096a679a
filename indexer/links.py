"""Ways to reach a place or to read of it, checked, since pages link to them."""

import re
from typing import Any
from urllib.parse import quote, unquote

from indexer import values

MAX_LINK_LENGTH = 2000
_WEB_ADDRESS = re.compile(r"(https?://)?[\w-]+(\.[\w-]+)*\.[\w-]{2,}(:\d+)?([/?#]\S*)?", re.I)
_COMMONS_FILE = re.compile(
    r"(?:https?://commons\.(?:m\.)?wikimedia\.org/wiki/)?(?:File|Datei):([^|]+)", re.I
)
_PHONE = re.compile(r"\(?\+?[\d ()./\-–]{5,30}( ?(x|ext\.?) ?\d{1,6})?", re.I | re.ASCII)
_WIKIDATA = re.compile(r"(?:https?://(?:www\.)?wikidata\.org/\w+/)?(Q[1-9]\d{0,11})", re.I)
_ARTICLE = re.compile(r"([a-z]{2,3}(?:-[a-z-]{2,12})?|simple):(?!//)(.{1,255})")
_ARTICLE_ADDRESS = re.compile(r"https?://([a-z-]+)\.(?:m\.)?wikipedia\.org/wiki/([^?]+)")


def website_of(value: Any) -> str | None:
    """An http or https address."""
    first = _first(value)
    found = _WEB_ADDRESS.fullmatch(first)
    return None if found is None else first if found[1] else f"https://{first}"


def photo_of(value: Any) -> str | None:
    """An https address. A file on Wikimedia Commons becomes the address of the picture itself."""
    first = _first(value)
    if file := _COMMONS_FILE.fullmatch(first):
        name = quote(unquote(file[1]).strip().replace(" ", "_"), safe="")
        first = f"https://commons.wikimedia.org/wiki/Special:FilePath/{name}"
    is_safe = first.startswith("https://") and len(first) <= MAX_LINK_LENGTH
    return first if is_safe and _WEB_ADDRESS.fullmatch(first) else None


def phone_of(value: Any) -> str | None:
    """The first number, as it is written."""
    first = values.identifier(next(iter(values.listed(value, r"[;|]|, ")), ""))
    first = first.removeprefix("'").removeprefix("tel:")
    return first if _PHONE.fullmatch(first) and 5 <= sum(map(str.isdigit, first)) <= 20 else None


def wikidata_of(value: Any) -> str | None:
    found = _WIKIDATA.fullmatch(values.label(value).partition(";")[0])
    return found[1].upper() if found else None


def wikipedia_of(value: Any) -> str | None:
    """A language and a title, as in `de:Aachener Dom`."""
    text = values.label(value)
    if address := _ARTICLE_ADDRESS.fullmatch(text):
        text = values.label(f"{address[1]}:{unquote(address[2]).replace('_', ' ')}")
    return text if _ARTICLE.fullmatch(text) else None


def bare_url(url: str) -> str:
    """The same for the spellings of one page's address."""
    bare = re.sub(r"^([a-z]+://)?(www\.)?|#.*", "", url.strip().lower())
    return re.sub(r"/(index\.\w{3,4})?$", "", bare)


def _first(value: Any) -> str:
    first = next(iter(values.listed(value, r";\s*(?=http|www|File:)")), "")
    return first if len(first) <= MAX_LINK_LENGTH else ""
