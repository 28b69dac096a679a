"""Which sightings of a place or review a trace keeps."""

from collections.abc import Sequence
from typing import TypeVar

SIGHTINGS_KEPT = 6

Sighting = TypeVar("Sighting")


def remembered(earlier: Sequence[Sighting], later: Sequence[Sighting]) -> tuple[Sighting, ...]:
    """The latest few and the first, which is how files that never change go on describing it."""
    seen = [*(each for each in earlier if each not in later), *later]
    return (*seen[:1], *seen[1:][1 - SIGHTINGS_KEPT :])
