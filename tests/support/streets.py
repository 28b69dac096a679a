"""Small street worlds, laid out in metres and written as OpenStreetMap files.

write_osm(path, [way((0, 0), (500, 0), name="High Street"), way((500, 0), (500, 300))])
write_osm(path, grid_town(8, seed=1))
at(250, 10)  # the Position 250 m east and 10 m north of the centre
"""

import math
import random
from dataclasses import dataclass

import osmium

from indexer.geometry import METRES_PER_DEGREE
from indexer.records import Position

CENTRE = Position(48.0, 11.0)


def at(east_m, north_m, centre=CENTRE):
    lat = centre.lat + north_m / METRES_PER_DEGREE
    lon = centre.lon + east_m / (METRES_PER_DEGREE * math.cos(math.radians(centre.lat)))
    return Position(round(float(lat), 7), round(float(lon), 7))


@dataclass(eq=False)
class Way:
    points: tuple
    tags: dict


def way(*points, highway="residential", **tags):
    """Ways join where they share a point. (x, y, "bridge") is another node than (x, y).

    `oneway__bicycle` is the tag oneway:bicycle, and `highway=None` leaves that tag out.
    """
    tags = {key.replace("__", ":"): value for key, value in tags.items()}
    return Way(points, tags | ({"highway": highway} if highway else {}))


def restriction(kind, source, via, target, **tags):
    """A turn restriction such as "no_left_turn". `via` is a point or a list of ways."""
    vias = [(each, "via") for each in (via if isinstance(via, list) else [via])]
    tags = {"type": "restriction", "restriction": kind} | tags
    return tags, [(source, "from"), *vias, (target, "to")]


def write_osm(path, ways, *, nodes=None, relations=(), missing=(), centre=CENTRE):
    """Write .osm, .osm.gz, .osm.bz2 or .osm.pbf, and return the path.

    `nodes` maps points to tags (barriers, entrances, places). A relation is (tags, [(way or
    point, role)]). Points in `missing` are referred to but left out, as in a clipped extract.
    """
    nodes = nodes or {}
    points = dict.fromkeys([*(point for each in ways for point in each.points), *nodes])
    ids = {point: number for number, point in enumerate(points, 1)}
    ids |= {each: number for number, each in enumerate(ways, 1)}
    with osmium.SimpleWriter(path, overwrite=True) as writer:
        for point in points:
            if point not in missing:
                lat, lon = at(*point[:2], centre)
                tags = nodes.get(point, {})
                writer.add(osmium.osm.mutable.Node(id=ids[point], location=(lon, lat), tags=tags))
        for each in ways:
            refs = [ids[point] for point in each.points]
            writer.add(osmium.osm.mutable.Way(id=ids[each], nodes=refs, tags=each.tags))
        for number, (tags, parts) in enumerate(relations, 1):
            members = [("w" if isinstance(p, Way) else "n", ids[p], role) for p, role in parts]
            writer.add(osmium.osm.mutable.Relation(id=number, members=members, tags=tags))
    return path


def grid_town(size=8, *, block_m=100, seed=0, jitter_m=0, gaps=0.0, one_way=0.0):
    """Ways of a town of size x size junctions, from (0, 0) to the north-east.

    "Street 1" runs east along the south side and "Avenue 1" north along the west side. `gaps`
    and `one_way` are the shares of blocks that are left out and that are one-way.
    """
    rng = random.Random(seed)
    corners = {
        (column, row): tuple(n * block_m + rng.uniform(-jitter_m, jitter_m) for n in (column, row))
        for column in range(size)
        for row in range(size)
    }
    ways = []
    for (column, row), start in corners.items():
        for neighbour, name in (
            ((column + 1, row), f"Street {row + 1}"),
            ((column, row + 1), f"Avenue {column + 1}"),
        ):
            if neighbour in corners and rng.random() >= gaps:
                tags = {"oneway": rng.choice(["yes", "-1"])} if rng.random() < one_way else {}
                ways.append(way(start, corners[neighbour], name=name, **tags))
    return ways
