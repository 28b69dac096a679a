"""Best paths through the hierarchy, and the line that a path draws."""

import heapq
from typing import NamedTuple

import numpy as np

from indexer.arrays import Array
from indexer.compiling import helper, kernel, signed
from indexer.streets.hierarchy import SPARE, Scratch, climb, forget, seed_spot
from indexer.streets.model import BACKWARD, FORWARD, Hierarchy, Lanes, Shapes, Streets
from indexer.streets.weights import FAR, LOW_HALF, WHOLE, along_edge


class Path(NamedTuple):
    """It joins its first lane at one share of that edge, and leaves its last at another."""

    lanes: Array
    start_share: int
    end_share: int
    weight: int

    def shares(self) -> Array:
        """How much of each lane it covers."""
        shares = np.full(len(self.lanes), WHOLE)
        shares[0] -= WHOLE - self.start_share if self.lanes[0] & 1 else self.start_share
        shares[-1] -= self.end_share if self.lanes[-1] & 1 else WHOLE - self.end_share
        return shares


@kernel
def hierarchy_paths(
    lanes: Lanes, hierarchy: Hierarchy, scratch: Scratch, edge: int, share: int, ends: Array
) -> tuple[Array, Array, Array]:
    """Paths from one spot to rows of (edge, share, a bound on the weight).

    Gives all their lanes, where each path starts among them, and their weights. A weight past
    its bound may not be the best, and FAR means that none was found.
    """
    label = scratch.label
    weights, first = np.empty(len(ends), np.int64), np.zeros(len(ends) + 1, np.int64)
    found, bound = [0][:0], 0
    for row in range(len(ends)):
        bound = max(bound, ends[row, 2])
    seed_spot(lanes, scratch, FORWARD, edge, share)
    climbed = climb(hierarchy, scratch, FORWARD, bound)
    for row in range(len(ends)):
        end_edge, end_share = ends[row, 0], ends[row, 1]
        seed_spot(lanes, scratch, BACKWARD, end_edge, end_share)
        visited = climb(hierarchy, scratch, BACKWARD, ends[row, 2])
        best = along_edge(lanes.weight, edge, share, end_share) if edge == end_edge else FAR
        summit = -1
        for i in range(visited):
            node = signed(scratch.visited[BACKWARD, i])
            through = label[FORWARD, node] + FAR + label[BACKWARD, node]
            if through < best - FAR:
                best, summit = through + FAR, node

        if summit >= 0:
            _unpack(hierarchy, scratch, summit, found)
        elif best < FAR:
            found.append(2 * edge + (end_share < share))
        weights[row], first[row + 1] = best, len(found)
        forget(scratch, BACKWARD, visited)
    forget(scratch, FORWARD, climbed)
    return np.array(found), first, weights


@kernel
def hierarchy_path(
    lanes: Lanes, hierarchy: Hierarchy, shapes: Shapes, scratch: Scratch,
    edge: int, share: int, end_edge: int, end_share: int, likely: int,
) -> tuple[int, Array, Array]:  # fmt: skip
    """The weight, lanes and line of one best path.

    A search within the `likely` weight stays local, and is exact if it succeeds.
    """
    ends = np.empty((1, 3), np.int64)
    ends[0, 0], ends[0, 1] = end_edge, end_share
    for bound in (likely, FAR):
        ends[0, 2] = bound
        found, first, weights = hierarchy_paths(lanes, hierarchy, scratch, edge, share, ends)
        if weights[0] <= bound:
            break
    return weights[0], found, trace(shapes, found, first, share, ends)[0]


@kernel
def summit_paths(
    lanes: Lanes, hierarchy: Hierarchy, scratch: Scratch,
    edge: int, share: int, end_edge: int, end_share: int, bound: int, most: int,
) -> tuple[Array, Array, Array]:  # fmt: skip
    """Up to `most` paths of different weights within a bound, as `hierarchy_paths` gives them.

    Each node that the climbs from both ends reach is the summit of one. The best come first.
    """
    seed_spot(lanes, scratch, signed(FORWARD), edge, share)
    climbed = climb(hierarchy, scratch, signed(FORWARD), bound)
    seed_spot(lanes, scratch, signed(BACKWARD), end_edge, end_share)
    visited = climb(hierarchy, scratch, signed(BACKWARD), bound)
    summits = [(0, 0)][:0]
    for node in scratch.visited[BACKWARD, :visited]:
        through = scratch.label[FORWARD, node] + FAR + scratch.label[BACKWARD, node]
        if through <= bound - FAR:
            heapq.heappush(summits, (through + FAR, signed(node)))
    found, first, weights = [0][:0], [0], [0][:0]
    while summits and len(weights) < most:
        weight, summit = heapq.heappop(summits)
        if not weights or weight > weights[-1]:
            _unpack(hierarchy, scratch, summit, found)
            first.append(len(found))
            weights.append(weight)
    forget(scratch, signed(BACKWARD), visited)
    forget(scratch, signed(FORWARD), climbed)
    return np.array(found), np.array(first), np.array(weights)


