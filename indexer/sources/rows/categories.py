"""A cell of categories, in plain words."""

from functools import lru_cache
from typing import Any

from indexer import values

MAX_CATEGORIES = 50
MAX_CATEGORY_LENGTH = 100

_SAY_NOTHING = frozenset({"point of interest", "establishment", "premise", "political", "yes"})
_VERY_BROAD = frozenset({"restaurants", "food", "shopping", "store", "nightlife", "health"})


def categories_of(value: Any) -> tuple[str, ...]:
    """Lower-case categories from a list or a cell, with the very broad ones last."""
    if isinstance(value, str):
        return _from_cell(value)
    return _tidy(tuple(values.listed(value, ";")))


@lru_cache(maxsize=65_536)
def _from_cell(cell: str) -> tuple[str, ...]:
    return _tidy(tuple(values.listed(cell, r"[;,|\n，、]")))


@lru_cache(maxsize=65_536)
def _tidy(written: tuple[str, ...]) -> tuple[str, ...]:
    # Foursquare gives paths, "Dining and Drinking > Bar > Pub", with the most telling part last.
    parts = (values.keyword(part) for path in written for part in reversed(path.split(">")))
    kept = (part for part in parts if part not in _SAY_NOTHING and len(part) <= MAX_CATEGORY_LENGTH)
    return tuple(sorted(values.distinct(kept), key=_VERY_BROAD.__contains__)[:MAX_CATEGORIES])
