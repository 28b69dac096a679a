"""The nodes, ways and multipolygons of a map that are places, each with its shape and doors."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import osmium
import shapely
from osmium.filter import IdFilter, KeyFilter, TagFilter
from osmium.osm import NODE, RELATION, WAY

from indexer.errors import InputError
from indexer.osm_files import read_objects
from indexer.records import Position
from indexer.sources.formats.files import check_exists
from indexer.sources.osm.tags import is_entrance, is_place

MAX_ENTRANCES = 50

_Vertex = tuple[int, float, float]  # node id, lon, lat


@dataclass(frozen=True, slots=True)
class MapObject:
    id: str
    tags: dict[str, str]
    shape: shapely.Geometry | None  # None when the extract holds none of its nodes
    entrances: tuple[Position, ...] = ()


def map_objects(path: Path) -> Iterator[MapObject]:
    """Reads nodes and relations before ways, so the order of the file does not matter."""
    check_exists(path)
    try:
        yield from _Map(path).objects()
    except (RuntimeError, ValueError, osmium.InvalidLocationError) as error:
        raise InputError(f"{path} is not a whole OpenStreetMap file ({error}).") from None


class _Map:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._index = osmium.index.create_map("flex_mem")
        self._locations = osmium.NodeLocationsForWays(self._index)
        self._locations.ignore_errors()
        self._doors: dict[int, bool] = {}  # whether each is a main entrance

    def objects(self) -> Iterator[MapObject]:
        relations: list[tuple[int, dict[str, str], list[int]]] = []
        wanted = KeyFilter("name", "entrance", "barrier", "building")
        areas = TagFilter(("type", "multipolygon"), ("type", "boundary"))
        areas.enable_for(RELATION)
        for found in read_objects(self._path, NODE | RELATION, self._locations, wanted, areas):
            tags = dict(found.tags)
            if found.is_node() and is_entrance(tags):
                self._doors[found.id] = tags.get("entrance") == "main"
            if not (tags.get("name", "").strip() and is_place(tags)):
                continue
            if found.is_node():
                point = shapely.Point(found.lon, found.lat) if found.location.valid() else None
                yield MapObject(f"osm-n{found.id}", tags, point)
            else:
                ways = [member.ref for member in found.members if member.type == "w"]
                relations.append((found.id, tags, ways))
        for way in read_objects(self._path, WAY, KeyFilter("name"), self._locations):
            tags = dict(way.tags)
            if tags["name"].strip() and is_place(tags):
                yield self._outlined(f"osm-w{way.id}", tags, [_vertices(way)])
        if member_ids := [id for *_, ways in relations for id in ways if id > 0]:
            members = {
                way.id: _vertices(way)
                for way in read_objects(self._path, WAY, IdFilter(member_ids), self._locations)
            }
        else:
            members = {}
        for id, tags, ways in relations:
            yield self._outlined(
                f"osm-r{id}", tags, [members[way] for way in ways if way in members]
            )

    def _outlined(self, id: str, tags: dict[str, str], lines: list[list[_Vertex]]) -> MapObject:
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


def _vertices(way: Any) -> list[_Vertex]:
    return [(node.ref, node.lon, node.lat) for node in way.nodes if node.location.valid()]
