"""Builds a generation's base map."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import shapely

from indexer.basemap.kinds import ROADS
from indexer.basemap.osm import Drawing
from indexer.basemap.outlines import sea_beside
from indexer.basemap.packing import Figures, pack
from indexer.osm_files import UNSHARED, SharedPasses
from indexer.streets.model import FERRY, Streets
from indexer.streets.weights import FAR, LOW_HALF, UNITS_PER_DEGREE

# A graph has no street classes. A street this much quicker than most is drawn as a main road.
_MAIN_ROAD_SPEEDUP = 1.3


def build_basemap(
    osm_paths: Sequence[Path],
    folder: Path,
    streets: Streets | None = None,
    passes: SharedPasses = UNSHARED,
) -> None:
    """Draws the OpenStreetMap files. Where they hold no roads, draws `streets` too."""
    drawn = (passes.read(path, Drawing()).shapes() for path in dict.fromkeys(osm_paths))
    shapes = sum(drawn, Drawing().shapes())
    if streets is not None and not shapes.having(*ROADS).any():
        shapes += _edges_of(streets)
    coasts, roads = shapes[shapes.having("coastline")], shapes[shapes.having(*ROADS)]
    if len(coasts.kinds) and len(roads.kinds):
        shapes += Figures.of("sea", "", sea_beside(coasts.geometries, roads.geometries))
    pack(shapes).save(folder)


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
