"""What a map says about addresses, as it is read."""

import re
from array import array
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely
from osmium.osm import Node, Relation, Way

from indexer import values
from indexer.addresses.numbers import numbers_between
from indexer.addresses.tables import BARE_POINT, BUILDING, INTERPOLATED, TENANT, osm_code
from indexer.arrays import Array
from indexer.osm_files import WKB, Consumer, ShapeList, Tags, lines_of

NUMBER = "addr:housenumber"
SETTLEMENTS = {
    "city", "town", "village", "hamlet", "borough", "suburb", "quarter", "neighbourhood",
}  # fmt: skip
_NAME_KEY = re.compile(
    r"((alt|old|official|short|loc|int|nat|reg)_)?name(_\d|:(left|right|[a-z]{2,3}([-_]\w+)?))?"
)
_NOT_STREETS = {"platform", "bus_stop", "proposed", "elevator", "corridor", "services", "rest_area"}
# The first of these that an object has says what it is.
MAIN_KEYS = (
    "amenity", "shop", "tourism", "leisure", "healthcare", "craft", "office", "club", "historic",
    "railway", "aeroway", "aerialway", "highway", "public_transport", "natural", "man_made",
    "place", "landuse", "building",
)  # fmt: skip
_TENANT_KEYS = ("name", "shop", "amenity", "office", "craft", "tourism")


class Postal(NamedTuple):
    """What an address says besides its number."""

    street: str
    postcode: str
    district: str
    town: str
    state: str


@dataclass
class Outlined:
    """A boundary or a settlement."""

    osm: str
    tags: Tags
    pieces: list[bytes] = field(default_factory=list)  # WKB


class StreetWays:
    """Named ways and squares. There may be millions, so those with equal tags share them."""

    def __init__(self) -> None:
        self.osm = array("q")  # by way: see `osm_code`
        self.tags: list[Tags] = []
        self.lines, self.way_of_line = ShapeList(), array("i")
        self._shared: dict[tuple[tuple[str, str], ...], Tags] = {}

    def add(self, osm: int, tags: Tags, lines: list[bytes]) -> None:
        for line in lines:
            self.lines.add(line)
            self.way_of_line.append(len(self.osm))
        self.osm.append(osm)
        self.tags.append(self._shared.setdefault(tuple(tags.items()), tags))


