"""Where places lie: their order in slots, and their centre."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from indexer.geometry import straight_line_m, within_bounds
from indexer.records import Place, Position
from indexer.streets.boxes import hilbert_order

Bounds = tuple[float, float, float, float]  # south, west, north, east
CENTRE_CELL_DEGREES = 0.01


def positions_of(places: Sequence[Place]) -> NDArray[np.float64]:
    return np.array([(place.lat, place.lon) for place in places], np.float64).reshape(-1, 2)


def in_slot_order(places: Iterable[Place]) -> list[Place]:
    """Along a Hilbert curve, so that the places around any position fill few ranges of slots."""
    by_id = sorted(places, key=lambda place: place.id)
    return [by_id[row] for row in hilbert_order(*positions_of(by_id).T).tolist()]


def centre_of(positions: NDArray[np.float64], bounds: Bounds) -> Position:
    """A place in the most crowded square kilometre or so, within `bounds` if any is."""
    inside = within_bounds(positions, bounds)
    if inside.any():
        positions = positions[inside]
    cells = np.floor(positions / CENTRE_CELL_DEGREES) @ (1 << 20, 1)
    occupied, counts = np.unique(cells, return_counts=True)
    crowd = positions[cells == occupied[counts.argmax()]]
    off_centre_m = straight_line_m(crowd[:, 0], crowd[:, 1], *crowd.mean(axis=0))
    return Position(*crowd[off_centre_m.argmin()].tolist())
