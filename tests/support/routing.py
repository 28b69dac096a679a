"""Routers over small worlds, with positions in metres."""

from indexer.records import Place
from indexer.streets.anchors import snap_places
from indexer.streets.build import build_streets
from search_app.routing.router import Router
from tests.support.streets import at, write_osm


def place_at(east_m, north_m, entrances=()):
    lat, lon = at(east_m, north_m)
    doors = tuple(at(*each) for each in entrances)
    return Place(id=f"{east_m},{north_m}", name="Place", lat=lat, lon=lon, entrances=doors)


def router_for(folder, ways, places=(), **more):
    streets = build_streets([write_osm(folder / "world.osm", ways, **more)])
    return Router(streets, snap_places(streets, places))


def metres(router, start, end, mode="walk", **options):
    """The best route's length, to the nearest metre."""
    return round(router.route(at(*start), at(*end), mode=mode, **options)[0].distance_m)
