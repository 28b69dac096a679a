"""Ways joined into one street for each name and town, and houses joined to their streets."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self

import numpy as np
import shapely
from scipy.spatial import KDTree

from indexer.addresses.grid import apart_by_group, clusters_of, members_of
from indexer.addresses.survey import StreetWays, names_in
from indexer.addresses.tables import LONGEST_SEGMENT_M, NONE, STREET, Entry, osm_id, pairs
from indexer.addresses.words import loose_key, name_key
from indexer.arrays import Array, owners_of, ranges, starts_of
from indexer.geometry import METRES_PER_DEGREE
from indexer.osm_files import Tags
from indexer.progress import Advance
from indexer.streets.model import FERRY, Streets
from indexer.streets.weights import UNITS_PER_DEGREE

# Ways with one name that lie further apart are two streets.
GAP_IN_A_TOWN_M, GAP_ELSEWHERE_M = 5_000, 1_500
FARTHEST_HOUSE_M = 1_500
SEGMENTS_AT_ONCE = 1_000_000  # More are dealt into parts by name, to bound the memory.
OTHER_NAMES = "other_names"  # the key for those that the map has under no key of their own
NOT_ON_THE_MAP = 3  # the code of no map object


@dataclass(frozen=True)
class Pieces:
    """The straight segments of named ways."""

    ends: Array  # [segment, end, lat or lon] in degrees
    way: Array

    @property
    def middles(self) -> Array:
        return np.asarray(self.ends.mean(axis=1))


def ways_of_graph(streets: Streets, known: set[str]) -> StreetWays:
    """The graph's named edges, but for those with a `known` name."""
    labels, shapes = streets.labels, streets.shapes
    names = [streets.name(number) for number in range(len(labels.first_byte) - 1)]
    is_new = np.array([bool(name) and name not in known for name in names])
    edges = np.flatnonzero(is_new[labels.name] & (labels.kind & FERRY == 0))
    counts = np.diff(shapes.first_point)[edges]
    points = shapes.point[ranges(shapes.first_point[edges], counts), ::-1] / UNITS_PER_DEGREE
    lines = shapely.to_wkb(shapely.linestrings(points, indices=owners_of(starts_of(counts))))
    tags = [{"name": name, "highway": "road"} for name in names]
    ways = StreetWays()
    for number, line in zip(labels.name[edges].tolist(), lines, strict=True):
        ways.add(NOT_ON_THE_MAP, tags[number], [line])
    return ways


@dataclass(frozen=True)
class NamedWays:
    osm: Array
    tags: list[Tags]
    pieces: Pieces

    @classmethod
    def of(cls, sources: Sequence[StreetWays], advance: Advance) -> Self:
        """Of a way that several maps hold, the last is taken."""
        osm = np.concatenate([np.zeros(0, np.int64), *(each.osm for each in sources)])
        is_taken = osm == NOT_ON_THE_MAP
        is_taken[len(osm) - 1 - np.unique(osm[::-1], return_index=True)[1]] = True
        ends, ways, first = [np.zeros((0, 2, 2))], [np.zeros(0, np.int32)], 0
        for source in sources:
            for rows, lines in source.lines.in_batches():
                way = first + np.asarray(source.way_of_line[rows])
                its_ends, line = _cut_up(lines[is_taken[way]])
                ends.append(its_ends)
                ways.append(way[is_taken[way]][line])
                advance(1)
            first += len(source.osm)
        tags = [each for source in sources for each in source.tags]
        return cls(osm, tags, Pieces(np.concatenate(ends), np.concatenate(ways)))


def _cut_up(lines: Array) -> tuple[Array, Array]:
    """The ends of the lines' segments, and each one's line."""
    lines = shapely.segmentize(lines, LONGEST_SEGMENT_M / METRES_PER_DEGREE)
    points, line = shapely.get_coordinates(lines, return_index=True)
    # A square that is mapped as a point is a segment of no length.
    is_point = np.bincount(line)[line] == 1
    starts = np.flatnonzero(np.r_[line[:-1] == line[1:], False][: len(line)] | is_point)
    ends = np.stack([points[starts], points[starts + ~is_point[starts]]], axis=1)[:, :, ::-1]
    return ends, line[starts]


def join_ways(ways: NamedWays, towns: Array, advance: Advance) -> tuple[list[Entry], Array]:
    """The streets, and each segment's. `towns` holds each segment's town, if that is sure."""
    streets, way = _streets_of_segments(ways, towns), ways.pieces.way
    entries = []
    for rows in members_of(streets):
        entries.append(_street(ways, [w for w, _ in Counter(way[rows].tolist()).most_common()]))
        advance(1)
    return entries, streets


