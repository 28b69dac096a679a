"""Worlds of a few places, indexed by the real build."""

from math import cos, radians

from indexer import build_index
from indexer.generations import live_generation
from indexer.generations.stored import StoredCatalog
from indexer.geometry import METRES_PER_DEGREE
from indexer.records import Place, Position, Review

CENTRE = Position(48.137, 11.575)


def place(id, name=None, *, north_m=0.0, east_m=0.0, **fields):
    """A place so many metres from CENTRE, unless `lat` and `lon` are given."""
    lat = CENTRE.lat + north_m / METRES_PER_DEGREE
    lon = CENTRE.lon + east_m / (METRES_PER_DEGREE * cos(radians(CENTRE.lat)))
    position = {"lat": round(float(lat), 7), "lon": round(float(lon), 7)}
    return Place(id=id, name=name or id.title(), **position | fields)


def reviews_of(place_id, *texts, stars=None):
    return [
        Review(id=f"{place_id}-{number}", place_id=place_id, text=text, stars=stars)
        for number, text in enumerate(texts)
    ]


def index_world(settings, places, reviews=(), streets=None, **options):
    """Build and publish. `streets` is a path or a networkx graph; options are build_index's."""
    return build_index(settings, places=places, reviews=reviews, streets=streets, **options)


def stored_world(client, settings):
    """What is live: {id: Place} and {id: Review}."""
    stored = StoredCatalog(client, settings.name, live_generation(client, settings))
    places = {each.id: each for each in stored.places}
    return places, {each.id: each for some in stored.reviews_of(list(places)) for each in some}
