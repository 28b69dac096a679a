"""Fetch a named area from OpenStreetMap, as a file for the ordinary readers.

Nominatim gives the area's boundary, and Overpass the raw elements within it.
"""

import hashlib
import math
import re
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import httpx2
import numpy as np
import osmium
import shapely
from osmium.osm import mutable

from indexer.drafts import draft_of
from indexer.errors import InputError, WorthwalkError
from indexer.geometry import METRES_PER_DEGREE
from indexer.settings import user_agent

NOMINATIM_URL = "https://nominatim.openstreetmap.org"
OVERPASS_URL = "https://overpass-api.de/api"
QUERY_S = 180  # how long Overpass may work on one piece
BUSY_TRIES, BUSY_PAUSE_S = 6, 55
MARGIN_M = 300  # routes near the boundary may leave it
PIECE_M = 50_000  # the side of the largest square that one query asks for
SELECTIONS = (
    'way["highway"]',
    'way["route"="ferry"]',
    'way["natural"~"^(water|coastline|wood|beach)$"]',
    'way["waterway"]',
    'way["railway"]',
    'way["man_made"="pier"]',
    'way["leisure"]',
    'way["place"="square"]',
    'node["name"]',
    'node[~"^(amenity|leisure|tourism|railway|emergency)$"~"."]',
    'node["highway"="bus_stop"]',
    'way[~"^(amenity|tourism)$"~"."]',
    'way["name"][!"boundary"]',
    'relation["type"~"^restriction"]',
    'relation["type"="multipolygon"][~"^(name|highway|natural|leisure|amenity)$"~"."][!"boundary"]',
)
KINDS = ("node", "way", "relation")


def fetch_area(
    name: str,
    cache_folder: Path,
    *,
    overpass_url: str | None = None,
    nominatim_url: str | None = None,
    contact: str | None = None,
) -> list[Path]:
    """The area's streets and places. They are fetched once: delete the file to fetch them anew."""
    words = " ".join(name.casefold().split())
    if not words:
        raise InputError('The area needs a name, such as "Porto, Portugal".')
    digest = hashlib.sha256(repr((words, overpass_url, nominatim_url)).encode()).hexdigest()[:8]
    path = (
        cache_folder
        / f"{re.sub(r'[^a-z0-9]+', '-', words)[:60].strip('-') or 'area'}-{digest}.osm.pbf"
    )
    if not path.exists():
        # Nominatim's policy asks for the application's own name.
        headers = {"User-Agent": user_agent(contact), "Accept-Language": "en"}
        try:
            with httpx2.Client(headers=headers, timeout=2 * QUERY_S, follow_redirects=True) as web:
                boundary = _boundary(web, nominatim_url or NOMINATIM_URL, name)
                elements = _download(web, overpass_url or OVERPASS_URL, name, boundary)
        except (httpx2.RequestError, httpx2.InvalidURL) as error:
            raise WorthwalkError(
                f'Could not fetch "{name}" from OpenStreetMap ({type(error).__name__}): '
                "check the connection, or download an extract and give it as --streets."
            ) from error
        except (httpx2.HTTPStatusError, ValueError, KeyError, TypeError) as error:
            raise WorthwalkError(
                f'OpenStreetMap\'s servers would not send "{name}": try again later, or '
                "download an extract and give it as --streets."
            ) from error
        _write(path, elements)
    return [path]


def _ask(web: httpx2.Client, method: str, url: str, **options: Any) -> Any:
    """The answer's JSON. The public servers turn requests away while they are busy."""
    for tries_left in reversed(range(BUSY_TRIES)):
        answer = web.request(method, url, **options)
        if answer.status_code not in (429, 504) or not tries_left:
            break
        time.sleep(BUSY_PAUSE_S)
    return answer.raise_for_status().json()


def _boundary(web: httpx2.Client, url: str, name: str) -> Any:
    """The outline of the most important thing of that name that has one."""
    asked = {"q": name, "format": "json", "polygon_geojson": 1, "dedupe": 0, "limit": 50}
    found = _ask(web, "GET", f"{url.rstrip('/')}/search", params=asked)
    areas = [each for each in found if "Polygon" in each["geojson"]["type"]]
    if not areas:
        raise InputError(
            f'OpenStreetMap has no area named "{name}": try the town with its country.'
        )
    return shapely.geometry.shape(max(areas, key=lambda each: each["importance"])["geojson"])


def _pieces(boundary: Any) -> list[str]:
    """The boundary with its margin, as the polygons of Overpass's `poly` filter."""
    metres = METRES_PER_DEGREE * np.array([math.cos(math.radians(boundary.centroid.y)), 1])
    flat = shapely.transform(boundary, lambda points: points * metres)
    widened = flat.buffer(MARGIN_M).simplify(MARGIN_M / 3)
    # The ways between a town and its exclaves or islands are needed too.
    whole = widened.convex_hull if isinstance(widened, shapely.MultiPolygon) else widened
    west, south, east, north = whole.bounds
    squares = [
        shapely.box(x, y, x + PIECE_M, y + PIECE_M)
        for x in np.arange(west, east, PIECE_M)
        for y in np.arange(south, north, PIECE_M)
    ]
    pieces = [each for each in shapely.get_parts(whole.intersection(squares)) if each.area]
    rings = (shapely.get_coordinates(each.exterior) / metres for each in pieces)
    return [" ".join(f"{lat:.6f} {lon:.6f}" for lon, lat in ring) for ring in rings]


def _download(web: httpx2.Client, url: str, name: str, boundary: Any) -> list[dict[str, Any]]:
    elements: dict[tuple[int, int], dict[str, Any]] = {}
    for polygon in _pieces(boundary):
        selections = "".join(f'{selection}(poly:"{polygon}");' for selection in SELECTIONS)
        query = f"[out:json][timeout:{QUERY_S}];({selections});(._;>;);out;"
        answer = _ask(web, "POST", f"{url.rstrip('/')}/interpreter", data={"data": query})
        # Overpass reports running out of time or memory in a remark, beside a partial answer.
        if "error" in answer.get("remark", ""):
            raise WorthwalkError(
                f'Overpass could not send all of "{name}": try again later, or download an '
                "extract and give it as --streets."
            )
        elements |= {(KINDS.index(each["type"]), each["id"]): each for each in answer["elements"]}
    if not elements:
        raise InputError(f'OpenStreetMap has no streets or places in "{name}".')
    return [elements[key] for key in sorted(elements)]


def _write(path: Path, elements: Iterable[dict[str, Any]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with draft_of(path) as draft, osmium.SimpleWriter(draft) as writer:
        for each in elements:
            common = {"id": each["id"], "tags": each.get("tags", {})}
            if each["type"] == "node":
                writer.add(mutable.Node(location=(each["lon"], each["lat"]), **common))
            elif each["type"] == "way":
                writer.add(mutable.Way(nodes=each["nodes"], **common))
            else:
                members = [(m["type"][0], m["ref"], m["role"]) for m in each["members"]]
                writer.add(mutable.Relation(members=members, **common))
