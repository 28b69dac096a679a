"""Hands each file, frame or list to its reader, and checks what came of it."""

from collections.abc import Callable, Container, Iterable, Sequence
from functools import cache, cached_property
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

from indexer.errors import InputError
from indexer.osm_files import SharedPasses
from indexer.progress import Advance
from indexer.records import Place, Position
from indexer.sources.formats.files import Sheet, Unreadable, is_osm_file
from indexer.sources.formats.frames import dict_records, frame_records, is_frame
from indexer.sources.formats.tables import open_sheets
from indexer.sources.intake.collector import REPEATED_ID, Collector, Origin, Reference
from indexer.sources.intake.objects import collect_objects, collect_osm
from indexer.sources.intake.references import UNKNOWN_PLACE, NoMatch, PlaceFinder
from indexer.sources.intake.sheets import SheetReader
from indexer.sources.intake.whereabouts import drop_misplaced, note_countries
from indexer.sources.rows import positions
from indexer.sources.rows.columns import ColumnChoices
from indexer.sources.rows.extra import check_extra_count
from indexer.sources.rows.layout import Role
from indexer.sources.rows.misplaced import looks_swapped, sample_of

# A path; a pandas, GeoPandas or Polars frame; or an iterable of Places, Reviews or dicts.
Source = str | PathLike[str] | Iterable[Any]


