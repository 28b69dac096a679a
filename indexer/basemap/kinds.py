"""What the base map draws, from which zoom, and which OpenStreetMap tags mean it."""

import tomllib
from collections.abc import Mapping
from importlib.resources import files
from typing import Literal, NamedTuple

Layer = Literal["areas", "lines", "labels"]

MAX_ZOOM = 15  # the browser enlarges these tiles for closer views


class Kind(NamedTuple):
    layer: Layer
    min_zoom: int
    name_zoom: int = MAX_ZOOM + 1


_LISTED = tomllib.loads((files(__package__) / "kinds.toml").read_text("utf-8"))
KINDS = {name: Kind(**kind) for name, kind in _LISTED["kinds"].items()}
ROADS = {"motorway", "primary", "secondary", "street", "pedestrian", "service", "path"}
KEYS = sorted({*_LISTED["lines"], *_LISTED["areas"], "building"})


def _first_match(layer: Layer, tags: Mapping[str, str]) -> str | None:
    for key, kinds in _LISTED[layer].items():
        if value := tags.get(key):
            for kind, values in kinds.items():
                if value in values:
                    return str(kind)
    return None


def line_kind(tags: Mapping[str, str]) -> str | None:
    kind = _first_match("lines", tags)
    if kind in ("path", "service", "rail", "river", "stream"):
        # Pavements double every street, and what runs underground is not seen.
        hidden = tags.get("tunnel") in ("yes", "culvert") or tags.get("indoor") == "yes"
        if hidden or tags.get("footway") in ("sidewalk", "crossing"):
            return None
    return kind


def area_kind(tags: Mapping[str, str]) -> str | None:
    """For a closed way or a multipolygon."""
    if tags.get("location") == "underground":
        return None
    if tags.get("building") not in (None, "no"):
        return "building"
    if tags.get("highway") in ("pedestrian", "footway"):
        is_area = tags.get("area") == "yes" or tags.get("type") == "multipolygon"
        return "square" if is_area else None
    return _first_match("areas", tags)


def label_kind(tags: Mapping[str, str]) -> str | None:
    return _first_match("labels", tags)
