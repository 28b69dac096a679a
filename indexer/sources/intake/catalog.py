"""The places and reviews of all sources together."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Self

from indexer.place_values import WITH_MEMBERS, by_member
from indexer.records import PLACE_FIELDS, Place, Review
from indexer.sources.intake.spool import ReviewSpool
from indexer.sources.report import Report


def given_fields(place: Place, columns: frozenset[str] | None) -> frozenset[str]:
    """A table speaks of the fields it has columns for; other sources of those with a value."""
    if columns is not None:
        return columns
    whole = PLACE_FIELDS - WITH_MEMBERS
    return frozenset(field for field in whole if getattr(place, field)) | {"lat", "lon"}


class Catalog:
    """Places are in memory, sorted by id. Reviews stay on disk until the catalog is closed."""

    def __init__(
        self,
        places: list[Place],
        fields: list[frozenset[str] | None],
        said_to_trade: Sequence[int],
        other_place_ids: list[str],
        spool: ReviewSpool,
        report: Report,
    ) -> None:
        self.places = places
        # Places that only the caller knows, and that have reviews here.
        self.other_place_ids = other_place_ids
        self.report = report
        self._fields = fields
        self._said_to_trade = said_to_trade
        self._ids = [place.id for place in places] + other_place_ids
        self._spool = spool

    def given_fields(self, place_id: str) -> frozenset[str]:
        """The fields that a place's sources speak of, even if blank. An update sets only these."""
        number = self._numbers[place_id]
        place = self.places[number]
        given = given_fields(place, self._fields[number]) | by_member(WITH_MEMBERS, place)
        return given | {"temporary_closure"} if self._said_to_trade[number] else given

    def is_providers(self, place_id: str) -> bool:
        """Whether a place is as a provider or the map alone has it."""
        return self._fields[self._numbers[place_id]] is None

    @property
    def review_count(self) -> int:
        return len(self._spool)

    def reviews_of(self, place_ids: Sequence[str]) -> Iterator[list[Review]]:
        """One list for each id, newest review first."""
        for place_id in place_ids:
            number = self._numbers.get(place_id)
            yield [] if number is None else self._spool.reviews_of(number, place_id)

    def starred_sample(self, limit: int) -> list[Review]:
        """Up to `limit` reviews that have text and stars: the same ones for the same data."""
        return self._spool.starred_sample(limit, self._ids)

    def close(self) -> None:
        self._spool.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {place_id: number for number, place_id in enumerate(self._ids)}
