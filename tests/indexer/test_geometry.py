import numpy as np
import pytest

from indexer.geometry import bounds_of, within_bounds


@pytest.mark.parametrize(
    ("longitudes", "west", "east", "outside"),
    [
        ([-1, 0.5, 2], -1, 2, 180),
        ([179.5, -179.9, 178, -179.2], 178, -179.2, 0),
        ([-120, 10, 140], -120, 140, 180),
    ],
)
def test_bounds_cross_the_antimeridian_where_the_data_does(longitudes, west, east, outside):
    positions = np.array([(-17.0, lon) for lon in longitudes])
    bounds = bounds_of(positions)
    assert bounds == (-17, west, -17, east)
    assert within_bounds(positions, bounds).all() and not within_bounds((-17, outside), bounds)
