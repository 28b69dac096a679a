from dataclasses import replace

import numpy as np
import pytest

from indexer.building.guard import loss_from
from indexer.generations.manifest import Bundle, Manifest
from indexer.geometry import bounds_of
from indexer.records import Position
from indexer.writing.slots import centre_of

MUNICH, MILAN = Position(48.137, 11.575), Position(45.464, 9.19)
LIVE = Manifest(
    id="",
    built_at="",
    built_by="",
    language="english",
    shards=1,
    replicas=None,
    place_count=1000,
    review_count=150,
    uncovered_count=0,
    bounds=(48, 11, 49, 12),
    centre=MUNICH,
    time_zones=(),
    bundles={"streets": Bundle("", 1, "")},
)


@pytest.mark.parametrize(
    ("city", "places", "reviews", "uncovered", "loss"),
    [
        (MUNICH, 500, 50, 0, None),
        (MUNICH, 499, 150, 0, "499 of its 1,000 places"),
        (MUNICH, 1000, 49, 0, "49 of its 150 reviews"),
        (MUNICH, 1000, 150, None, "drop its streets"),
        (MUNICH, 1000, 150, 600, "streets that reach 400 places"),
        (MILAN, 1000, 150, 0, "km away"),
    ],
)
def test_what_counts_as_losing_most(city, places, reviews, uncovered, loss):
    found = loss_from(LIVE, np.tile(city, (places, 1)), reviews, 0, uncovered)
    assert found is None if loss is None else loss in found


def test_a_small_index_may_be_replaced_but_not_stripped_of_its_reviews_or_streets():
    small, milan = replace(LIVE, place_count=100, review_count=3), np.array([MILAN])
    assert loss_from(small, milan, 1, 0, 0) is None
    assert loss_from(small, milan, 0, 3, 0) is None
    assert "2 of its 3 reviews" in loss_from(small, milan, 0, 2, 0)
    assert loss_from(small, milan, 1, 0, None) == "drop its streets"


def test_the_centre_is_in_a_town_and_not_between_two():
    positions = np.array([MUNICH] * 2 + [MILAN] * 3)
    assert centre_of(positions, bounds_of(positions)) == MILAN
    assert centre_of(positions, LIVE.bounds) == MUNICH
