"""The stored base map: simple shapes in Web Mercator, as three arrays and a list of names."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from indexer.arrays import load_array, load_facts, save_arrays, save_facts

WORLD = 1 << 30  # units around the equator: about 4 cm each
MAX_LATITUDE = 85.051129
_ARRAYS = ("features", "ring_starts", "points")

# A feature is a point, a line, or a polygon whose first ring is its outside.
FEATURE = np.dtype(
    [
        *((edge, "<i4") for edge in ("left", "top", "right", "bottom")),
        ("first_ring", "<i4"),
        ("ring_count", "<i4"),
        ("name", "<i4"),
        ("kind", "u1"),
        ("min_zoom", "u1"),
    ]
)


def to_world(lon_lat: NDArray[np.float64]) -> NDArray[np.float64]:
    """Rows of longitude and latitude, as whole world units from the north-west corner."""
    phi = np.radians(np.clip(lon_lat[:, 1], -MAX_LATITUDE, MAX_LATITUDE))
    shares = np.column_stack([lon_lat[:, 0] / 360, -np.arcsinh(np.tan(phi)) / (2 * np.pi)])
    return np.rint((shares + 0.5) * WORLD)


@dataclass(frozen=True)
class Basemap:
    features: NDArray[np.void]  # by `min_zoom`, so that a wide view reads only the head
    ring_starts: NDArray[np.int64]  # into `points`, with one more at the end
    points: NDArray[np.int32]
    kinds: list[str]
    names: list[str]

    def save(self, folder: Path) -> None:
        save_arrays(folder, **{name: getattr(self, name) for name in _ARRAYS})
        save_facts(folder / "basemap.json", {"kinds": self.kinds, "names": self.names})

    @classmethod
    def load(cls, folder: Path) -> Self:
        words = load_facts(folder / "basemap.json")
        words |= {name: load_array(folder, name) for name in _ARRAYS}
        return cls(**words)
