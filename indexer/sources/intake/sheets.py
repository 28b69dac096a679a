"""Reads one table of places, of reviews, or of reviews that each repeat their place."""

import sys
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from indexer import values
from indexer.errors import InputError
from indexer.progress import Advance
from indexer.records import Place
from indexer.sources.formats.files import Record, Sheet, Unreadable
from indexer.sources.formats.headings import no_column
from indexer.sources.intake.collector import Collector, Reference
from indexer.sources.intake.conventions import Conventions
from indexer.sources.intake.cut_names import with_whole_names
from indexer.sources.intake.name_column import NameAlone, NameBesideId, is_bare_name
from indexer.sources.intake.references import UNKNOWN_PLACE
from indexer.sources.intake.review_cells import ReviewCells, reference_in
from indexer.sources.intake.unused_columns import UnusedColumns
from indexer.sources.merging.duplicates import IdKind, Listing
from indexer.sources.providers import dialect_of, is_plain, plain_rows
from indexer.sources.rows.closures import fields_stated, is_said_to_trade
from indexer.sources.rows.columns import ColumnChoices
from indexer.sources.rows.layout import REVIEW_FIELDS, Layout, Role
from indexer.sources.rows.places import address_from, place_from
from indexer.values import Cell

# A JSON record may lack a field that the next one has; this many in a row lack it for good.
ROWS_TO_FIND_COLUMNS = 1000
PROGRESS_ROWS = 5000

_ID_KINDS = {"": IdKind.OWN, "export": IdKind.OWN, "osm": IdKind.OPENSTREETMAP}


