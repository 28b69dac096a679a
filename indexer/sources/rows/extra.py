"""Further columns, which are read only where the operator names them."""

import re
from collections.abc import Collection
from contextlib import suppress
from typing import Any

import orjson

from indexer import values
from indexer.errors import InputError
from indexer.values import Cell

# Each becomes a field of the index, and the engine limits those.
MAX_EXTRA_COLUMNS = 50
MAX_EXTRA_LENGTH = 1000
EXTRA_NAME = re.compile(r"[a-z][a-z0-9_]{0,39}")


def extra_from(cell: Cell) -> tuple[tuple[str, str], ...]:
    """From an export's one cell for them all, and from the columns that were named."""
    whole, named = cell("extra"), cell("extra.")
    if not whole and not named:
        return ()
    given = _decoded(whole) | (named or {})
    return tuple(sorted((name, text) for name, each in given.items() if (text := _text(each))))


def fault_of(extra: Collection[tuple[str, str]]) -> str | None:
    if not all(isinstance(text, str) and EXTRA_NAME.fullmatch(name) for name, text in extra):
        return "extra column badly named"
    return "extra too long" if any(len(text) > MAX_EXTRA_LENGTH for _, text in extra) else None


def check_extra_count(names: Collection[str]) -> None:
    if len(names) > MAX_EXTRA_COLUMNS:
        raise InputError(
            f"A data set holds at most {MAX_EXTRA_COLUMNS} extra columns, and this makes "
            f"{len(names):,}."
        )


def _decoded(cell: Any) -> dict[str, Any]:
    with suppress(orjson.JSONDecodeError):
        cell = orjson.loads(cell) if isinstance(cell, str) else cell
    return cell if isinstance(cell, dict) else {}


def _text(value: Any) -> str:
    if isinstance(value, dict | list | tuple):
        return orjson.dumps(value, default=str).decode() if value else ""
    return str(value).lower() if isinstance(value, bool) else values.prose(value)
