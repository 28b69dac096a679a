"""How a data set's files are read, which its updates and later builds take over."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self


@dataclass(frozen=True, kw_only=True)
class ReadingOptions:
    columns: Mapping[str, str] = field(default_factory=dict)
    categories: tuple[str, ...] = ()
    encoding: str | None = None  # of those text files that are not UTF-8
    scales: Mapping[str, float] = field(default_factory=dict)  # as `Report.scales` gives them

    def overruled(
        self, given: Mapping[str, str], categories: Sequence[str] = (), encoding: str | None = None
    ) -> "ReadingOptions":
        """`given` are columns, by our own names for the fields."""
        kept = {
            n: each for n, each in self.columns.items() if not each or each not in given.values()
        }
        wanted = (categories,) if isinstance(categories, str) else tuple(categories)
        return ReadingOptions(
            columns={**kept, **given},
            categories=wanted or self.categories,
            encoding=encoding or self.encoding,
            scales=self.scales,
        )

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(**{**stored, "categories": tuple(stored.get("categories", ()))})