class Survey(Consumer):
    node_keys = (NUMBER, "name")
    way_keys = (NUMBER, "addr:interpolation", "name", "postal_code")
    relation_types = ("multipolygon", "boundary", "associatedStreet", "street")

    def __init__(self) -> None:
        self.streets = StreetWays()
        self.areas: list[Outlined] = []
        # There may be millions of houses, so their texts are numbered.
        self.postals: dict[Postal, int] = {}
        self.numbers: dict[str, int] = {}
        self._houses = array("q")
        self.main_tags: dict[tuple[str, str], int] = {}
        self.tagged = array("q")  # a map object, then its row of `main_tags`
        self.house_shapes = ShapeList()
        self._relations: list[tuple[int, Tags, list[int]]] = []
        self._associations: list[tuple[str, list[int], list[int]]] = []
        self._interpolations: list[tuple[int, Tags, list[int], list[tuple[float, float]]]] = []

    @property
    def houses(self) -> Array:
        """A row for each: its map object, carrier, number and postal."""
        return np.array(self._houses, np.int64).reshape(-1, 4)

    def node(self, node: Node, tags: Tags) -> None:
        self._note_main_tag(osm_code("n", node.id), tags)
        if (NUMBER in tags or "place" in tags) and node.location.valid():
            self._take("n", node.id, tags, [bytes.fromhex(WKB.create_point(node))])

    def relation(self, relation: Relation, tags: Tags, way_ids: list[int]) -> bool:
        self._note_main_tag(osm_code("r", relation.id), tags)
        if tags["type"] in ("associatedStreet", "street"):
            members = [(each.role, osm_code(each.type, each.ref)) for each in relation.members]
            houses = [code for role, code in members if role in ("house", "address")]
            self._associations.append((tags.get("name", ""), way_ids, houses))
            return False
        if wanted := NUMBER in tags or _is_area(tags) or _is_street(tags):
            self._relations.append((relation.id, tags, way_ids))
        return wanted

    def way(self, way: Way, tags: Tags) -> None:
        self._note_main_tag(osm_code("w", way.id), tags)
        if "addr:interpolation" in tags and NUMBER not in tags:
            nodes = [node for node in way.nodes if node.location.valid()]
            refs = [osm_code("n", node.ref) for node in nodes]
            self._interpolations.append((way.id, tags, refs, [(n.lon, n.lat) for n in nodes]))
        elif NUMBER in tags or _is_street(tags) or (_is_area(tags) and way.is_closed()):
            self._take("w", way.id, tags, self.outline(way))

    def outline(self, way: Way) -> list[bytes]:
        return [bytes.fromhex(each) for each in lines_of(way)]

    def finish(self, outlines: dict[int, list[bytes]]) -> None:
        for id, tags, way_ids in self._relations:
            pieces = [piece for way in dict.fromkeys(way_ids) for piece in outlines.get(way, ())]
            self._take("r", id, tags, pieces)
        houses = self.houses
        order = houses[:, 0].argsort()
        codes = np.r_[houses[order, 0], np.iinfo(np.int64).max]
        rows = np.r_[order, -1]

        def rows_of(wanted: list[int]) -> Array:
            at = codes.searchsorted(wanted)
            return np.where(codes[at] == wanted, rows[at], -1)

        self._associate(rows_of)
        self._interpolate(rows_of)
        self.house_shapes.close()
        self.streets.lines.close()

    def _note_main_tag(self, osm: int, tags: Tags) -> None:
        key = next((key for key in MAIN_KEYS if key in tags), None)
        if key and "name" in tags and not _is_street(tags):
            row = self.main_tags.setdefault((key, tags[key]), len(self.main_tags))
            self.tagged.extend((osm, row))

    def _take(self, kind: str, id: int, tags: Tags, pieces: list[bytes]) -> None:
        if NUMBER in tags and pieces:
            carrier = TENANT if any(key in tags for key in _TENANT_KEYS) else BARE_POINT
            carrier = BUILDING if "building" in tags else carrier
            shape = pieces[0] if len(pieces) == 1 else _longest_ring(pieces)
            self._add_house(osm_code(kind, id), carrier, tags[NUMBER], _postal(tags), shape)
        if _is_street(tags) and pieces:
            kept = names_in(tags) | {key: tags[key] for key in ("highway", "place") if key in tags}
            self.streets.add(osm_code(kind, id), kept, pieces)
        elif _is_area(tags):
            self.areas.append(Outlined(f"{kind}{id}", tags, pieces))

    def _add_house(self, osm: int, carrier: int, number: str, postal: Postal, wkb: bytes) -> None:
        number_row = self.numbers.setdefault(number, len(self.numbers))
        self._houses.extend((osm, carrier, number_row, self._row_of(postal)))
        self.house_shapes.add(wkb)

    def _row_of(self, postal: Postal) -> int:
        return self.postals.setdefault(postal, len(self.postals))

    def _associate(self, rows_of: Callable[[list[int]], Array]) -> None:
        """Gives a house that names no street the one of its relation."""
        postals = list(self.postals)
        wanted = {osm_code("w", id) for _, way_ids, _ in self._associations for id in way_ids}
        ways = zip(self.streets.osm, self.streets.tags, strict=True)
        name_of = {osm: tags["name"] for osm, tags in ways if osm in wanted}
        for name, way_ids, members in self._associations:
            street = next(filter(None, (name_of.get(osm_code("w", id)) for id in way_ids)), name)
            for row in rows_of(members).tolist():
                if row >= 0 and not (postal := postals[self._houses[4 * row + 3]]).street:
                    self._houses[4 * row + 3] = new = self._row_of(postal._replace(street=street))
                    postals[new : new + 1] = [postal._replace(street=street)]

    def _interpolate(self, rows_of: Callable[[list[int]], Array]) -> None:
        houses, postals, numbers = self.houses, list(self.postals), list(self.numbers)
        for id, tags, refs, points in self._interpolations:
            rows, of_way = rows_of(refs), _postal(tags)
            for start, end in pairwise(np.flatnonzero(rows >= 0).tolist()):
                (first, one), (last, other) = houses[rows[[start, end]], 2:].tolist()
                given = zip(of_way, postals[one], postals[other], strict=True)
                postal = Postal(*(a or b or c for a, b, c in given))
                line = shapely.LineString(points[start : end + 1])
                rule = tags["addr:interpolation"]
                for number, share in numbers_between(numbers[first], numbers[last], rule):
                    point = line.interpolate(share, normalized=True).wkb
                    self._add_house(osm_code("w", id), INTERPOLATED, number, postal, point)


def names_in(tags: Tags) -> Tags:
    named = (key for key in tags if "name" in key and _NAME_KEY.fullmatch(key))
    return {key: values.label(tags[key]) for key in named}


def _postal(tags: Tags) -> Postal:
    return Postal(
        tags.get("addr:street") or tags.get("addr:place", ""),
        tags.get("addr:postcode", ""),
        tags.get("addr:suburb", ""),
        tags.get("addr:city", ""),
        tags.get("addr:state") or tags.get("addr:province", ""),
    )


def _is_street(tags: Tags) -> bool:
    is_way = "highway" in tags and tags["highway"] not in _NOT_STREETS
    return (is_way or tags.get("place") == "square") and bool(tags.get("name", "").strip())


def _is_area(tags: Tags) -> bool:
    if tags.get("boundary") == "postal_code":
        return "postal_code" in tags
    is_official = tags.get("boundary") == "administrative" and "admin_level" in tags
    return (is_official or tags.get("place") in SETTLEMENTS) and bool(tags.get("name", "").strip())


def _longest_ring(pieces: list[bytes]) -> bytes:
    lines = shapely.get_parts(
        shapely.line_merge(shapely.multilinestrings(shapely.from_wkb(pieces)))
    )
    return bytes(lines[shapely.length(lines).argmax()].wkb)
