"""Reads an OpenStreetMap file for any number of consumers at once.

It takes two passes, since relations say which ways they need and not every file has its nodes
first. osmium drops what no consumer wants before Python sees it.
"""

from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
import osmium
import shapely
from osmium.filter import IdFilter, InvertFilter, KeyFilter, TagFilter
from osmium.osm import NODE, RELATION, WAY, Node, Relation, Way

from indexer.arrays import Array, batches
from indexer.errors import InputError
from indexer.progress import Advance, counted, unheard
from indexer.spilling import release, spilled

Tags = dict[str, str]
WKB = osmium.geom.WKBFactory()
SHAPES_AT_ONCE = 100_000


class ShapeList:
    """Shapes that wait while the rest is built. There may be millions, so they lie end to end."""

    def __init__(self) -> None:
        self._wkb: Any = bytearray()
        self._ends = array("q", [0])

    def __len__(self) -> int:
        return len(self._ends) - 1

    def add(self, wkb: bytes) -> None:
        self._wkb += wkb
        self._ends.append(len(self._wkb))

    def close(self) -> None:
        """No more will be added, so they may wait on disk."""
        self._wkb = spilled(np.frombuffer(self._wkb, np.uint8), None)

    def at(self, rows: Iterable[int]) -> Array:
        wkb, ends = memoryview(self._wkb), self._ends
        each = np.array([bytes(wkb[ends[row] : ends[row + 1]]) for row in rows], object)
        release(self._wkb)
        return np.asarray(shapely.from_wkb(each))

    def in_batches(self) -> Iterator[tuple[slice, Array]]:
        for rows in batches(len(self), SHAPES_AT_ONCE):
            yield rows, self.at(range(rows.start, rows.stop))


class Consumer:
    """Is shown nodes and relations, then ways. An object lasts only until the call returns."""

    node_keys: Sequence[str] = ()
    way_keys: Sequence[str] = ()
    relation_types: Sequence[str] = ()
    complaint = "not a readable OpenStreetMap file"

    def node(self, node: Node, tags: Tags) -> None: ...
    def way(self, way: Way, tags: Tags) -> None: ...

    def relation(self, relation: Relation, tags: Tags, way_ids: list[int]) -> bool:
        """Says whether the relation's ways are needed."""
        return False

    def outline(self, way: Way) -> Any:
        """What to keep of such a way."""

    def finish(self, outlines: dict[int, Any]) -> None:
        """Gets what was kept, by way id and in the file's order."""


C = TypeVar("C", bound=Consumer)


class SharedPasses:
    """Whoever reads a file first also feeds the consumers that are planned for it."""

    def __init__(self, planned: Mapping[type[Consumer], Sequence[Path]]) -> None:
        self._planned = {(path.resolve(), kind) for kind in planned for path in planned[kind]}
        self._fed: dict[tuple[Path, type[Consumer]], Any] = {}

    def read(self, path: Path, consumer: C, advance: Advance = unheard) -> C:
        """Returns `consumer`, fed with the file, or the one of its class that was fed earlier."""
        ours = (path.resolve(), type(consumer))
        if ours not in self._fed:
            others = {key: key[1]() for key in self._planned - {ours} if key[0] == ours[0]}
            self._planned -= {ours, *others}
            try:
                _feed(path, [consumer, *others.values()], advance)
            except (RuntimeError, ValueError, osmium.InvalidLocationError) as error:
                raise InputError(f"{path} is {consumer.complaint} ({error}).") from error
            self._fed |= others
        return cast(C, self._fed.pop(ours, consumer))


UNSHARED = SharedPasses({})


def _feed(path: Path, consumers: list[Consumer], advance: Advance) -> None:
    locations = osmium.NodeLocationsForWays(osmium.index.create_map("flex_mem"))
    locations.ignore_errors()
    # A filter must be given something to look for, even when nothing is wanted.
    nodes = KeyFilter("", *{key for each in consumers for key in each.node_keys})
    ways = KeyFilter("", *{key for each in consumers for key in each.way_keys})
    types = TagFilter(("", ""), *{("type", t) for each in consumers for t in each.relation_types})
    nodes.enable_for(NODE)
    types.enable_for(RELATION)
    members: dict[Consumer, set[int]] = {each: set() for each in consumers}
    for found, tags in counted(
        read_objects(path, NODE | RELATION, locations, nodes, types), advance
    ):
        for each in consumers:
            if found.is_node():
                if not tags.keys().isdisjoint(each.node_keys):
                    each.node(found, tags)
            elif tags.get("type") in each.relation_types:
                way_ids = [m.ref for m in found.members if m.type == "w" and m.ref > 0]
                if each.relation(found, tags, way_ids):
                    members[each].update(way_ids)
    # A chain of filters means "and", so "has a key or is a member" is said as "not neither".
    is_member = IdFilter(chain(*members.values()))
    neither = InvertFilter(ways), InvertFilter(is_member)
    outlines: dict[Consumer, dict[int, Any]] = {each: {} for each in consumers}
    for way, tags in counted(read_objects(path, WAY, InvertFilter(*neither), locations), advance):
        for each, member_ids in members.items():
            if not tags.keys().isdisjoint(each.way_keys):
                each.way(way, tags)
            if way.id in member_ids:
                outlines[each][way.id] = each.outline(way)
    for each in consumers:
        each.finish(outlines[each])


def lines_of(way: Way) -> list[str]:
    """The way as a line in hex WKB, or as several where the extract lacks some of its nodes."""
    try:
        return [WKB.create_linestring(way)]
    except (osmium.InvalidLocationError, RuntimeError):
        runs = (
            [(node.lon, node.lat) for node in run]
            for located, run in groupby(way.nodes, lambda node: node.location.valid())
            if located
        )
        return [shapely.LineString(run).wkb_hex for run in runs if len(set(run)) > 1]


def read_objects(path: Path, entities: Any, *handlers: Any) -> Iterator[tuple[Any, Tags]]:
    """One pass: the nodes, ways or relations that osmium's `handlers` let by, with their tags."""
    # The library knows endings in lower case only.
    endings = [each for each in path.name.lower().split(".")[1:] if each in ("pbf", "gz", "bz2")]
    file = osmium.io.File(path, "pbf" if "pbf" in endings else ".".join(["osm", *endings]))
    with osmium.io.Reader(file, entities) as reader:
        for found in osmium.OsmFileIterator(reader, *handlers):
            # Stopping by count spares the C++ exception that ends the tags, which is slow.
            yield found, dict(islice(found.tags, len(found.tags)))
