"""The way in: any mix of files, DataFrames and records becomes one catalog."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

from indexer.errors import InputError
from indexer.kinds.groups import category_filter
from indexer.osm_files import UNSHARED, SharedPasses
from indexer.progress import Advance, Progress, silent
from indexer.records import Place, Position, Review
from indexer.sources.formats.files import Sheet, Unreadable, codec_of, is_osm_file, is_utf_8
from indexer.sources.formats.tables import dict_records, frame_records, is_frame, open_sheets
from indexer.sources.intake.assembly import assemble
from indexer.sources.intake.catalog import Catalog
from indexer.sources.intake.collector import REPEATED_ID, Collector, Origin, Reference
from indexer.sources.intake.objects import collect_objects, collect_osm
from indexer.sources.intake.references import UNKNOWN_PLACE, NoMatch, PlaceFinder
from indexer.sources.intake.sheets import SheetReader
from indexer.sources.intake.whereabouts import drop_misplaced, note_countries
from indexer.sources.merging.pseudonyms import Pseudonyms
from indexer.sources.rows import positions
from indexer.sources.rows.columns import ColumnChoices, Role
from indexer.sources.rows.extra import check_extra_count
from indexer.sources.rows.misplaced import looks_swapped, sample_of

# A path; a pandas, GeoPandas or Polars frame; or an iterable of Places, Reviews or dicts.
Source = str | PathLike[str] | Iterable[Any]


def read_catalog(
    places: Sequence[Source] = (),
    reviews: Sequence[Source] = (),
    *,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    usual_columns: Mapping[str, str] | None = None,
    usual_encoding: str | None = None,
    scales: Mapping[str, float] | None = None,
    categories: Sequence[str] = (),
    known_place_ids: Container[str] = (),
    known_places: Iterable[Place] | Callable[[], Iterable[Place]] = (),
    completing: bool = False,
    near: Sequence[Position] = (),
    scratch: Path | None = None,
    passes: SharedPasses = UNSHARED,
    pseudonyms: Pseudonyms | None = None,
    progress: Progress = silent,
) -> Catalog:
    """Reads, checks, merges and joins. Close the catalog, or use it in a `with`.

    `columns` maps our fields to the files' columns, where those have unusual names.
    `encoding` is that of the text files, as `open` takes it; None is UTF-8.
    `usual_columns` and `usual_encoding` are an earlier build's, and hold for the files they fit.
    `scales` is an earlier `report.scales`, for files too short to show their scale of ratings.
    `categories` keeps only places of those categories or groups, and their reviews.
    `known_place_ids` and `known_places` are already indexed: reviews may name them, the latter by
    name and address too; a function for them is called only if needed. With `completing`, a
    row that has the id of one of them needs no name or position.
    `near` are positions in the right area, such as the streets', to catch
    swapped columns by. Reviews wait in a file in `scratch`. `pseudonyms` key their reviewers.

    Bad rows go to `catalog.report`. Raises InputError when a whole file is unusable.
    """
    codec_of(encoding)  # A wrong name is refused even where no file is text.
    indexed = cache(lambda: list(known_places() if callable(known_places) else known_places))
    collector = Collector(scratch, scales or {}, pseudonyms)
    try:
        choices = ColumnChoices(columns, usual_columns)

        def encoding_of(path: Path) -> str | None:
            return encoding or (usual_encoding if usual_encoding and not is_utf_8(path) else None)

        reader = _SourceReader(
            collector, choices, indexed, known_place_ids, completing, passes, encoding_of
        )
        for role, sources in (("places", places), ("reviews", reviews)):
            with progress(f"Reading {role}") as advance:
                for number, source in enumerate(_each_of(sources), 1):
                    reader.read(
                        source, "places" if role == "places" else "reviews", number, advance
                    )
                if role == "reviews":
                    reader.read_other_sheets(advance)
        reader.check(near)
        if choices.hides_features:  # A map and ready records have no columns to leave out.
            for entry in collector.entries:
                entry.place = replace(entry.place, features=(), lacks=())
        with progress("Merging places and joining reviews"):
            wanted = [categories] if isinstance(categories, str) else categories
            catalog = assemble(collector, category_filter(wanted), indexed, known_place_ids)
        if wanted and collector.entries and not catalog.places:
            raise InputError(f"No place is in the category {' or '.join(wanted)}.")
    except BaseException:
        collector.spool.close()
        raise
    return catalog


def _each_of(sources: Any) -> Sequence[Source]:
    """One source stands for a list of one."""
    if isinstance(sources, list | tuple) and not any(
        isinstance(first, dict | Place | Review) for first in sources[:1]
    ):
        return sources
    return [sources]


class _SourceReader:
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
        self._tables: list[tuple[Origin, range]] = []
        self._empty_maps: list[Path] = []
        self._read_whole: set[tuple[Path, str]] = set()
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
            sheets = open_sheets(
                path, self._choices.header_score(role), encoding=self._encoding_of(path)
            )
            if role == "reviews":
                # Beside a sheet of reviews, the "Comments" in the sheet of places are not reviews.
                sheets = [each for each in sheets if _key(path, each) not in self._read] or sheets
            for sheet in sheets:
                # A file of places with their reviews may well be given as both.
                if (key := _key(path, sheet)) not in self._read_whole:
                    origin = self._read_sheet(sheet, role, advance)
                    self._read.add(key)
                    if role == "places" and origin.report.reviews.read:
                        self._read_whole.add(key)
                    if role == "places" and sheet.label != str(path):
                        self._workbooks[path] = origin
        elif role == "reviews":
            raise InputError(f"{path} is a map and holds no reviews; give it as --places.")
        elif not collect_osm(self._collector, path, self._passes, advance):
            self._empty_maps.append(path)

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
