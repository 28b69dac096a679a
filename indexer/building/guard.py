"""Stops a build from a truncated or mistaken file before it replaces the live index."""

import numpy as np
from numpy.typing import NDArray

from indexer.following.places import SAME_CITY_M
from indexer.generations.manifest import Manifest
from indexer.geometry import straight_line_m

SIZEABLE = 100


def loss_from(
    live: Manifest,
    positions: NDArray[np.float64],
    given_reviews: int,
    journalled_reviews: int,
    uncovered_count: int | None,
) -> str | None:
    """What replacing `live` would lose, if that is most of it or, however small, all of a kind.

    `uncovered_count` is None for a build with no streets.
    """
    review_count = given_reviews + journalled_reviews
    if not given_reviews and review_count < live.review_count:
        return f"leave {review_count:,} of its {live.review_count:,} reviews, since no file has any"
    if live.has_streets and uncovered_count is None:
        return "drop its streets"
    if max(live.place_count, live.review_count) <= SIZEABLE:
        return None
    nearest_m = straight_line_m(positions[:, 0], positions[:, 1], *live.centre).min()
    if nearest_m > SAME_CITY_M:
        return f"replace its places with others that lie {nearest_m / 1000:,.0f} km away or more"
    if _most_is_lost(live.place_count, len(positions)):
        return f"leave {len(positions):,} of its {live.place_count:,} places"
    if _most_is_lost(live.review_count, review_count):
        return f"leave {review_count:,} of its {live.review_count:,} reviews"
    if not live.has_streets or uncovered_count is None:
        return None
    was_covered, covered = live.place_count - live.uncovered_count, len(positions) - uncovered_count
    if _most_is_lost(was_covered, covered):
        return f"leave streets that reach {covered:,} places where they reached {was_covered:,}"
    return None


def _most_is_lost(before: int, after: int) -> bool:
    return before - after > max(before / 2, SIZEABLE)
