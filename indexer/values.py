"""A cell's value as people type it, made into ours. What cannot be understood is None."""

import hashlib
import math
import re
import unicodedata
from collections.abc import Callable, Iterable
from decimal import Decimal
from numbers import Real
from typing import Any

import orjson

Cell = Callable[[str], Any]  # a field's value in one row, None if the file lacks the field

_CONTROLS = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff]")
_SPREADSHEET_ERRORS = frozenset(
    {"#n/a", "#value!", "#ref!", "#name?", "#div/0!", "#null!", "#num!"}
)
_NOTHING = _SPREADSHEET_ERRORS | {"", "-", "–", "?", "n/a", "na", "nan", "none", "null", "\\n"}
# With the words that spreadsheets save for true and false in the main European languages.
_YES = frozenset({
    "true", "t", "yes", "y", "x", "✓", "✔", "designated", "wahr", "vrai", "verdadero", "vero",
    "verdadeiro", "waar", "sant", "sand", "sann", "tosi", "prawda", "pravda", "igaz", "истина",
    "ja", "j", "oui", "si", "sí", "sì", "sim", "kyllä", "tak", "ano", "áno", "igen", "da", "да",
    "так", "ναι", "evet",
})  # fmt: skip
_NO = frozenset({
    "false", "f", "no", "n", "falsch", "faux", "falso", "onwaar", "falskt", "falsk", "usann",
    "epätosi", "fałsz", "nepravda", "hamis", "ложь", "nein", "non", "não", "nao", "nee", "nej",
    "nei", "ei", "nie", "ne", "nem", "nu", "нет", "ні", "не", "όχι", "hayır",
})  # fmt: skip
_HASHED_REVIEWER = re.compile(r"[rk]-[0-9a-f]{16}")


def prose(value: Any) -> str:
    """Text with its line breaks, without control characters, in one Unicode form."""
    if value is None:
        return ""
    if not isinstance(value, str):
        if isinstance(value, float):
            # Spreadsheets and DataFrames hold the id 12 as 12.0.
            return "" if math.isnan(value) else str(value).removesuffix(".0")
        return "" if isinstance(value, dict | list | tuple | bytes) else str(value)
    if not value.isprintable() and not value.replace("\n", "").isprintable():
        value = _CONTROLS.sub("", value.replace("\r\n", "\n").replace("\r", "\n"))
    return unicodedata.normalize("NFC", value).strip()


def label(value: Any) -> str:
    """Text on one line."""
    if value is None:
        return ""
    is_clean = type(value) is str and value.isascii() and value.isprintable()
    text = " ".join((value if is_clean else prose(value)).split())
    return "" if text[:1] == "#" and text.lower() in _SPREADSHEET_ERRORS else text


def optional(value: Any) -> str:
    """Text on one line, where `n/a` and its like stand for nothing."""
    text = "" if value is None else label(value)
    return "" if len(text) < 5 and text.lower() in _NOTHING else text


def identifier(value: Any) -> str:
    """An id. A column of numbers with a gap in it is saved by pandas as 12.0, and means 12."""
    # The quick answer for most.
    if type(value) is str and value.isascii() and value.replace("-", "").replace("_", "").isalnum():
        return "" if len(value) < 5 and value.lower() in _NOTHING else value
    text = optional(value)
    return text[:-2] if text.endswith((".0", ",0")) and text[:-2].isdecimal() else text


def unpadded(id: str) -> str:
    """What a spreadsheet leaves of an id like 007."""
    return (id.lstrip("0") or "0") if id.isdecimal() else id


def keyword(value: Any) -> str:
    if value is None:
        return ""
    text = unicodedata.normalize("NFKC", optional(value)).lower()
    return " ".join(text.replace("_", " ").split()).rstrip(". ")


def number(value: Any) -> float | None:
    """A finite number. A comma is a decimal mark: no position or rating reaches a thousand."""
    if type(value) is float:
        return value if math.isfinite(value) else None
    if isinstance(value, bool) or not isinstance(value, str | Real | Decimal):
        return None
    try:
        result = float(value)
    except OverflowError:
        return None
    except ValueError:
        text = unicodedata.normalize("NFKC", str(value)).strip().lstrip("'")
        text = re.sub("[−–‐‑]", "-", text).replace(",", ".")
        if negative := re.fullmatch(r"\((.*)\)|(.*)-", text):
            text = f"-{negative[1] or negative[2]}"
        try:
            result = float(text)
        except ValueError:
            return None
    return result if math.isfinite(result) else None


def count(value: Any) -> int | None:
    if isinstance(value, str) and not value.isdigit():
        # "(1,234)", "1.234 reviews": a count has no decimals, so these marks part thousands.
        value = re.sub(r"[,.'\s](?=\d{3}(?!\d))|^\s*\(|\)\s*$|(?<=\d) [a-z]+$", "", value[:40])
    found = number(value)
    return int(found) if found is not None and 0 <= found < 2**31 else None


def flag(value: Any) -> bool | None:
    word = keyword(value)
    if word[:1].isdigit():  # pandas saves a column of 0 and 1 with a gap in it as 0.0 and 1.0
        return {0.0: False, 1.0: True, None: None}.get(number(word))
    return True if word in _YES else False if word in _NO else None


def items(value: Any) -> list[Any] | None:
    """A list, also where a cell holds one as JSON. None for anything else."""
    if isinstance(value, str):
        try:
            value = orjson.loads(value) if value.lstrip().startswith("[") else None
        except orjson.JSONDecodeError:
            return None
    elif hasattr(value, "tolist"):
        value = value.tolist()
    return list(value) if isinstance(value, list | tuple) else None


def listed(value: Any, separators: str) -> list[str]:
    """The texts in a list, or in a cell that parts them with the pattern `separators`."""
    if value is None:
        return []
    parts = items(value)
    if parts is None:
        text = prose(value)
        if text.startswith(("['", '["')):  # a Python list, as pandas writes it to CSV
            parts = [
                single or double for single, double in re.findall("'([^']*)'|\"([^\"]*)\"", text)
            ]
        else:
            parts = re.split(separators, text)
    named = (
        part.get("title", part.get("name")) if isinstance(part, dict) else part for part in parts
    )
    return distinct(map(optional, named))


def distinct(texts: Iterable[str]) -> list[str]:
    return [text for text in dict.fromkeys(texts) if text]


def digest(*parts: object) -> str:
    joined = "\x1f".join(map(str, parts)).encode(errors="replace")
    return hashlib.blake2b(joined, digest_size=8).hexdigest()


def reviewer_hash(user_id: Any) -> str | None:
    """A hash of a source's user id. One of our own hashes, as in an export, stays as it is."""
    text = identifier(user_id)
    if not text:
        return None
    if text[1:2] == "-" and _HASHED_REVIEWER.fullmatch(text):
        return text
    return f"r-{digest(text)}"
