"""What requests cost on a country: searches beside a city's, and the memory of the largest."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from typing import Any

import numpy as np
import orjson
import psutil

from benchmarks.copies import shifts_of, town_of
from benchmarks.generated import generate_queries
from benchmarks.harness import Visitor, print_table, race, serving
from benchmarks.meters import forget_peak, memory_mb
from indexer.basemap.kinds import MAX_ZOOM
from indexer.basemap.store import WORLD, to_world
from indexer.settings import Settings
from search_app.planning.requests import MOST_MINUTES
from search_app.queries import MAX_LIMIT, MAX_MINUTES, MAX_OFFSET, MAX_RADIUS_M

CENTRE = np.array([45.4642, 9.19])
SEARCHES, WARM_UPS, SCATTER_DEGREES = 200, 100, 0.01
EVERYWHERE = "-180,-85,180,85"


def report_searches(city: Settings, country: Settings, copies: int) -> None:
    """The same words from the same spot of the city, and of a copy chosen anew each time."""
    rng, shifts, rows = np.random.default_rng(0), shifts_of(copies), []

    def search(visitor: Visitor, is_country: bool, asked: tuple[str, Any, Any]) -> None:
        words, spot, shift = asked
        lat, lon = (spot + shift * is_country).tolist()
        visitor.get("/api/search", q=words, lat=lat, lon=lon)

    with serving(city) as city_port, serving(country) as country_port:
        rivals = {
            "city": partial(search, Visitor(city_port), False),
            "country": partial(search, Visitor(country_port), True),
        }
        for terms in (1, 2, 3):
            asked = [
                (words, rng.normal(CENTRE, SCATTER_DEGREES), rng.choice(shifts))
                for words in generate_queries(WARM_UPS + SEARCHES, terms=terms)
            ]
            race(rivals, asked[:WARM_UPS])
            small, large = map(np.array, race(rivals, asked[WARM_UPS:]).values())
            cells = ("{:.2f} / {:.2f}".format(*each) for each in (small, large, large / small))
            rows.append((terms, *cells))
    print_table(("Terms", "City, ms", "Country", "Ratio"), rows)


def report_memory(country: Settings, copies: int) -> None:
    """One worker answers them all. What it keeps is listed too, since that could hide a peak."""
    rows = []
    with serving(country) as port, closing(Visitor(port)) as visitor:
        worker = max(psutil.Process().children(recursive=True), key=psutil.Process.create_time).pid
        start_mb = memory_mb(worker)["RssAnon"]
        for title, ask in _largest_requests(visitor, copies):
            forget_peak(worker)
            before, started = memory_mb(worker), time.monotonic()
            ask()
            seconds, after = time.monotonic() - started, memory_mb(worker)
            mapped_mb = after["RssFile"] - before["RssFile"]
            added_mb = after["VmHWM"] - before["VmRSS"] - mapped_mb
            sizes = (f"{mb:.0f}" for mb in (added_mb, after["RssAnon"] - start_mb, mapped_mb))
            rows.append((title, f"{seconds:.2f}", *sizes))
    print(f"The worker started with {start_mb:.0f} MB of its own.")
    print_table(("Request", "s", "Peak added, MB", "Kept so far", "Shared files read"), rows)


def _largest_requests(visitor: Visitor, copies: int) -> Iterator[tuple[str, Callable[[], object]]]:
    def get(path: str, **parameters: Any) -> Callable[[], bytes]:
        return partial(visitor.get, f"/api/{path}", **parameters)

    centres = CENTRE + shifts_of(copies)
    lat, lon = centres[np.abs(centres - centres.mean(axis=0)).sum(axis=1).argmin()].tolist()
    (south, west), (north, east) = centres[[0, -1]].tolist()
    here = {"lat": lat, "lon": lon}
    widest = {"radius_m": MAX_RADIUS_M, "limit": MAX_LIMIT}
    by_car = here | widest | {"mode": "drive"}
    across = {"lat": south, "lon": west, "to_lat": north, "to_lon": east}
    yield "Search by car, 50 km", get("search", q="pizza", **by_car, facets=True, passages=True)
    yield "Its last page, with no words", get("search", **by_car, offset=MAX_OFFSET)
    yield "Search on foot, 50 km", get("search", q="cheap wine bar open now", **here, **widest)
    yield "On the way across", get("search", q="pizza", **across, **widest, mode="drive")
    yield "The same on foot", get("search", q="pizza", **across, **widest)
    yield "Search with no position", get("search", q="pizza", limit=MAX_LIMIT)
    yield "Search in a box of everything", get("search", bbox=EVERYWHERE, limit=MAX_LIMIT)

    ends = {"from_lat": south, "from_lon": west, "to_lat": north, "to_lon": east}
    for mode in ("walk", "drive"):
        yield f"Route across, {mode}, 5 others", get("route", **ends, mode=mode, alternatives=5)
    for algorithm in ("dijkstra", "astar", "yen"):
        route = get("route", **ends, mode="bike", algorithm=algorithm, alternatives=5)
        yield f"The same by bike, {algorithm}", route
    for mode in ("bike", "drive"):
        yield f"Outline, {mode}, 2 hours", get("reach", **here, mode=mode, max_minutes=MAX_MINUTES)

    taste = by_car | {"like": ["0-place-1", "0-place-2"], "tags": ["museum"]}
    for model in ("default", "irkm2"):
        yield f"Suggestions, {model}", partial(visitor.post, "/api/suggest", **taste, model=model)
    day = {"start": "2030-05-17T07:00", "minutes": MOST_MINUTES}
    yield "Day plan by car", partial(visitor.post, "/api/plan", **taste, **day)
    yield "Day plan across", partial(visitor.post, "/api/plan", **taste | across, **day)

    generation = orjson.loads(visitor.get("/api/status"))["generation"]

    def tiles(layer: str, zooms: range) -> None:
        for zoom in zooms:
            x, y = to_world(np.array([[lon, lat]]))[0].astype(int) // (WORLD >> zoom)
            visitor.get(f"/tiles/{layer}/{zoom}/{x}/{y}.mvt")

    yield "Tiles, zooms 0 to 9", partial(tiles, generation, range(10))
    yield "Tiles, zooms 10 to 15", partial(tiles, generation, range(10, MAX_ZOOM + 1))
    yield "Tiles of places", partial(tiles, "places", range(10, 20))

    address = f"Via Padova 7, {town_of(copies - 1)}"
    for text in (address, "Via Padova 7", "via"):
        yield f"Geocode {text}", get("geocode", q=text, limit=MAX_LIMIT, outline=True)
    yield "Reverse", get("reverse", **here)
    for text in ("v", "via pa"):
        yield f"Complete {text}", get("autocomplete", q=text, limit=MAX_LIMIT)
    yield "Search in a town", get("search", q=f"pizza in {town_of(copies - 1)}")
    yield "Sentiment map", get("sentiment-map")
    # The reports refuse more than 100,000 places, so they are asked about three cities.
    box = ",".join(map(str, (west - 0.2, south - 0.2, west + 0.27, south + 0.52)))
    for report in ("ranking", "trend", "places"):
        yield f"Sentiment {report}", get(f"sentiment-{report}", bbox=box)
