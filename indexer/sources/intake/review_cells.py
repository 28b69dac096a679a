"""The reviews in a table's rows, and the places that they say they are of."""

from collections.abc import Callable, Iterator
from typing import Any

from indexer import values
from indexer.records import Position
from indexer.sources.intake.collector import Collector, Origin, Reference
from indexer.sources.intake.conventions import Conventions
from indexer.sources.intake.references import PLACE_REJECTED
from indexer.sources.intake.spool import Draft
from indexer.sources.merging.review_ids import derived_key
from indexer.sources.providers import flattened
from indexer.sources.rows.layout import Layout, Role
from indexer.sources.rows.places import address_from
from indexer.sources.rows.positions import position_of
from indexer.values import Cell


def reference_in(cell: Cell, given_id: str) -> Reference | str | None:
    if cell("name") is None or not (name := values.label(cell("name"))):
        return given_id or None
    found = position_of(cell("lat"), cell("lon"), cell("position"))
    address, position = address_from(cell), found if isinstance(found, Position) else None
    return Reference(given_id, name, address, position)


class ReviewCells:
    def __init__(
        self,
        collector: Collector,
        origin: Origin,
        conventions: Conventions,
        nested_layout: Callable[[tuple[str, ...]], Layout],
    ) -> None:
        self._collector, self._origin, self._conventions = collector, origin, conventions
        self._nested_layout = nested_layout

    def target(self, reference: Reference | str | None) -> tuple[int | None, str]:
        """The collector's target for a review, and what the row calls its place."""
        if reference is None:
            return None, ""
        if isinstance(reference, str):
            return self._collector.target_of(reference), reference
        called = reference.id or ", ".join(filter(None, (reference.name, reference.address)))
        return self._collector.target_of(reference), called

    def nested(self, cell: Cell, field: str, role: Role) -> Iterator[Cell]:
        written = cell(field)
        for nested in values.items(written) or ():
            row = flattened(nested) if isinstance(nested, dict) else {"text": nested}
            yield self._nested_layout(tuple(row)).cells(row).get
        if field == "reviews" and _is_prose(written):  # a column headed "Reviews", of one each
            own = {"text": written, "stars": cell("rating") if role == "reviews" else None}
            yield (own | {each: cell(each) for each in ("review_id", "user_id", "date")}).get

    def add(
        self, line: int, cell: Cell, target: int | None, place: str, *, is_nested: bool
    ) -> None:
        origin = self._origin
        origin.report.reviews.read += 1
        text = values.prose(cell("text"))
        rating, date = self._conventions.see_review(cell, line)
        reviewer = values.reviewer_hash(self._conventions.see_reviewer(cell, line))
        given_id = self._conventions.see_id("review_id", cell, line)
        if target is None:
            cause = PLACE_REJECTED if place else "no place given"
            origin.report.reject(line, "review", cause, given_id, place)
            return
        id = given_id or derived_key(text, rating, reviewer, date)
        draft = Draft(id, place, text, rating, reviewer, date, line, origin.number, is_nested)
        self._collector.add_review(origin, draft, target)


def _is_prose(value: Any) -> bool:
    """Not a list of reviews, and not their number."""
    text = values.optional(value) if isinstance(value, str) else ""
    return bool(text) and not text.startswith("[") and values.count(text) is None