class SourceReader:
    def __init__(
        self,
        collector: Collector,
        choices: ColumnChoices,
        known_places: Callable[[], Iterable[Place]],
        known_ids: Container[str],
        completing: bool,
        passes: SharedPasses,
        encoding_of: Callable[[Path], str | None],
    ) -> None:
        self._completing, self._passes, self._encoding_of = completing, passes, encoding_of
        self._collector, self._choices = collector, choices
        self._known_places, self._known_ids = known_places, known_ids
        # Those whose columns may be swapped, each with the numbers of its entries.
        self._tables: list[tuple[Origin, range]] = []
        self._empty_maps: list[Path] = []
        self._read_with_reviews: set[tuple[Path, str]] = set()
        self._read: set[tuple[Path, str]] = set()
        self._workbooks: dict[Path, Origin] = {}  # those that were given as places

    def read(self, source: Source, role: Role, number: int, advance: Advance) -> None:
        if isinstance(source, str | PathLike):
            self._read_file(Path(source), role, advance)
        elif is_frame(source):
            self._read_sheet(
                Sheet(f"{role} DataFrame {number}", frame_records(source)), role, advance
            )
        else:
            label, rest = f"{role} {number}", iter(source)
            first = next(rest, None)
            if isinstance(first, dict):
                self._read_sheet(Sheet(label, dict_records(chain([first], rest))), role, advance)
            elif first is not None:
                collect_objects(self._collector, label, chain([first], rest), advance)

    def _read_file(self, path: Path, role: Role, advance: Advance) -> None:
        if not is_osm_file(path):
            self._read_tables(path, role, advance)
        elif role == "reviews":
            raise InputError(f"{path} is a map and holds no reviews; give it as --places.")
        elif not collect_osm(self._collector, path, self._passes, advance):
            self._empty_maps.append(path)

    def _read_tables(self, path: Path, role: Role, advance: Advance) -> None:
        score = self._choices.header_score(role)
        sheets = open_sheets(path, score, encoding=self._encoding_of(path))
        if role == "reviews":
            # Beside a sheet of reviews, the "Comments" in the sheet of places are not reviews.
            sheets = [each for each in sheets if _key(path, each) not in self._read] or sheets
        for sheet in sheets:
            # A file of places with their reviews may well be given as both.
            if (key := _key(path, sheet)) in self._read_with_reviews:
                continue
            origin = self._read_sheet(sheet, role, advance)
            self._read.add(key)
            if role == "places" and origin.report.reviews.read:
                self._read_with_reviews.add(key)
            if role == "places" and sheet.label != str(path):
                self._workbooks[path] = origin

    def read_other_sheets(self, advance: Advance) -> None:
        """The reviews in a workbook of places. Comments with no stars could be private notes."""
        for path, origin in self._workbooks.items():
            for sheet in open_sheets(path, self._choices.header_score("reviews")):
                if _key(path, sheet) in self._read:
                    continue
                first = next(iter(sheet.records), None)
                if first is None or isinstance(first[1], Unreadable):
                    continue
                layout = self._choices.layout(list(first[1]), "reviews")
                title = _key(path, sheet)[1].strip()
                if layout.missing("reviews"):
                    continue
                if "stars" in layout.columns or "review" in title.lower():
                    whole = Sheet(sheet.label, chain([first], sheet.records))
                    self._read_sheet(whole, "reviews", advance)
                else:
                    origin.report.notes.append(
                        f"The sheet {title} was not read; if it holds reviews, give the workbook "
                        "as --reviews too."
                    )

    @cached_property
    def _indexed(self) -> Callable[[str], Place | None]:
        places = {place.id: place for place in self._known_places()}
        finder = PlaceFinder(list(places.values()), list, ())

        def find(id: str) -> Place | None:
            found = finder.find(Reference(id))
            return None if isinstance(found, NoMatch) else places[found]

        return find

    def _read_sheet(self, sheet: Sheet, role: Role, advance: Advance) -> Origin:
        collector = self._collector
        # The lambda leaves the indexed places unread until a row needs one.
        indexed = (lambda id: self._indexed(id)) if self._completing else None
        reader = SheetReader(collector, self._choices, sheet, role, self._unknown_test(), indexed)
        reader.read(advance)
        column = reader.name_alone.column_of_people()
        if column and (reader.origin.first_entry or self._completing):
            raise InputError(
                f"The column “{column}” of {sheet.label} names hardly any known place, and may "
                "hold the reviewers’ names; say which column names the place with "
                "--column name=YOUR_COLUMN."
            )
        origin = reader.origin
        numbers = range(origin.first_entry, len(collector.entries))
        if not reader.is_export:
            drop_misplaced(collector, origin, numbers)
        if self._completing:
            # Neither of two places with one id is sure to be the one that is indexed under it.
            for number in sorted(origin.contested - collector.dropped):
                collector.drop(number, REPEATED_ID)
        note_countries(collector, origin, numbers)
        if role == "places":
            _check_usable(origin)
        if closed := sum(collector.entries[number].place.closed for number in numbers):
            origin.report.notes.append(f"{closed:,} places are marked as closed for good.")
        if paused := sum(bool(collector.entries[each].place.temporary_closure) for each in numbers):
            origin.report.notes.append(f"{paused:,} places are temporarily closed or not yet open.")
        if numbers and not reader.is_export and not self._choices.names_both_coordinates:
            self._tables.append((origin, numbers))
        collector.end(origin)
        return origin

    def _unknown_test(self) -> Callable[[Reference], bool]:
        """Whether the sources read so far lack a review's place."""
        collector, count = self._collector, len(self._collector.entries)

        @cache
        def finder() -> PlaceFinder:
            so_far = [entry.place for entry in collector.entries[:count]]
            return PlaceFinder(so_far, self._known_places, self._known_ids)

        @cache
        def is_unknown(reference: Reference) -> bool:
            found = finder().find(reference)
            return isinstance(found, NoMatch) and found.cause == UNKNOWN_PLACE

        return is_unknown

    def check(self, near: Sequence[Position]) -> None:
        """What can only be judged when every source has been read."""
        entries, positions_of = self._collector.entries, self._collector.positions
        self._choices.check_all_found()
        check_extra_count({name for entry in entries for name, _ in entry.place.extra})
        if self._empty_maps and not entries:
            raise InputError(f"{self._empty_maps[0]} has no named places with a position.")
        mapped = [number for number, entry in enumerate(entries) if entry.family == "osm"]
        trusted = [*sample_of(near), *positions_of(sample_of(mapped))]
        for origin, numbers in self._tables:
            if looks_swapped(positions_of(sample_of(numbers)), trusted):
                raise _swapped(origin)
            trusted = trusted or positions_of(sample_of(numbers))


def _key(path: Path, sheet: Sheet) -> tuple[Path, str]:
    """The file, and the sheet's title in it."""
    return path.resolve(), sheet.label.removeprefix(str(path))


def _check_usable(origin: Origin) -> None:
    tally = origin.report.places
    if tally.rejected[positions.SWAPPED] > tally.kept:
        raise _swapped(origin)
    if not tally.kept:
        cause = tally.rejected.most_common(1)[0][0]
        line = next(reject.line for reject in origin.report.rejects() if reject.cause == cause)
        hint = "; positions must be WGS 84 degrees" if cause == positions.OUT_OF_RANGE else ""
        raise InputError(f"{origin.report.file} has no usable place (line {line}: {cause}){hint}.")


def _swapped(origin: Origin) -> InputError:
    return InputError(
        f"Latitude and longitude look swapped in {origin.report.file}; exchange them, or say which "
        "is which with --column lat=YOUR_COLUMN --column lon=YOUR_COLUMN."
    )
