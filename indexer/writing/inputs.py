"""What callers hand to the writers, and where the rows that were rejected go."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from indexer.crawling.saved import files_in
from indexer.errors import InputError
from indexer.generations.local import data_set_folder
from indexer.records import Place, Review
from indexer.settings import Settings
from indexer.sources import Catalog
from indexer.sources.source_reader import Source

# A path, a DataFrame, a networkx graph or a collection of records; or a list of those.
Sources = Source | None
FilePath = str | PathLike[str]


def optional_path(given: FilePath | None) -> Path | None:
    return None if given is None else Path(given)


def listed(sources: Sources) -> list[Any]:
    """One source on its own, or a list of records, counts as a list of one."""
    if isinstance(sources, list | tuple | set):
        are_records = any(isinstance(each, Place | Review | dict) for each in sources)
        return [sources] if are_records else list(sources)
    return [] if sources is None else [sources]


def paths_in(sources: list[Any]) -> list[Path]:
    return [Path(each) for each in sources if isinstance(each, str | PathLike)]


def page_paths(pages: FilePath | Sequence[FilePath]) -> list[Path]:
    """Checked now, so that a slip fails a long build at its start."""
    paths = paths_in(listed(pages))
    for path in paths:
        files_in(path)
    return paths


def save_rejects(
    catalog: Catalog, settings: Settings, command: str, path: FilePath | None, *, dry_run: bool
) -> Path | None:
    """Write the rejected rows to `path`, or else beside the data set unless this is a dry run."""
    if path is None and not dry_run:
        path = data_set_folder(settings) / f"{command}-rejects.csv"
        if not catalog.report.rejected:
            path.unlink(missing_ok=True)
            return None
    if path is not None:
        catalog.report.write_rejects(path)
    return optional_path(path)


def check_rejects_path(path: FilePath | None, sources: list[Any]) -> None:
    if path is not None and Path(path).resolve() in {each.resolve() for each in paths_in(sources)}:
        raise InputError(f"The rejects would overwrite the input {path}, so name another file.")
