"""The countries that a map lies in, as areas."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import shapely

from indexer.addresses.area_list import Area, AreaList
from indexer.addresses.nations import country_names
from indexer.addresses.tables import COUNTRY, GUESSED, UNKNOWN, Entry
from indexer.arrays import Array
from indexer.countries import country_of

COUNTRY_CELL_DEGREES = 0.02


def add_countries(areas: AreaList, seen: Array) -> None:
    """Few extracts hold a whole border, so countries are drawn from the time zones."""
    cells = np.floor(seen / COUNTRY_CELL_DEGREES) @ (1 << 20, 1)
    boxes = defaultdict(list)
    for lat, lon in seen[np.unique(cells, return_index=True)[1]].tolist():
        row, column = np.floor(np.array([lat, lon]) / COUNTRY_CELL_DEGREES)
        corners = np.array([column, row, column + 1, row + 1]) * COUNTRY_CELL_DEGREES
        boxes[country_of(lat, lon)].append(shapely.box(*corners))
    mapped = {a.entry.codes: a for a in areas.found if a.entry.level == COUNTRY}
    for code in filter(None, boxes):
        entry = Entry(COUNTRY, country_names(code), tag=("place", "country"), codes=(code,))
        shape = shapely.union_all(boxes[code])
        if (area := mapped.get((code,))) is None:
            areas.add(Area(entry, GUESSED, shape))
            continue
        area.entry = replace(area.entry, names={**entry.names, **area.entry.names})
        if area.certainty == UNKNOWN or len(boxes) == 1:
            area.shape, area.certainty = shape, GUESSED
