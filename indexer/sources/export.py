"""Writes places with their reviews to a file that `read_catalog` reads back whole."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from operator import attrgetter
from os import PathLike
from pathlib import Path
from typing import IO, Any

import orjson

from indexer.errors import InputError
from indexer.records import PLAIN_FIELDS, Place, Review
from indexer.sources.formats.files import Record, format_of
from indexer.sources.formats.output import csv_rows, spreadsheet_safe, written_whole
from indexer.sources.providers.own import VERSION, VERSION_FIELD

PlacesWithReviews = Iterable[tuple[Place, list[Review]]]

PARQUET_GROUP_PLACES = 2000


def _holding(kind: type) -> list[str]:
    return [name for name, field in PLAIN_FIELDS.items() if field.holds is kind]


_TEXTS = ("id", "name", *_holding(str))
_TEXT_LISTS = ("categories", "other_names", "other_ids", *_holding(tuple))
_FLOATS = ("lat", "lon", "rating", *_holding(float))
_INTEGERS = ("rating_count", *_holding(int))
_FLAGS = _holding(bool)
_COLUMNS = ("id", "name", "address", *_FLOATS, *_INTEGERS, *_TEXTS, *_TEXT_LISTS, *_FLAGS)
_REVIEW_COLUMNS = ("review_id", "text", "stars", "user_id", "date")
_review_cells = attrgetter("id", "text", "stars", "reviewer", "date")


def write_catalog(path: str | PathLike[str], places_with_reviews: PlacesWithReviews) -> None:
    """The format follows the ending: .geojson, .jsonl or .csv, each also as .gz, or .parquet."""
    path = Path(path)
    writer = _WRITERS.get(format_of(path))
    if writer is None or (writer is _write_parquet and path.suffix.lower() != ".parquet"):
        raise InputError(f"{path} must end in .geojson, .jsonl, .csv or .parquet.")
    with written_whole(path) as stream:
        writer(stream, places_with_reviews)


def _place_record(place: Place) -> Record:
    return {
        **{field: getattr(place, field) for field in _COLUMNS},
        "entrances": [[door.lon, door.lat] for door in place.entrances],
        "worthwalk_extra": dict(place.extra),
        "worthwalk_sample": place.sample,
        VERSION_FIELD: VERSION,
    }


def _nested(places_with_reviews: PlacesWithReviews) -> Iterator[Record]:
    for place, reviews in places_with_reviews:
        nested = [dict(zip(_REVIEW_COLUMNS, _review_cells(each), strict=True)) for each in reviews]
        yield _place_record(place) | {"reviews": nested}


def _json(value: Any) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)


def _write_json_lines(stream: IO[bytes], places_with_reviews: PlacesWithReviews) -> None:
    for record in _nested(places_with_reviews):
        stream.write(_json(record) + b"\n")


def _write_geojson(stream: IO[bytes], places_with_reviews: PlacesWithReviews) -> None:
    stream.write(b'{"type": "FeatureCollection", "features": [')
    for number, record in enumerate(_nested(places_with_reviews)):
        point = {"type": "Point", "coordinates": [record.pop("lon"), record.pop("lat")]}
        feature = {"type": "Feature", "id": record["id"], "geometry": point, "properties": record}
        stream.write((b",\n" if number else b"\n") + _json(feature))
    stream.write(b"\n]}\n")


def _write_csv(stream: IO[bytes], places_with_reviews: PlacesWithReviews) -> None:
    """A row for each review, and one for each place that has none."""
    _, *columns = _place_record(Place(id="", name="", lat=0, lon=0))
    with csv_rows(stream, ["place_id", *columns, *_REVIEW_COLUMNS]) as write:
        for place, reviews in places_with_reviews:
            cells = [_csv_cell(value) for value in _place_record(place).values()]
            for review in [*map(_review_cells, reviews)] or [("",) * len(_REVIEW_COLUMNS)]:
                write([*cells, *map(spreadsheet_safe, review)])


def _csv_cell(value: Any) -> Any:
    if isinstance(value, list | tuple | dict):
        return _json(value).decode() if value else ""
    return spreadsheet_safe(value)


def _write_parquet(stream: IO[bytes], places_with_reviews: PlacesWithReviews) -> None:
    """GeoParquet 1.0, with the reviews nested."""
    import pyarrow as pa
    import pyarrow.parquet
    import shapely

    review = pa.struct(
        [(name, pa.float64() if name == "stars" else pa.string()) for name in _REVIEW_COLUMNS]
    )
    geo = {
        "version": "1.0.0",
        "primary_column": "geometry",
        "columns": {"geometry": {"encoding": "WKB", "geometry_types": ["Point"]}},
    }
    schema = pa.schema(
        [
            *((name, pa.string()) for name in _TEXTS),
            *((name, pa.float64()) for name in _FLOATS),
            *((name, pa.int32()) for name in (*_INTEGERS, VERSION_FIELD)),
            *((name, pa.list_(pa.string())) for name in _TEXT_LISTS),
            *((name, pa.bool_()) for name in (*_FLAGS, "worthwalk_sample")),
            ("entrances", pa.list_(pa.list_(pa.float64()))),
            ("worthwalk_extra", pa.string()),  # JSON, as in a CSV file
            ("reviews", pa.list_(review)),
            ("geometry", pa.binary()),
        ],
        metadata={"geo": _json(geo)},
    )
    records = _nested(places_with_reviews)
    with pyarrow.parquet.ParquetWriter(stream, schema, compression="zstd") as writer:
        while group := list(islice(records, PARQUET_GROUP_PLACES)):
            points = shapely.points([(record["lon"], record["lat"]) for record in group])
            for record, wkb in zip(group, shapely.to_wkb(points), strict=True):
                record["geometry"] = wkb
                record["worthwalk_extra"] = _csv_cell(record["worthwalk_extra"])
            writer.write_table(pa.Table.from_pylist(group, schema))


_WRITERS: dict[str, Callable[[IO[bytes], PlacesWithReviews], None]] = {
    ".geojson": _write_geojson,
    ".json": _write_geojson,
    ".jsonl": _write_json_lines,
    ".csv": _write_csv,
    ".parquet": _write_parquet,
}
