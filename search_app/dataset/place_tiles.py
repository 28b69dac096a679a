"""The places on the map, as vector tiles: the best known one in each cell of a tile.

They are read from the engine, and not drawn by the build, so they follow updates and take-downs.
"""

import gzip
import time
from functools import lru_cache
from math import atan, degrees, sinh, tau

import numpy as np

from indexer.basemap import mvt
from indexer.basemap.store import WORLD, to_world
from indexer.kinds.appeal import kind_appeal
from indexer.kinds.groups import groups_of
from indexer.kinds.words import label
from search_app.dataset.clauses import STILL_TRADING, Json, any_of, within_box
from search_app.dataset.kinds import NOT_MINOR, HeldKinds
from search_app.dataset.names import name_in
from search_app.dataset.snapshot import Snapshot

# A wide view has only landmarks. Then come places to go out to, errands, and last the benches.
LEAST_PROMINENCE = {10: 0.7, 11: 0.65, 12: 0.55, 13: 0.45, 14: 0.3, 15: 0.2}
OUTINGS_ZOOM, MINOR_ZOOM = 14, 18
MIN_ZOOM, MAX_ZOOM = min(LEAST_PROMINENCE), 19
OUTING_APPEAL = 0.4  # see indexer/kinds/data/appeal.txt
# Added to prominence, when places compete for a cell.
OUTING_WEIGHT, NOT_MINOR_WEIGHT = 0.15, 0.1

_CACHED_TILES = 2_048  # of up to about 8 kB
_READ = ["id", "name", "translations", "unnamed", "kind", "categories", "location", "sample"]


class PlaceTiles:
    """Use it through `snapshot.cached`."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        held = snapshot.cached(HeldKinds)
        kinds = [k for k in held.counts if kind_appeal((label(k).lower(),)) >= OUTING_APPEAL]
        # Where data names no kinds, any place may be one to go out to.
        unknown = {"bool": {"must_not": {"exists": {"field": "kind"}}}}
        self._is_outing = any_of([{"terms": {"kind": sorted(kinds)}}, unknown])
        self._hides_minor = held.hides_minor
        self._remembered = lru_cache(_CACHED_TILES)(self._compressed)

    def at(self, zoom: int, x: int, y: int, lang: str | None) -> bytes:
        # A closing date comes with no new revision, so a tile is kept only for the hour.
        return self._remembered(zoom, x, y, lang, int(time.time() // 3600))

    def _compressed(self, zoom: int, x: int, y: int, lang: str | None, _hour: int) -> bytes:
        hits = self._best_of_each_cell(zoom, x, y) if zoom >= MIN_ZOOM else []
        positions = [[hit["_source"]["location"][axis] for axis in ("lon", "lat")] for hit in hits]
        tiles = to_world(np.reshape(positions, (-1, 2))) / (WORLD >> zoom)
        # The map passes over a point that rounding has put on the next tile's edge.
        points = ((tiles - (x, y)) * mvt.EXTENT).clip(0, mvt.EXTENT - 1)
        rows = np.arange(len(hits))
        features = (
            mvt.TileFeature(_properties(hits[row], lang), geometry)
            for row, geometry in mvt.geometries(points, rows, rows, 0)
        )
        return gzip.compress(mvt.layer("places", 0, features), 4, mtime=0)

    def _best_of_each_cell(self, zoom: int, x: int, y: int) -> list[Json]:
        weights = [
            {"field_value_factor": {"field": "prominence", "missing": 0}},
            {"filter": self._is_outing, "weight": OUTING_WEIGHT},
            {"filter": NOT_MINOR, "weight": NOT_MINOR_WEIGHT},
        ]
        shown = {"bool": {"filter": [_in_tile(zoom, x, y), STILL_TRADING, *self._shown_at(zoom)]}}
        by_weight = {"functions": weights, "score_mode": "sum", "boost_mode": "replace"}
        # A tile is 512 pixels wide, so a cell is 128 or 64, and 32 where the map zooms no further.
        halvings = 2 if zoom <= OUTINGS_ZOOM else 3 if zoom < MAX_ZOOM else 4
        best = {"top_hits": {"size": 1, "sort": ["_score", "slot"], "_source": _READ}}
        grid = {"field": "location", "precision": zoom + halvings}
        found = self._snapshot.search(
            {
                "size": 0,
                "query": {"function_score": {"query": shown, **by_weight}},
                "aggs": {"cells": {"geotile_grid": grid, "aggs": {"best": best}}},
            }
        )
        cells = found["aggregations"]["cells"]["buckets"]
        return [hit for cell in cells for hit in cell["best"]["hits"]["hits"]]

    def _shown_at(self, zoom: int) -> list[Json]:
        filters = [NOT_MINOR] if self._hides_minor and zoom < MINOR_ZOOM else []
        if zoom in LEAST_PROMINENCE:
            is_known = {"range": {"prominence": {"gte": LEAST_PROMINENCE[zoom]}}}
            filters += [any_of([is_known, self._is_outing]) if zoom >= OUTINGS_ZOOM else is_known]
        return filters


def _in_tile(zoom: int, x: int, y: int) -> Json:
    west, east = ((column / 2**zoom - 0.5) * 360 for column in (x, x + 1))
    north, south = (degrees(atan(sinh((0.5 - row / 2**zoom) * tau))) for row in (y, y + 1))
    return within_box(west, south, east, north)


def _properties(hit: Json, lang: str | None) -> dict[str, str | float]:
    place = hit["_source"]
    return {
        "id": place["id"],
        "name": "" if place.get("unnamed") else name_in(place, lang),
        "kind": place.get("kind", ""),
        "group": min(groups_of(tuple(place.get("categories", ())[:1])), default=""),
        "sample": "yes" if place.get("sample") else "",
        "weight": round(hit["sort"][0], 3),
    }
