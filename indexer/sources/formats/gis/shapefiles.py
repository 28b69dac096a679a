"""Shapefiles, loose or zipped. One is several files that differ only in their endings."""

import struct
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from posixpath import dirname

from indexer.errors import InputError
from indexer.sources.formats.files import Records, Sheet, read_errors
from indexer.sources.formats.gis.features import layer_records
from indexer.sources.formats.gis.layers import Layer
from indexer.sources.formats.gis.staging import Source, first_bytes, opened_archive, staged

_NEEDED = {".shx": "index", ".dbf": "columns", ".prj": "coordinate system"}
_SIGNATURE = b"\x00\x00\x27\x0a"
_CODE_PAGE_BYTE = 29  # in the .dbf; zero where it names none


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
            yield from _records(_parts(main, beside, label), label, encoding)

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
                Layer(main.at, partial(sheet, main.at, label), is_lines=shape_type in (3, 13, 23))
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


def _records(parts: Mapping[str, Source], label: str, encoding: str | None) -> Records:
    with staged(parts) as file:
        _check_whole(file, label)
        code_page = first_bytes(file.with_suffix(".dbf"), 32)[_CODE_PAGE_BYTE]
        # Where a file does not name its encoding, pyogrio would take Latin-1 without a word.
        is_named = ".cpg" in parts or code_page
        yield from layer_records(file, label, encoding=None if is_named else encoding or "UTF-8")


def _check_whole(file: Path, label: str) -> None:
    """GDAL reads on where a part is cut short or is another Shapefile's, and drops the rest."""
    index, table = file.with_suffix(".shx"), file.with_suffix(".dbf")
    for part in (file, index):
        start = first_bytes(part, 28)
        stated_bytes = 2 * int.from_bytes(start[24:], "big")
        if not start.startswith(_SIGNATURE) or part.stat().st_size < max(stated_bytes, 100):
            raise InputError(f"{label} is not a whole Shapefile: its {part.suffix} is damaged.")
    rows, header_bytes, row_bytes = struct.unpack("<4xIHH", first_bytes(table, 12).ljust(12))
    shapes = (index.stat().st_size - 100) // 8
    if rows != shapes or table.stat().st_size < max(header_bytes + rows * row_bytes, 32):
        raise InputError(f"{label} is not a whole Shapefile: its .dbf does not fit its shapes.")
