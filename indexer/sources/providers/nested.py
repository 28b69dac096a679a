"""Reaching into records that may not have the shape their provider promises."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import orjson

from indexer import values
from indexer.kinds.feature_rules import features_of_attributes
from indexer.sources.formats.files import Record
from indexer.sources.rows.dialects import Derived

MAX_DEPTH = 4
MAX_PYTHON_CHARS = 20_000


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


def leaves(row: Record, columns: Iterable[str]) -> Iterator[tuple[str, Any]]:
    """The plain values in these columns with their paths, also where a cell holds JSON."""
    for column in columns:
        yield from _leaves(column, _decoded(row[column]), 0)


def features_in(row: Record, columns: Iterable[str]) -> dict[str, bool]:
    """What the attributes in these columns say that the place has and lacks."""
    return features_of_attributes(leaves(row, (each for each in columns if each in row)))


def feature_columns(columns: Sequence[str]) -> Derived:
    return Derived(columns, lambda row, _: features_in(row, columns))


def _leaves(path: str, value: Any, depth: int) -> Iterator[tuple[str, Any]]:
    if not isinstance(value, dict | list):
        yield path, value
    elif depth < MAX_DEPTH:
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(f"{path}.{key}", inner, depth + 1)


def _decoded(cell: Any) -> Any:
    if not isinstance(cell, str) or not cell.startswith("{"):
        return cell
    try:
        # pandas saves a dict as Python writes it.
        is_python = cell.startswith("{'") and len(cell) <= MAX_PYTHON_CHARS
        return ast.literal_eval(cell) if is_python else orjson.loads(cell)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return cell
