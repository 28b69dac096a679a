"""Reaching into records that may not have the shape their provider promises."""

from typing import Any

from indexer import values
from indexer.sources.formats.files import Record


def dig(value: Any, *path: str) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def elements(value: Any) -> list[Any]:
    return values.items(value) or []


def objects(value: Any) -> list[Record]:
    return [each for each in elements(value) if isinstance(each, dict)]


def joined(*parts: Any) -> str:
    return ", ".join(values.distinct(map(values.optional, parts)))
