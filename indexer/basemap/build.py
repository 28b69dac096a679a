"""Builds a generation's base map."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import shapely
from numpy.typing import NDArray

from indexer.basemap.kinds import ROADS
from indexer.basemap.osm import Drawing
from indexer.basemap.outlines import sea_beside
from indexer.basemap.packing import Figures, pack, together
from indexer.osm_files import UNSHARED, SharedPasses
from indexer.progress import Advance, unheard
from indexer.streets.model import FERRY, Streets
from indexer.streets.weights import FAR, LOW_HALF, UNITS_PER_DEGREE

# A graph has no street classes. A street this much quicker than most is drawn as a main road.
_MAIN_ROAD_SPEEDUP = 1.3
_SAMPLED_ROADS = 200


def build_basemap(
    osm_paths: Sequence[Path],
    folder: Path,
    streets: Streets | None = None,
    passes: SharedPasses = UNSHARED,
    advance: Advance = unheard,
) -> None:
    """Draws the OpenStreetMap files. Where they hold no roads, draws `streets` too."""
    packed = []
    coasts: list[shapely.Geometry] = []
    roads: list[shapely.Geometry] = []

    def draw(shapes: Figures) -> None:
        packed.append(pack(shapes))
        coasts.extend(shapes[shapes.having("coastline")].geometries)
        roads.extend(_sample_of(shapes[shapes.having(*ROADS)].geometries))
        advance(len(shapes.kinds))

    for path in dict.fromkeys(osm_paths):
        for shapes in passes.read(path, Drawing(), advance).shapes():
            draw(shapes)
    if streets is not None and not roads:
        draw(_edges_of(streets))
    sea = sea_beside(np.array(coasts), np.array(roads)) if coasts and roads else []
    together([pack(Figures.of("sea", "", sea)), *packed]).save(folder)


def _sample_of(roads: NDArray[np.object_]) -> NDArray[np.object_]:
    """Enough to tell land from sea, with those that lie furthest out."""
    if len(roads) <= _SAMPLED_ROADS:
        return roads
    bounds = shapely.bounds(roads)
    even = np.arange(0, len(roads), len(roads) // _SAMPLED_ROADS)
    return np.asarray(
        roads[np.r_[even, bounds[:, :2].argmin(axis=0), bounds[:, 2:].argmax(axis=0)]]
    )


def _edges_of(streets: Streets) -> Figures:
    counts = np.diff(streets.shapes.first_point)
    lon_lat = streets.shapes.point[:, ::-1] / UNITS_PER_DEGREE
    lines = shapely.linestrings(lon_lat, indices=np.repeat(np.arange(len(counts)), counts))
    kinds = np.full(len(counts), "street", dtype=object)
    if (drive := streets.networks.get("drive")) is not None:
        weights = drive.lanes.weight.reshape(-1, 2).min(axis=1)
        is_open = weights < FAR
        speeds = (weights & LOW_HALF) / np.maximum(weights >> 32, 1)
        kinds[speeds > _MAIN_ROAD_SPEEDUP * np.median(speeds[is_open])] = "secondary"
        kinds[~is_open] = "pedestrian"
    kinds[streets.labels.kind & FERRY > 0] = "ferry"
    numbers, rows = np.unique(streets.labels.name, return_inverse=True)
    names = np.array([streets.name(number) for number in numbers], dtype=object)
    return Figures.of(kinds, names[rows], lines)
