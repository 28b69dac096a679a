"""The areas found so far, by name and by position."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from indexer.addresses.tables import Entry
from indexer.addresses.words import name_key, untitled
from indexer.addresses.zoning import zones_at
from indexer.arrays import Array

NAMESAKE_DEGREES = 0.1


@dataclass
class Area:
    entry: Entry
    certainty: int
    shape: shapely.Geometry  # empty if unknown
    centre: shapely.Point | None = None


class AreaList:
    def __init__(self) -> None:
        self.found: list[Area] = []
        self._by_key: dict[str, list[int]] = defaultdict(list)

    def zones_at(self, degrees: Array) -> Array:
        shapes = np.array([each.shape for each in self.found], object)
        shapely.prepare(shapes)
        levels = np.array([each.entry.level for each in self.found])
        certainties = np.array([each.certainty for each in self.found])
        boxes = shapely.bounds(shapes).reshape(-1, 4)[:, [1, 0, 3, 2]]
        return zones_at(degrees, levels, certainties, boxes, shapes.__getitem__)

    def add(self, area: Area) -> int:
        self.found.append(area)
        names = [*area.entry.all_names(), " ".join(untitled(area.entry.name()))]
        for key in set(map(name_key, names)):
            self._by_key[key].append(len(self.found) - 1)
        return len(self.found) - 1

    def namesake(self, name: str, levels: Sequence[int], near: shapely.Geometry) -> int | None:
        candidates = [
            (levels.index(area.entry.level), away, row)
            for row in self._by_key.get(name_key(name), ())
            if (area := self.found[row]).entry.level in levels
            and (away := NAMESAKE_DEGREES if area.shape.is_empty else area.shape.distance(near))
            <= NAMESAKE_DEGREES
        ]
        return min(candidates)[2] if candidates else None
