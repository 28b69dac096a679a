"""A build's addresses: read from its maps, or taken over from the generation before."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from indexer.addresses.build import build_gazetteer
from indexer.addresses.gazetteer import BUNDLE, Gazetteer
from indexer.addresses.survey import Survey
from indexer.generations.generation import Generation
from indexer.osm_files import SharedPasses
from indexer.progress import Progress
from indexer.sources.formats.files import is_osm_file
from indexer.streets.model import Streets
from indexer.writing.inputs import paths_in


def maps_in(sources: list[Any]) -> list[Path]:
    return list({path.resolve(): path for path in paths_in(sources) if is_osm_file(path)}.values())


def read_addresses(
    maps: Sequence[Path], passes: SharedPasses, graph: Streets | None, progress: Progress
) -> Gazetteer:
    with progress("Reading addresses") as advance:
        surveys = [passes.read(path, Survey(), advance) for path in maps]
    return build_gazetteer(surveys, graph, progress)


def addresses_of(earlier: Generation) -> Gazetteer:
    if (folder := earlier.folder(BUNDLE)) is None:
        return build_gazetteer([], earlier.streets())
    return Gazetteer.load(folder).with_fresh_keys()


def renewed(older: Gazetteer, newer: Gazetteer) -> tuple[Gazetteer, tuple[str, ...]]:
    """The addresses to go on with, and a note if they are the older ones.

    A file of roads holds a few houses by chance, and must not cost the data set all the others.
    """
    before, after = len(older.houses.cell), len(newer.houses.cell)
    if 2 * after >= before:
        return newer, ()
    note = (
        f"Addresses and street names were kept, because the new map has {after:,} house numbers "
        f"where there were {before:,}. To replace them, run `worthwalk index`."
    )
    return older, (note,)
