"""The waypoints of a GPX file."""

from collections import Counter
from pathlib import Path
from typing import Any

import shapely
from lxml import etree

from indexer import values
from indexer.errors import InputError
from indexer.sources.formats.files import Record, Records, Sheet, open_bytes, read_errors
from indexer.sources.formats.gis.features import located
from indexer.sources.formats.gis.markup import notes_on, streamed_elements

_GPX_ENDS = ("wpt", "trk", "rte", "trkpt", "rtept")


def gpx_sheet(path: Path) -> Sheet:
    notes: list[str] = []

    def records() -> Records:
        tags: Counter[str] = Counter()
        with read_errors(path), open_bytes(path) as stream:
            for name, element in streamed_elements(stream, path, "gpx", _GPX_ENDS):
                tags[name] += 1
                if name == "wpt":
                    yield element.sourceline, _waypoint(element)
        notes.extend(notes_on(Counter(track=tags["trk"] + tags["rte"])))
        if not tags["wpt"]:
            raise InputError(f"{path} has no waypoints. {' '.join(notes)}".strip())

    return Sheet(str(path), records(), notes)


def _waypoint(element: Any) -> Record:
    texts = {etree.QName(each).localname: each.text for each in element.iterchildren(etree.Element)}
    texts["description"] = texts.pop("desc", None)
    if (link := element.find("{*}link")) is not None:
        texts["website"] = link.get("href")
    for each in element.iterfind("{*}extensions/{*}*"):
        # A GIS writes a layer's further columns under the prefix `ogr`.
        prefix = "" if each.prefix in (None, "ogr") else f"{each.prefix}_"
        texts.setdefault(prefix + etree.QName(each).localname, each.text)
    given = {key: text for key, text in texts.items() if text and text.strip()}
    lat, lon = (values.number(element.get(axis)) for axis in ("lat", "lon"))
    point = None if lat is None or lon is None else shapely.Point(lon, lat)
    return located({"name": None} | given, point)
