"""What the base map draws, from which zoom, and which OpenStreetMap tags mean it."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

Layer = Literal["areas", "lines", "labels"]

MAX_ZOOM = 15  # the browser enlarges these tiles for closer views


class Kind(NamedTuple):
    layer: Layer
    min_zoom: int
    name_zoom: int = MAX_ZOOM + 1


KINDS = {
    "sea": Kind("areas", 0),
    "water": Kind("areas", 0),
    "green": Kind("areas", 8),
    "sand": Kind("areas", 11),
    "square": Kind("areas", 13),
    "building": Kind("areas", 14),
    "river": Kind("lines", 9, 13),
    "stream": Kind("lines", 13),
    "ferry": Kind("lines", 10),
    "rail": Kind("lines", 11),
    "motorway": Kind("lines", 0, 13),
    "primary": Kind("lines", 7, 12),
    "secondary": Kind("lines", 10, 13),
    "street": Kind("lines", 12, 14),
    "pedestrian": Kind("lines", 13, 14),
    "service": Kind("lines", 14, 15),
    "path": Kind("lines", 14, 15),
    "town": Kind("labels", 4, 4),
    "district": Kind("labels", 11, 11),
    "station": Kind("labels", 13, 13),
    "park": Kind("labels", 13, 13),
    "place": Kind("labels", 0),  # a dot for each place, where there is no other map
}
ROADS = {"motorway", "primary", "secondary", "street", "pedestrian", "service", "path"}

Rules = dict[tuple[str, str], str]


def _rules(*rows: tuple[str, str, str]) -> Rules:
    return {(key, value): kind for kind, key, values in rows for value in values.split()}


LINES = _rules(
    ("motorway", "highway", "motorway motorway_link trunk trunk_link"),
    ("primary", "highway", "primary primary_link"),
    ("secondary", "highway", "secondary secondary_link tertiary tertiary_link"),
    ("street", "highway", "residential unclassified living_street road busway"),
    ("pedestrian", "highway", "pedestrian"),
    ("service", "highway", "service track"),
    ("path", "highway", "footway path cycleway steps bridleway"),
    ("rail", "railway", "rail light_rail narrow_gauge funicular"),
    ("river", "waterway", "river canal"),
    ("stream", "waterway", "stream"),
    ("ferry", "route", "ferry"),
    ("coastline", "natural", "coastline"),
)
AREAS = _rules(
    ("water", "natural", "water"),
    ("water", "waterway", "riverbank dock"),
    ("water", "landuse", "reservoir basin"),
    ("green", "leisure", "park garden pitch playground golf_course dog_park common"),
    ("green", "landuse", "grass forest meadow cemetery village_green recreation_ground allotments"),
    ("green", "natural", "wood scrub grassland heath"),
    ("sand", "natural", "beach sand"),
)
LABELS = _rules(
    ("town", "place", "city town"),
    ("district", "place", "suburb quarter neighbourhood village"),
    ("station", "railway", "station"),
)
KEYS = sorted({key for key, _ in LINES | AREAS} | {"building"})


def _first_match(rules: Rules, keys: Iterable[str], tags: Mapping[str, str]) -> str | None:
    for key in keys:
        if (value := tags.get(key)) and (kind := rules.get((key, value))):
            return kind
    return None


def line_kind(tags: Mapping[str, str]) -> str | None:
    kind = _first_match(LINES, ("highway", "railway", "waterway", "natural", "route"), tags)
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
    return _first_match(AREAS, ("natural", "waterway", "leisure", "landuse"), tags)


def label_kind(tags: Mapping[str, str]) -> str | None:
    return _first_match(LABELS, ("place", "railway"), tags)
