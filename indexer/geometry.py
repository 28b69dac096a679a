"""Straight-line distances on the sphere."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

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
