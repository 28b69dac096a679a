"""Writes places with their reviews to a file that `read_catalog` reads back whole."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from operator import attrgetter
from os import PathLike
from pathlib import Path
from typing import IO, Any, NamedTuple

import orjson

from indexer.errors import InputError
from indexer.fields import PLAIN_FIELDS
from indexer.records import Place, Review
from indexer.sources.formats.files import Record, format_of
from indexer.sources.formats.output import csv_rows, spreadsheet_safe, written_whole
from indexer.sources.providers.own import PLACE_FINDINGS, REVIEW_FINDINGS, VERSION, VERSION_FIELD

PlacesWithReviews = Iterable[tuple[Place, list[Review]]]


class Judged(NamedTuple):
    """A place and its reviews, with what a build found of them by column name."""

    place: Place
    reviews: list[Review]
    findings: Record
    findings_by_review: Mapping[str, Record]

    def place_findings(self) -> Record:
        return {name: self.findings.get(name) for name in PLACE_FINDINGS}

    def review_findings(self, review: Review) -> Record:
        found = self.findings_by_review.get(review.id, {})
        return {name: found.get(name) for name in REVIEW_FINDINGS}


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
    write_judged(path, (Judged(place, reviews, {}, {}) for place, reviews in places_with_reviews))


def write_judged(path: str | PathLike[str], places: Iterable[Judged]) -> None:
    """The format follows the ending: .geojson, .jsonl or .csv, each also as .gz, or .parquet."""
    path = Path(path)
    writer = _WRITERS.get(format_of(path))
    if writer is None or (writer is _write_parquet and path.suffix.lower() != ".parquet"):
        raise InputError(f"{path} must end in .geojson, .jsonl, .csv or .parquet.")
    with written_whole(path) as stream:
        writer(stream, places)


def _place_record(place: Place) -> Record:
    return {
        **{field: getattr(place, field) for field in _COLUMNS},
        "entrances": [[door.lon, door.lat] for door in place.entrances],
        "worthwalk_extra": dict(place.extra),
        "worthwalk_sample": place.sample,
        VERSION_FIELD: VERSION,
    }


def _nested(places: Iterable[Judged]) -> Iterator[Record]:
    for judged in places:
        nested = [
            dict(zip(_REVIEW_COLUMNS, _review_cells(each), strict=True))
            | judged.review_findings(each)
            for each in judged.reviews
        ]
        yield _place_record(judged.place) | judged.place_findings() | {"reviews": nested}


def _json(value: Any) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)


def _write_json_lines(stream: IO[bytes], places: Iterable[Judged]) -> None:
    for record in _nested(places):
        stream.write(_json(record) + b"\n")


def _write_geojson(stream: IO[bytes], places: Iterable[Judged]) -> None:
    stream.write(b'{"type": "FeatureCollection", "features": [')
    for number, record in enumerate(_nested(places)):
        point = {"type": "Point", "coordinates": [record.pop("lon"), record.pop("lat")]}
        feature = {"type": "Feature", "id": record["id"], "geometry": point, "properties": record}
        stream.write((b",\n" if number else b"\n") + _json(feature))
    stream.write(b"\n]}\n")


def _write_csv(stream: IO[bytes], places: Iterable[Judged]) -> None:
    """A row for each review, and one for each place that has none."""
    _, *columns = _place_record(Place(id="", name="", lat=0, lon=0))
    of_a_review = (*_REVIEW_COLUMNS, *REVIEW_FINDINGS)
    with csv_rows(stream, ["place_id", *columns, *of_a_review, *PLACE_FINDINGS]) as write:
        for judged in places:
            cells = [_csv_cell(value) for value in _place_record(judged.place).values()]
            findings = judged.place_findings().values()
            reviews = [
                (*_review_cells(each), *judged.review_findings(each).values())
                for each in judged.reviews
            ]
            for review in reviews or [("",) * len(of_a_review)]:
                write([*cells, *map(spreadsheet_safe, review), *findings])


def _csv_cell(value: Any) -> Any:
    if isinstance(value, list | tuple | dict):
        return _json(value).decode() if value else ""
    return spreadsheet_safe(value)


def _write_parquet(stream: IO[bytes], places: Iterable[Judged]) -> None:
    """GeoParquet 1.0, with the reviews nested."""
    import shapely

    from indexer.sources.formats.parquet import write_parquet

    review = dict.fromkeys((*_REVIEW_COLUMNS, *REVIEW_FINDINGS), str) | {"stars": float}
    columns = {
        **dict.fromkeys(_TEXTS, str),
        **dict.fromkeys(_FLOATS, float),
        **dict.fromkeys((*_INTEGERS, VERSION_FIELD), int),
        **{name: [str] for name in _TEXT_LISTS},
        **dict.fromkeys((*_FLAGS, "worthwalk_sample"), bool),
        "entrances": [[float]],
        "worthwalk_extra": str,  # JSON, as in a CSV file
        **PLACE_FINDINGS,
        "reviews": [review],
        "geometry": bytes,
    }
    geo = {
        "version": "1.0.0",
        "primary_column": "geometry",
        "columns": {"geometry": {"encoding": "WKB", "geometry_types": ["Point"]}},
    }

    def row(record: Record) -> Record:
        point = shapely.Point(record["lon"], record["lat"]).wkb_hex
        return record | {"geometry": point, "worthwalk_extra": _csv_cell(record["worthwalk_extra"])}

    write_parquet(stream, map(row, _nested(places)), columns, geo)


_WRITERS: dict[str, Callable[[IO[bytes], Iterable[Judged]], None]] = {
    ".geojson": _write_geojson,
    ".json": _write_geojson,
    ".jsonl": _write_json_lines,
    ".csv": _write_csv,
    ".parquet": _write_parquet,
}
