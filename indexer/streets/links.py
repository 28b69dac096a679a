"""A graph that changes as it is contracted: each node has a run of rows in a table of links."""

from typing import NamedTuple

from indexer.arrays import Array
from indexer.compiling import helper
from indexer.streets.weights import FAR

# A link holds both arcs between a node and one neighbour: column WEIGHT is the arc out, and
# WEIGHT + 1 the arc in. Likewise for CONTENT.
NEIGHBOUR, HOPS, WEIGHT, CONTENT, LINK_COLUMNS = 0, 1, 2, 4, 6
START, COUNT, ROOM = 0, 1, 2


class Links(NamedTuple):
    span: Array  # by node: the START, COUNT and ROOM of its rows
    rows: Array
    free: Array  # holds the first row that no node has


@helper
def add_arc(links: Links, tail: int, head: int, weight: int, content: int, hops: int) -> bool:
    """An arc replaces a heavier one. False when out of room."""
    rows = links.rows
    for side in range(2):
        row = _link(links, head if side else tail, tail if side else head)
        if row < 0:
            return False
        if weight < rows[row, WEIGHT + side]:
            rows[row, WEIGHT + side], rows[row, CONTENT + side] = weight, content
            rows[row, HOPS] = hops
    return True


@helper
def unlink(links: Links, node: int, neighbour: int) -> None:
    """The neighbour keeps its own link to the node."""
    span, rows, _ = links
    gone = span[node, START]
    while rows[gone, NEIGHBOUR] != neighbour:
        gone += 1
    span[node, COUNT] -= 1
    for column in range(LINK_COLUMNS):
        rows[gone, column] = rows[span[node, START] + span[node, COUNT], column]


@helper
def _link(links: Links, node: int, neighbour: int) -> int:
    """The row of the node's link to a neighbour, made if need be. -1 when out of room."""
    span, rows, free = links
    start, count = span[node, START], span[node, COUNT]
    for row in range(start, start + count):
        if rows[row, NEIGHBOUR] == neighbour:
            return row
    if count == span[node, ROOM]:
        if free[0] + 2 * count > len(rows):
            return -1
        for i in range(count):
            for column in range(LINK_COLUMNS):
                rows[free[0] + i, column] = rows[start + i, column]
        start = span[node, START] = free[0]
        span[node, ROOM] = 2 * count
        free[0] += 2 * count
    span[node, COUNT] += 1
    new: int = start + count
    rows[new, NEIGHBOUR], rows[new, WEIGHT], rows[new, WEIGHT + 1] = neighbour, FAR, FAR
    # A closed direction is never read, but it is stored, and equal builds must give equal files.
    rows[new, CONTENT], rows[new, CONTENT + 1] = 0, 0
    return new
