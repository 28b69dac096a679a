"""Reads what the base map draws from OpenStreetMap files."""

import sys
from array import array
from itertools import pairwise

import shapely
from osmium.osm import Node, Relation, Way

from indexer.basemap import kinds
from indexer.basemap.outlines import area_within
from indexer.basemap.packing import Figures
from indexer.osm_files import WKB, Consumer, Tags, lines_of


class Drawing(Consumer):
    """Areas that are a single way come as their outline, a line."""

    node_keys = ("place", "railway")
    way_keys = kinds.KEYS
    relation_types = ("multipolygon",)

    def __init__(self) -> None:
        self._kinds: list[str] = []
        self._names: list[str] = []
        # The shapes wait while the rest is built, so they lie end to end as WKB, in degrees.
        self._wkb, self._ends = bytearray(), array("q", [0])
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

    def shapes(self) -> Figures:
        each = [bytes(self._wkb[start:end]) for start, end in pairwise(self._ends)]
        return Figures.of(self._kinds, self._names, shapely.from_wkb(each))

    def _add(self, kind: str, name: str, wkb_hex: str) -> None:
        self._kinds.append(kind)
        self._names.append(sys.intern(name))
        self._wkb += bytes.fromhex(wkb_hex)
        self._ends.append(len(self._wkb))


def _area(pieces: list[str]) -> str:
    return str(area_within(list(shapely.from_wkb(pieces))).wkb_hex)
