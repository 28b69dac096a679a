"""The vector tiles of the base map, and of the places on it."""

import gzip
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from flask import Response, request

from indexer.basemap.kinds import MAX_ZOOM
from indexer.basemap.store import Basemap
from indexer.errors import NotFoundError
from search_app.dataset import place_tiles
from search_app.web.assets import FOR_GOOD, gzip_response
from search_app.web.context import worthwalk
from search_app.web.languages import accepted_language

if TYPE_CHECKING:
    from search_app.dataset.snapshot import Snapshot

_MEDIA_TYPE = "application/vnd.mapbox-vector-tile"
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
    _check_exists(zoom, x, y, MAX_ZOOM)
    snapshot = worthwalk().snapshot()
    tiles = snapshot.cached(Tiles)
    is_final = generation == snapshot.generation.id and not tiles.follows_updates
    return gzip_response(
        tiles.compressed(zoom, x, y),
        _MEDIA_TYPE,
        FOR_GOOD if is_final else "public, max-age=60",
    )


def place_tile(zoom: int, x: int, y: int) -> Response:
    _check_exists(zoom, x, y, place_tiles.MAX_ZOOM)
    tile = worthwalk().place_tile(zoom, x, y, accepted_language())
    # A copy is checked before each use, so that none outlasts a take-down.
    response = gzip_response(tile, _MEDIA_TYPE, "no-cache")
    response.vary.add("Accept-Language")
    response.add_etag()
    response.make_conditional(request)
    return response


def _check_exists(zoom: int, x: int, y: int, max_zoom: int) -> None:
    if zoom > max_zoom or max(x, y) >= 1 << zoom:
        raise NotFoundError(f"No such tile: zoom goes up to {max_zoom}, x and y below 2^zoom.")