def _streets_of_segments(ways: NamedWays, towns: Array) -> Array:
    way = ways.pieces.way
    # A way that runs along a town's edge must not be shared out between two streets.
    towns = towns[(way.searchsorted(way) + way.searchsorted(way, "right") - 1) // 2]
    names = _numbered([name_key(tags["name"]) for tags in ways.tags], {})[way]
    streets, count = np.zeros(len(way), np.int32), 0
    parts = len(way) // SEGMENTS_AT_ONCE + 1
    for part in (np.flatnonzero(names % parts == each) for each in range(parts)):
        its_towns, middles = towns[part], ways.pieces.ends[part].mean(axis=1)
        groups = np.unique(pairs(names[part], its_towns + 1), return_inverse=True)[1]
        for rows, gap_m in (
            (its_towns != NONE, GAP_IN_A_TOWN_M),
            (its_towns == NONE, GAP_ELSEWHERE_M),
        ):
            clusters = clusters_of(middles[rows], groups[rows], gap_m)
            streets[part[rows]] = count + clusters
            count += clusters.max(initial=-1) + 1
    return streets


def streets_of_houses(
    houses: Array, names: Sequence[str], name_rows: Array, streets: list[Entry], spots: Pieces
) -> Array:
    """Each house's street: the nearest with that name. Adds to `streets` those that have no way.

    `spots.way` holds each segment's street.
    """
    found = np.full(len(houses), NONE, np.int64)
    # A street's own name comes before another's old name, and that before a looser spelling.
    for key_of, count in ((name_key, 1), (name_key, None), (loose_key, None)):
        if len(lost := np.flatnonzero(found == NONE)):
            numbering: dict[str, int] = {}
            wanted = _numbered([key_of(name) for name in names], numbering)[name_rows]
            keys = [{*map(key_of, each.all_names()[:count])} & numbering.keys() for each in streets]
            numbers = [[numbering[key] for key in each] for each in keys]
            found[lost] = _nearest_street(houses[lost], wanted[lost], numbers, spots)
    for pair in np.unique(pairs(found, name_rows)[found != NONE]).tolist():
        street, name = streets[pair >> 32], names[pair & 0xFFFFFFFF]
        if name not in street.all_names():
            others = ";".join(filter(None, (street.names.get(OTHER_NAMES), name)))
            streets[pair >> 32] = replace(street, names={**street.names, OTHER_NAMES: others})
    lost = np.flatnonzero(found == NONE)
    groups = _numbered([loose_key(name) for name in names], {})[name_rows[lost]]
    for members in members_of(clusters_of(houses[lost], groups, GAP_ELSEWHERE_M)):
        found[lost[members]] = len(streets)
        name = names[name_rows[lost[members[0]]]]
        streets.append(Entry(STREET, {"name": name}, tag=("highway", "road")))
    return found


def _nearest_street(houses: Array, wanted: Array, keys: list[list[int]], spots: Pieces) -> Array:
    """For each house, of the streets that have the key it wants. NONE if there is none near."""
    street, key = (
        np.repeat(np.arange(len(keys)), list(map(len, keys))),
        np.fromiter(chain(*keys), int),
    )
    by_street, first = spots.way.argsort(kind="stable"), starts_of(np.bincount(spots.way))
    found, parts = np.full(len(houses), NONE), len(spots.way) // SEGMENTS_AT_ONCE + 1
    for part in range(parts):
        asking, known = wanted % parts == part, key % parts == part
        if not (asking.any() and known.any()):
            continue
        counts = np.diff(first)[street[known]]
        rows = by_street[ranges(first[street[known]], counts)]
        points = apart_by_group(spots.ends[rows].mean(axis=1), np.repeat(key[known], counts))
        _, nearest = KDTree(points).query(
            apart_by_group(houses[asking], wanted[asking]), distance_upper_bound=FARTHEST_HOUSE_M
        )
        found[asking] = np.r_[spots.way[rows], NONE][nearest]
    return found


def _numbered(keys: Sequence[str], numbering: dict[str, int]) -> Array:
    return np.array([numbering.setdefault(key, len(numbering)) for key in keys], np.int64)


def _street(ways: NamedWays, rows: Sequence[int]) -> Entry:
    """Named as its longest way is. Whatever else any way is called is kept too."""
    names: dict[str, str] = {}
    others: dict[str, None] = {}
    for tags in {id(ways.tags[row]): ways.tags[row] for row in rows}.values():
        for key, name in names_in(tags).items():
            if names.setdefault(key, name) != name:
                others[name] = None
    if others:
        names[OTHER_NAMES] = ";".join(others)
    osm, tags = int(ways.osm[rows[0]]), ways.tags[rows[0]]
    key = "highway" if "highway" in tags else "place"
    return Entry(STREET, names, "" if osm == NOT_ON_THE_MAP else osm_id(osm), (key, tags[key]))
