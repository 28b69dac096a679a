"""Sentiment by map cell."""

import math

from indexer.geometry import Box, bounds_of
from search_app.analysis.intervals import USUAL_BETWEEN, Pooled, steadied
from search_app.analysis.selection import ORDER_SIGN, Fields, selected, tile_corner
from search_app.answers import Feature, LabelCounts, MapCell, SentimentMap, feature
from search_app.dataset.clauses import Json, all_of, everything, within_box
from search_app.dataset.names import name_in
from search_app.dataset.snapshot import Snapshot
from search_app.geocoding.written import taken_apart
from search_app.queries import FINEST_ZOOM, SentimentMapQuery

CELLS_ACROSS = 24
MOST_CELLS = 4_000
_BEST_KNOWN = {
    "size": 1,
    "sort": [{"review_count": "desc"}, {"prominence": "desc"}, "slot"],
    "_source": ["name", "unnamed", "kind", "address", "district"],
}


def sentiment_map(snapshot: Snapshot, query: SentimentMapQuery) -> SentimentMap:
    """The places that have a label, counted in web map tiles sized to suit the box.

    A cell that the box cuts is still counted whole, so it says the same wherever the box lies.
    """
    fields, box = Fields.of(query), query.box
    zoom = _zoom_for(box or snapshot.cached(_bulk_of_places))
    labels = {"labels": {"terms": {"field": fields.label}}}
    scores = {"scores": {"extended_stats": {"field": fields.score}}}
    cells = {
        "geotile_grid": {"field": "location", "precision": zoom, "size": MOST_CELLS},
        "aggs": labels | scores | {"best_known": {"top_hits": _BEST_KNOWN}},
    }
    in_box = within_box(*box) if box else everything()
    around_box = within_box(*_widened(box, zoom)) if box else everything()
    aggs = scores | {
        "in_box": {"filter": in_box, "aggs": labels},
        "around_box": {"filter": around_box, "aggs": {"cells": cells}},
    }
    matching = all_of([*selected(snapshot, query), fields.is_labelled])
    found = snapshot.search({"size": 0, "query": matching, "aggs": aggs})["aggregations"]
    features = [_cell(each, found["scores"]) for each in found["around_box"]["cells"]["buckets"]]
    features.sort(key=lambda each: ORDER_SIGN[query.order] * each["properties"]["estimate"])
    return {
        "type": "FeatureCollection",
        "features": [each for each in features if not box or _touches(box, each)],
        "in_box": _counts(found["in_box"]),
        "average": round(found["scores"]["avg"], 3) if found["scores"]["count"] else None,
    }


def _bulk_of_places(snapshot: Snapshot) -> Box:
    """Without the outermost, so that one stray place does not make the cells huge."""
    south, west, north, east = bounds_of(snapshot.generation.positions(), trimmed_percent=1)
    return Box(west, south, east, north)


def _width_degrees(box: Box) -> float:
    return (box.east - box.west) % 360 or 360 * (box.east != box.west)


def _zoom_for(box: Box) -> int:
    span = max(_width_degrees(box), box.north - box.south, 1e-6)
    return min(round(math.log2(360 / span * CELLS_ACROSS)), FINEST_ZOOM)


def _widened(box: Box, zoom: int) -> Box:
    """By a cell's width on each side, which is never less than its height in degrees."""
    margin = 360 / 2**zoom
    west, east = ((lon + 180) % 360 - 180 for lon in (box.west - margin, box.east + margin))
    if _width_degrees(box) + 2 * margin >= 360:
        west, east = -180, 180
    return Box(west, max(box.south - margin, -90), east, min(box.north + margin, 90))


def _touches(box: Box, cell: Feature[MapCell]) -> bool:
    zoom, x, y = map(int, cell["properties"]["cell"].split("/"))
    (west, north), (east, south) = tile_corner(zoom, x, y), tile_corner(zoom, x + 1, y + 1)
    return bool(box.overlaps(south, west, north, east))


def _counts(bucket: Json) -> LabelCounts:
    labels = {each["key"]: each["doc_count"] for each in bucket["labels"]["buckets"]}
    return {
        "places": bucket["doc_count"],
        "positive": labels.get("positive", 0),
        "negative": labels.get("negative", 0),
    }


def _cell(bucket: Json, all_scores: Json) -> Feature[MapCell]:
    zoom, x, y = map(int, bucket["key"].split("/"))
    steps = ((0, 0), (0, 1), (1, 1), (1, 0), (0, 0))
    ring = [[round(each, 6) for each in tile_corner(zoom, x + dx, y + dy)] for dx, dy in steps]
    count = all_scores["count"]
    variance = steadied(all_scores["variance"] * count, count - 1, USUAL_BETWEEN)
    here, everywhere = (
        Pooled(each["avg"], each["count"] / variance, each["count"])
        for each in (bucket["scores"], all_scores)
    )
    facts: MapCell = {
        "cell": bucket["key"],
        "name": _name(bucket["best_known"]["hits"]["hits"][0]["_source"]),
        **_counts(bucket),
        "mean_score": round(here.mean, 3),
        **here.interval(towards=everywhere),
    }
    return feature({"type": "Polygon", "coordinates": [ring]}, facts)


def _name(best_known: Json) -> str:
    """A street or a district alone would name many cells, so a place tells them apart."""
    street = taken_apart(best_known.get("address", "")).street
    area = ", ".join(filter(None, (street, best_known.get("district"))))
    name = name_in(best_known, None)
    return f"{area}, near {name}" if area else f"Near {name}"
