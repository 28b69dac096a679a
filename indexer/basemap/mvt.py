"""Writes version 2 of the Mapbox Vector Tile format, a whole layer's points at a time."""

import struct
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

EXTENT = 4096
_MOVE_TO, _LINE_TO, _CLOSE_PATH = 1, 2, 7


class TileFeature(NamedTuple):
    properties: Mapping[str, str | float]  # An empty text is left out.
    geometry: bytes


def layer(name: str, dimension: int, features: Iterable[TileFeature]) -> bytes:
    """A tile is its layers end to end."""
    keys: dict[str, int] = {}
    values: dict[str | float, int] = {}
    body = [_number(15, 2), _text(1, name), _number(5, EXTENT)]
    for feature in features:
        tags = b"".join(
            _varint(keys.setdefault(key, len(keys)))
            + _varint(values.setdefault(value, len(values)))
            for key, value in feature.properties.items()
            if value != ""
        )
        shape = _number(3, dimension + 1) + _bytes(4, feature.geometry)
        body.append(_bytes(2, _bytes(2, tags) + shape))
    body += [_text(3, key) for key in keys]
    body += [_bytes(4, _text(1, v) if isinstance(v, str) else _double(3, v)) for v in values]
    return _bytes(3, b"".join(body)) if values else b""


def geometries(
    points: NDArray[np.float64], rings: NDArray[np.intp], keys: NDArray[np.int64], dimension: int
) -> Iterator[tuple[int, bytes]]:
    """The drawing commands of each run of equal `keys`.

    `rings` gives each point's ring (or line), and `keys` has a row for each ring.
    """
    grid, rings = _on_the_grid(points, rings, dimension)
    if not len(grid):
        return
    starts_feature = np.diff(keys[rings], prepend=-1) != 0
    steps = np.diff(grid, axis=0, prepend=0)
    steps[starts_feature] = grid[starts_feature]

    # A row for each point: a command before it, its step, a command after it. -1 is none.
    words = np.full((len(grid), 4), -1, np.int64)
    words[:, 1:3] = (steps << 1) ^ (steps >> 63)
    firsts = np.flatnonzero(np.diff(rings, prepend=-1) if dimension else starts_feature)
    lengths = np.diff(firsts, append=len(grid))
    if dimension == 0:
        words[firsts, 0] = lengths << 3 | _MOVE_TO
    else:
        words[firsts, 0] = 1 << 3 | _MOVE_TO
        words[firsts, 3] = (lengths - 1) << 3 | _LINE_TO
    if dimension == 2:
        words[firsts + lengths - 1, 3] = 1 << 3 | _CLOSE_PATH

    encoded, sizes = _varints(words)
    offsets = np.cumsum(sizes) - sizes
    cuts = [*offsets[starts_feature].tolist(), len(encoded)]
    for row, key in enumerate(keys[rings[starts_feature]].tolist()):
        yield key, encoded[cuts[row] : cuts[row + 1]]


def _on_the_grid(
    points: NDArray[np.float64], rings: NDArray[np.intp], dimension: int
) -> tuple[NDArray[np.int64], NDArray[np.intp]]:
    """Whole coordinates, without the repeats and collapsed rings that the format forbids."""
    grid = np.rint(points).astype(np.int64)
    if not len(grid):
        return grid, rings
    kept = np.diff(rings, prepend=-1) != 0
    kept[1:] |= (grid[1:] != grid[:-1]).any(axis=1)
    grid, rings = grid[kept], rings[kept]
    if dimension == 2:
        not_closing = np.diff(rings, append=-1) == 0
        grid, rings = grid[not_closing], rings[not_closing]
    kept = np.bincount(rings)[rings] > dimension
    return grid[kept], rings[kept]


def _varints(words: NDArray[np.int64]) -> tuple[bytes, NDArray[np.int64]]:
    """Every word that is not negative, and how many bytes each row took."""
    present = words >= 0
    numbers = words[present]
    groups = numbers[:, None] >> np.arange(0, max(int(numbers.max()).bit_length(), 1), 7)
    used = groups > 0
    used[:, 0] = True
    septets = (groups & 127).astype(np.uint8) | (groups > 127).astype(np.uint8) << 7
    sizes = np.zeros_like(words)
    sizes[present] = used.sum(axis=1)
    return septets[used].tobytes(), sizes.sum(axis=1)


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _number(field: int, number: int) -> bytes:
    return _varint(field << 3) + _varint(number)


def _double(field: int, number: float) -> bytes:
    return _varint(field << 3 | 1) + struct.pack("<d", number)


def _bytes(field: int, payload: bytes) -> bytes:
    return _varint(field << 3 | 2) + _varint(len(payload)) + payload


def _text(field: int, text: str) -> bytes:
    return _bytes(field, text.encode())
