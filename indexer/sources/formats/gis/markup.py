"""KML, KMZ and GPX.

GDAL holds a whole KML file in memory, and reads it again for each folder. So the XML is streamed
here, and GDAL gets small documents of our own that hold nothing but shapes.
"""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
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
from indexer.sources.formats.gis.features import BATCH_FEATURES, gdal_errors, layer_records, located
from indexer.sources.formats.gis.staging import opened_archive, staged

_SHAPES = ("{*}Point", "{*}LineString", "{*}LinearRing", "{*}Polygon", "{*}MultiGeometry")
_TRACKS = ("{*}Track", "{*}MultiTrack")
_KML_ENDS = ("Placemark", "NetworkLink", "Folder", "Style", "StyleMap", "GroundOverlay", "Tour")
_GPX_ENDS = ("wpt", "trk", "rte", "trkpt", "rtept")
_GPX_NAMES = {"desc": "description", "link1_href": "website"}
_PASSED_OVER = {
    "track": "Tracks and routes are not places, and were not read",
    "link": "Network links are never followed",
}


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
        notes.extend(_notes(others))
        if is_empty:
            raise InputError(f"{path} has no placemarks. {' '.join(notes)}".strip())

    return Sheet(str(path), records(), notes)


def gpx_sheet(path: Path) -> Sheet:
    notes: list[str] = []

    def records() -> Records:
        with read_errors(path), open_bytes(path) as stream:
            tags = Counter(name for name, _ in _elements(stream, path, "gpx", _GPX_ENDS))
        notes.extend(_notes(Counter(track=tags["trk"] + tags["rte"])))
        if not tags["wpt"]:
            raise InputError(f"{path} has no waypoints. {' '.join(notes)}".strip())
        with staged({".gpx": path}) as file:
            for number, row in layer_records(file, str(path), layer="waypoints"):
                assert isinstance(row, dict)
                # GDAL gives every field of the format, whether the file uses it or not.
                given = {_GPX_NAMES.get(key, key): each for key, each in row.items() if each}
                yield number, {"name": None, "lat": row.get("lat"), "lon": row.get("lon")} | given

    return Sheet(str(path), records(), notes)


def _notes(others: Counter[str]) -> list[str]:
    return [f"{_PASSED_OVER[kind]} ({count:,} in the file)." for kind, count in (+others).items()]


def _elements(
    stream: IO[bytes], path: Path, root: str, names: Sequence[str]
) -> Iterator[tuple[str, Any]]:
    """Each element with one of the names as it ends, after which it is freed."""
    parser = etree.iterparse(
        stream, tag=[f"{{*}}{name}" for name in names], resolve_entities=False, no_network=True
    )
    try:
        for _, element in parser:
            name = etree.QName(element).localname
            yield name, element
            element.clear(keep_tail=True)
            if (before := element.getprevious()) is not None and before.tag == element.tag:
                element.getparent().remove(before)
    except etree.XMLSyntaxError as error:
        raise InputError(
            f"{path}, line {error.lineno}: not valid {root.upper()}, or cut short."
        ) from None
    if etree.QName(parser.root).localname not in (root, "Document", "Folder"):
        raise InputError(f"{path} is not a {root.upper()} file.")


def _documents(path: Path) -> Iterator[IO[bytes]]:
    if format_of(path) == ".kml":
        with read_errors(path), open_bytes(path) as stream:
            yield stream
        return
    with opened_archive(path) as files:
        for file in files:
            if file.suffix.lower() == ".kml":
                with file.open("rb") as stream:
                    yield stream


def _placemarks(path: Path, others: Counter[str]) -> Iterator[tuple[int, Record, bytes]]:
    """Each with its line, and its shape as KML. What is no place is counted in `others`."""
    for stream in _documents(path):
        for name, element in _elements(stream, path, "kml", _KML_ENDS):
            if name == "NetworkLink":
                others["link"] += 1
            elif name == "Placemark" and next(element.iter(*_TRACKS), None) is not None:
                others["track"] += 1
            elif name == "Placemark":
                shape = next(element.iterchildren(*_SHAPES), None)
                written = b"" if shape is None else etree.tostring(shape, with_tail=False)
                yield element.sourceline, _fields(element), written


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
    _, _, encoded, (numbers,) = pyogrio.raw.read(document % placemarks, columns=["Name"])
    shapes = dict(zip(map(int, numbers), shapely.from_wkb(encoded, on_invalid="fix"), strict=True))
    return [shapes.get(number) for number in range(len(written))]
