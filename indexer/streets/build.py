"""Build the street graph from files and networkx graphs."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from indexer.errors import InputError
from indexer.geometry import bounds_of
from indexer.osm_files import UNSHARED, SharedPasses
from indexer.progress import Advance, Progress, silent
from indexer.records import Mode
from indexer.spilling import release, spilled
from indexer.streets.edges import STEPS, cut_into_edges
from indexer.streets.model import MODES, Network, Streets
from indexer.streets.network import build_network
from indexer.streets.osm import StreetReader
from indexer.streets.ways import Ways
from indexer.streets.weights import FAR, UNITS_PER_DEGREE

OSM_ENDINGS = (".pbf", ".osm", ".osm.gz", ".osm.bz2", ".xml", ".xml.gz", ".xml.bz2")
GRAPHML_ENDINGS = (".graphml", ".graphml.gz", ".graphml.bz2")


def build_streets(
    sources: Sequence[Any],
    *,
    modes: Sequence[Mode] = MODES,
    passes: SharedPasses = UNSHARED,
    scratch: Path | None = None,
    progress: Progress = silent,
) -> Streets:
    """Join OpenStreetMap files, GraphML files and networkx graphs into one street graph.

    A large map's arrays are kept in files in `scratch`, by default the folder for temporary files.
    Raises InputError for a source that cannot be read or that holds no street.
    """
    ways = Ways()
    with progress("Reading streets") as advance:
        for source in sources:
            _read(source, ways, passes, advance)
    streets = _assemble(ways, modes, scratch, progress, overlapping=len(sources) > 1)
    if streets is None:
        names = (str(s) if isinstance(s, str | os.PathLike) else "the graph" for s in sources)
        raise InputError(
            f"Found no streets that people may use in {', '.join(names) or 'nothing'}."
        )
    return streets


def _assemble(
    ways: Ways,
    modes: Sequence[Mode],
    scratch: Path | None,
    progress: Progress,
    *,
    overlapping: bool,
) -> Streets | None:
    with progress("Finding junctions", STEPS) as advance:
        edges = spilled(cut_into_edges(ways, advance, overlapping=overlapping), scratch)
        if edges is None:
            return None
        bounds = bounds_of(edges.shapes.point / UNITS_PER_DEGREE)
    networks: dict[Mode, Network] = {}
    summary = {"junctions": len(edges.junction_id), "edges": len(edges.way_id)}
    for mode in modes:
        if built := build_network(edges, mode, ways.restrictions, scratch, progress):
            networks[mode], restrictions = built
            usable = (networks[mode].lanes.weight < FAR).reshape(-1, 2).any(axis=1)
            summary[f"{mode}_km"] = round(int(edges.labels.length_cm[usable].sum()) / 1e5)
            if mode == "drive":
                summary["turn_restrictions"] = restrictions
            release(networks[mode])
        release(edges)
    return Streets(edges.shapes, edges.labels, networks, bounds, summary) if networks else None


def _read(source: Any, ways: Ways, passes: SharedPasses, advance: Advance) -> None:
    if isinstance(source, str | os.PathLike):
        path = Path(source)
        if not path.is_file():
            raise InputError(f"The street file {path} does not exist.")
        if path.name.lower().endswith(OSM_ENDINGS):
            passes.read(path, StreetReader(path, ways), advance)
            return
        if not path.name.lower().endswith(GRAPHML_ENDINGS):
            raise InputError(
                f"{path} is not named like a street file: give .osm.pbf, .osm, .osm.gz, .osm.bz2 "
                "or .graphml."
            )
    from indexer.streets.graphs import read_graph

    read_graph(source, ways)
