"""The placemarks of KML and KMZ files."""

import html
import re
from collections import Counter
from collections.abc import Container
from pathlib import Path
from typing import IO, Any

from lxml import etree

from indexer.errors import InputError
from indexer.sources.formats.files import (
    Record,
    Records,
    Sheet,
    format_of,
    open_bytes,
    read_errors,
)
from indexer.sources.formats.gis.features import Points, located, shape_of
from indexer.sources.formats.gis.markup import notes_on, streamed_elements
from indexer.sources.formats.gis.staging import opened_archive

_SHAPES = ("{*}Point", "{*}LineString", "{*}LinearRing", "{*}Polygon", "{*}MultiGeometry")
_TRACKS = ("{*}Track", "{*}MultiTrack")
_KML_ENDS = ("Placemark", "NetworkLink", "Folder", "Style", "StyleMap", "GroundOverlay", "Tour")
_NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_KML_POINT = re.compile(rf"({_NUMBER}),({_NUMBER})(?:,{_NUMBER})?,?")


def kml_sheet(path: Path) -> Sheet:
    notes: list[str] = []

    def records() -> Records:
        others: Counter[str] = Counter()
        is_empty = True
        for placemark in _placemarks(path, others):
            yield placemark
            is_empty = False
        notes.extend(notes_on(others))
        if is_empty:
            raise InputError(f"{path} has no placemarks. {' '.join(notes)}".strip())

    return Sheet(str(path), records(), notes)


def _placemarks(path: Path, others: Counter[str]) -> Records:
    """What is no place is counted in `others`."""
    if format_of(path) == ".kml":
        with read_errors(path), open_bytes(path) as stream:
            yield from _placemarks_in(stream, path, others, parts=())
        return
    with opened_archive(path) as files:
        parts = {file.at for file in files}
        for file in files:
            if file.suffix.lower() == ".kml":
                with file.open("rb") as stream:
                    yield from _placemarks_in(stream, path, others, parts)


def _placemarks_in(
    stream: IO[bytes], path: Path, others: Counter[str], parts: Container[str]
) -> Records:
    """A KMZ links to its own `parts`, which are read anyway."""
    for name, element in streamed_elements(stream, path, "kml", _KML_ENDS):
        if name == "NetworkLink":
            others["link"] += element.findtext(".//{*}href", "").strip() not in parts
        elif name == "Placemark" and next(element.iter(*_TRACKS), None) is not None:
            others["track"] += 1
        elif name == "Placemark":
            shape = next(element.iterchildren(*_SHAPES), None)
            yield element.sourceline, located(_fields(element), _shape(shape))


def _shape(element: Any) -> Any:
    """None if any of its coordinates are in doubt, as `24,9,60,1` is."""
    if element is None:
        return None
    parts: dict[str, list[Points]] = {"LinearRing": [], "LineString": [], "Point": []}
    for each in element.iter("{*}coordinates"):
        written = ",".join(map(str.strip, (each.text or "").split(","))).split()
        points = [(float(m[1]), float(m[2])) for m in map(_KML_POINT.fullmatch, written) if m]
        if not points or len(points) < len(written):
            return None
        parts.get(etree.QName(each.getparent()).localname, []).append(points)
    return shape_of(parts["LinearRing"], parts["LineString"], [p[0] for p in parts["Point"]])


def _fields(placemark: Any) -> Record:
    data = {
        each.get("name", ""): each.findtext("{*}value", each.text)
        for each in placemark.iter("{*}Data", "{*}SimpleData")
    }
    parent = placemark.getparent()
    folder = parent.findtext("{*}name") if parent is not None else None
    own = {name: placemark.findtext(f"{{*}}{name}") for name in ("address", "phoneNumber")}
    own |= {"id": placemark.get("id"), "folder": folder}
    balloon = placemark.findtext("{*}description", "")
    # My Maps and ArcGIS write every column into the description, the private ones too.
    is_table = "<td" in balloon.lower() or any(f"{key}: " in balloon for key in data)
    own["balloon" if is_table else "description"] = _plain_text(balloon)
    given = {key: value for key, value in own.items() if value}
    name = placemark.findtext("{*}name")
    named = {"name": name} if name or "name" not in map(str.lower, data) else {}
    gaps = {key: each for key, each in given.items() if not data.get(key)}
    return named | data | gaps | named


def _plain_text(markup: str) -> str:
    lines = re.sub(r"<(br|/p|/div|/li)\b[^<>]*>", "\n", markup, flags=re.IGNORECASE)
    return html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>", "", lines)).strip()
