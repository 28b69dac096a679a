"""A mean opinion of several places, and how far to trust it.

Reviews of one place are alike, so the place is the unit. This is the random-effects model: the
mean of a place's n reviews has the variance `between + within / n`, and its weight is the inverse.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean
from typing import Self

from search_app.answers import Interval

STANDARD_ERRORS = NormalDist().inv_cdf(0.975)
# A group is ranked as if it also held this many average places, so that one place cannot lead.
AVERAGE_PLACES = 3
# A few opinions may agree by chance, so each variance starts from a few of a usual size.
USUAL_BETWEEN, USUAL_WITHIN, USUAL_COUNT = 0.12, 0.45, 4


@dataclass(frozen=True, slots=True)
class Tally:
    """The opinions of one place, from -1 to 1. With no reviews, `mean` is from its rating."""

    mean: float
    reviews: int
    variance: float = 0.0

    @property
    def voices(self) -> int:
        return max(self.reviews, 1)


@dataclass(frozen=True)
class Spread:
    """The variance of opinion between places, and between the reviews of one place."""

    between: float
    within: float

    @classmethod
    def of(cls, tallies: Sequence[Tally]) -> Self:
        """By the method of moments, from at least one place."""
        squares = sum(each.variance * each.reviews for each in tallies)
        within = steadied(squares, sum(each.voices - 1 for each in tallies), USUAL_WITHIN)
        centre, freedom = fmean(each.mean for each in tallies), len(tallies) - 1
        by_chance = freedom * fmean(within / each.voices for each in tallies)
        beyond_chance = sum((each.mean - centre) ** 2 for each in tallies) - by_chance
        return cls(steadied(max(beyond_chance, 0), freedom, USUAL_BETWEEN), within)

    def pool(self, tallies: Sequence[Tally]) -> "Pooled":
        weights = [1 / (self.between + self.within / each.voices) for each in tallies]
        mean = fmean([each.mean for each in tallies], weights)
        return Pooled(mean, sum(weights), len(tallies))


@dataclass(frozen=True)
class Pooled:
    """A mean over places. `weight` is the inverse of its variance."""

    mean: float
    weight: float
    places: int

    def interval(self, towards: Self | None = None) -> Interval:
        """The 95% interval, about the mean or about the mean drawn `towards` that of all places."""
        estimate, margin = self.mean, STANDARD_ERRORS / math.sqrt(self.weight)
        if towards:
            # Few reviews make a place count for less than one, but many never for more.
            places = min(self.places, self.weight * towards.places / towards.weight)
            estimate = fmean([self.mean, towards.mean], [places, AVERAGE_PLACES])
        return {
            "estimate": round(estimate, 3),
            "low": round(max(estimate - margin, -1.0), 3),
            "high": round(min(estimate + margin, 1.0), 3),
        }


def steadied(squares: float, freedom: int, usual: float) -> float:
    """A variance from a sum of squares, near the `usual` one while there are few."""
    return (squares + USUAL_COUNT * usual) / (freedom + USUAL_COUNT)
