"""Columns' names, compared whatever their spelling, and shown in messages."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from indexer.text.folding import unaccented

MAX_NAMES_SHOWN = 20

# "Latitude (°N)", "Rating 1-5", "Score /10"; but "Name (owner)" is not a name.
_UNIT_WORDS = "wgs|degrees|deg|decimal|dd|mm|yy|out of|to|stars|required|optional|n|e"
_UNIT = re.compile(rf"(?<=.)([(\[]([^a-z]|{_UNIT_WORDS})*[)\]]|(/|out of|[01] ?[-–]) ?\d+)$")
NOT_A_HEADING = re.compile(r"\w@\w|^-?\d{1,3}([.,]\d+)?$")


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """What is left of a column's name without case, accents, punctuation and a unit or scale."""
    return "".join(filter(str.isalnum, _UNIT.sub("", unaccented(name[:200]).strip())))


def match_columns(names: Iterable[str], spellings: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """Their name for each of ours that they have. A column serves the first that asks for it."""
    by_key: dict[str, str] = {}
    for name in names:
        by_key.setdefault(column_key(name), name)
    found = {}
    for ours, keys in spellings.items():
        if key := next((key for key in keys if key in by_key), None):
            found[ours] = by_key.pop(key)
    return found


def no_column(label: str, missing: Sequence[str], names: Iterable[str]) -> str:
    shown = [" ".join(name.split())[:40] for name in names]
    if any(NOT_A_HEADING.search(name) for name in shown):
        # The row is data, which may be someone's name and address.
        return f"{label} has no header row with a column for {' and '.join(missing)}"
    return (
        f"{label} has no column for {' and '.join(missing)} (it has {first_few(shown) or 'none'})"
    )


def first_few(names: Sequence[str]) -> str:
    return ", ".join(names[:MAX_NAMES_SHOWN]) + (", …" if len(names) > MAX_NAMES_SHOWN else "")
