"""The houses of several surveys as one table, and their numbers as keys."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import shapely

from indexer import values
from indexer.addresses.grid import cells_of, in_units
from indexer.addresses.numbers import codes_of
from indexer.addresses.survey import Postal, Survey
from indexer.addresses.tables import (
    FOOTPRINT_UNITS_PER_DEGREE,
    INTERPOLATED,
    Houses,
    Numbers,
    pairs,
)
from indexer.addresses.words import name_key
from indexer.arrays import Array, owners_of, ranges, starts_of

_FARTHEST_CORNER = np.iinfo(np.int16).max


@dataclass(frozen=True)
class SurveyedHouses:
    """Those that name a street, in the order of their cells."""

    degrees: Array
    osm: Array
    carrier: Array
    number: Array  # a row of `numbers`
    postal: Array  # a row of `postals`
    first_corner: Array
    corner: Array
    numbers: list[str]
    postals: list[Postal]

    @classmethod
    def of(cls, surveys: Sequence[Survey]) -> Self:
        numbers: list[str] = []
        postals: list[Postal] = []
        tables = [np.zeros((0, 4), np.int64)]
        for survey in surveys:
            tables.append(survey.houses + np.array([0, 0, len(numbers), len(postals)]))
            numbers += map(values.label, survey.numbers)
            postals += (each._replace(street=values.label(each.street)) for each in survey.postals)
        located = [
            _located(shapes) for each in surveys for _, shapes in each.house_shapes.in_batches()
        ]
        nothing = _located(np.zeros(0, object))
        degrees, counts, corners = map(np.concatenate, zip(nothing, *located, strict=True))
        osm, carrier, number, postal = np.concatenate(tables).T
        has_street = np.array([bool(name_key(each.street)) for each in postals], bool)
        has_number = np.array([bool(name_key(each)) for each in numbers], bool)
        rows = np.flatnonzero(has_street[postal] & has_number[number])
        rows = rows[cells_of(degrees[rows]).argsort(kind="stable")]
        corners = corners[ranges(starts_of(counts)[rows], counts[rows])]
        columns = degrees[rows], osm[rows], carrier[rows], number[rows], postal[rows]
        return cls(*columns, starts_of(counts[rows]), corners, numbers, postals)

    def table(self, streets: Array, zones: Array) -> Houses:
        return Houses(
            cell=cells_of(self.degrees),
            point=in_units(self.degrees),
            street=streets.astype(np.int32),
            number=self.number.astype(np.int32),
            zone=zones.astype(np.int32),
            carrier=self.carrier.astype(np.uint8),
            osm=self.osm,
            first_corner=self.first_corner,
            corner=self.corner,
        )

    def keys(self, streets: Array) -> Numbers:
        """Under one key, the house that best stands for the address comes first."""
        codes = [codes_of(number) for number in self.numbers]
        first_code = starts_of(map(len, codes))
        counts = np.diff(first_code)[self.number]
        house, rows = owners_of(starts_of(counts)), ranges(first_code[self.number], counts)
        all_codes = np.array([code for each in codes for code in each], np.int64)
        key, is_part = pairs(streets[house], all_codes[rows]), rows > first_code[self.number][house]
        is_guess = self.carrier[house] == INTERPOLATED
        order = np.lexsort((self.carrier[house], is_part, is_guess, key))
        return Numbers(key[order], house[order].astype(np.int32), is_part[order])


def _located(shapes: Array) -> tuple[Array, Array, Array]:
    """A position on each point or within each outline, its count of corners, and the corners."""
    shapes = shapes.copy()
    is_ring = shapely.is_closed(shapes) & (shapely.get_num_points(shapes) > 3)
    corners, ring = shapely.get_coordinates(shapes[is_ring], return_index=True)
    if len(ring):
        shapes[is_ring] = shapely.polygons(shapely.linearrings(corners, indices=ring))
    with np.errstate(invalid="ignore"):  # GEOS trips the flag on flat rings
        points = shapely.get_coordinates(shapely.centroid(shapes))
        outside = is_ring & ~shapely.intersects_xy(shapes, points)
        points[outside] = shapely.get_coordinates(shapely.point_on_surface(shapes[outside]))
    offsets = np.round((corners - points[is_ring][ring])[:, ::-1] * FOOTPRINT_UNITS_PER_DEGREE)
    counts = np.bincount(np.flatnonzero(is_ring)[ring], minlength=len(shapes))
    offsets = offsets.clip(-_FARTHEST_CORNER, _FARTHEST_CORNER).astype(np.int16)
    return points[:, ::-1], counts, offsets
