"""Parquet, through DuckDB. It takes a path for a pattern or an address, so it sees only ours."""

import base64
import io
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime, tzinfo
from itertools import chain
from pathlib import Path
from typing import IO

import duckdb
import nanoarrow
import orjson
from dateutil.tz import gettz

from indexer.errors import InputError
from indexer.sources.formats.files import Record, Records, format_of, open_bytes, read_errors

ROWS_AT_ONCE = 2048


def parquet_records(path: Path) -> Records:
    with read_errors(path), _workspace() as (database, folder):
        file = folder / "table.parquet"
        if format_of(path) == path.suffix.lower():
            path.open("rb").close()  # Python says better why a file cannot be opened.
            file.symlink_to(path.resolve())
        else:
            with open_bytes(path) as packed, file.open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
        try:
            zones = _time_zones(database, file)
            table = database.execute("FROM read_parquet(?, hive_partitioning = false)", [str(file)])
            names = [column[0] for column in table.description]
            rows = chain.from_iterable(iter(lambda: table.fetchmany(ROWS_AT_ONCE), []))
            for number, row in enumerate(rows, 1):
                record = dict(zip(names, row, strict=True))
                for name, zone in zones.items():
                    if isinstance(moment := record.get(name), datetime):
                        record[name] = moment.astimezone(zone)
                yield number, record
        except (duckdb.Error, ValueError, RuntimeError):
            raise InputError(f"{path} is not a whole Parquet file.") from None


def write_parquet(
    stream: IO[bytes], records: Iterable[Record], types: Mapping[str, str], geo: Record
) -> None:
    """`types` has DuckDB's name for each column's type. Each record's `geometry` is hex WKB."""
    with _workspace() as (database, folder):
        lines, table, longest = folder / "rows.jsonl", folder / "table.parquet", 0
        with lines.open("wb") as file:
            for record in records:
                line = orjson.dumps(record, option=orjson.OPT_SERIALIZE_NUMPY) + b"\n"
                longest = max(longest, file.write(line))
        try:
            database.execute(
                """COPY (
                    SELECT * REPLACE (unhex(geometry) AS geometry) FROM read_json(
                        $lines, format = 'nd', columns = $types, maximum_object_size = $longest)
                ) TO $table (COMPRESSION zstd, ROW_GROUP_SIZE $rows, KV_METADATA {geo: $geo})""",
                {
                    "lines": str(lines),
                    "types": {**types, "geometry": "VARCHAR"},
                    "longest": longest + 1,
                    "table": str(table),
                    "rows": ROWS_AT_ONCE,
                    "geo": orjson.dumps(geo).decode(),
                },
            )
        except duckdb.IOException as error:
            raise OSError(str(error)) from error
        with table.open("rb") as file:
            shutil.copyfileobj(file, stream)


@contextmanager
def _workspace() -> Iterator[tuple[duckdb.DuckDBPyConnection, Path]]:
    with (
        tempfile.TemporaryDirectory(prefix="worthwalk-") as folder,
        duckdb.connect(
            config={"threads": 1, "temp_directory": folder, "autoinstall_known_extensions": False}
        ) as database,
    ):
        database.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
        database.execute("SET enable_geoparquet_conversion = false")
        yield database, Path(folder)


def _time_zones(database: duckdb.DuckDBPyConnection, file: Path) -> dict[str, tzinfo | None]:
    """Parquet has times in UTC, where a review may be a day off. Arrow notes each column's zone."""
    query = "SELECT value FROM parquet_kv_metadata(?) WHERE key = 'ARROW:schema'"
    zones = {}
    for (noted,) in database.execute(query, [str(file)]).fetchall():
        # nanoarrow does not know every type that the note may name.
        with suppress(RuntimeError):
            arrow = nanoarrow.ArrayStream.from_readable(io.BytesIO(base64.b64decode(noted)))
            zones = {each.name: each.timezone for each in arrow.schema.fields if each.timezone}
    return {name: gettz(f"UTC{zone}" if zone[0] in "+-" else zone) for name, zone in zones.items()}
