"""Streets, barriers and turn restrictions from an OpenStreetMap file."""

import functools
import itertools
import math
from array import array
from collections.abc import Iterator, Sequence
from pathlib import Path

import osmium
from osmium.osm import NODE, Node, NodeRef, Relation, Way

from indexer.osm_files import WKB, Consumer, Tags, read_objects
from indexer.records import Mode
from indexer.streets import rules
from indexer.streets.access import ACCESS_KEYS, values_of
from indexer.streets.quantities import crossing_time_s
from indexer.streets.ways import Restriction, Ways

WKB_HEADER_BYTES = 9
NAME_KEYS = ("name", "street:name", "is_sidepath:of:name")
# The kinds of vehicle that each mode is, the most specific first.
VEHICLES: dict[Mode, tuple[str, ...]] = {m: ACCESS_KEYS[m][:-1] for m in ("bike", "drive")}
RESTRICTION_KEYS = {
    mode: (*(f"restriction:{each}" for each in kinds), "restriction")
    for mode, kinds in VEHICLES.items()
}

_Line = tuple[list[int], Sequence[float]]  # node ids, and their lon and lat in turn


class StreetReader(Consumer):
    """Adds what the file at `path` holds to `ways`."""

    node_keys = ("barrier", "highway")
    way_keys = ("highway", "route", "railway", "man_made", "place")
    relation_types = ("multipolygon", *{*RESTRICTION_KEYS["bike"], *RESTRICTION_KEYS["drive"]})

    def __init__(self, path: Path, ways: Ways) -> None:
        self._path, self._ways = path, ways
        self._profile_of = functools.cache(lambda pairs: rules.way_profile(dict(pairs)))
        self._squares: dict[int, Tags] = {}  # an outline's way: its square's tags

    def node(self, node: Node, tags: Tags) -> None:
        self._ways.add_node((node.id, node.location.y, node.location.x), tags)

    def relation(self, relation: Relation, tags: Tags, way_ids: list[int]) -> bool:
        if tags["type"] != "multipolygon":
            for mode in VEHICLES:
                self._ways.restrictions.extend(_restrictions(relation, tags, mode))
        elif tags.get("highway") in ("pedestrian", "footway") or tags.get("place") == "square":
            self._squares |= dict.fromkeys(way_ids, tags | {"area": "yes"})
            return True
        return False

    def way(self, way: Way, tags: Tags) -> None:
        if self._add(way.id, tags, self.outline(way)):
            self._squares.pop(way.id, None)

    def outline(self, way: Way) -> _Line:
        node_ids = [node.ref for node in way.nodes]
        try:
            line = WKB.create_linestring(way, osmium.geom.ALL)
        except (osmium.InvalidLocationError, RuntimeError):  # clipped, or a single node
            return node_ids, [degrees for node in way.nodes for degrees in self._location(node)]
        return node_ids, array("d", bytes.fromhex(line)[WKB_HEADER_BYTES:])

    def finish(self, outlines: dict[int, _Line]) -> None:
        for way_id, line in outlines.items():
            if way_id in self._squares:
                self._add(way_id, self._squares[way_id], line)

    def _add(self, way_id: int, tags: Tags, line: _Line) -> bool:
        profile = self._profile_of(tuple(p for p in tags.items() if p[0] in rules.RULE_KEYS))
        if profile is None or len(line[0]) < 2:
            return False
        # A road's number can be said like a name. That of a platform or a gate cannot.
        number = tags.get("ref", "") if any(profile.drive) or "route" in tags else ""
        name = next(filter(None, map(tags.get, NAME_KEYS)), number)
        # A duration is that of the whole crossing, so it says nothing of a clipped one.
        is_whole_ferry = tags.get("route") == "ferry" and not any(map(math.isnan, line[1]))
        duration_s = crossing_time_s(tags.get("duration", "")) if is_whole_ferry else None
        self._ways.add(way_id, *line, profile, name, duration_s=duration_s)
        return True

    def _location(self, node: NodeRef) -> tuple[float, float]:
        if node.location.valid():
            return node.lon, node.lat
        unknown = (math.nan, math.nan)
        return self._drafted_nodes.get(node.ref, unknown) if node.ref < 0 else unknown

    @functools.cached_property
    def _drafted_nodes(self) -> dict[int, tuple[float, float]]:
        """An editor gives new nodes negative ids, which osmium's index does not hold."""
        return {n.id: (n.lon, n.lat) for n, _ in read_objects(self._path, NODE) if n.id < 0}


def _restrictions(relation: Relation, tags: Tags, mode: Mode) -> Iterator[Restriction]:
    keys = RESTRICTION_KEYS[mode]
    rule = next((tags[key] for key in keys if key in tags), "")
    binding = rule.startswith(("no_", "only_")) and not rule.endswith("_on_red")
    exempt = values_of(tags.get("except", "").replace(",", ";"))
    if not binding or tags["type"] not in keys or exempt.intersection(VEHICLES[mode]):
        return

    def having(kind: str, role: str) -> list[int]:
        return [each.ref for each in relation.members if (each.type, each.role) == (kind, role)]

    via_ways, via_node = having("w", "via"), next(iter(having("n", "via")), None)
    for source, target in itertools.product(having("w", "from"), having("w", "to")):
        yield Restriction((source, *via_ways, target), via_node, rule.startswith("only_"), mode)
