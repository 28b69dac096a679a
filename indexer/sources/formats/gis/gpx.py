"""The waypoints of a GPX file.

GDAL gets a copy that holds nothing else. Making it finds a broken line, counts the tracks for the
summary, and mends positions that GDAL would misread.
"""

import tempfile
from collections import Counter
from pathlib import Path

from lxml import etree

from indexer import values
from indexer.errors import InputError
from indexer.sources.formats.files import (
    Records,
    Sheet,
    open_bytes,
    read_errors,
)
from indexer.sources.formats.gis.features import layer_records
from indexer.sources.formats.gis.markup import BLANK_START, notes_on, streamed_elements

_GPX_ENDS = ("wpt", "trk", "rte", "trkpt", "rtept")
_GPX_NAMES = {"desc": "description", "link1_href": "website"}


def gpx_sheet(path: Path) -> Sheet:
    notes: list[str] = []

    def records() -> Records:
        with tempfile.TemporaryDirectory(prefix="worthwalk-") as folder:
            file = Path(folder, "layer.gpx")
            tags = _copy_waypoints(path, file)
            notes.extend(notes_on(Counter(track=tags["trk"] + tags["rte"])))
            if not tags["wpt"]:
                raise InputError(f"{path} has no waypoints. {' '.join(notes)}".strip())
            for number, row in layer_records(file, str(path), layer="waypoints"):
                assert isinstance(row, dict)
                # GDAL gives every field of the format, whether the file uses it or not.
                given = {
                    _GPX_NAMES.get(key, key.removeprefix("ogr_")): each
                    for key, each in row.items()
                    if each is not None
                }
                yield number, {"name": None} | given

    return Sheet(str(path), records(), notes)


def _copy_waypoints(path: Path, copy: Path) -> Counter[str]:
    """Returns how many of each element the file has."""
    tags: Counter[str] = Counter()
    with read_errors(path), open_bytes(path) as stream, copy.open("wb") as out:
        for name, element in streamed_elements(stream, path, "gpx", _GPX_ENDS):
            tags[name] += 1
            if name == "wpt" and tags[name] == 1:
                is_old = element.getroottree().getroot().get("version") == "1.0"
                out.write(b'<gpx version="%b">%b' % (b"1.0" if is_old else b"1.1", BLANK_START))
            if name == "wpt":
                # GDAL would read `60,17` as 60, and a word as 0 beside a sound longitude.
                lat, lon = (values.number(element.get(axis)) for axis in ("lat", "lon"))
                lat, lon = (0, 0) if lat is None or lon is None else (lat, lon)
                element.attrib.update({"lat": str(lat), "lon": str(lon)})
                out.write(etree.tostring(element, encoding="utf-8", with_tail=False))
        out.write(b"</gpx>")
    return tags
