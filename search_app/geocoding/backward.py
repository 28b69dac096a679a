"""From a position to the house there, or else the street, or else the area."""

from dataclasses import replace

import numpy as np
import shapely

from indexer.addresses.gazetteer import Gazetteer
from indexer.addresses.grid import metres_per_degree, rows_around
from indexer.addresses.tables import (
    COUNTRY,
    FOOTPRINT_UNITS_PER_DEGREE,
    INTERPOLATED,
    LONGEST_SEGMENT_M,
    NONE,
    POSTCODE,
)
from indexer.arrays import Array, ranges
from indexer.records import Position
from indexer.streets.weights import UNITS_PER_DEGREE
from search_app.dataset.snapshot import Snapshot
from search_app.geocoding.asking import nearest_places
from search_app.geocoding.mapped import entry_match, gazetteer_of, house_match, segments_of
from search_app.geocoding.matches import Match, Scope, apart_m, without_repeats
from search_app.geocoding.places import Candidate

FARTHEST_HOUSE_M, FARTHEST_STREET_M = 40, 1_000
# How far from its own point a building is still looked for.
LARGEST_BUILDING_M = 200
# An outline counts as further off by this share of its width, so a point within it can win.
WIDTH_SHARE = 0.05
INTERPOLATED_AS_FURTHER_M = 3
_HAS_AN_ADDRESS = {"exists": {"field": "address"}}


def reverse(snapshot: Snapshot, position: Position, language: str | None) -> Match | None:
    gazetteer, scope = gazetteer_of(snapshot), Scope(bias=position, language=language, limit=1)
    if houses := houses_near(gazetteer, scope, FARTHEST_HOUSE_M):
        return houses[0]
    streets = streets_near(gazetteer, scope, FARTHEST_STREET_M)
    reach_m = FARTHEST_HOUSE_M if streets else FARTHEST_STREET_M
    sources = nearest_places(snapshot, position, reach_m, scope.pool, [_HAS_AN_ADDRESS])
    for place in Candidate.of(snapshot, sources, scope):
        away_m = apart_m(position, place.position)
        if place.written.number and away_m <= FARTHEST_HOUSE_M:
            return place.as_house(distance_m=away_m)
        if place.written.street:
            streets.append(place.as_street(distance_m=away_m))
    return next(iter(streets or areas_round(gazetteer, scope)), None)


def houses_near(gazetteer: Gazetteer, scope: Scope, radius_m: float) -> list[Match]:
    """Nearest to `scope.bias` first, measured to their walls."""
    houses, scale = gazetteer.houses, metres_per_degree(scope.bias.lat)
    rows = rows_around(houses.cell, scope.bias, radius_m + LARGEST_BUILDING_M)
    offsets = (houses.point[rows] / UNITS_PER_DEGREE - scope.bias) * scale
    away_m = np.hypot(*offsets.T)
    cost_m = away_m + INTERPOLATED_AS_FURTHER_M * (houses.carrier[rows] == INTERPOLATED)
    counts = houses.first_corner[rows + 1] - houses.first_corner[rows]
    if len(built := np.flatnonzero((counts > 0) & (away_m < LARGEST_BUILDING_M))):
        owner = np.repeat(np.arange(len(built)), counts[built])
        corners = houses.corner[ranges(houses.first_corner[rows[built]], counts[built])]
        corners = corners / FOOTPRINT_UNITS_PER_DEGREE * scale + offsets[built][owner]
        outlines = shapely.polygons(shapely.linearrings(corners, indices=owner))
        to_wall_m = shapely.distance(outlines, shapely.Point(0, 0))
        as_outline_m = to_wall_m + WIDTH_SHARE * np.sqrt(shapely.area(outlines))
        cost_m[built], away_m[built] = np.minimum(away_m[built], as_outline_m), to_wall_m
    order = np.lexsort((houses.carrier[rows], cost_m))
    nearest = order[away_m[order] <= radius_m][: 1 if scope.limit == 1 else 4 * scope.limit]
    return without_repeats(
        house_match(gazetteer, rows[at], scope.language, distance_m=float(away_m[at]))
        for at in nearest.tolist()
    )[: scope.limit]


def streets_near(gazetteer: Gazetteer, scope: Scope, radius_m: float) -> list[Match]:
    """Each at its point nearest to `scope.bias`, with the areas of that point."""
    rows = rows_around(gazetteer.segments.cell, scope.bias, radius_m + LONGEST_SEGMENT_M)
    points, away_m = _nearest_points(gazetteer, rows, scope.bias)
    order = away_m.argsort(kind="stable")
    order = order[away_m[order] <= radius_m]
    firsts = np.sort(np.unique(gazetteer.segments.street[rows[order]], return_index=True)[1])
    nearest = order[firsts[: scope.limit]]
    localities = gazetteer.localities_at(points[nearest], scope.language)
    return [
        replace(
            entry_match(gazetteer, int(gazetteer.segments.street[rows[at]]), scope.language),
            position=Position(*points[at].tolist()),
            locality=locality,
            distance_m=float(away_m[at]),
        )
        for at, locality in zip(nearest.tolist(), localities, strict=True)
    ]


def areas_round(gazetteer: Gazetteer, scope: Scope) -> list[Match]:
    """Those that hold `scope.bias`, the smallest first, but the postcode last."""
    zone = gazetteer.zones_at(np.array([scope.bias]))[0].tolist()
    return [
        entry_match(gazetteer, area, scope.language, distance_m=0.0)
        for area in (*zone[POSTCODE + 1 : COUNTRY], zone[POSTCODE], zone[COUNTRY])
        if area != NONE
    ]


def nearest_point_of(gazetteer: Gazetteer, match: Match, position: Position) -> Position:
    """On a street, which may be long. For anything else, where it is."""
    if not len(rows := segments_of(gazetteer, match)):
        return match.position
    points, away_m = _nearest_points(gazetteer, rows, position)
    return Position(*points[away_m.argmin()].tolist())


def _nearest_points(gazetteer: Gazetteer, rows: Array, position: Position) -> tuple[Array, Array]:
    """On each of these segments, in degrees, and how far off it is."""
    scale = metres_per_degree(position.lat)
    ends = (gazetteer.segments.ends[rows] / UNITS_PER_DEGREE - position) * scale
    start, along = ends[:, 0], ends[:, 1] - ends[:, 0]
    share = -(start * along).sum(axis=1) / np.maximum((along**2).sum(axis=1), 1e-9)
    nearest = start + share.clip(0, 1)[:, None] * along
    return np.round(nearest / scale + position, 7), np.hypot(*nearest.T)
