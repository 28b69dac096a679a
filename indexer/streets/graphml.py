"""A GraphML file's nodes and edges, with their values as text."""

import bz2
import gzip
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import IO, Any, NamedTuple

from lxml import etree

from indexer.errors import InputError

Values = Mapping[str, Any]

_READ = ("{*}key", "{*}node", "{*}edge", "{*}graph")


class Graph(NamedTuple):
    nodes: Mapping[Any, Values]
    edges: Iterable[tuple[Any, Any, Values]]
    is_directed: bool
    crs: Any


def read_graphml(path: Path) -> Graph:
    opener: Any = {".gz": gzip.open, ".bz2": bz2.open}.get(path.suffix.lower(), open)
    try:
        with opener(path, "rb") as file:
            return _first_graph(file)
    except (etree.XMLSyntaxError, ValueError, KeyError, OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path} is not readable GraphML ({error}).") from error


def _first_graph(file: IO[bytes]) -> Graph:
    names: dict[str, str] = {}
    nodes: dict[str, Values] = {}
    edges: list[tuple[str, str, Values]] = []
    for _, element in etree.iterparse(file, tag=_READ, resolve_entities=False, no_network=True):
        data = element.iterchildren("{*}data")
        values = {names[each.attrib["key"]]: each.text for each in data if each.text}
        match etree.QName(element).localname:
            case "key":
                names[element.attrib["id"]] = element.get("attr.name", "")
            case "node":
                nodes[element.attrib["id"]] = values
            case "edge":
                edges.append((element.attrib["source"], element.attrib["target"], values))
            case "graph" if element.getparent() is element.getroottree().getroot():
                if missing := {end for edge in edges for end in edge[:2]} - nodes.keys():
                    raise ValueError(f"an edge ends at {min(missing)}, which is no node")
                is_directed = element.get("edgedefault") == "directed"
                return Graph(nodes, edges, is_directed, values.get("crs"))
        element.clear()
    raise ValueError("it has no graph")
