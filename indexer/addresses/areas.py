"""Postcodes, districts, towns and what lies above them, from all that a map says of them.

An area may be a boundary, a settlement's point, a name in its houses' addresses, or all three.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import shapely

from indexer import values
from indexer.addresses import tables
from indexer.addresses.area_list import Area, AreaList
from indexer.addresses.clipped import inside_of, is_whole, near_lines, polygons_of
from indexer.addresses.country_areas import add_countries
from indexer.addresses.grid import metres_per_degree
from indexer.addresses.nations import state_names, town_level
from indexer.addresses.said import NAMED_LEVELS, said_by
from indexer.addresses.survey import Outlined, Postal, names_in
from indexer.addresses.tables import (
    CLIPPED,
    COUNTRY,
    COUNTY,
    DISTRICT,
    GUESSED,
    MAPPED,
    NEIGHBOURHOOD,
    NONE,
    POSTCODE,
    STATE,
    TOWN,
    UNKNOWN,
    Entry,
)
from indexer.addresses.words import name_key
from indexer.arrays import Array
from indexer.basemap.outlines import area_within
from indexer.countries import country_of
from indexer.geometry import straight_line_m

# The level of each kind of settlement, and how far from its point it is taken to reach.
SETTLEMENT = {
    "city": (TOWN, 12_000), "town": (TOWN, 4_000), "village": (TOWN, 1_500),
    "hamlet": (NEIGHBOURHOOD, 500), "borough": (DISTRICT, 3_000), "suburb": (DISTRICT, 1_500),
    "quarter": (NEIGHBOURHOOD, 700), "neighbourhood": (NEIGHBOURHOOD, 400),
}  # fmt: skip
MARGIN_DEGREES = 0.001
# Few houses name their state, and it reaches far beyond those that do.
STATE_MARGIN_DEGREES = 0.2
# From its boundary. A town that a country's extract cuts through must not spread over all of it.
FARTHEST_IN_A_TOWN_DEGREES = 0.5


class Areas(AreaList):
    """`houses` are positions and `postal_rows` their rows of `postals`. `seen` is all positions."""

    def __init__(
        self,
        mapped: Sequence[Outlined],
        houses: Array,
        postals: Sequence[Postal],
        postal_rows: Array,
        seen: Array,
    ) -> None:
        super().__init__()
        self._houses, self._said = houses, said_by(houses, postals, postal_rows)
        drawn = shapely.from_wkb([piece for each in mapped for piece in each.pieces])
        extent = seen[:, ::-1] if len(seen) else shapely.get_coordinates(drawn)
        if not len(extent):
            self.of_houses = self.zones_at(houses)
            return
        low, high = extent.min(axis=0) - MARGIN_DEGREES, extent.max(axis=0) + MARGIN_DEGREES
        self._frame = shapely.box(*low, *high)
        settlements = [each for each in mapped if each.osm.startswith("n")]
        self._points: dict[str, list[tuple[str, shapely.Point]]] = defaultdict(list)
        for each in settlements:
            point = shapely.from_wkb(each.pieces[0])
            self._points[name_key(each.tags["name"])].append((each.tags.get("place", ""), point))
        points = (each for namesakes in self._points.values() for each in namesakes)
        self._centres = shapely.STRtree([at for kind, at in points if kind in ("city", "town")])
        # Of a town and a county with one name, the town must be met first.
        for each in sorted(mapped, key=lambda each: -_admin_level(each)):
            if not each.osm.startswith("n"):
                self._add_boundary(each)
        towns = shapely.STRtree([a.shape for a in self.found if a.entry.level == TOWN])
        for each in settlements:
            self._add_settlement(each, towns)
        self.of_houses = self._zones_of_houses()
        add_countries(self, seen)
        geometric = self.zones_at(houses)
        self.of_houses = np.where(self.of_houses == NONE, geometric, self.of_houses)

    def _add_boundary(self, mapped: Outlined) -> None:
        tags, lines = mapped.tags, shapely.from_wkb(mapped.pieces)
        is_postal = tags.get("boundary") == "postal_code"
        names = {"name": values.label(tags["postal_code"])} if is_postal else names_in(tags)
        key = name_key(names["name"])
        houses = [rows for part in NAMED_LEVELS for _, rows in self._said.get((part, key), ())]
        points = shapely.get_coordinates([point for _, point in self._points.get(key, ())])
        if not len(lines):
            certainty, shape = UNKNOWN, shapely.Polygon()
        elif is_whole(lines):
            certainty, shape = MAPPED, polygons_of(area_within(list(lines)))
        else:
            witnesses = np.vstack([points, *(self._houses[rows, ::-1] for rows in houses)])
            certainty, shape = CLIPPED, inside_of(lines, self._frame, witnesses)
        level = POSTCODE if is_postal else self._level_of(mapped, key, shape)
        if certainty == CLIPPED and level <= TOWN:
            shape = near_lines(shape, lines, FARTHEST_IN_A_TOWN_DEGREES)
        if self.namesake(names["name"], (level,), shape) is not None and shape.is_empty:
            return
        kind = "boundary" if "boundary" in tags else "place"
        code = tags.get("ISO3166-1") or tags.get("ISO3166-1:alpha2") or tags.get("ISO3166-2", "")
        codes = (code.rpartition("-")[2],) if code and level >= STATE else ()
        entry = Entry(level, names, mapped.osm, (kind, tags[kind]), codes)
        self.add(Area(entry, UNKNOWN if shape.is_empty else certainty, shape))

    def _level_of(self, mapped: Outlined, key: str, shape: shapely.Geometry) -> int:
        place, admin_level = mapped.tags.get("place", ""), _admin_level(mapped)
        if not admin_level:
            return SETTLEMENT.get(place, (DISTRICT,))[0]
        inner = self._frame.centroid if shape.is_empty else shape.representative_point()
        below_town = admin_level - town_level(country_of(inner.y, inner.x))
        if below_town >= 0:
            return (TOWN, DISTRICT, NEIGHBOURHOOD)[min(below_town, 2)]
        if admin_level <= 2:
            return COUNTRY
        # A city may be a county or a state of its own.
        kinds = {place, *(kind for kind, _ in self._points.get(key, ()))}
        is_city = ("town", key) in self._said or not kinds.isdisjoint(("city", "town"))
        if is_city and self.namesake(mapped.tags["name"], (TOWN,), inner) is None:
            return TOWN
        return STATE if admin_level <= 4 else COUNTY

    def _add_settlement(self, mapped: Outlined, towns: shapely.STRtree) -> None:
        if (kind := mapped.tags.get("place", "")) not in SETTLEMENT:
            return
        point, names = shapely.from_wkb(mapped.pieces[0]), names_in(mapped.tags)
        level, reach_m = SETTLEMENT[kind]
        circle = _circle(point, reach_m)
        if level < TOWN:
            circle = self._without_town_centres(circle, point, reach_m)
        levels = (TOWN, DISTRICT) if level == TOWN else (DISTRICT, NEIGHBOURHOOD)
        # Where two languages are spoken, the point and the boundary may each use another.
        rows = (self.namesake(each, levels, point) for each in Entry(level, names).all_names())
        row = next((each for each in rows if each is not None), None)
        if row is not None and (area := self.found[row]).centre is None:
            if area.certainty == UNKNOWN:
                area.shape, area.certainty = circle, GUESSED
            if area.shape.intersects(point):
                area.entry = replace(area.entry, names=_with_names_of(area.entry, names))
                area.centre = point
                return
        if level == TOWN and kind != "city" and len(towns.query(point, "within")):
            level = DISTRICT
        self.add(Area(Entry(level, names, mapped.osm, ("place", kind)), GUESSED, circle, point))

    def _without_town_centres(
        self, circle: shapely.Geometry, suburb: shapely.Point, reach_m: float
    ) -> shapely.Geometry:
        """A centre seldom has a point of its own, and is no part of the suburb beside it."""
        for centre in self._centres.geometries[self._centres.query(_circle(suburb, 2 * reach_m))]:
            apart_m = float(straight_line_m(suburb.y, suburb.x, centre.y, centre.x))
            if apart_m > reach_m / 2:
                circle = circle.difference(_circle(centre, apart_m / 2))
        return circle

    def _zones_of_houses(self) -> Array:
        """The areas that houses name. One that is not on the map is drawn round its houses."""
        zones = np.full((len(self._houses), tables.LEVELS), NONE, np.int32)
        for (part, _), clusters in self._said.items():
            for name, rows in clusters:
                hull = shapely.linestrings(self._houses[np.r_[rows, rows[0]], ::-1]).convex_hull
                levels = NAMED_LEVELS[part]
                if (row := self.namesake(name, levels, hull)) is None:
                    country = country_of(*self._houses[rows[0]])
                    codes = tuple(state_names(name, country) if part == "state" else ())
                    entry = Entry(levels[0], {"name": name}, "", ("place", _PLACE_OF[part]), codes)
                    row = self.add(Area(entry, UNKNOWN, shapely.Polygon()))
                if (area := self.found[row]).certainty == UNKNOWN:
                    margin = STATE_MARGIN_DEGREES if part == "state" else MARGIN_DEGREES
                    area.shape, area.certainty = hull.buffer(margin, 2), GUESSED
                    area.centre = shapely.Point(np.median(self._houses[rows, ::-1], axis=0))
                zones[rows, area.entry.level] = row
        return zones


_UNIT_CIRCLE = shapely.Point(0, 0).buffer(1, 8)
_PLACE_OF = {"postcode": "postcode", "district": "suburb", "town": "town", "state": "state"}


def _circle(centre: shapely.Point, radius_m: float) -> shapely.Geometry:
    radii = radius_m / metres_per_degree(centre.y)[::-1]
    return shapely.transform(_UNIT_CIRCLE, lambda each: each * radii + (centre.x, centre.y))


def _with_names_of(entry: Entry, more: Mapping[str, str]) -> dict[str, str]:
    own_name = {} if more["name"] in entry.all_names() else {"point_name": more["name"]}
    return {**more, **own_name, **entry.names}


def _admin_level(mapped: Outlined) -> int:
    level = mapped.tags.get("admin_level", "")
    return int(level) if level.isdecimal() and len(level) < 3 else 0
