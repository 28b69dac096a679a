"""Ways joined into one street for each name and town, and houses joined to their streets."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely
from scipy.spatial import KDTree

from indexer.addresses.grid import apart_by_group, clusters_of, members_of
from indexer.addresses.survey import Outlined, names_in
from indexer.addresses.tables import LONGEST_SEGMENT_M, NONE, STREET, Entry, pairs
from indexer.addresses.words import loose_key, name_key
from indexer.arrays import Array, owners_of, ranges, starts_of
from indexer.geometry import METRES_PER_DEGREE
from indexer.streets.model import FERRY, Streets
from indexer.streets.weights import UNITS_PER_DEGREE

# Ways with one name that lie further apart are two streets.
GAP_IN_A_TOWN_M, GAP_ELSEWHERE_M = 5_000, 1_500
FARTHEST_HOUSE_M = 1_500
OTHER_NAMES = "other_names"  # the key for those that the map has under no key of their own


@dataclass(frozen=True)
class Pieces:
    """The straight segments of named ways."""

    ends: Array  # [segment, end, lat or lon] in degrees
    way: Array

    @property
    def middles(self) -> Array:
        return np.asarray(self.ends.mean(axis=1))


def ways_of_graph(streets: Streets, known: set[str]) -> list[Outlined]:
    """The graph's named edges, but for those with a `known` name."""
    labels, shapes = streets.labels, streets.shapes
    names = [streets.name(number) for number in range(len(labels.first_byte) - 1)]
    is_new = np.array([bool(name) and name not in known for name in names])
    edges = np.flatnonzero(is_new[labels.name] & (labels.kind & FERRY == 0))
    counts = np.diff(shapes.first_point)[edges]
    points = shapes.point[ranges(shapes.first_point[edges], counts), ::-1] / UNITS_PER_DEGREE
    lines = shapely.to_wkb(shapely.linestrings(points, indices=owners_of(starts_of(counts))))
    tags = [{"name": name, "highway": "road"} for name in names]
    named = zip(labels.name[edges].tolist(), lines, strict=True)
    return [Outlined("", tags[number], [line]) for number, line in named]


def cut_up(ways: Sequence[Outlined]) -> Pieces:
    lines = shapely.from_wkb(np.array([piece for way in ways for piece in way.pieces], object))
    lines = shapely.segmentize(lines, LONGEST_SEGMENT_M / METRES_PER_DEGREE)
    points, line = shapely.get_coordinates(lines, return_index=True)
    # A square that is mapped as a point is a segment of no length.
    is_point = np.bincount(line)[line] == 1
    starts = np.flatnonzero(np.r_[line[:-1] == line[1:], False][: len(line)] | is_point)
    ends = np.stack([points[starts], points[starts + ~is_point[starts]]], axis=1)[:, :, ::-1]
    return Pieces(ends, owners_of(starts_of(len(way.pieces) for way in ways))[line[starts]])


def join_ways(ways: Sequence[Outlined], pieces: Pieces, towns: Array) -> tuple[list[Entry], Array]:
    """The streets, and each segment's. `towns` holds each segment's town, if that is sure."""
    # A way that runs along a town's edge must not be shared out between two streets.
    middle_of_way = pieces.way.searchsorted(pieces.way) + pieces.way.searchsorted(
        pieces.way, "right"
    )
    towns = towns[(middle_of_way - 1) // 2]
    names = _numbered([name_key(way.tags["name"]) for way in ways], {})[pieces.way]
    groups = np.unique(names * (towns.max(initial=0) + 2) + towns, return_inverse=True)[1]
    streets, middles = np.zeros(len(groups), np.int64), pieces.middles
    for rows, gap_m in ((towns != NONE, GAP_IN_A_TOWN_M), (towns == NONE, GAP_ELSEWHERE_M)):
        streets[rows] = clusters_of(middles[rows], groups[rows], gap_m) + streets.max(initial=0) + 1
    streets = np.unique(streets, return_inverse=True)[1]
    members = (Counter(pieces.way[rows].tolist()).most_common() for rows in members_of(streets))
    return [_street([ways[way] for way, _ in each]) for each in members], streets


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
    segments = members_of(spots.way)
    known = [(key, segments[street]) for street, its in enumerate(keys) for key in its]
    if not known:
        return np.full(len(houses), NONE)
    rows = np.concatenate([each for _, each in known])
    groups = np.repeat([key for key, _ in known], [len(each) for _, each in known])
    _, nearest = KDTree(apart_by_group(spots.middles[rows], groups)).query(
        apart_by_group(houses, wanted), distance_upper_bound=FARTHEST_HOUSE_M
    )
    return np.asarray(np.r_[spots.way[rows], NONE][nearest])


def _numbered(keys: Sequence[str], numbering: dict[str, int]) -> Array:
    return np.array([numbering.setdefault(key, len(numbering)) for key in keys], np.int64)


def _street(ways: Sequence[Outlined]) -> Entry:
    """Named as its longest way is. Whatever else any way is called is kept too."""
    names: dict[str, str] = {}
    others: dict[str, None] = {}
    for way in ways:
        for key, name in names_in(way.tags).items():
            if names.setdefault(key, name) != name:
                others[name] = None
    if others:
        names[OTHER_NAMES] = ";".join(others)
    key = "highway" if "highway" in ways[0].tags else "place"
    return Entry(STREET, names, ways[0].osm, (key, ways[0].tags[key]))
