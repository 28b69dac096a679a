"""The base map's vector tiles."""

import gzip
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from flask import Response

from indexer.basemap.kinds import MAX_ZOOM
from indexer.basemap.store import Basemap
from indexer.errors import NotFoundError
from search_app.web.assets import FOR_GOOD, gzip_response
from search_app.web.context import worthwalk

if TYPE_CHECKING:
    from search_app.dataset.snapshot import Snapshot

_CACHED_TILES = 512  # a dense tile is about 50 kB


class Tiles:
    """One snapshot's tiles. With no streets, they show a dot for each place."""

    def __init__(self, snapshot: "Snapshot") -> None:
        # shapely is imported with the first tile, so that first results do not wait for it.
        from indexer.basemap.packing import place_dots
        from indexer.basemap.tiles import cut_tile

        generation = snapshot.generation
        if folder := generation.folder("basemap"):
            basemap = Basemap.load(folder)
        else:
            basemap = place_dots(np.delete(generation.positions(), generation.vacated_slots(), 0))
        self.follows_updates = folder is None
        self.compressed = lru_cache(_CACHED_TILES)(
            lambda zoom, x, y: gzip.compress(cut_tile(basemap, zoom, x, y), 4)
        )


def tile(generation: str, zoom: int, x: int, y: int) -> Response:
    """Always from the live generation, so that a page left open over a build keeps its map."""
    if zoom > MAX_ZOOM or max(x, y) >= 1 << zoom:
        raise NotFoundError(f"No such tile: zoom goes up to {MAX_ZOOM}, x and y below 2^zoom.")
    snapshot = worthwalk().snapshot()
    tiles = snapshot.cached(Tiles)
    is_final = generation == snapshot.generation.id and not tiles.follows_updates
    return gzip_response(
        tiles.compressed(zoom, x, y),
        "application/vnd.mapbox-vector-tile",
        FOR_GOOD if is_final else "public, max-age=60",
    )
