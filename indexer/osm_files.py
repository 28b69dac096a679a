"""Opens OpenStreetMap files for every reader of them."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import osmium


def read_objects(path: Path, entities: Any, *handlers: Any) -> Iterator[Any]:
    """The nodes, ways or relations that pass osmium's `handlers`. Each lasts until the next."""
    # The library knows endings in lower case only.
    endings = [each for each in path.name.lower().split(".")[1:] if each in ("pbf", "gz", "bz2")]
    file = osmium.io.File(path, "pbf" if "pbf" in endings else ".".join(["osm", *endings]))
    with osmium.io.Reader(file, entities) as reader:
        yield from osmium.OsmFileIterator(reader, *handlers)