@helper
def _unpack(hierarchy: Hierarchy, scratch: Scratch, summit: int, found: list[int]) -> None:
    """Append the lanes of the path that both climbs found to a summit."""
    parent, halves = scratch.parent, hierarchy.halves
    arcs, expanded, count = scratch.visited[SPARE], parent[SPARE].view(np.int32), 0
    for direction in (FORWARD, BACKWARD):
        node = summit
        while parent[direction, node] >= 0:
            arcs[count] = hierarchy.content[parent[direction, node] & LOW_HALF, direction]
            node, count = parent[direction, node] >> 32, count + 1
        arcs[count], count = parent[direction, node] - 1, count + 1  # the seed's lane
        if direction == FORWARD:
            for i in range(count // 2):
                arcs[i], arcs[count - 1 - i] = arcs[count - 1 - i], arcs[i]

    # Splitting all shortcuts a round at a time lets their memory reads overlap.
    before = 0
    while count > before and len(halves):
        before, count = count, 0
        for i in range(before):
            content = arcs[i]
            row = max(content, 0)
            first_half, expanded[count + 1] = halves[row, 0], halves[row, 1]
            expanded[count] = first_half if content >= 0 else content
            count += 1 + (content >= 0)
        arcs, expanded = expanded, arcs
    for i in range(count):
        if arcs[i] < -1:
            found.append(-2 - signed(arcs[i]))


def draw(streets: Streets, path: Path) -> Array:
    """A path's line, as rows of lon, lat."""
    first, ends = np.array([0, len(path.lanes)]), np.array([[0, path.end_share]])
    return trace(streets.shapes, path.lanes, first, path.start_share, ends)[0]


@kernel
def trace(
    shapes: Shapes, lanes: Array, first: Array, share: int, ends: Array
) -> tuple[Array, Array]:
    """The lines of `hierarchy_paths`' paths as lon, lat, and where each starts among the rows."""
    first_point, point, point_share = shapes
    room = 0
    for lane in lanes:
        room += first_point[(lane >> 1) + 1] - first_point[lane >> 1] + 1
    line, starts, count = np.empty((room, 2)), np.zeros(len(first), np.int64), 0
    for path in range(len(first) - 1):
        for i in range(first[path], first[path + 1]):
            edge, backwards = lanes[i] >> 1, lanes[i] & 1
            low, high, step = first_point[edge], first_point[edge + 1] - 1, 1 - 2 * backwards
            start, end, at = WHOLE * backwards, WHOLE * (1 - backwards), high if backwards else low
            if i == first[path]:
                start = share
                lat, lon = spot_point(shapes, edge, share)
                count = _draw(lat, lon, line, starts[path], count)
            is_last = i == first[path + 1] - 1
            if is_last:
                end = ends[path, 1]
            for _ in range(high - low):
                at += step
                if step * start < step * point_share[at] <= step * end:
                    count = _draw(point[at, 0] * 1.0, point[at, 1] * 1.0, line, starts[path], count)
            if is_last:
                # A line needs two points, even where they are equal.
                lat, lon = spot_point(shapes, edge, end)
                count = _draw(lat, lon, line, starts[path] + 1, count)
        starts[path + 1] = count
    return line[:count], starts


@kernel
def spot_point(shapes: Shapes, edge: int, share: int) -> tuple[float, float]:
    """The lat and lon, in units, at a share of an edge."""
    point, point_share, i = shapes.point, shapes.share, shapes.first_point[edge]
    while point_share[i + 1] < share:
        i += 1
    t = (share - point_share[i]) / max(point_share[i + 1] - point_share[i], 1)
    lat = point[i, 0] + t * (point[i + 1, 0] - point[i, 0])
    return lat, point[i, 1] + t * (point[i + 1, 1] - point[i, 1])


@helper
def _draw(lat: float, lon: float, line: Array, start: int, count: int) -> int:
    """Add a point with six decimals, unless it repeats one drawn since row `start`."""
    x, y = np.rint(lon * 0.1) / 1e6, np.rint(lat * 0.1) / 1e6
    if count > start and line[count - 1, 0] == x and line[count - 1, 1] == y:
        return count
    line[count, 0], line[count, 1] = x, y
    return count + 1
