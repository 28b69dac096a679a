"""From one position to all places in range, by a restricted sweep of the hierarchy.

A search climbs from the position. One pass from the top down then hands the labels to every node
above the nearby places, with no priority queue.
"""

import numpy as np

from indexer.arrays import Array
from indexer.compiling import kernel, signed
from indexer.streets.anchors import Blocks, Doors
from indexer.streets.boxes import box_distance_m
from indexer.streets.hierarchy import Scratch, climb, forget, mark, seed_spot, trailing_zeros
from indexer.streets.model import FORWARD, Hierarchy, Lanes
from indexer.streets.weights import FAR, LOW_HALF, along_edge, lane_part


@kernel
def blocks_within(
    tree: Array, lat: float, lon: float, to_lat: float, to_lon: float, squeeze: float, span_m: float
) -> Array:
    """The blocks that touch an ellipse, in order. With equal foci, `span_m` is a diameter."""
    first_leaf, stack, found = len(tree) // 2, [1], [0][:0]
    while stack:
        box = stack.pop()
        there_m = box_distance_m(tree, box, lat, lon, squeeze)
        if there_m + box_distance_m(tree, box, to_lat, to_lon, squeeze) <= span_m:
            if box >= first_leaf:
                found.append(box - first_leaf)
            else:
                stack.append(2 * box + 1)
                stack.append(2 * box)
    return np.array(found)


@kernel
def sweep(
    lanes: Lanes, hierarchy: Hierarchy, doors: Doors, blocks: Blocks, scratch: Scratch,
    chosen: Array, direction: int, edge: int, share: int, bound: int,
) -> Array:  # fmt: skip
    """Weights from a spot to the chosen blocks' doors, or back. Exact up to `bound`."""
    seed_spot(lanes, scratch, direction, edge, share)
    climbed = climb(hierarchy, scratch, direction, bound)
    for block in chosen:
        closure = 2 * block + direction
        for i in range(blocks.first_word[closure], blocks.first_word[closure + 1]):
            mark(scratch, blocks.word[i], blocks.bits[i])

    first, upper, weight = hierarchy.first[1 - direction], hierarchy.upper, hierarchy.weight
    label, marks, summary = scratch.label[direction], scratch.marks, scratch.summary
    swept, count = scratch.visited[1 - direction], 0
    for top in range(len(summary)):
        while summary[top]:
            word = top * 64 + trailing_zeros(summary[top])
            summary[top] &= summary[top] - 1
            swept[count], bits, marks[word] = word, marks[word], 0
            count += 1
            while bits:
                node = np.uint32(word * 64 + trailing_zeros(bits))
                bits &= bits - 1
                best = label[node]
                # A range would be unrolled and vectorised, which only slows a loop this short.
                arc, end = first[node], first[np.uint32(node + 1)]
                while arc != end:
                    best = min(best, label[upper[arc]] + weight[arc])
                    arc = np.uint32(arc + 1)
                label[node] = best

    weights = door_weights(lanes, doors, blocks.first_slot, label, chosen, direction, edge, share)
    for i in range(count):
        label[swept[i] * 64 : swept[i] * 64 + 64] = 0
    forget(scratch, direction, climbed)
    return weights


@kernel
def door_weights(
    lanes: Lanes, doors: Doors, first_slot: Array, label: Array,
    chosen: Array, direction: int, edge: int, share: int,
) -> Array:  # fmt: skip
    """Carry the nodes' labels along their lanes to each door of the chosen blocks."""
    first, door_edge, door_share, _, tail, approach = doors
    lane_weight, lane_node, count = lanes.weight, lanes.node, 0
    for block in chosen:
        count += signed(first[first_slot[block + 1]]) - signed(first[first_slot[block]])
    weights, count = np.empty(count, np.int64), 0
    for block in chosen:
        for number in range(first[first_slot[block]], first[first_slot[block + 1]]):
            door, best = np.uint32(number), 0  # an unsigned index needs no check for wrapping
            if direction == FORWARD:
                for side in range(2):
                    best = min(best, label[tail[door, side]] + approach[door, side])
            else:
                for lane in range(2 * door_edge[door], 2 * door_edge[door] + 2):
                    rest = lane_part(lane_weight, lane, door_share[door], 1)
                    best = min(best, label[lane_node[lane, 1]] + rest)
            best += FAR
            if door_edge[door] == edge:
                at = signed(door_share[door])
                start, end = (share, at) if direction == FORWARD else (at, share)
                best = min(best, along_edge(lane_weight, edge, start, end))
            weights[np.uint32(count)] = best
            count += 1
    return weights


@kernel
def best_doors(
    first_door: Array, first_slot: Array, chosen: Array, weights: Array, totals: Array,
    length_shift: int, most_cm: int, most_ms: int,
) -> tuple[Array, Array, Array, Array]:  # fmt: skip
    """Slots in range, each with its best door, that door's row in `weights`, and its metres.

    `totals` picks the door and must keep within `most_cm`: it is `weights`, or a whole trip.
    """
    size = len(weights) + 1
    slots, doors, rows = (
        np.empty(size, np.int32),
        np.empty(size, np.int32),
        np.empty(size, np.int32),
    )
    metres, row, count = np.empty(size, np.float64), 0, 0
    for block in chosen:
        for slot in range(first_slot[block], first_slot[block + 1]):
            door, end = signed(first_door[slot]), signed(first_door[np.uint32(slot + 1)])
            if door == end:
                continue
            best = row
            if end > door + 1:
                for other in range(row + 1, row + end - door):
                    if totals[other] < totals[best]:
                        best = other
            weight, total, out = weights[np.uint32(best)], totals[np.uint32(best)], np.uint32(count)
            slots[out], doors[out], rows[out] = slot, door + best - row, best
            metres[out] = (weight >> length_shift & LOW_HALF) / 100
            near = total >> length_shift & LOW_HALF <= most_cm
            count += (total < FAR) & near & (weight >> (32 - length_shift) & LOW_HALF <= most_ms)
            row += end - door
    return slots[:count], doors[:count], rows[:count], metres[:count]
