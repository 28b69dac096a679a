"""The way in: any mix of files, DataFrames and records becomes one catalog."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from indexer.errors import InputError
from indexer.kinds.groups import category_filter
from indexer.osm_files import UNSHARED, SharedPasses
from indexer.progress import Progress, silent
from indexer.records import Place, Position, Review
from indexer.sources.formats.files import codec_of, is_utf_8
from indexer.sources.intake.assembly import assemble
from indexer.sources.intake.catalog import Catalog
from indexer.sources.intake.collector import Collector
from indexer.sources.merging.pseudonyms import Pseudonyms
from indexer.sources.rows.columns import ColumnChoices
from indexer.sources.rows.layout import Role
from indexer.sources.source_reader import Source, SourceReader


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

        reader = SourceReader(
            collector, choices, indexed, known_place_ids, completing, passes, encoding_of
        )
        by_role: dict[Role, Sequence[Source]] = {"places": places, "reviews": reviews}
        for role, sources in by_role.items():
            with progress(f"Reading {role}") as advance:
                for number, source in enumerate(_each_of(sources), 1):
                    reader.read(source, role, number, advance)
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
