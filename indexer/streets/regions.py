"""Contract a graph of any size, a region at a time.

A round cuts the remaining nodes into regions and removes most of those inside each. Regions are
independent, so they share the cores, and each fits the processor's cache. Their borders and their
most important nodes go on to the next round, until one region holds them all.
"""

import math
import os
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import numpy as np

from indexer.arrays import Array, starts_of
from indexer.progress import Advance
from indexer.streets.contraction import Contracted, Removed, Shortcuts, contract

REGION_NODES = 16_384
SPARED_SHARE = 0.25  # of a region's inner nodes


class Contraction:
    """Of a graph whose nodes are numbered so that neighbours have nearby numbers."""

    def __init__(self, node_count: int, arcs: Shortcuts, *, two_way: bool) -> None:
        self.level = np.zeros(node_count, np.int32)
        self.removed: list[Removed] = []
        self.halves: list[Array] = []
        self._two_way = two_way
        # The ends of the remaining arcs are rows of the remaining nodes.
        self._nodes, self._arcs = np.arange(node_count, dtype=np.int32), arcs

    def run(self, advance: Advance) -> None:
        """Advances by each node that is removed."""
        largest = REGION_NODES
        while before := len(self._nodes):
            self._round(math.ceil(before / largest), advance)
            # Where most nodes lie on borders, only larger regions get any further.
            if len(self._nodes) > 0.6 * before:
                largest *= 4

    def _round(self, region_count: int, advance: Advance) -> None:
        nodes, arcs, first_half = self._nodes, self._arcs, sum(map(len, self.halves))
        size = math.ceil(len(nodes) / region_count)
        crosses = arcs.tail // size != arcs.head // size
        is_inner = np.ones(len(nodes), bool)
        is_inner[arcs.tail[crosses]] = is_inner[arcs.head[crosses]] = False
        region_of = np.where(crosses, region_count, arcs.tail // size)
        by_region = np.argsort(region_of, kind="stable").astype(np.int32)
        first_arc = starts_of(np.bincount(region_of, minlength=region_count))
        del region_of

        def contract_region(region: int) -> Contracted:
            start, own = region * size, slice(region * size, (region + 1) * size)
            rows = by_region[first_arc[region] : first_arc[region + 1]]
            tail, head, *rest = (each[rows] for each in arcs)
            inner = np.flatnonzero(is_inner[own])
            spared = int(len(inner) * SPARED_SHARE) if region_count > 1 else 0
            local, level = Shortcuts(tail - start, head - start, *rest), self.level[nodes[own]]
            return contract(local, level, inner, spared, first_half, two_way=self._two_way)

        remaining = [Shortcuts(*(each[crosses] for each in arcs))]
        stays, shift = np.ones(len(nodes), bool), 0
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            results = pool.map(contract_region, range(region_count))
            for start, (gone, left, halves, level) in zip(count(0, size), results):
                # Every region numbered its shortcuts from the same row.
                for content in (gone.content, left.content, halves):
                    content[content >= first_half] += shift
                shift += len(halves)
                own = nodes[start : start + size]
                self.level[own], stays[start + gone.node] = level, False
                self.halves.append(halves)
                self.removed.append(
                    gone._replace(node=own[gone.node], neighbour=own[gone.neighbour])
                )
                remaining.append(left._replace(tail=left.tail + start, head=left.head + start))
                advance(len(gone.node))
        tail, head, *rest = map(np.concatenate, zip(*remaining, strict=True))
        row = np.cumsum(stays, dtype=np.int32) - 1
        self._nodes, self._arcs = nodes[stays], Shortcuts(row[tail], row[head], *rest)
