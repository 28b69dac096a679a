"""Reads what the base map draws from OpenStreetMap files."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

import osmium
import shapely
from osmium.filter import IdFilter, KeyFilter
from osmium.osm import NODE, RELATION, WAY, Way

from indexer.basemap import kinds
from indexer.basemap.outlines import area_within
from indexer.osm_files import read_objects

_WKB = osmium.geom.WKBFactory()


@dataclass
class Drawing:
    """Shapes in degrees as hexadecimal WKB, which osmium makes without a Python loop."""

    kinds: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    shapes: list[str] = field(default_factory=list)

    def add(self, kind: str, name: str, shape: str) -> None:
        self.kinds.append(kind)
        self.names.append(name)
        self.shapes.append(shape)


def read_drawing(paths: Sequence[Path]) -> Drawing:
    """Areas that are a single way come as their outline, a line."""
    drawing = Drawing()
    for path in paths:
        # Nodes are read in a pass of their own, since not every file has them first.
        locations = osmium.NodeLocationsForWays(osmium.index.create_map("flex_mem"))
        locations.ignore_errors()
        for node in read_objects(path, NODE, locations, KeyFilter("place", "railway")):
            kind, name = kinds.label_kind(node.tags), node.tags.get("name")
            if kind and name and node.location.valid():
                drawing.add(kind, name, _WKB.create_point(node))
        for way in read_objects(path, WAY, KeyFilter(*kinds.KEYS), locations):
            _add_way(drawing, way)
        _add_multipolygons(drawing, path, locations)
    return drawing


def _add_way(drawing: Drawing, way: Way) -> None:
    tags = way.tags
    if len(way.nodes) > 3 and way.is_closed() and (kind := kinds.area_kind(tags)):
        pieces = _pieces(way)
        if len(pieces) > 1:
            pieces = [area_within(list(shapely.from_wkb(pieces))).wkb_hex]
    elif kind := kinds.line_kind(tags):
        pieces = _pieces(way)
    else:
        return
    for piece in pieces:
        drawing.add(kind, tags.get("name") or "", piece)


def _pieces(way: Way) -> list[str]:
    """The way as a line, or as several where the extract lacks some of its nodes."""
    try:
        return [_WKB.create_linestring(way)]
    except (osmium.InvalidLocationError, RuntimeError):
        runs = (
            [(node.lon, node.lat) for node in run]
            for located, run in groupby(way.nodes, lambda node: node.location.valid())
            if located
        )
        return [shapely.LineString(run).wkb_hex for run in runs if len(set(run)) > 1]


def _add_multipolygons(drawing: Drawing, path: Path, locations: object) -> None:
    """osmium's own assembler drops a lake or a park that the extract cuts through."""
    areas = []
    for relation in read_objects(path, RELATION, KeyFilter(*kinds.KEYS)):
        if relation.tags.get("type") == "multipolygon" and (kind := kinds.area_kind(relation.tags)):
            way_ids = {each.ref for each in relation.members if each.type == "w" and each.ref > 0}
            areas.append((kind, relation.tags.get("name") or "", way_ids))
    if not areas:
        return
    wanted = IdFilter([way_id for _, _, way_ids in areas for way_id in way_ids])
    pieces = {way.id: _pieces(way) for way in read_objects(path, WAY, wanted, locations)}
    for kind, name, way_ids in areas:
        if outline := [piece for way_id in way_ids for piece in pieces.get(way_id, ())]:
            drawing.add(kind, name, area_within(list(shapely.from_wkb(outline))).wkb_hex)
