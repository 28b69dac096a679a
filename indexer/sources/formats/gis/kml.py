"""KML and KMZ.

GDAL holds a whole KML file in memory, and reads it again for each folder. So the XML is streamed
here, and GDAL gets small documents of our own that hold nothing but shapes.
"""

import html
import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import IO, Any

import pyogrio
import shapely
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
from indexer.sources.formats.gis.features import BATCH_FEATURES, gdal_errors, located
from indexer.sources.formats.gis.markup import BLANK_START, notes_on, streamed_elements
from indexer.sources.formats.gis.staging import opened_archive

_Placemark = tuple[int, Record, bytes]  # its line, its fields, and its shape as KML

_SHAPES = ("{*}Point", "{*}LineString", "{*}LinearRing", "{*}Polygon", "{*}MultiGeometry")
_TRACKS = ("{*}Track", "{*}MultiTrack")
_KML_ENDS = ("Placemark", "NetworkLink", "Folder", "Style", "StyleMap", "GroundOverlay", "Tour")
_KML_POINT = re.compile(r"[-+\d.eE]+(,[-+\d.eE]+){1,2},?")


def kml_sheet(path: Path) -> Sheet:
    notes: list[str] = []

    def records() -> Records:
        others: Counter[str] = Counter()
        placemarks, is_empty = _placemarks(path, others), True
        while batch := list(islice(placemarks, BATCH_FEATURES)):
            lines, rows, shapes = zip(*batch, strict=True)
            with gdal_errors(str(path)):
                found = located(rows, _kml_shapes(shapes))
            yield from zip(lines, found, strict=True)
            is_empty = False
        notes.extend(notes_on(others))
        if is_empty:
            raise InputError(f"{path} has no placemarks. {' '.join(notes)}".strip())

    return Sheet(str(path), records(), notes)


def _placemarks(path: Path, others: Counter[str]) -> Iterator[_Placemark]:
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
) -> Iterator[_Placemark]:
    """A KMZ links to its own `parts`, which are read anyway."""
    for name, element in streamed_elements(stream, path, "kml", _KML_ENDS):
        if name == "NetworkLink":
            others["link"] += element.findtext(".//{*}href", "").strip() not in parts
        elif name == "Placemark" and next(element.iter(*_TRACKS), None) is not None:
            others["track"] += 1
        elif name == "Placemark":
            shape = next(element.iterchildren(*_SHAPES), None)
            yield element.sourceline, _fields(element), _written(shape)


def _written(shape: Any) -> bytes:
    """Empty if its coordinates are in doubt: GDAL would read `24,9,60,1` as 24° east, 9° north."""
    if shape is None:
        return b""
    for part in shape.iter(etree.Element):
        part.tag = etree.QName(part).localname
        if part.tag == "coordinates":
            points = ",".join(map(str.strip, (part.text or "").split(","))).split()
            if not points or not all(map(_KML_POINT.fullmatch, points)):
                return b""
    return bytes(etree.tostring(shape, with_tail=False))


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


def _kml_shapes(written: Sequence[bytes]) -> list[Any]:
    placemarks = b"".join(
        b"<Placemark><name>%d</name>%b</Placemark>" % each for each in enumerate(written)
    )
    document = b'<kml xmlns="http://www.opengis.net/kml/2.2"><Document>%b</Document></kml>'
    _, _, encoded, (numbers,) = pyogrio.raw.read(
        document % (BLANK_START + placemarks), columns=["Name"]
    )
    shapes = dict(zip(map(int, numbers), shapely.from_wkb(encoded, on_invalid="fix"), strict=True))
    return [shapes.get(number) for number in range(len(written))]
