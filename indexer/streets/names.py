"""Named streets and positions along them, for completing a typed address."""

from typing import NamedTuple

import numpy as np

from indexer.arrays import owners_of
from indexer.records import Position
from indexer.streets.boxes import METRES_PER_UNIT
from indexer.streets.model import FERRY, Streets
from indexer.streets.weights import UNITS_PER_DEGREE

SPACING_M = 500


class NamedStreet(NamedTuple):
    name: str
    positions: tuple[Position, ...]  # streets that share a name share an entry


def street_names(streets: Streets) -> list[NamedStreet]:
    """Each name with one position, on the street, for every 500 m square that it runs through."""
    shapes, labels = streets.shapes, streets.labels
    edge = owners_of(shapes.first_point)
    named = (labels.name[edge] > 0) & (labels.kind[edge] & FERRY == 0)
    segment = np.flatnonzero(named[:-1] & (edge[:-1] == edge[1:]))
    middle = shapes.point[segment] / 2 + shapes.point[segment + 1] / 2
    name = labels.name[edge[segment]]
    row, column = (middle * METRES_PER_UNIT // SPACING_M).T
    order = np.lexsort((column, row, name))
    starts = np.flatnonzero(np.diff(np.c_[name, row, column][order], axis=0, prepend=0).any(axis=1))
    chosen = order[(starts + np.r_[starts[1:], len(order)][: len(starts)]) // 2]

    positions: dict[int, list[Position]] = {}
    degrees = np.round(middle[chosen] / UNITS_PER_DEGREE, 6).tolist()
    for number, (lat, lon) in zip(name[chosen].tolist(), degrees, strict=True):
        positions.setdefault(number, []).append(Position(lat, lon))
    return [NamedStreet(streets.name(number), tuple(each)) for number, each in positions.items()]
