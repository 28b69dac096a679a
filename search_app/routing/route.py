"""A route as callers see it."""

from dataclasses import dataclass, field
from functools import cached_property

from indexer.arrays import Array
from indexer.records import Mode
from indexer.streets.model import Streets
from search_app.routing.paths import Path
from search_app.routing.steps import Step, describe


@dataclass(frozen=True, eq=False)
class Route:
    coordinates: Array  # rows of lon, lat
    distance_m: float  # along the streets, without the gaps
    duration_s: float
    start_gap_m: float  # from the origin to the line's first point
    end_gap_m: float
    mode: Mode
    legs: tuple[Path, ...] = field(default=(), repr=False)  # two when it passes through a place
    streets: Streets | None = field(default=None, repr=False)  # None for a straight line

    @cached_property
    def steps(self) -> list[Step]:
        """Turn-by-turn directions, worked out when first asked for."""
        return describe(self.streets, self.mode, self.legs) if self.streets else []