class SheetReader:
    def __init__(
        self,
        collector: Collector,
        choices: ColumnChoices,
        sheet: Sheet,
        role: Role,
        is_unknown: Callable[[Reference], bool],
        indexed: Callable[[str], Place | None] | None = None,
    ) -> None:
        """With `indexed`, a row that has a place's id may leave out its name and position."""
        self._is_unknown, self._indexed = is_unknown, indexed
        self._name_beside_id = NameBesideId(collector, is_unknown)
        self.name_alone = NameAlone(is_unknown)
        self._collector, self._choices, self._sheet, self._role = collector, choices, sheet, role
        self.origin = collector.begin(sheet.label)
        self._report = self.origin.report
        self._conventions = Conventions(collector.scales)
        self._unused = UnusedColumns()
        self.is_export = False
        self._lacking: str | None = f"{sheet.label} has no rows"
        self._latest_place: tuple[list[Any], int | None, str] = ([], None, "")
        self._layout = lru_cache(1024)(self._lay_out)
        self._reviews = ReviewCells(
            collector,
            self.origin,
            self._conventions,
            lambda row: self._layout(row, "nested", False),
        )

    def read(self, advance: Advance) -> None:
        count, records = 0, self._sheet.records
        if self._sheet.has_cut_names:
            records = with_whole_names(records, self._choices.chosen_columns)
        for count, (line, record) in enumerate(records, 1):
            if isinstance(record, Unreadable):
                self._reject(line, record.cause)
                self._lacking = (
                    self._lacking and f"{self._sheet.label}, line {line}: {record.cause}"
                )
            elif is_plain(record):
                self._read_row(line, record, "")
            else:
                for provider, row in plain_rows(record, self._choices.chosen_members):
                    self._read_row(line, row, provider)
            if self._lacking and count == ROWS_TO_FIND_COLUMNS:
                break
            if count % PROGRESS_ROWS == 0:
                advance(PROGRESS_ROWS)
        advance(count % PROGRESS_ROWS)
        if self._lacking:
            raise InputError(f"{self._lacking}.")
        self._name_beside_id.settle()
        if self._role == "places":
            self._report.notes += self._sheet.notes
        self._report.unused_columns = self._unused.names()
        self._conventions.apply(self._collector, self.origin)

    def _lay_out(self, names: tuple[str, ...], role: Role, is_providers: bool) -> Layout:
        if is_providers:
            layout = self._choices.layout(names, role, is_providers=True)
        else:
            layout = self._choices.layout(names, role, dialect_of(names))
            prefix = "reviews." if role == "nested" else ""
            self._unused.see(dict.fromkeys(names), layout.used_columns(role), prefix)
        self._conventions.see_header(layout)
        return layout

    def _read_row(self, line: int, row: Record, provider: str) -> None:
        layout = self._layout(tuple(row), self._role, bool(provider))
        cells = layout.cells(row)
        cell = cells.get
        is_partial = self._indexed is not None and self._is_partial(layout)
        if self._lacking:
            missing = [] if is_partial else layout.missing(self._role)
            self._lacking = (
                f"{no_column(self._sheet.label, missing, row)}; name yours with "
                f"--column {missing[0]}=YOUR_COLUMN"
                if missing
                else None
            )
            if self._role == "places" and not (provider or layout.provider):
                self._note_comments(row)
        is_review = "text" in layout.columns
        given_id = self._conventions.see_id("place_id", cell, line)
        if is_partial and self._indexed:
            if (stored := self._indexed(given_id)) is None:
                self._report.places.read += 1
                self._report.reject(line, "place", UNKNOWN_PLACE, given_id)
                return
            given_id = stored.id
            cells.setdefault("name", stored.name)
            if "lat" not in layout.place_fields:
                cells |= {"lat": stored.lat, "lon": stored.lon}
        reference = None if self._role == "places" else reference_in(cell, given_id)
        if layout.may_name_people and not provider and isinstance(reference, Reference):
            self.name_alone.see(layout.columns["name"], reference.name)
        if (
            isinstance(reference, Reference)
            and given_id
            and not reference.position
            and is_bare_name(layout)
        ):
            reference = self._name_beside_id.reference(reference)
        # A review that says where its place is brings the place along, if no source has it.
        if self._role == "places" or (
            isinstance(reference, Reference) and reference.position and self._is_unknown(reference)
        ):
            target, place = self._place(line, cell, layout, given_id, provider)
        else:
            target, place = self._reviews.target(reference)
        if self._role == "places":
            has_review = is_review and bool(cell("text") or cell("stars"))
        else:
            has_review = is_review or not layout.nested
        if has_review:
            self._reviews.add(line, cell, target, place, is_nested=False)
        for field in layout.nested:
            for nested in self._reviews.nested(cell, field, self._role):
                self._reviews.add(line, nested, target, place, is_nested=True)

    def _note_comments(self, row: Record) -> None:
        if comments := self._choices.unread_comments(tuple(row), self._sheet.label):
            self._report.notes.append(
                f"The column “{comments}” was not read as part of the places; if it holds reviews, "
                f'add --column "text={comments}".'
            )

    def _is_partial(self, layout: Layout) -> bool:
        return (
            self._role == "places"
            and "place_id" in layout.columns
            and bool(layout.missing("places"))
            and ("lat" in layout.columns) == ("lon" in layout.columns)
        )

    def _place(
        self, line: int, cell: Cell, layout: Layout, given_id: str, provider: str
    ) -> tuple[int | None, str]:
        """The target for the row's reviews, if it has one, and what the row calls the place."""
        is_review = "text" in layout.columns
        self._report.places.read += 1
        if is_review:
            written = [cell(field) for field in layout.columns if field not in REVIEW_FIELDS]
            if written == self._latest_place[0] and self._latest_place[1] is not None:
                self._report.places.merged += 1
                return self._latest_place[1:]
        place = place_from(cell, given_id, layout.parsed, is_address_whole=bool(provider))
        if isinstance(place, str):
            name = values.label(cell("name"))
            self._report.reject(line, "place", place, given_id, name)
            # Another row or file may yet say where the place is.
            reference = Reference(given_id, name, address_from(cell))
            if given_id and name:
                self._collector.add_unplaced(self.origin, line, reference)
            return (
                self._reviews.target(reference)
                if given_id or (is_review and name)
                else (None, name)
            )
        self.is_export = provider == "export"
        # A table speaks of the fields that it has columns for, whoever's it is.
        is_table = provider in ("", "export")
        fields = fields_stated(layout.given_fields(cell), cell) if is_table else None
        provider = provider or layout.provider
        is_known = provider not in ("", "export", "takeout")
        entry = Listing(
            place,
            _ID_KINDS.get(provider, IdKind.PROVIDER) if given_id else IdKind.DERIVED,
            provider if is_known else self.origin.number,
            self._report,
            line,
            # Beside a review, a lone "id" may be the review's.
            is_loose=not given_id or (is_review and cell("id") is not None),
            fields=fields,
            is_said_to_trade=is_said_to_trade(cell),
        )
        number = self._collector.add_place(self.origin, entry, may_repeat=is_review or is_known)
        if number is not None:
            self._conventions.see_place(number, place, cell, layout, line)
            # Beside a review, the country may be the reviewer's.
            if not is_review and (country := values.optional(cell("country"))):
                self.origin.countries[number] = sys.intern(country[:100])
        if is_review:
            self._latest_place = written, number, place.id
        return number, place.id

    def _reject(self, line: int, cause: str) -> None:
        is_place = self._role == "places"
        (self._report.places if is_place else self._report.reviews).read += 1
        self._report.reject(line, "place" if is_place else "review", cause)
