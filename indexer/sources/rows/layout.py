"""Where our fields are in the rows that have one set of columns."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

from indexer.records import PLACE_FIELDS
from indexer.sources.rows.dialects import Derived
from indexer.values import Cell

Role = Literal["places", "reviews", "nested"]  # "nested": a review in its place's record

REVIEW_FIELDS = frozenset({"review_id", "text", "stars", "user_id", "date"})

# The fields of a Place that a column sets, where that is not just its own.
_SETS = {
    "position": ("lat", "lon"), "cuisine": ("categories",), "place_id": ("id",),
    "closed": ("closed", "closing_date"), "closing_date": ("closed", "closing_date"),
    "status": ("closed", "temporary_closure"), "is_open": ("closed",), "open": ("closed",),
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Layout:
    columns: dict[str, str]  # their column for each of our fields that the record has
    hints: dict[str, str]  # how the user says a field is written: "dmy", or "10" for out of ten
    nested: tuple[str, ...]  # the fields that may hold lists of reviews
    place_fields: frozenset[str]
    may_name_people: bool  # a review would find or add its place by a bare "Name"
    provider: str  # whose ids the table has, if its columns tell
    found: dict[str, str]  # of `columns`, those whose cells are read as they are
    derived: dict[str, Derived]
    members: tuple[str, ...]  # of `found`, such as "features.wifi"
    parsed: tuple[str, ...]  # of `columns`, those that have a parser of their own

    def cells(self, row: dict[str, Any]) -> dict[str, Any]:
        """The row's values by our field. "features." and "extra." hold those fields' members."""
        cells = {field: row[column] for field, column in self.found.items()}
        for field, derived in self.derived.items():
            cells[field] = derived.read(row, cells)
        for name in self.members:
            field, _, member = name.partition(".")
            cells.setdefault(f"{field}.", {})[member] = cells[name]
        return cells

    def given_fields(self, cell: Cell) -> frozenset[str]:
        """The fields that a row speaks of. One that is worked out counts only if it has a value."""
        if not self.derived:
            return self.place_fields
        return place_fields_of((*self.found, *filter(cell, self.derived)))

    def used_columns(self, role: Role) -> list[str]:
        has_reviews = role != "places" or "text" in self.columns or self.nested
        idle = () if has_reviews else {*REVIEW_FIELDS, "id"}
        used = [column for field, column in self.found.items() if field not in idle]
        return used + [column for each in self.derived.values() for column in each.columns]

    def missing(self, role: Role) -> list[str]:
        if role == "places":
            needed = ["name"] if "position" in self.columns else ["name", "lat", "lon"]
        else:
            needed = [] if "name" in self.columns else ["place_id"]
            needed += [] if self.nested else ["text"]
        return [field for field in needed if field not in self.columns]


@lru_cache(maxsize=4096)
def place_fields_of(fields: tuple[str, ...]) -> frozenset[str]:
    """The fields of a Place, and their members, that columns for these of our fields set."""
    members = {field for field in fields if "." in field}
    members |= {re.sub("^features", "lacks", each) for each in members}
    return PLACE_FIELDS & {each for field in fields for each in _SETS.get(field, [field])} | members
