"""Collects places and reviews that are already records: a caller's, or OpenStreetMap's."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from indexer import values
from indexer.errors import InputError
from indexer.osm_files import SharedPasses
from indexer.progress import Advance
from indexer.records import PLACE_FIELDS, Place, Review
from indexer.sources.formats.files import check_exists
from indexer.sources.intake.collector import Collector, Origin
from indexer.sources.intake.sheets import PROGRESS_ROWS
from indexer.sources.intake.spool import Draft
from indexer.sources.merging.duplicates import IdKind, Listing
from indexer.sources.merging.review_ids import derived_key
from indexer.sources.rows.places import derived_id, past_limits
from indexer.sources.rows.positions import position_of
from indexer.sources.rows.schedules import are_hours_unreadable


def collect_objects(
    collector: Collector, label: str, records: Iterable[object], advance: Advance
) -> None:
    origin = collector.begin(label)
    number = 0
    for number, record in enumerate(records, 1):
        if isinstance(record, Place):
            _add_place(collector, origin, record, number, IdKind.OWN)
        elif isinstance(record, Review):
            _add_review(collector, origin, record, number)
        else:
            raise InputError(
                f"{label} holds a {type(record).__name__}; give Places, Reviews or dicts."
            )
        if number % PROGRESS_ROWS == 0:
            advance(PROGRESS_ROWS)
    advance(number % PROGRESS_ROWS)
    collector.end(origin)


def collect_osm(collector: Collector, path: Path, passes: SharedPasses, advance: Advance) -> int:
    """Returns how many places the map has."""
    from indexer.sources.osm.objects import MapObjects
    from indexer.sources.osm.places import read_osm_places

    check_exists(path)
    origin = collector.begin(str(path))
    unreadable = 0
    for place in read_osm_places(passes.read(path, MapObjects()).found, origin.report):
        _add_place(collector, origin, place, 0, IdKind.OPENSTREETMAP)
        unreadable += are_hours_unreadable(None, place.opening_hours)
    if unreadable:
        origin.report.notes.append(
            f"The opening_hours was not understood, and is unknown, for {unreadable:,} places."
        )
    advance(origin.report.places.read)
    collector.end(origin)
    return origin.report.places.kept


def _add_place(
    collector: Collector, origin: Origin, place: Place, line: int, id_kind: IdKind
) -> None:
    origin.report.places.read += 1
    position = position_of(place.lat, place.lon) if place.name.strip() else "no name"
    if isinstance(position, str):
        origin.report.reject(line, "place", position, place.id, place.name)
        return
    if cause := past_limits(place):
        origin.report.reject(line, "place", cause, place.id, place.name)
        return
    if not place.id:
        place, id_kind = replace(place, id=derived_id(place.name, position)), IdKind.DERIVED
    if id_kind == IdKind.OPENSTREETMAP:
        entry = Listing(place, id_kind, "osm", origin.report, line)
    else:
        entry = Listing(place, id_kind, origin.number, origin.report, line, fields=PLACE_FIELDS)
    collector.add_place(origin, entry)


def _add_review(collector: Collector, origin: Origin, review: Review, line: int) -> None:
    origin.report.reviews.read += 1
    rating = (float(review.stars), 5.0) if review.stars else None
    text, place = str(review.text), str(review.place_id)
    reviewer = values.reviewer_hash(review.reviewer)
    date = review.date and str(review.date)[:10]
    id = str(review.id) or derived_key(text, rating, reviewer, date)
    draft = Draft(id, place, text, rating, reviewer, date, line, origin.number, False)
    collector.add_review(origin, draft, collector.target_of(place))
