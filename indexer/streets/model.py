"""The street graph as flat arrays.

An *edge* is a stretch of street between two junctions, shared by all modes. *Lane* 2e runs along
edge e and lane 2e + 1 against it. Each mode joins its open lanes into a graph of *nodes* and
*arcs*. A junction is one node, except where a barrier, a turn restriction or a street for
destination traffic splits it.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from indexer.arrays import Array, load_facts, load_table, save_facts, save_tables
from indexer.progress import Advance, counted, unheard
from indexer.records import Mode

MODES: tuple[Mode, ...] = ("walk", "bike", "drive")
ACTIVITIES = {"walk": "walking", "bike": "cycling", "drive": "driving"}

# Bits of Labels.kind.
FERRY, STEPS, ROUNDABOUT, CROSSING, OUTLINE = 1, 2, 4, 16, 32
PUSH_ALONG, PUSH_AGAINST = 64, 128  # where a bike may not be ridden
# Bits of EdgeIndex.flags: the edge leads to the main network, can be reached from it, or is a
# motorway or tunnel that no door opens onto.
CAN_LEAVE, CAN_ARRIVE, SECLUDED = 1, 2, 4
# It lies under the ground, or may be off its level, as a bridge or an upper floor is.
UNDERGROUND, OFF_LEVEL = 8, 16
# The two directions of a search, and of Hierarchy.first.
FORWARD, BACKWARD = 0, 1


class Shapes(NamedTuple):
    first_point: Array  # by edge
    point: Array  # lat, lon
    share: Array  # by point: how far along its edge it lies


class Labels(NamedTuple):
    length_cm: Array  # by edge
    kind: Array
    name: Array  # 0 is the empty name
    first_byte: Array  # by name
    text: Array  # UTF-8


class Lanes(NamedTuple):
    weight: Array  # FAR where closed
    node: Array  # tail, head


class Arcs(NamedTuple):
    """A graph while it is being built."""

    tail: Array
    head: Array
    weight: Array
    lane: Array  # -1 for an arc within a junction

    @classmethod
    def joined(cls, *parts: "Arcs") -> Self:
        """Only weights take eight bytes, since a country has tens of millions of arcs."""
        columns = zip(zip(*parts, strict=True), ("i4", "i4", "i8", "i4"), strict=True)
        return cls(*(np.concatenate(each, dtype=dtype) for each, dtype in columns))

    def only(self, rows: Array) -> "Arcs":
        return Arcs(*(each[rows] for each in self))

    def renumbered(self, number: Array) -> "Arcs":
        return self._replace(tail=number[self.tail], head=number[self.head])


class Graph(NamedTuple):
    first_arc: Array  # by node
    head: Array  # by arc
    weight: Array
    lane: Array  # -1 for an arc within a junction
    point: Array  # by node


class Hierarchy(NamedTuple):
    """A contraction hierarchy. Nodes are numbered from the top, so arcs climb to lower numbers."""

    first: Array  # [FORWARD, node]: its arcs up. [BACKWARD, node]: the arcs down to it.
    upper: Array  # by arc: its upper end
    weight: Array
    content: Array  # [arc, direction]: a row of `halves`, or -2 - lane for an arc of the graph
    halves: Array  # the contents of the two arcs that a shortcut stands for


class EdgeIndex(NamedTuple):
    tree: Array  # see boxes.py
    edge: Array  # by leaf
    flags: Array


class Pace(NamedTuple):
    """Lower bounds on the cost of a metre as the crow flies, which limit searches."""

    metres: float
    seconds: float


@dataclass(frozen=True, slots=True)
class Network:
    """What one mode may use."""

    lanes: Lanes
    graph: Graph
    hierarchy: Hierarchy
    index: EdgeIndex
    pace: Pace
    by_length: bool  # whether the best route is the shortest, or else the quickest


NETWORK_TABLES = {"lanes": Lanes, "graph": Graph, "hierarchy": Hierarchy, "index": EdgeIndex}


@dataclass(frozen=True, slots=True)
class Streets:
    shapes: Shapes
    labels: Labels
    networks: dict[Mode, Network]  # a mode with no street of its own is absent
    bounds: tuple[float, float, float, float]  # south, west, north, east
    summary: dict[str, int]

    @property
    def modes(self) -> tuple[Mode, ...]:
        return tuple(self.networks)

    def name(self, number: int) -> str:
        start, end = self.labels.first_byte[number : number + 2]
        return self.labels.text[start:end].tobytes().decode()

    def save(self, folder: Path, advance: Advance = unheard) -> None:
        tables = {"shapes": self.shapes, "labels": self.labels} | {
            f"{mode}.{table}": getattr(network, table)
            for mode, network in self.networks.items()
            for table in NETWORK_TABLES
        }
        paces = {mode: network.pace for mode, network in self.networks.items()}
        facts = {"bounds": self.bounds, "summary": self.summary, "paces": paces}
        facts["by_length"] = [mode for mode, each in self.networks.items() if each.by_length]
        for name in counted(tables, advance):
            save_tables(folder, {name: tables[name]})
        save_facts(folder / "streets.json", facts, "format")

    @classmethod
    def load(cls, folder: Path) -> Self:
        facts = load_facts(folder / "streets.json", "format")
        networks = {
            mode: Network(
                pace=Pace(*pace),
                # In the first release, which did not say, walking always went by length.
                by_length=mode in facts.get("by_length", ["walk"]),
                **{t: load_table(folder, f"{mode}.{t}", k) for t, k in NETWORK_TABLES.items()},
            )
            for mode, pace in facts["paces"].items()
        }
        shapes, labels = load_table(folder, "shapes", Shapes), load_table(folder, "labels", Labels)
        return cls(shapes, labels, networks, tuple(facts["bounds"]), facts["summary"])
