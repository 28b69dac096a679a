"""Travel times from many positions to many places, with one climb of the hierarchy for each."""

import operator
from collections.abc import Iterable, Sequence

import numpy as np

from indexer.arrays import Array
from indexer.compiling import kernel, signed
from indexer.records import Position
from indexer.streets.anchors import Doors
from indexer.streets.hierarchy import Scratch, climb, forget, seed_spot
from indexer.streets.model import BACKWARD, FORWARD, Hierarchy, Lanes
from indexer.streets.snapping import SnapRule, Spot
from indexer.streets.weights import FAR, along_edge, unpack
from search_app.routing.navigator import ARRIVING, LABELS_OF_A_CLIMB, LEAVING, NEAREST, Navigator

NOWHERE = Spot(-1, 0, 0.0, 0.0, 0.0, 0)  # where no street is near


def best_doors(
    navigator: Navigator, start: Spot, doors: Sequence[Sequence[Spot]], end: Spot
) -> list[Spot]:
    """Of each place's doors, that on the best trip from `start` through it to `end`, or NOWHERE."""
    choices = [door for own in doors if len(own) > 1 for door in own]
    weight_of: dict[Spot, int] = {}
    if choices:
        there = _weights(navigator, _rows([start]), _rows(choices))[0].tolist()
        on = _weights(navigator, _rows(choices), _rows([end]))[:, 0].tolist()
        weight_of = dict(zip(choices, map(operator.add, there, on), strict=True))
    return [min(own, key=lambda door: weight_of.get(door, 0), default=NOWHERE) for own in doors]


def travel_table_s(
    navigator: Navigator,
    doors: Doors,
    origins: Sequence[Position | Spot],
    destinations: Sequence[Position | Spot | int],
) -> Array:
    """It starts and ends each trip where `Router.route` does, so that the two agree."""
    leaving = _spots(navigator, origins, LEAVING)
    weights = np.full((len(origins), len(destinations)), FAR)
    own_doors = [
        (column, door)
        for column, slot in enumerate(destinations)
        if isinstance(slot, int)
        for door in range(doors.first[slot], doors.first[slot + 1])
    ]
    if own_doors:
        columns, numbers = np.array(own_doors).T
        ends = np.column_stack([doors.edge[numbers], doors.share[numbers]]).astype(np.int64)
        to_doors = _weights(navigator, leaving, ends)
        for number, column in enumerate(columns.tolist()):
            np.minimum(weights[:, column], to_doors[:, number], out=weights[:, column])

    if positions := {n: each for n, each in enumerate(destinations) if not isinstance(each, int)}:
        places = list(positions.values())
        nearest = _spots(navigator, origins, NEAREST), _spots(navigator, places, NEAREST)
        found = _weights(navigator, *nearest)
        if (found >= FAR).any():
            connected = _weights(navigator, leaving, _spots(navigator, places, ARRIVING))
            found = np.where(found < FAR, found, connected)
        weights[:, list(positions)] = found
    return np.where(weights < FAR, unpack(navigator.network.by_length, weights)[1], np.inf)


def _spots(navigator: Navigator, positions: Sequence[Position | Spot], rule: SnapRule) -> Array:
    return _rows(
        each if isinstance(each, Spot) else navigator.nearest_spot(*each, rule) or NOWHERE
        for each in positions
    )


def _rows(spots: Iterable[Spot]) -> Array:
    return np.array([spot[:2] for spot in spots], np.int64).reshape(-1, 2)


def _weights(navigator: Navigator, starts: Array, ends: Array) -> Array:
    network, memory = navigator.network, navigator.borrow()
    weights = _many_to_many(network.lanes, network.hierarchy, memory.scratch, starts, ends)
    navigator.give_back(memory, (len(starts) + len(ends)) * LABELS_OF_A_CLIMB)
    return weights


@kernel
def _many_to_many(
    lanes: Lanes, hierarchy: Hierarchy, scratch: Scratch, starts: Array, ends: Array
) -> Array:
    """Between rows of (edge, share). A best path peaks at a node that both climbs reach."""
    nodes, descents, first = [0][:0], [0][:0], np.zeros(len(ends) + 1, np.int64)
    for column in range(len(ends)):
        if ends[column, 0] >= 0:
            seed_spot(lanes, scratch, signed(BACKWARD), ends[column, 0], ends[column, 1])
            climbed = climb(hierarchy, scratch, signed(BACKWARD), signed(FAR))
            for node in scratch.visited[BACKWARD, :climbed]:
                nodes.append(signed(node))
                descents.append(scratch.label[BACKWARD, node] + FAR)
            forget(scratch, signed(BACKWARD), climbed)
        first[column + 1] = len(nodes)

    peaks, down = np.array(nodes).astype(np.uint32), np.array(descents)
    weights, label = np.full((len(starts), len(ends)), FAR), scratch.label[FORWARD]
    for row in range(len(starts)):
        edge, share = starts[row, 0], starts[row, 1]
        if edge < 0:
            continue
        seed_spot(lanes, scratch, signed(FORWARD), edge, share)
        climbed = climb(hierarchy, scratch, signed(FORWARD), signed(FAR))
        for column in range(len(ends)):
            best = 0
            for entry in range(first[column], first[column + 1]):
                best = min(best, label[peaks[np.uint32(entry)]] + down[np.uint32(entry)])
            best += FAR
            if ends[column, 0] == edge:
                best = min(best, along_edge(lanes.weight, edge, share, ends[column, 1]))
            weights[row, column] = best
        forget(scratch, signed(FORWARD), climbed)
    return weights
