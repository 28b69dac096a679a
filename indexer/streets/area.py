"""Fetch a named area from OpenStreetMap, as a file for the ordinary readers.

OSMnx finds the area's boundary and talks to Overpass. Its graphs and feature tables leave out turn
restrictions, barriers, squares and entrances, so we keep the raw elements instead.
"""

import hashlib
import re
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import osmium
import osmnx
import requests
from osmium.osm import mutable
from osmnx import _errors, _overpass

from indexer.drafts import draft_of
from indexer.errors import InputError, WorthwalkError
from indexer.settings import user_agent

MARGIN_M = 300  # routes near the boundary may leave it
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
        with _osmnx_settings(contact, overpass_url=overpass_url, nominatim_url=nominatim_url):
            try:
                elements = _download(name, _boundary(name))
            except requests.RequestException as error:
                raise WorthwalkError(
                    f'Could not fetch "{name}" from OpenStreetMap ({type(error).__name__}): '
                    "check the connection, or download an extract and give it as --streets."
                ) from error
            except (_errors.ResponseStatusCodeError, _errors.InsufficientResponseError) as error:
                raise WorthwalkError(
                    f'OpenStreetMap\'s servers would not send "{name}": try again later, or '
                    "download an extract and give it as --streets."
                ) from error
        _write(path, elements)
    return [path]


@contextmanager
def _osmnx_settings(contact: str | None, **urls: str | None) -> Iterator[None]:
    """OSMnx's settings are global, and a script of the user's may depend on them."""
    changes: dict[str, Any] = {key: url for key, url in urls.items() if url}
    # The finished file is the cache, and a name that does not resolve goes to no third party.
    changes |= {"use_cache": False, "doh_url_template": None}
    # Nominatim's policy asks for the application's own name, and not a library's.
    changes |= {"http_user_agent": user_agent(contact), "http_referer": None}
    if urls["overpass_url"]:
        changes["overpass_rate_limit"] = False  # a private server has no slots to wait for
    before = {key: getattr(osmnx.settings, key) for key in changes}
    vars(osmnx.settings).update(changes)
    try:
        yield
    finally:
        vars(osmnx.settings).update(before)


def _boundary(name: str) -> Any:
    try:
        outline = osmnx.geocode_to_gdf(name).union_all()
    except (_errors.InsufficientResponseError, TypeError) as error:
        raise InputError(
            f'OpenStreetMap has no area named "{name}": try the town with its country.'
        ) from error
    flat, crs = osmnx.projection.project_geometry(outline)
    widened = flat.buffer(MARGIN_M).simplify(MARGIN_M / 3)
    return osmnx.projection.project_geometry(widened, crs=crs, to_latlong=True)[0]


def _download(name: str, boundary: Any) -> list[dict[str, Any]]:
    elements: dict[tuple[int, int], dict[str, Any]] = {}
    for polygon in _overpass._make_overpass_polygon_coord_strs(boundary):
        selections = "".join(f'{selection}(poly:"{polygon}");' for selection in SELECTIONS)
        query = f"{_overpass._make_overpass_settings()};({selections});(._;>;);out;"
        answer = _overpass._overpass_request(OrderedDict(data=query))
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
