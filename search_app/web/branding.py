"""The operator's own title, logo and colour."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self

from indexer.errors import InputError
from indexer.settings import Settings
from search_app.web.palette import accent_rules

LONGEST_TITLE = 60
LARGEST_LOGO_BYTES = 1_000_000

_SIGNATURES = {
    "image/png": rb"\x89PNG\r\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/webp": rb"RIFF....WEBP",
    # Editors put a byte order mark, a declaration or comments before the element.
    "image/svg+xml": rb"(\xef\xbb\xbf)?\s*(<[?!].*)?<svg\s",
}
# A logo need not be square, nor a title as short as ours.
_FITTING = (
    ".brand img { flex: none; object-fit: contain; }\n"
    ".brand span { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }\n"
)


@dataclass(frozen=True)
class File:
    content: bytes = field(repr=False)
    media_type: str

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()[:12]


@dataclass(frozen=True)
class Brand:
    title: str
    files: dict[str, File]  # "logo" and "style", where the operator's settings call for them

    @classmethod
    def of(cls, settings: Settings) -> Self:
        files = {"logo": _logo(settings.logo)} if settings.logo else {}
        if settings.title or settings.logo or settings.colour:
            rules = _FITTING + (_colour_rules(settings.colour) if settings.colour else "")
            files["style"] = File(rules.encode(), "text/css")
        return cls(_title(settings.title or "Worthwalk"), files)


def _title(given: str) -> str:
    title = given.strip()
    # Bytes that are not UTF-8 arrive from the environment as surrogates.
    is_text = not any(unicodedata.category(each) in ("Cc", "Cs") for each in title)
    if not is_text or not 0 < len(title) <= LONGEST_TITLE:
        raise InputError(f"WORTHWALK_TITLE must be one line of 1 to {LONGEST_TITLE} characters.")
    return title


def _logo(path: Path) -> File:
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_LOGO_BYTES + 1)
    except OSError as error:
        cause = str(error.strerror).lower()
        raise InputError(f"WORTHWALK_LOGO names {path}, which cannot be read ({cause}).") from None
    for media_type, signature in _SIGNATURES.items():
        if len(content) <= LARGEST_LOGO_BYTES and re.match(signature, content, re.DOTALL):
            return File(content, media_type)
    raise InputError("WORTHWALK_LOGO must name an SVG, PNG, JPEG or WebP file of up to 1 MB.")


def _colour_rules(given: str) -> str:
    found = re.fullmatch(r"#?([0-9a-f]{3}|[0-9a-f]{6})", given.strip().lower())
    if not found:
        raise InputError("WORTHWALK_COLOUR must be a colour in hexadecimal, such as #b0306a.")
    digits = found[1] if len(found[1]) == 6 else "".join(digit * 2 for digit in found[1])
    return accent_rules(bytes.fromhex(digits))
