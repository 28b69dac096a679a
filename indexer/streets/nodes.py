"""Which of the ways' nodes are one and the same."""

from array import array
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from indexer.arrays import Array, batches
from indexer.streets.ways import Node, Ways
from indexer.streets.weights import UNITS_PER_DEGREE

ODD_MULTIPLIER = -0x61C8864680B583EB  # spreads ids over all 64 bits


class Nodes(NamedTuple):
    """The distinct nodes of the ways. An *entry* is one mention of a node by a way."""

    of_entry: Array
    key: Array  # by node, ascending
    point: Array
    id: Array


def take_nodes(ways: Ways) -> tuple[Nodes, Array]:
    """Also says which entries have a location."""
    ids, lon_lat = np.asarray(ways.node_ids), np.asarray(ways.lon_lat).reshape(-1, 2)
    ways.node_ids, ways.lon_lat = array("q"), array("d")
    _fill_in(lon_lat, ids)
    located, keys = ~np.isnan(lon_lat[:, 1]), np.empty(len(ids), np.int64)
    points = np.empty((len(ids), 2), np.int32)
    for rows in batches(len(ids)):
        points[rows] = np.rint(np.nan_to_num(lon_lat[rows, ::-1]) * UNITS_PER_DEGREE)
        keys[rows] = _keys(ids[rows], points[rows])
    del lon_lat
    # `np.unique` would hold twice as much.
    order = keys.argsort()
    keys = keys[order]
    is_new = np.r_[True, keys[1:] != keys[:-1]][: len(keys)]
    of_entry, sample = np.empty(len(ids), np.int32), order[is_new]
    of_entry[order] = np.cumsum(is_new, dtype=np.int32) - 1
    del order
    return Nodes(of_entry, keys[is_new], points[sample], ids[sample]), located


def _fill_in(lon_lat: Array, node_ids: Array) -> None:
    """One file may hold the node that another lacks."""
    lost = np.isnan(lon_lat[:, 1])
    donors = np.flatnonzero(~lost & is_in(node_ids, node_ids[lost]))
    known = dict(zip(node_ids[donors].tolist(), donors.tolist(), strict=True))
    if known:
        takers = np.flatnonzero(lost)
        lon_lat[takers] = lon_lat[[known.get(node_ids[each], each) for each in takers.tolist()]]


def is_in(values: Array, wanted: Array) -> Array:
    """`np.isin` would sort all the values."""
    found, wanted = np.zeros(len(values), bool), np.sort(wanted)
    for rows in batches(len(values) if len(wanted) else 0):
        found[rows] = wanted.take(wanted.searchsorted(values[rows]), mode="clip") == values[rows]
    return found


def _keys(node_ids: Array, points: Array) -> Array:
    lat, lon = points.astype(np.int64).T
    return np.asarray(node_ids * ODD_MULTIPLIER + (lat << 32) + lon)


def rows_of(keys: Array, nodes: Iterable[Node]) -> tuple[Array, Array]:
    """The rows of `keys` for those of the nodes that lie on a way, and which those are."""
    table = np.array(list(nodes), np.int64).reshape(-1, 3)
    wanted = _keys(table[:, 0], table[:, 1:])
    rows = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    on_a_way = keys[rows] == wanted
    return rows[on_a_way], on_a_way


def among(keys: Array, nodes: Iterable[Node]) -> Array:
    among = np.zeros(len(keys), bool)
    among[rows_of(keys, nodes)[0]] = True
    return among
