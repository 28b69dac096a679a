"""A large map from a small one: copies of an extract side by side, joined by main roads.

It is put together in OPL, OpenStreetMap's format of one line for each object. A copy's ids are its
number followed by seven digits, so that one replacement renumbers all its ways and relations.
"""

import math
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import osmium

from benchmarks.generated import vocabulary
from indexer.arrays import Array

TILE_DEGREES = np.array([0.21, 0.42])  # lat, lon: a little more than the Milan extract
LINKS_PER_SIDE = 12
HOUSE_SCATTER_DEGREES = 1e-4
COPY, TOWN = "\0", "\1"  # stand for a copy's number and its town's name
_ID = re.compile(r"(?:^|(?<=[NM,]))([nwr])(-?\d+)")
_ROAD = re.compile(r"[T,]highway=(primary|secondary|tertiary|unclassified|residential)\b")
_NAME = re.compile(r"[T,]name=([^,]+)")


def shifts_of(copies: int) -> Array:
    """How far each copy lies from the first, in lat and lon. They form a rectangle."""
    return np.asarray(
        np.column_stack(np.divmod(np.arange(copies), _columns(copies))) * TILE_DEGREES
    )


def town_of(copy: int) -> str:
    return vocabulary()[-1 - copy].title()


def write_copies(extract: Path, path: Path, copies: int, *, houses: int = 0) -> Path:
    """Each copy is a town of its own, with `houses` generated addresses along its named roads."""
    city = _City(extract)
    city.add_houses(houses)
    shifts = shifts_of(copies)
    with osmium.SimpleWriter(path) as writer:

        def write(text: str, copy: int) -> None:
            own = text.replace(COPY, str(copy + 1)).replace(TOWN, town_of(copy))
            with osmium.io.Reader(osmium.io.FileBuffer(own.encode(), "opl")) as reader:
                osmium.apply(reader, writer)

        for copy, shift in enumerate(shifts):
            nodes = zip(city.nodes, (np.array(city.lat_lon) + shift).tolist(), strict=True)
            write("".join(f"{node} x{lon:.7f} y{lat:.7f}\n" for node, (lat, lon) in nodes), copy)
        for copy in range(copies):
            write("".join(city.ways), copy)
        links = enumerate(city.links(copies), (copies + 1) * 10**7)
        write("".join(f"w{id} Thighway=primary N{ends}\n" for id, ends in links) + "\n", 0)
        for copy in range(copies):
            write("".join(city.relations) + "\n", copy)
    return path


def _columns(copies: int) -> int:
    return max(each for each in range(1, math.isqrt(copies) + 1) if copies % each == 0)


class _City:
    def __init__(self, extract: Path) -> None:
        self.nodes: list[str] = []  # without their positions
        self.lat_lon: list[tuple[float, float]] = []
        self.ways: list[str] = []
        self.relations: list[str] = []
        self._numbers: dict[str, dict[str, int]] = {"n": {}, "w": {}, "r": {}}
        self._two_way: list[int] = []  # rows of nodes
        self._named: list[tuple[int, str]] = []
        with tempfile.TemporaryDirectory() as scratch:
            text = Path(scratch, "city.opl")
            with osmium.SimpleWriter(osmium.io.File(text, "opl,add_metadata=false")) as writer:
                osmium.apply(extract, writer)
            for line in text.read_text().splitlines():
                self._add(*line.split(" "))

    def add_houses(self, count: int) -> None:
        rng, numbers = np.random.default_rng(0), Counter[str]()
        for choice in np.sort(rng.integers(len(self._named), size=count)).tolist():
            node, street = self._named[choice]
            numbers[street] += 1
            address = f"addr:street={street},addr:housenumber={numbers[street]},addr:city={TOWN}"
            self.nodes.append(f"n{COPY}{5_000_000 + len(self.nodes)} T{address}")
            self.lat_lon.append(tuple(rng.normal(self.lat_lon[node], HOUSE_SCATTER_DEGREES)))

    def links(self, copies: int) -> Iterator[str]:
        """The ends of the roads from each copy to the next one north, and east."""
        columns, nodes, lat_lon = _columns(copies), np.array(self._two_way), np.array(self.lat_lon)
        for axis, step in ((0, columns), (1, 1)):
            across = nodes[lat_lon[nodes, 1 - axis].argsort()]
            for band in np.array_split(across, LINKS_PER_SIDE):
                out, back = band[lat_lon[band, axis].argmax()], band[lat_lon[band, axis].argmin()]
                for copy in range(copies - step):
                    if axis == 0 or (copy + 1) % columns:
                        yield f"n{copy + 1}{out:07},n{copy + step + 1}{back:07}"

    def _add(self, id: str, tags: str, *rest: str) -> None:
        head = f"{self._renumbered(id)} {tags}"
        if id.startswith("n"):
            self.nodes.append(head)
            self.lat_lon.append((float(rest[1][1:]), float(rest[0][1:])))
            return
        members = self._renumbered(rest[0])
        (self.ways if id.startswith("w") else self.relations).append(f"{head} {members}\n")
        if id.startswith("w") and _ROAD.search(tags):
            rows = (int(each[-7:]) for each in members.split(","))
            located = [row for row in rows if row < len(self.lat_lon)]
            if "oneway" not in tags and "access" not in tags:
                self._two_way += located
            if name := _NAME.search(tags):
                self._named += ((row, name[1]) for row in located)

    def _renumbered(self, ids: str) -> str:
        def number(found: re.Match[str]) -> str:
            numbers = self._numbers[found[1]]
            return f"{found[1]}{COPY}{numbers.setdefault(found[2], len(numbers)):07}"

        return _ID.sub(number, ids)
