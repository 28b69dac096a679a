"""Parquet files, read and written a batch of rows at a time."""

import base64
import io
import re
import shutil
import struct
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any
from uuid import UUID

import arro3.io
import orjson
import shapely
from arro3.core import DataType, Field, Schema
from dateutil.tz import gettz

from indexer.errors import InputError
from indexer.sources.formats.files import Record, Records, format_of, open_bytes, read_errors
from indexer.sources.formats.gis.features import transformer

ROWS_AT_ONCE = 2048

# In a file's footer: the key, the value's mark and length, and the value.
_ARROW_SCHEMA = re.compile(rb"ARROW:schema\x18[\x80-\xff]*[\0-\x7f]([\w+/=]+)")
_TYPES = {
    str: DataType.string(),
    float: DataType.float64(),
    int: DataType.int32(),
    bool: DataType.bool(),
    bytes: DataType.binary(),
}


def parquet_records(path: Path) -> Records:
    with read_errors(path), _unpacked(path) as file:
        yield from enumerate(_rows(file, path), 1)


def write_parquet(
    stream: IO[bytes], records: Iterable[Record], columns: Record, geo: Record
) -> None:
    """Each column holds a Python type, `[a type]` for a list, or a dict of these for a struct.

    A record gives its bytes as hex.
    """
    schema = Schema([_field(name, holds) for name, holds in columns.items()])
    with tempfile.TemporaryDirectory(prefix="worthwalk-") as folder:
        lines, table = Path(folder, "rows.jsonl"), Path(folder, "table.parquet")
        with lines.open("wb") as file:
            for record in records:
                file.write(orjson.dumps(record, option=orjson.OPT_SERIALIZE_NUMPY) + b"\n")
        try:
            arro3.io.write_parquet(
                arro3.io.read_json(lines, schema, batch_size=ROWS_AT_ONCE),
                table,
                compression="zstd(3)",
                max_row_group_size=ROWS_AT_ONCE,
                key_value_metadata={"geo": orjson.dumps(geo).decode()},
                skip_arrow_metadata=True,  # pyarrow would read that in place of `geo`.
            )
        except Exception as error:  # arro3 has no narrower one, for a full disk either.
            raise OSError(str(error)) from error
        with table.open("rb") as file:
            shutil.copyfileobj(file, stream)


def _field(name: str, holds: Any) -> Field:
    if isinstance(holds, list):
        return Field(name, DataType.list(_field("element", holds[0])))
    if isinstance(holds, dict):
        return Field(name, DataType.struct([_field(*each) for each in holds.items()]))
    return Field(name, _TYPES[holds])


@contextmanager
def _unpacked(path: Path) -> Iterator[IO[bytes]]:
    """Parquet is read from its end and then out of order, which a compressed file does slowly."""
    with open_bytes(path) as stream:
        if format_of(path) == path.suffix.lower():
            yield stream
        else:
            with tempfile.TemporaryFile() as copy:
                shutil.copyfileobj(stream, copy)
                yield copy


def _rows(file: IO[bytes], path: Path) -> Iterator[Record]:
    try:
        zones = _time_zones(_footer(file))
        batches = arro3.io.read_parquet(file, batch_size=ROWS_AT_ONCE)
        columns = zip(batches.schema.names, batches.schema.types, strict=True)
        conversions = {
            name: by for name, holds in columns if (by := _conversion(holds, zones.get(name)))
        }
        conversions |= _reprojections(batches.schema.metadata.get(b"geo"), path)
        for batch in batches:
            for row in batch.to_struct_array().to_pylist():
                yield row | {name: by(row[name]) for name, by in conversions.items()}
    except InputError:
        raise
    except BaseException as error:
        # A damaged page can make Rust panic, which arrives as no ordinary exception.
        if isinstance(error, Exception) or type(error).__name__ == "PanicException":
            raise InputError(f"{path} is not a whole Parquet file.") from None
        raise


def _footer(file: IO[bytes]) -> bytes:
    """This finds a file that is cut short, at which arro3 would print a Rust panic."""
    end = file.seek(-8, io.SEEK_END)
    length, signature = struct.unpack("<I4s", file.read())
    if signature != b"PAR1":
        raise ValueError("no Parquet footer")
    file.seek(end - length)
    return file.read(length)


def _time_zones(footer: bytes) -> dict[str, str | None]:
    """Parquet has times in UTC, where a review may be a day off. Arrow notes each column's zone.

    arro3 passes over that note for a column of whole seconds.
    """
    if not (noted := _ARROW_SCHEMA.search(footer)):
        return {}
    schema = arro3.io.read_ipc_stream(io.BytesIO(base64.b64decode(noted[1]))).schema
    return {name: holds.tz for name, holds in zip(schema.names, schema.types, strict=True)}


def _conversion(holds: DataType, zone: str | None) -> Callable[[Any], Any] | None:
    if zone:
        local = gettz(f"UTC{zone}" if zone[0] in "+-" else zone)
        return lambda moment: moment and moment.astimezone(local)
    if holds == DataType.binary(16):
        return lambda value: value and str(UUID(bytes=value))
    return _with_dicts if "Map(" in repr(holds) else None


def _reprojections(geo: bytes | None, path: Path) -> dict[str, Callable[[Any], Any]]:
    """For GeoParquet's columns of shapes. One that names no coordinate system is in WGS 84."""
    columns = orjson.loads(geo or b"{}").get("columns", {})
    return {
        name: partial(_reprojected, transformer(orjson.dumps(crs).decode(), str(path)))
        for name, column in columns.items()
        if isinstance(crs := column.get("crs"), dict) and column.get("encoding") == "WKB"
        if crs.get("id", {}).get("code") not in (4326, "CRS84")
    }


def _reprojected(to_wgs_84: Any, wkb: bytes | None) -> Any:
    shape = shapely.from_wkb(wkb, on_invalid="ignore")
    return shapely.to_wkb(shapely.transform(shape, to_wgs_84.transform, interleaved=False))


def _with_dicts(value: Any) -> Any:
    """A map comes as a list of pairs, and a column's path such as `tags.name` needs a dict."""
    if isinstance(value, dict):
        return {key: _with_dicts(each) for key, each in value.items()}
    if not isinstance(value, list):
        return value
    if value and isinstance(value[0], tuple):
        return {str(key): _with_dicts(each) for key, each in value}
    return [_with_dicts(each) for each in value]
