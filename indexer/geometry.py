"""Straight-line distances and boxes on the sphere."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from indexer.records import Position

# The mean radius, which the engine's own geo queries use too.
EARTH_RADIUS_M = 6_371_008.7714
METRES_PER_DEGREE = EARTH_RADIUS_M * np.pi / 180


def straight_line_m(
    lat_a: ArrayLike, lon_a: ArrayLike, lat_b: ArrayLike, lon_b: ArrayLike
) -> NDArray[np.float64]:
    """Haversine distance between positions in degrees. Arguments broadcast."""
    phi_a, phi_b = np.radians(lat_a), np.radians(lat_b)
    half_lon = np.radians(np.subtract(lon_b, lon_a)) / 2
    chord = np.sin((phi_b - phi_a) / 2) ** 2 + np.cos(phi_a) * np.cos(phi_b) * np.sin(half_lon) ** 2
    return np.asarray(2 * EARTH_RADIUS_M * np.arcsin(np.sqrt(np.minimum(chord, 1.0))))


def on_sphere_m(lat: ArrayLike, lon: ArrayLike) -> NDArray[np.float64]:
    """A row of x, y and z for each position. Nearby rows are as far apart as on the ground."""
    north, east = np.radians(lat), np.radians(lon)
    axes = np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)
    return np.asarray(np.column_stack(axes) * EARTH_RADIUS_M)


def longitude_near(lon: ArrayLike, reference: float) -> NDArray[np.float64]:
    """The same meridians, numbered within half a turn of `reference`, so perhaps past ±180."""
    return np.asarray(lon + 360 * np.round(np.subtract(reference, lon) / 360))


def bounds_of(
    positions: NDArray[np.float64], trimmed_percent: float = 0
) -> tuple[float, float, float, float]:
    """South, west, north and east of rows of lat, lon, less a share of outliers on each side.

    Where the rows huddle round the 180th meridian, west is greater than east, as in GeoJSON.
    """
    lat, lon = positions.T
    shares = [trimmed_percent, 100 - trimmed_percent]
    south, north, west, east, pacific_west, pacific_east = np.concatenate(
        [np.percentile(each, shares, method="nearest") for each in (lat, lon, lon % 360)]
    ).tolist()
    if east - west > 180 > pacific_east - pacific_west:
        west, east = longitude_near([pacific_west, pacific_east], 0).round(7).tolist()
    return south, west, north, east


def within_bounds(positions: ArrayLike, bounds: tuple[float, ...]) -> NDArray[np.bool_]:
    """For rows of lat, lon, and bounds as `bounds_of` gives them."""
    (lat, lon), (south, west, north, east) = np.transpose(positions), bounds
    return np.asarray(Box(west, south, east, north).overlaps(lat, lon, lat, lon))


class Box(NamedTuple):
    """In GeoJSON's order. It crosses the 180th meridian if `west` is greater than `east`."""

    west: float
    south: float
    east: float
    north: float

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            west, south, east, north = map(float, text.split(","))
        except ValueError:
            raise ValueError("it needs four numbers, as in west,south,east,north") from None
        if not (-90 <= south < north <= 90 and abs(west) <= 180 >= abs(east) and west != east):
            raise ValueError("it needs west,south,east,north in degrees, with south below north")
        return cls(west, south, east, north)

    @property
    def centre(self) -> Position:
        lon = (self.west + self.east) / 2 + 180 * (self.west > self.east)
        return Position((self.south + self.north) / 2, lon - 360 * (lon > 180))

    def holds(self, position: Position) -> bool:
        return bool(self.overlaps(*position, *position))

    def overlaps(self, south: Any, west: Any, north: Any, east: Any) -> Any:
        """For one other box, or for arrays of them."""
        reaches, begins = east >= self.west, west <= self.east
        across = (reaches & begins) if self.west <= self.east else (reaches | begins)
        return across & (north >= self.south) & (south <= self.north)
