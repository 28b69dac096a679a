"""A mean over queries, and how far to trust it."""

import math
import statistics
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Estimate:
    """`standard_error` is None for a single value."""

    mean: float
    standard_error: float | None
    count: int


def estimate(values: Iterable[float]) -> Estimate:
    sample = list(values)
    error = statistics.stdev(sample) / math.sqrt(len(sample)) if len(sample) > 1 else None
    return Estimate(statistics.fmean(sample), error, len(sample))
