"""The nodes, ways and multipolygons of a map that are places, each with its shape and doors."""

from dataclasses import dataclass

import numpy as np
import shapely
from osmium.osm import Node, Relation, Way

from indexer.osm_files import Consumer, Tags
from indexer.records import Position
from indexer.sources.osm.tags import is_entrance, is_place

MAX_ENTRANCES = 50

_Vertex = tuple[int, float, float]  # node id, lon, lat


@dataclass(frozen=True, slots=True)
class MapObject:
    id: str
    tags: Tags
    shape: shapely.Geometry | None  # None when the extract holds none of its nodes
    entrances: tuple[Position, ...] = ()


class MapObjects(Consumer):
    way_keys = ("name", "amenity", "leisure", "tourism", "historic")
    node_keys = (*way_keys, "highway", "railway", "emergency", "entrance", "barrier", "building")
    relation_types = ("multipolygon", "boundary")
    complaint = "not a whole OpenStreetMap file"

    def __init__(self) -> None:
        self.found: list[MapObject] = []
        self._doors: dict[int, bool] = {}  # whether each is a main entrance
        self._relations: list[tuple[int, Tags, list[int]]] = []

    def node(self, node: Node, tags: Tags) -> None:
        if is_entrance(tags):
            self._doors[node.id] = tags.get("entrance") == "main"
        if is_place(tags):
            point = shapely.Point(node.lon, node.lat) if node.location.valid() else None
            self.found.append(MapObject(f"osm-n{node.id}", tags, point))

    def relation(self, relation: Relation, tags: Tags, way_ids: list[int]) -> bool:
        if wanted := is_place(tags):
            self._relations.append((relation.id, tags, way_ids))
        return wanted

    def way(self, way: Way, tags: Tags) -> None:
        if is_place(tags):
            self.found.append(self._outlined(f"osm-w{way.id}", tags, [self.outline(way)]))

    def outline(self, way: Way) -> list[_Vertex]:
        return [(node.ref, node.lon, node.lat) for node in way.nodes if node.location.valid()]

    def finish(self, outlines: dict[int, list[_Vertex]]) -> None:
        for id, tags, way_ids in self._relations:
            lines = [outlines.get(way_id, []) for way_id in way_ids]
            self.found.append(self._outlined(f"osm-r{id}", tags, lines))

    def _outlined(self, id: str, tags: Tags, lines: list[list[_Vertex]]) -> MapObject:
        vertices = [vertex for line in lines for vertex in line]
        if not vertices:
            return MapObject(id, tags, None)
        strings = [[vertex[1:] for vertex in line] for line in lines if len(line) > 1]
        with np.errstate(invalid="ignore"):  # GEOS trips the flag on flat rings
            shape = shapely.build_area(shapely.MultiLineString(strings))
        if shape.is_empty or not shape.is_valid:  # not a ring, or cut by the edge of the extract
            shape = shapely.MultiPoint([vertex[1:] for vertex in vertices]).convex_hull
        doors = {node: Position(lat, lon) for node, lon, lat in vertices if node in self._doors}
        main = [position for node, position in doors.items() if self._doors[node]]
        # Any gate of a park will do, but a building's side doors may lead to other tenants.
        entrances = main if main and "building" in tags else list(doors.values())
        return MapObject(id, tags, shape, tuple(entrances[:MAX_ENTRANCES]))
