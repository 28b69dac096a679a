"""Streets from a networkx graph, or from GraphML as OSMnx saves it.

Nodes need `x` and `y`. An edge's `length` in metres and its `geometry` are used where present. An
edge with a `highway` follows the OpenStreetMap rules. One without is open to every mode, in the
directions that the graph gives.
"""

import ast
import functools
import math
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import shapely

from indexer.arrays import Array
from indexer.errors import InputError
from indexer.streets import rules
from indexer.streets.graphml import Graph, read_graphml
from indexer.streets.ways import Ways
from indexer.streets.weights import UNITS_PER_DEGREE

LONGEST_EDGE_M = 1_000_000
PLAIN_KMH = (rules.WALK_KMH, rules.BIKE_KMH, rules.TOWN_DRIVE_KMH)


class _Arc(NamedTuple):
    tail: Any
    head: Any
    length_m: float | None
    name: str
    tags: tuple[tuple[str, str], ...]
    bends: tuple[tuple[float, float], ...]


def read_graph(source: Any, ways: Ways) -> None:
    is_file = isinstance(source, str | os.PathLike)
    title = str(source) if is_file else "The street graph"
    graph = read_graphml(Path(source)) if is_file else _of_networkx(source)
    try:
        _add_graph(graph, ways)
    except (ValueError, TypeError, shapely.errors.ShapelyError) as error:
        raise InputError(f"{title} cannot be used: {str(error).rstrip('.')}.") from error


def _of_networkx(graph: Any) -> Graph:
    if not hasattr(graph, "is_multigraph"):
        raise InputError(f"Streets are a file or a networkx graph, not a {type(graph).__name__}.")
    return Graph(graph.nodes, graph.edges(data=True), graph.is_directed(), graph.graph.get("crs"))


def _add_graph(graph: Graph, ways: Ways) -> None:
    places = {node: _place(node, values) for node, values in graph.nodes.items()}
    ids = {node: _node_id(node, number) for number, node in enumerate(graph.nodes)}
    arcs = list(_paired_arcs(graph, places))
    lines = [(places[arc.tail], *arc.bends, places[arc.head]) for arc, _ in arcs]
    flat = _to_degrees([point for line in lines for point in line], graph.crs).ravel().tolist()

    profile_of, start = functools.cache(_profile), 0
    for (arc, both_ways), line in zip(arcs, lines, strict=True):
        lon_lat, start = flat[start : start + 2 * len(line)], start + 2 * len(line)
        # Bends take ids of their own, from a range that OpenStreetMap does not use.
        unused = -(1 << 62) + len(ways.node_ids)
        node_ids = [ids[arc.tail], *range(unused, unused + len(arc.bends)), ids[arc.head]]
        if profile := profile_of(arc.tags, both_ways):
            ways.add(unused, node_ids, lon_lat, profile, arc.name, length_m=arc.length_m)

    for node, values in graph.nodes.items():
        tags = _tags(values, rules.RULE_KEYS | {"barrier", "locked"})
        if "barrier" in tags or tags.get("highway") == "traffic_signals":
            lon, lat = np.rint(_to_degrees([places[node]], graph.crs)[0] * UNITS_PER_DEGREE)
            ways.add_node((ids[node], int(lat), int(lon)), tags)


def _place(node: Any, values: Mapping[str, Any]) -> tuple[float, float]:
    if not {"x", "y"} <= values.keys():
        raise ValueError(f"node {node} needs x (longitude) and y (latitude)")
    return float(values["x"]), float(values["y"])


def _node_id(node: Any, number: int) -> int:
    """OSMnx keeps OpenStreetMap's ids, which lets its graphs join each other and OSM files."""
    text = str(node)
    return int(text) if text.isdecimal() and len(text) < 18 else -1 - number


def _paired_arcs(graph: Graph, places: Mapping[Any, Any]) -> Iterator[tuple[_Arc, bool]]:
    """Each street once, and whether the graph has it in both directions."""
    single: dict[_Arc, int] = defaultdict(int)
    for tail, head, values in graph.edges:
        arc = _arc(tail, head, values, places[tail], places[head])
        back = arc._replace(tail=head, head=tail, bends=arc.bends[::-1])
        if not graph.is_directed:
            yield arc, True
        elif single.get(back):
            single[back] -= 1
            # Tags such as oneway:foot refer to the direction that OSMnx calls not reversed.
            yield (arc if str(values.get("reversed")).lower() == "false" else back), True
        else:
            single[arc] += 1
    yield from ((arc, False) for arc, count in single.items() if count)


def _arc(tail: Any, head: Any, values: Mapping[str, Any], start: Any, end: Any) -> _Arc:
    length_m = round(float(values["length"]), 2) if "length" in values else None
    if length_m is not None and not 0 <= length_m <= LONGEST_EDGE_M:
        raise ValueError(f"the edge from {tail} to {head} has a length of {length_m} m")
    points = []
    if shape := values.get("geometry"):
        shape = shapely.from_wkt(shape) if isinstance(shape, str) else shape
        points = shapely.get_coordinates(shape).tolist()
        if points and math.dist(points[0], start) > math.dist(points[0], end):
            points.reverse()
    tags = _tags(values, rules.RULE_KEYS - {"oneway"} | {"name", "ref"})
    ref = tags.pop("ref", "")
    name = tags.pop("name", ref)
    bends = tuple(map(tuple, points[1:-1]))
    return _Arc(tail, head, length_m, name, tuple(sorted(tags.items())), bends)


def _tags(values: Mapping[str, Any], keys: frozenset[str]) -> dict[str, str]:
    """Where OSMnx merged ways it lists their values, in no order. We take the least."""
    tags = {}
    for key in keys & values.keys():
        value = values[key]
        if isinstance(value, str) and value.startswith("['") and value.endswith(("']", '"]')):
            value = ast.literal_eval(value)
        text = min(map(str, value), default="") if isinstance(value, list) else str(value)
        if text not in ("", "nan", "None"):
            tags[key] = text
    return tags


def _profile(pairs: tuple[tuple[str, str], ...], both_ways: bool) -> rules.Profile | None:
    tags = dict(pairs)
    if "highway" in tags or "route" in tags:
        return rules.way_profile(tags | {"oneway": "no" if both_ways else "yes"})
    walk, bike, drive = ((speed, speed * both_ways) for speed in PLAIN_KMH)
    return rules.Profile(walk, bike, drive, 0)


def _to_degrees(points: list[tuple[float, float]], crs: Any) -> Array:
    lon_lat = np.array(points, float).reshape(-1, 2)
    if crs is not None and str(crs).lower() != "epsg:4326":
        import pyproj

        try:
            transformer = pyproj.Transformer.from_crs(crs, "epsg:4326", always_xy=True)
        except pyproj.exceptions.CRSError as error:
            raise ValueError(f"its crs, {crs}, is unknown") from error
        lon_lat = np.column_stack(transformer.transform(*lon_lat.T.tolist()))
    if not (np.abs(lon_lat) <= (180, 90)).all():
        raise ValueError("x and y are not longitude and latitude, and it names no other crs")
    return lon_lat
