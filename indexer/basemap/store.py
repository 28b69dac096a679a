"""The stored base map: simple shapes in Web Mercator, as three arrays and a list of names."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import orjson
from numpy.typing import NDArray

from indexer.errors import RefusedError

FORMAT_VERSION = 1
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
        folder.mkdir(parents=True, exist_ok=True)
        for name in _ARRAYS:
            np.save(folder / f"{name}.npy", getattr(self, name), allow_pickle=False)
        words = {"version": FORMAT_VERSION, "kinds": self.kinds, "names": self.names}
        (folder / "basemap.json").write_bytes(orjson.dumps(words))

    @classmethod
    def load(cls, folder: Path) -> Self:
        words = orjson.loads((folder / "basemap.json").read_bytes())
        if words.pop("version") > FORMAT_VERSION:
            raise RefusedError("A newer Worthwalk built this base map: upgrade, or index again.")
        arrays = {name: np.load(folder / f"{name}.npy", mmap_mode="r") for name in _ARRAYS}
        return cls(**arrays, **words)
