"""What only a whole file shows: its scales of ratings, its order of dates, its odd values."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from indexer import values
from indexer.errors import InputError
from indexer.records import Place
from indexer.sources.intake.collector import Collector, Origin
from indexer.sources.rows.closures import closure_from
from indexer.sources.rows.dates import DateOrder
from indexer.sources.rows.features import has_unread_features
from indexer.sources.rows.layout import Layout
from indexer.sources.rows.mangled_ids import IdColumn, is_abbreviated
from indexer.sources.rows.ratings import Rating, RatingScale, stars
from indexer.sources.rows.schedules import are_hours_unreadable
from indexer.values import Cell

# Even from the usual source, so many marks and none above 5 suggest that it has changed its scale.
LOW_MARKS_TO_DOUBT = 6


class Conventions:
    def __init__(self, scales: Mapping[str, float]) -> None:
        """`scales` are those of the data set's earlier files, as `Report.scales` gave them."""
        self._place_scale = RatingScale(scales.get("rating"))
        self._review_scale = RatingScale(scales.get("stars"))
        self._scales, self._source, self._stars_column = scales, "", ""
        self._dates = DateOrder()
        # A form's answers may well be told apart by when they were sent.
        self._ids = {"place_id": IdColumn(), "review_id": IdColumn(may_be_times=True)}
        self._place_ratings: dict[int, Rating] = {}
        self._ratings: dict[Rating, Rating] = {}  # a million places share a few dozen
        self._not_understood: Counter[str] = Counter()
        self._first_lines: dict[str, int] = {}
        self._with_unknown_days = 0

    def see_header(self, layout: Layout) -> None:
        columns, hints = layout.columns, layout.hints
        if "stars" in columns and not self._source:
            # A source of reviews is known by its columns, and has a scale of its own.
            self._source = f"stars {values.digest(*sorted(columns.values()))}"
            self._stars_column = columns["stars"]
            self._review_scale.remembered = self._scales.get(
                self._source, self._scales.get("stars")
            )
        self._place_scale.read_header(columns.get("rating", ""), hints.get("rating"))
        self._review_scale.read_header(columns.get("stars", ""), hints.get("stars"))
        self._dates.read_header(columns.get("date", ""), hints.get("date"))
        for field, ids in self._ids.items():
            ids.header = columns.get(field, ids.header)

    def see_id(self, field: str, cell: Cell, line: int) -> str:
        """The row's "place_id" or "review_id"."""
        if (value := cell(field)) is None:
            return ""
        self._ids[field].see(value, line)
        return values.identifier(value)

    def see_place(self, number: int, place: Place, cell: Cell, layout: Layout, line: int) -> None:
        """`number` is the entry that gets the rating when the scale is known."""
        if rating := self._place_scale.see(cell("rating")):
            self._place_ratings.setdefault(number, self._ratings.setdefault(rating, rating))
        else:
            self._see_odd("rating", cell("rating"), line)
        for field in ("rating_count", *layout.parsed):
            if getattr(place, field) is None:
                self._see_odd(field, cell(field), line)
        if has_unread_features(cell):
            self._count_odd("features", line)
        for field in closure_from(cell).not_understood:
            self._count_odd(field, line)
        if are_hours_unreadable(cell("opening_hours"), place.opening_hours):
            self._count_odd("opening_hours", line)
        elif " unknown" in (place.opening_hours or ""):
            self._with_unknown_days += 1

    def see_review(self, cell: Cell, line: int) -> tuple[Rating | None, str | None]:
        """The review's rating and date, as far as its own row tells."""
        rating, date = self._review_scale.see(cell("stars")), self._dates.see(cell("date"), line)
        if rating is None:
            self._see_odd("stars", cell("stars"), line)
        if date is None:
            self._see_odd("date", cell("date"), line)
        return rating, date

    def see_reviewer(self, cell: Cell, line: int) -> Any:
        """The reviewer's id, unless a spreadsheet has left so little that many people share it."""
        if not is_abbreviated(id := cell("user_id")):
            return id
        self._count_odd("user_id", line)
        return None

    def _see_odd(self, field: str, value: Any, line: int) -> None:
        if value and values.optional(value) and values.number(value) != 0:
            self._count_odd(field, line)

    def _count_odd(self, field: str, line: int) -> None:
        self._not_understood[field] += 1
        self._first_lines.setdefault(field, line)

    def _check_scale_of_stars(self, origin: Origin) -> None:
        scale, column = self._review_scale, self._stars_column
        if scale.could_be_stars(at_least=LOW_MARKS_TO_DOUBT if self._source in self._scales else 1):
            raise InputError(
                f"The reviews in {origin.report.file} could be out of 5, or out of {scale.top:g} "
                f'like earlier ones; say which with --column "stars={column}/5" or '
                f'--column "stars={column}/{scale.top:g}".'
            )
        if scale.is_needed and self._source:
            origin.report.scales[self._source] = scale.top

    def apply(self, collector: Collector, origin: Origin) -> None:
        for ids in self._ids.values():
            ids.check(origin.report.file)
        self._check_scale_of_stars(origin)
        spooled, top = collector.spool.files[origin.number], self._place_scale.top
        spooled.top_rating = self._review_scale.top
        spooled.day_first = self._dates.day_first(origin.report.file)
        for number, rating in self._place_ratings.items():
            # Nobody else holds the place yet, and a copy would cost a tenth of reading it.
            object.__setattr__(collector.entries[number].place, "rating", stars(rating, top))
        self._place_ratings.clear()
        notes = origin.report.notes
        if count := self._with_unknown_days:
            notes.append(f"The hours of some days are unknown in {count:,} of its rows.")
        for field, whose, scale in (
            ("rating", "places’", self._place_scale),
            ("stars", "reviews’", self._review_scale),
        ):
            notes += scale.notes(whose, field)
            if scale.is_needed:
                origin.report.scales[field] = scale.top
        notes += (
            f"The {field} was not understood, and left out, in {count:,} of its rows "
            f"(first on line {self._first_lines[field]})."
            for field, count in self._not_understood.items()
        )
