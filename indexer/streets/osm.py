"""Streets, barriers and turn restrictions from an OpenStreetMap file."""

import functools
import itertools
import math
from array import array
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import osmium
from osmium.filter import IdFilter, KeyFilter, TagFilter
from osmium.osm import NODE, RELATION, WAY

from indexer.errors import InputError
from indexer.osm_files import read_objects
from indexer.streets import rules
from indexer.streets.ways import Restriction, Ways

WAY_KEYS = ("highway", "route", "railway", "man_made", "place")
WKB_HEADER_BYTES = 9


def read_osm(path: Path, ways: Ways) -> None:
    """Add a .pbf or .osm file, compressed or not, in any order and clipped or whole."""
    try:
        _Reader(path, ways).read()
    except (RuntimeError, ValueError, osmium.InvalidLocationError) as error:
        raise InputError(f"{path} is not a readable OpenStreetMap file ({error}).") from error


class _Reader:
    def __init__(self, path: Path, ways: Ways) -> None:
        self.path = path
        self.ways = ways
        self.locations = osmium.NodeLocationsForWays(osmium.index.create_map("flex_mem"))
        self.locations.ignore_errors()
        self.wkb = osmium.geom.WKBFactory()
        self.profile_of = functools.cache(lambda pairs: rules.way_profile(dict(pairs)))
        self.squares: dict[int, dict[str, str]] = {}  # an outline's way: its square's tags

    def read(self) -> None:
        self.read_relations()
        self.read_nodes()
        for way in self.objects(WAY, KeyFilter(*WAY_KEYS), self.locations):
            if self.add_way(way, _tags(way)):
                self.squares.pop(way.id, None)
        if self.squares:
            outlines = IdFilter(each for each in self.squares if each > 0)
            for way in self.objects(WAY, outlines, self.locations):
                self.add_way(way, self.squares[way.id])

    def objects(self, entities: Any, *handlers: Any) -> Iterator[Any]:
        return read_objects(self.path, entities, *handlers)

    def read_relations(self) -> None:
        kinds = ("restriction", "restriction:motorcar", "multipolygon")
        for relation in self.objects(RELATION, TagFilter(*(("type", kind) for kind in kinds))):
            tags = _tags(relation)
            members = [(each.type, each.ref, each.role) for each in relation.members]
            if tags["type"] != "multipolygon":
                self.ways.restrictions.extend(_restrictions(tags, members))
            elif tags.get("highway") in ("pedestrian", "footway") or tags.get("place") == "square":
                outlines = (ref for kind, ref, _ in members if kind == "w")
                self.squares |= dict.fromkeys(outlines, tags | {"area": "yes"})

    def read_nodes(self) -> None:
        for node in self.objects(NODE, self.locations, KeyFilter("barrier", "highway")):
            self.ways.add_node((node.id, node.location.y, node.location.x), _tags(node))

    @functools.cached_property
    def drafted_nodes(self) -> dict[int, tuple[float, float]]:
        """An editor gives new nodes negative ids, which osmium's index does not hold."""
        return {node.id: (node.lon, node.lat) for node in self.objects(NODE) if node.id < 0}

    def add_way(self, way: Any, tags: dict[str, str]) -> bool:
        profile = self.profile_of(tuple(p for p in tags.items() if p[0] in rules.RULE_KEYS))
        node_ids = [node.ref for node in way.nodes]
        if profile is None or len(node_ids) < 2:
            return False
        name = tags.get("name") or tags.get("ref", "")
        is_ferry = tags.get("route") == "ferry"
        duration_s = rules.crossing_time_s(tags.get("duration", "")) if is_ferry else None
        self.ways.add(way.id, node_ids, self.lon_lat(way), profile, name, duration_s=duration_s)
        return True

    def lon_lat(self, way: Any) -> Iterable[float]:
        try:
            line = self.wkb.create_linestring(way, osmium.geom.ALL)
        except osmium.InvalidLocationError:
            return itertools.chain.from_iterable(map(self.location, way.nodes))
        return array("d", bytes.fromhex(line)[WKB_HEADER_BYTES:])

    def location(self, node: Any) -> tuple[float, float]:
        if node.location.valid():
            return node.lon, node.lat
        unknown = (math.nan, math.nan)
        return self.drafted_nodes.get(node.ref, unknown) if node.ref < 0 else unknown


def _tags(element: Any) -> dict[str, str]:
    # Stopping by count spares the C++ exception that ends the iterator, which costs more than
    # the tags do.
    return dict(itertools.islice(element.tags, len(element.tags)))


def _restrictions(
    tags: dict[str, str], members: list[tuple[str, int, str]]
) -> Iterator[Restriction]:
    keys = ("restriction:motorcar", "restriction:motor_vehicle", "restriction")
    rule = next((tags[key] for key in keys if key in tags), "")
    exempt = {each.strip() for each in tags.get("except", "").split(";")}
    binding = rule.startswith(("no_", "only_")) and not rule.endswith("_on_red")
    if not binding or exempt & {"motorcar", "motor_vehicle"}:
        return

    def having(kind: str, role: str) -> list[int]:
        return [member[1] for member in members if (member[0], member[2]) == (kind, role)]

    via_ways, via_node = having("w", "via"), next(iter(having("n", "via")), None)
    for source, target in itertools.product(having("w", "from"), having("w", "to")):
        yield Restriction((source, *via_ways, target), via_node, rule.startswith("only_"))
