"""Shapefiles, loose or zipped. One is several files that differ only in their endings."""

import codecs
import re
import struct
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import pairwise
from pathlib import Path
from posixpath import dirname
from typing import Any

import shapefile

from indexer.errors import InputError
from indexer.sources.formats.files import Records, Sheet, read_errors
from indexer.sources.formats.gis.features import damaged, located, shape_of, transformer
from indexer.sources.formats.gis.layers import Layer
from indexer.sources.formats.gis.staging import Source, first_bytes, opened_archive, unpacked

_NEEDED = {".shx": "index", ".dbf": "columns", ".prj": "coordinate system"}
_SIGNATURE = b"\x00\x00\x27\x0a"
_CODE_PAGE_BYTE = 29  # in the .dbf; zero where it names none
_CODE_PAGES = {
    0x01: 437, 0x02: 850, 0x03: 1252, 0x13: 932, 0x1F: 852, 0x26: 866, 0x4D: 936, 0x4E: 949,
    0x4F: 950, 0x50: 874, 0x57: 1252, 0x58: 1252, 0x59: 1252, 0x64: 852, 0x65: 866, 0x78: 950,
    0x79: 949, 0x7A: 936, 0x7B: 932, 0x7C: 874, 0x7D: 1255, 0x7E: 1256, 0xC8: 1250, 0xC9: 1251,
    0xCA: 1254, 0xCB: 1253, 0xCC: 1257,
}  # fmt: skip
_LINES = (shapefile.POLYLINE, shapefile.POLYLINEZ, shapefile.POLYLINEM)
_AREAS = (shapefile.POLYGON, shapefile.POLYGONZ, shapefile.POLYGONM)


def loose_sheet(path: Path, encoding: str | None) -> Sheet:
    def records() -> Records:
        with read_errors(path, encoding):
            yield from _records(_parts(path, path.parent.iterdir(), str(path)), str(path), encoding)

    return Sheet(str(path), records(), has_cut_names=True)


def zipped_layers(path: Path, encoding: str | None) -> list[Layer]:
    def records(member: str, label: str) -> Records:
        with opened_archive(path) as files, read_errors(path, encoding):
            main = next(file for file in files if file.at == member)
            beside = (file for file in files if dirname(file.at) == dirname(member))
            with unpacked(_parts(main, beside, label)) as parts:
                yield from _records(parts, label, encoding)

    def sheet(member: str, label: str) -> Sheet:
        return Sheet(label, records(member, label), has_cut_names=True)

    layers = []
    with opened_archive(path) as files:
        mains = [file for file in files if file.suffix.lower() == ".shp"]
        if not mains:
            raise InputError(f"{path} is a .zip file with no Shapefile in it; unpack it first.")
        for main in mains:
            label = f"{path} [{main.at}]" if len(mains) > 1 else str(path)
            shape_type = int.from_bytes(first_bytes(main, 36)[32:], "little")
            layers.append(
                Layer(main.at, partial(sheet, main.at, label), is_lines=shape_type in _LINES)
            )
    return layers


def _parts(main: Source, beside: Iterable[Source], label: str) -> dict[str, Source]:
    found = {file.suffix.lower(): file for file in beside if file.stem == main.stem}
    parts = {".shp": main} | {
        ending: found[ending]
        for ending in (*_NEEDED, ".cpg")
        if ending in found and found[ending].is_file()
    }
    for ending, holds in _NEEDED.items():
        if ending not in parts:
            raise InputError(
                f"{label} needs {main.stem}{ending} beside it, which holds its {holds}; copy all "
                "the files of the Shapefile, or save it again."
            )
    return parts


def _records(parts: Mapping[str, Path], label: str, encoding: str | None) -> Records:
    with ExitStack() as stack:
        _check_whole(parts, label)
        crs = parts[".prj"].read_text("utf-8-sig", errors="replace")
        to_wgs_84 = transformer(crs, label)
        # Given a name, pyshp would take it for an address or an archive if it looked like one.
        streams = {
            ending: stack.enter_context(parts[f".{ending}"].open("rb"))
            for ending in ("shp", "shx", "dbf")
        }
        with _pyshp_errors(label):
            reader = shapefile.Reader(encoding=_own_encoding(parts) or encoding, **streams)
            rows = reader.iterRecords(deleted_as_None=True)
        for slot in range(len(reader)):
            with _pyshp_errors(label):
                row, shape = next(rows), _shape(reader.shape(slot))
            if row is not None:
                yield slot + 1, located(row.as_dict(), shape, to_wgs_84)


@contextmanager
def _pyshp_errors(label: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (shapefile.ShapefileException, struct.error, LookupError, ValueError) as error:
        if isinstance(error, UnicodeError) or "Could not decode" in str(error):
            raise UnicodeError from None
        raise damaged(label) from None


def _own_encoding(parts: Mapping[str, Path]) -> str | None:
    """The one that the .cpg names, such as `UTF-8`, `ANSI 1251` or `88591`, or else the .dbf."""
    if cpg := parts.get(".cpg"):
        name = first_bytes(cpg, 100).decode("ascii", "ignore").strip()
        name = re.sub(r"^(?:ISO )?8859-?", "iso8859-", name)
        with suppress(LookupError, ValueError):
            return codecs.lookup(re.sub(r"^(?:ANSI |OEM )?(?=\d+$)", "cp", name)).name
    code_page = _CODE_PAGES.get(first_bytes(parts[".dbf"], 32)[_CODE_PAGE_BYTE])
    return f"cp{code_page}" if code_page else None


def _shape(shape: Any) -> Any:
    points = [point[:2] for point in shape.points]
    parts = [points[start:end] for start, end in pairwise([*shape.parts, len(points)])]
    if shape.shapeType in _AREAS:
        return shape_of(parts, (), ())
    return shape_of((), parts, ()) if shape.shapeType in _LINES else shape_of((), (), points)


def _check_whole(parts: Mapping[str, Path], label: str) -> None:
    """A part may be cut short, or be another Shapefile's."""
    index, table = parts[".shx"], parts[".dbf"]
    for part in (parts[".shp"], index):
        start = first_bytes(part, 28)
        stated_bytes = 2 * int.from_bytes(start[24:], "big")
        if not start.startswith(_SIGNATURE) or part.stat().st_size < max(stated_bytes, 100):
            raise InputError(f"{label} is not a whole Shapefile: its {part.suffix} is damaged.")
    rows, header_bytes, row_bytes = struct.unpack("<4xIHH", first_bytes(table, 12).ljust(12))
    shapes = (index.stat().st_size - 100) // 8
    if rows != shapes or table.stat().st_size < max(header_bytes + rows * row_bytes, 32):
        raise InputError(f"{label} is not a whole Shapefile: its .dbf does not fit its shapes.")
