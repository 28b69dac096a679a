"""Time to first results in a browser on Munich, and the base map's cost on Milan.

python -m benchmarks.page --data DATA
"""

import argparse
import gzip
import tempfile
import time
from itertools import product
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
from playwright.sync_api import Browser

from benchmarks.browser import chromium
from benchmarks.harness import print_table, scratch_data_set, serving
from indexer import build_index
from indexer.basemap.build import build_basemap
from indexer.basemap.kinds import MAX_ZOOM
from indexer.basemap.store import WORLD, Basemap
from indexer.basemap.tiles import cut_tile

MARIENPLATZ = {"lat": 48.1374, "lon": 11.5755}
QUERIES = ("coffee", "pizza", "museum", "hotel", "bakery", "beer", "pharmacy")
# Round trip in ms, and bytes a second.
NETWORKS = {"Loopback": (0, -1), "10 Mbit/s, 40 ms round trip": (40, 1_250_000)}

# Notes when the frame that holds the first card has been painted.
_STOPWATCH = """
window.firstResults = new Promise((resolve) => {
  new MutationObserver(() => {
    if (!document.querySelector(".card")) return;
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
  }).observe(document, { childList: true, subtree: true });
});
"""


def open_twice(
    browser: Browser, url: str, network: tuple[int, int]
) -> tuple[list[float], list[str]]:
    """Milliseconds to first results and to a drawn map, with an empty cache and a full one."""
    times_ms: list[float] = []
    requests: list[str] = []
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        context.add_init_script(_STOPWATCH)
        context.on("request", lambda request: requests.append(request.url))
        page = context.new_page()
        latency_ms, rate = network
        tools = context.new_cdp_session(page)
        tools.send("Network.enable")
        conditions = {"latency": latency_ms, "downloadThroughput": rate, "uploadThroughput": rate}
        tools.send("Network.emulateNetworkConditions", {"offline": False, **conditions})
        for _ in range(2):
            page.goto("about:blank")
            page.goto(url, wait_until="commit")
            times_ms.append(page.evaluate("firstResults"))
            page.wait_for_selector("#map[aria-busy=false]", timeout=120_000)
            times_ms.append(page.evaluate("performance.now()"))
    return times_ms, requests


def first_results(extract: Path) -> None:
    rows = []
    with scratch_data_set() as settings:
        build_index(settings, places=[extract], streets=[extract])
        with serving(settings) as port, chromium() as browser:
            site = f"http://127.0.0.1:{port}/"
            for name, network in NETWORKS.items():
                urls = [f"{site}?{urlencode({'q': q, **MARIENPLATZ})}" for q in QUERIES]
                visits = [open_twice(browser, url, network) for url in urls]
                times_ms = np.array([times for times, _ in visits])
                cells = [f"{np.median(column):.0f} / {column.max():.0f}" for column in times_ms.T]
                requests = [url for _, each in visits for url in each if url.startswith("http")]
                rows.append([name, *cells, sum(not url.startswith(site) for url in requests)])
    print(f"Opening {len(QUERIES)} search addresses on Munich, median / slowest ms:\n")
    visits_header = ["First visit: results", "Map (software WebGL)", "Next visit: results", "Map"]
    print_table(["Network", *visits_header, "Outside requests"], rows)


def base_map(extract: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        build_basemap([extract], Path(folder))
        built_s = time.perf_counter() - started
        size_mb = sum(each.stat().st_size for each in Path(folder).iterdir()) / 1e6
        print(f"Milan's base map: built in {built_s:.1f} s, {size_mb:.1f} MB. Uncached tiles:\n")
        basemap = Basemap.load(Path(folder))
        rows = [tile_row(basemap, zoom) for zoom in range(11, MAX_ZOOM + 1)]
    print_table(["Zoom", "Tiles", "Median ms", "Slowest ms", "Largest kB"], rows)


def tile_row(basemap: Basemap, zoom: int) -> list[object]:
    corners = np.percentile(basemap.points, [2, 98], axis=0) // (WORLD >> zoom)
    times_ms, sizes = [], []
    for x, y in product(*(range(int(low), int(high) + 1) for low, high in corners.T)):
        started = time.perf_counter()
        sizes.append(len(gzip.compress(cut_tile(basemap, zoom, x, y), 4)))
        times_ms.append((time.perf_counter() - started) * 1000)
    return [
        zoom,
        len(sizes),
        f"{np.median(times_ms):.1f}",
        f"{max(times_ms):.1f}",
        max(sizes) // 1000,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="Holds osm/*.osm.pbf.")
    data = parser.parse_args().data
    first_results(data / "osm" / "munchen.osm.pbf")
    base_map(data / "osm" / "milan.osm.pbf")


if __name__ == "__main__":
    main()
