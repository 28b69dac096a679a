"""Where each place meets the streets, and what a sweep must visit to reach it.

Slots are grouped into blocks. Each block has a box, and a *closure*: the nodes of the hierarchy
above its anchors. A request takes the blocks near it and sweeps the union of their closures.
Appending places only appends blocks.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from indexer.arrays import (
    Array,
    frozen,
    load_facts,
    load_table,
    owners_of,
    save_facts,
    save_tables,
    starts_of,
)
from indexer.compiling import kernel
from indexer.progress import Advance, unheard
from indexer.records import Mode, Place
from indexer.spilling import release
from indexer.streets.boxes import box_tree, boxes_of_runs
from indexer.streets.hierarchy import Scratch, climb, forget, seed
from indexer.streets.model import CAN_ARRIVE, Hierarchy, Lanes, Network, Streets
from indexer.streets.snapping import SnapRule, snap
from indexer.streets.weights import FAR, lane_part

BLOCK_SLOTS = 128
PLACE_PREFERENCES: dict[Mode, SnapRule] = {
    "walk": SnapRule(250.0, CAN_ARRIVE, cut_off_m=100.0, secluded_m=60.0),
    "bike": SnapRule(250.0, CAN_ARRIVE, cut_off_m=100.0, secluded_m=60.0),
    "drive": SnapRule(500.0, CAN_ARRIVE, cut_off_m=250.0, secluded_m=250.0),
}
# An entrance serves a mode if it is at most this much further from its streets than the nearest.
ENTRANCE_SLACK_M = 20.0


class Doors(NamedTuple):
    """One anchor for each entrance of a place, or for its position. None if no street is near."""

    first: Array  # by slot
    edge: Array
    share: Array
    gap_m: Array
    # For either lane of the edge, its tail and the weight from there. Every search reads these.
    tail: Array
    approach: Array


class Blocks(NamedTuple):
    first_slot: Array
    tree: Array  # see boxes.py
    first_word: Array  # by 2 * block + the direction of the sweep
    word: Array  # the closure, as the words of a bitset that are not zero
    bits: Array


@dataclass(frozen=True, slots=True)
class Anchors:
    doors: dict[Mode, Doors]
    blocks: dict[Mode, Blocks]
    uncovered: int  # places with no street near them, or only one that is cut off

    def __len__(self) -> int:
        return len(next(iter(self.doors.values())).first) - 1

    def appended(self, more: "Anchors") -> "Anchors":
        """With further slots, which were snapped to the same streets."""
        doors, blocks = {}, {}
        for mode in self.doors:
            (first, *rest), (more_first, *more_rest) = self.doors[mode], more.doors[mode]
            doors[mode] = Doors(_join_offsets(first, more_first), *map(_join, rest, more_rest))
            old, new = self.blocks[mode], more.blocks[mode]
            boxes = [b.tree[len(b.tree) // 2 :][: len(b.first_slot) - 1] for b in (old, new)]
            blocks[mode] = Blocks(
                _join_offsets(old.first_slot, new.first_slot),
                box_tree(np.concatenate(boxes)),
                _join_offsets(old.first_word, new.first_word),
                _join(old.word, new.word),
                _join(old.bits, new.bits),
            )
        return Anchors(doors, blocks, self.uncovered + more.uncovered)

    def save(self, folder: Path) -> None:
        doors = {f"{mode}.doors": table for mode, table in self.doors.items()}
        blocks = {f"{mode}.blocks": table for mode, table in self.blocks.items()}
        facts = {"modes": list(self.doors), "uncovered": self.uncovered}
        save_tables(folder, {**doors, **blocks})
        save_facts(folder / "anchors.json", facts, "format")

    @classmethod
    def load(cls, folder: Path) -> Self:
        facts = load_facts(folder / "anchors.json", "format")
        doors = {mode: load_table(folder, f"{mode}.doors", Doors) for mode in facts["modes"]}
        blocks = {mode: load_table(folder, f"{mode}.blocks", Blocks) for mode in facts["modes"]}
        return cls(doors, blocks, facts["uncovered"])


def snap_places(streets: Streets, places: Sequence[Place], advance: Advance = unheard) -> Anchors:
    """Anchors for slots 0, 1, 2... Requests are quickest when neighbours have nearby slots.

    Advances by each place for each mode.
    """
    lat_lon = np.array([each for p in places for each in ((p.lat, p.lon), *p.entrances)])
    first = starts_of([1 + len(place.entrances) for place in places])
    doors, blocks, covered = {}, {}, {}
    for mode, network in streets.networks.items():
        spots = snap(streets.shapes, network.index, lat_lon.reshape(-1, 2), PLACE_PREFERENCES[mode])
        slot, spots = _choose_doors(spots, first)
        edge, share, gap_m, _, _, flags = spots.T
        edge, share = frozen(edge, np.uint32), frozen(share, np.int32)
        doors[mode] = Doors(
            frozen(starts_of(np.bincount(slot, minlength=len(places))), np.uint32),
            edge,
            share,
            frozen(gap_m, np.float32),
            frozen(network.lanes.node[:, 0].reshape(-1, 2)[edge], np.uint32),
            frozen(_approaches(network.lanes.weight, edge, share), np.int64),
        )
        blocks[mode] = _blocks(network, doors[mode], spots[:, 3:5].astype(np.int32))
        covered[mode] = len(np.unique(slot[flags.astype(int) & CAN_ARRIVE > 0]))
        release(network)
        advance(len(places))
    release(streets)
    return Anchors(doors, blocks, len(places) - covered[streets.modes[0]])


def _choose_doors(spots: Array, first: Array) -> tuple[Array, Array]:
    """Of each place's position and entrances, keep the good entrances or else the position."""
    slot = owners_of(first)
    if len(slot) == 0:
        return slot, spots
    gap_m, connected = spots[:, 2], spots[:, 5].astype(int) & CAN_ARRIVE > 0
    entrance_m = np.where(connected, gap_m, np.inf)
    entrance_m[first[:-1]] = np.inf
    nearest_m = np.minimum.reduceat(entrance_m, first[:-1])
    kept = np.isfinite(entrance_m) & (entrance_m <= nearest_m[slot] + ENTRANCE_SLACK_M)
    kept[first[:-1]] = np.isinf(nearest_m) & np.isfinite(gap_m[first[:-1]])
    return slot[kept], spots[kept]


