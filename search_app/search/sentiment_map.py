"""Sentiment by map cell."""

import math

from indexer.geometry import bounds_of
from search_app.answers import Collection, Feature, MapCell, collection, feature
from search_app.dataset.clauses import STILL_TRADING, Json
from search_app.dataset.snapshot import Snapshot
from search_app.queries import SentimentMapQuery
from search_app.ranking.filters import category_filters

CELLS_ACROSS = 24
FINEST_ZOOM = 19
MOST_CELLS = 4_000


def sentiment_map(snapshot: Snapshot, query: SentimentMapQuery) -> Collection[MapCell]:
    """The places that have a label, counted in web map tiles sized to suit the box."""
    # Imported here, so that a search from the command line does not wait for it.
    from elasticsearch.dsl import Search

    search = Search(extra={"size": 0}).filter(STILL_TRADING).filter("exists", field="sentiment")
    south, west, north, east = snapshot.cached(_bulk_of_places)
    if query.south is not None and query.north is not None:
        south, west, north, east = query.south, query.west or 0, query.north, query.east or 0
        box = {"top": north, "left": west, "bottom": south, "right": east}
        search = search.filter("geo_bounding_box", location=box)
    span = max((east - west) % 360 or 360 * (east != west), north - south, 1e-6)
    zoom = min(round(math.log2(360 / span * CELLS_ACROSS)), FINEST_ZOOM)
    search = search.filter("bool", filter=category_filters(snapshot, query.category))
    grid = search.aggs.bucket(
        "cells", "geotile_grid", field="location", precision=zoom, size=MOST_CELLS
    )
    grid.bucket("positive", "filter", term={"sentiment": "positive"})
    grid.metric("score", "avg", field="sentiment_score")
    found = snapshot.search(search.to_dict())
    return collection([_cell(bucket) for bucket in found["aggregations"]["cells"]["buckets"]])


def _bulk_of_places(snapshot: Snapshot) -> tuple[float, float, float, float]:
    """South, west, north and east, so that one stray place does not make the cells huge."""
    return bounds_of(snapshot.generation.positions(), trimmed_percent=1)


def _cell(bucket: Json) -> Feature[MapCell]:
    zoom, x, y = map(int, bucket["key"].split("/"))
    ring = [_corner(zoom, x + dx, y + dy) for dx, dy in ((0, 0), (0, 1), (1, 1), (1, 0), (0, 0))]
    places, positive = bucket["doc_count"], bucket["positive"]["doc_count"]
    counts: MapCell = {
        "places": places,
        "positive": positive,
        "negative": places - positive,
        "mean_score": round(bucket["score"]["value"], 3),
    }
    return feature({"type": "Polygon", "coordinates": [ring]}, counts)


def _corner(zoom: int, x: int, y: int) -> list[float]:
    lat = math.degrees(math.atan(math.sinh(math.pi * (1 - 2 * y / 2**zoom))))
    return [round(x / 2**zoom * 360 - 180, 6), round(lat, 6)]
