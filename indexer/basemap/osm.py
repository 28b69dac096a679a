"""Reads what the base map draws from OpenStreetMap files."""

import sys
from collections.abc import Iterator

import numpy as np
import shapely
from osmium.osm import Node, Relation, Way

from indexer.basemap import kinds
from indexer.basemap.outlines import area_within
from indexer.basemap.packing import Figures
from indexer.osm_files import SHAPES_AT_ONCE, WKB, Consumer, ShapeList, Tags, lines_of


class Drawing(Consumer):
    """Areas that are a single way come as their outline, a line."""

    node_keys = ("place", "railway")
    way_keys = kinds.KEYS
    relation_types = ("multipolygon",)

    def __init__(self) -> None:
        self._kinds: list[str] = []
        self._names: list[str] = []
        self._shapes = ShapeList()
        self._areas: list[tuple[str, str, set[int]]] = []

    def node(self, node: Node, tags: Tags) -> None:
        if (kind := kinds.label_kind(tags)) and tags.get("name") and node.location.valid():
            self._add(kind, tags["name"], WKB.create_point(node))

    def relation(self, relation: Relation, tags: Tags, way_ids: list[int]) -> bool:
        if kind := kinds.area_kind(tags):
            self._areas.append((kind, tags.get("name", ""), set(way_ids)))
        return bool(kind)

    def way(self, way: Way, tags: Tags) -> None:
        area = len(way.nodes) > 3 and way.is_closed() and kinds.area_kind(tags)
        if kind := area or kinds.line_kind(tags):
            pieces = self.outline(way)
            for piece in [_area(pieces)] if area and len(pieces) > 1 else pieces:
                self._add(kind, tags.get("name", ""), piece)

    def outline(self, way: Way) -> list[str]:
        return lines_of(way)

    def finish(self, outlines: dict[int, list[str]]) -> None:
        """osmium's own assembler drops a lake or a park that the extract cuts through."""
        for kind, name, way_ids in self._areas:
            if outline := [piece for id in way_ids for piece in outlines.get(id, ())]:
                self._add(kind, name, _area(outline))
        self._shapes.close()

    def shapes(self) -> Iterator[Figures]:
        """In degrees, a part at a time. Shapes with one name stay together, to be joined."""
        kinds, names = np.array(self._kinds, object), np.array(self._names, object)
        numbers = {name: number for number, name in enumerate(dict.fromkeys(self._names))}
        dealt = (numbers[name] if name else row for row, name in enumerate(self._names))
        parts = len(names) // SHAPES_AT_ONCE + 1
        part_of_row = np.fromiter(dealt, np.int64, len(names)) % parts
        for part in range(parts):
            rows = np.flatnonzero(part_of_row == part)
            yield Figures.of(kinds[rows], names[rows], self._shapes.at(rows.tolist()))

    def _add(self, kind: str, name: str, wkb_hex: str) -> None:
        self._kinds.append(kind)
        self._names.append(sys.intern(name))
        self._shapes.add(bytes.fromhex(wkb_hex))


def _area(pieces: list[str]) -> str:
    return str(area_within(list(shapely.from_wkb(pieces))).wkb_hex)
