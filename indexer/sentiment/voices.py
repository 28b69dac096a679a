"""A place's reviewers, each with one voice, which counts for more the more recent it is."""

from collections.abc import Iterable, Sequence
from datetime import date
from functools import lru_cache

from indexer.records import Review

TEXT_OPINION = 0.7  # a label read from text alone is less sure than the reviewer's own stars
HALF_LIFE_DAYS = 730
# However old a review is, it keeps this much, so that one new review cannot outvote many.
LASTING_WEIGHT = 0.25


# An opinion from -1 to 1, its weight, and the ordinal of the day of the reviewer's latest review.
# A build makes millions of these, and a plain tuple costs a fifth of a named one.
Voice = tuple[float, float, int | None]


def opinion_of(review: Review, label: int) -> float | None:
    """From -1 (one star) to 1 (five stars)."""
    if review.stars is not None:
        return (review.stars - 3) / 2
    return label * TEXT_OPINION if label else None


class Panel:
    """Age is counted from the place's own newest review, so no clock or other place changes it."""

    def __init__(self, reviews: Sequence[Review]) -> None:
        self._reviewers = [review.reviewer or number for number, review in enumerate(reviews)]
        self._has_repeats = len(set(self._reviewers)) < len(reviews)
        self._days = [_day(review.date) if review.date else None for review in reviews]
        dated = [day for day in self._days if day is not None]
        newest = max(dated, default=0)
        undated = sum(_weight(newest - day) for day in dated) / len(dated) if dated else 1.0
        self.weights = [undated if day is None else _weight(newest - day) for day in self._days]

    def voices(self, opinions: Iterable[tuple[int, float]]) -> list[Voice]:
        """From the rows of some reviews and their opinions. The weights average 1."""
        if not self._has_repeats:
            said = list(opinions)
            scale = len(said) / (sum([self.weights[row] for row, _ in said]) or 1)
            return [(each, self.weights[row] * scale, self._days[row]) for row, each in said]
        by_reviewer: dict[str | int, tuple[float, float, float, int | None]] = {}
        for row, opinion in opinions:
            weight, day = self.weights[row], self._days[row]
            total, weights, most = opinion * weight, weight, weight
            if earlier := by_reviewer.get(self._reviewers[row]):
                total, weights = total + earlier[0], weights + earlier[1]
                most, day = (most, day) if most > earlier[2] else earlier[2:]
            by_reviewer[self._reviewers[row]] = total, weights, most, day
        scale = len(by_reviewer) / (sum(each[2] for each in by_reviewer.values()) or 1)
        return [
            (total / weights, most * scale, day)
            for total, weights, most, day in by_reviewer.values()
        ]


@lru_cache(maxsize=16_384)
def _day(iso_date: str) -> int:
    return date.fromisoformat(iso_date).toordinal()


@lru_cache(maxsize=16_384)
def _weight(age_days: int) -> float:
    return float(LASTING_WEIGHT + (1 - LASTING_WEIGHT) * 0.5 ** (age_days / HALF_LIFE_DAYS))