@kernel
def _approaches(lane_weight: Array, edge: Array, share: Array) -> Array:
    weights = np.empty((len(edge), 2), np.int64)
    for door in range(len(edge)):
        for side in range(2):
            weights[door, side] = lane_part(lane_weight, 2 * edge[door] + side, share[door], 0)
    return weights


def _blocks(network: Network, doors: Doors, points: Array) -> Blocks:
    slot_count = len(doors.first) - 1
    first_slot = np.r_[np.arange(0, slot_count, BLOCK_SLOTS), slot_count]
    first_door = doors.first[first_slot].astype(np.int64)
    scratch = Scratch.for_nodes(len(network.graph.point))
    found = np.empty((len(scratch.marks), 2), np.int64)
    closures = [found[:0]]
    for start, end in itertools.pairwise(first_door):
        for direction in range(2):
            edges = doors.edge[start:end]
            count = _closure(network.lanes, network.hierarchy, scratch, edges, direction, found)
            closures.append(found[:count].copy())
    word, bits = np.concatenate(closures).T
    return Blocks(
        frozen(first_slot, np.uint32),
        box_tree(boxes_of_runs(points, first_door)),
        frozen(starts_of([len(each) for each in closures[1:]]), np.int64),
        frozen(word, np.uint32),
        frozen(bits, np.int64),
    )


@kernel
def _closure(
    lanes: Lanes, hierarchy: Hierarchy, scratch: Scratch, edges: Array, direction: int, found: Array
) -> int:
    """A forward sweep comes down to the lanes' tails, so their closure is a backward climb."""
    for edge in edges:
        for lane in range(2 * edge, 2 * edge + 2):
            seed(scratch, 1 - direction, lanes.node[lane, direction], 0, 0)
    visited, count = climb(hierarchy, scratch, 1 - direction, FAR), 0
    for i in range(visited):
        node = scratch.visited[1 - direction, i]
        if count == 0 or found[count - 1, 0] != node >> 6:
            found[count, 0], found[count, 1] = node >> 6, 0
            count += 1
        found[count - 1, 1] |= 1 << (node & 63)
    forget(scratch, 1 - direction, visited)
    return count


def _join(old: Array, new: Array) -> Array:
    return frozen(np.concatenate([old, new]), old.dtype)


def _join_offsets(old: Array, new: Array) -> Array:
    return _join(old, new[1:] + old[-1])
