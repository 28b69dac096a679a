"""A digest of each place and review of a build, by which the next one knows what is new."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import orjson
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from indexer.arrays import load_array, save_arrays
from indexer.records import Place, Review


@dataclass(frozen=True)
class Changes:
    """What has to be written, in the order of the build."""

    places: NDArray[np.bool_]
    reviews: NDArray[np.bool_]
    first_review: NDArray[np.int64]  # by slot
    count: int  # of new reviews and changed places

    @property
    def to_describe(self) -> int:
        """The places to be written, and all their reviews."""
        return int((1 + np.diff(self.first_review))[self.places].sum())

    def of_reviews_at(self, slot: int) -> list[bool]:
        return list(self.reviews[self.first_review[slot] : self.first_review[slot + 1]].tolist())


class Digests:
    """Is shown every place in slot order."""

    def __init__(self) -> None:
        self._places, self._reviews, self._ends = array("Q"), array("Q"), array("q", [0])

    @property
    def review_count(self) -> int:
        return len(self._reviews)

    def add(self, place: Place, reviews: Sequence[Review]) -> None:
        self._places.append(_digest(place))
        self._reviews.extend(map(_digest, reviews))
        self._ends.append(len(self._reviews))

    def save(self, folder: Path) -> None:
        save_arrays(folder, places=np.asarray(self._places), reviews=np.asarray(self._reviews))

    def changes_since(self, folder: Path) -> Changes | None:
        """Since a build of the same places. None if one of its reviews is edited or gone."""
        earlier, first_review = load_array(folder, "reviews"), np.array(self._ends)
        is_new = ~np.isin(self._reviews, earlier)
        if len(is_new) - is_new.sum() != len(earlier):
            return None
        is_changed = load_array(folder, "places") != np.asarray(self._places)
        new_before = np.concatenate([[0], np.cumsum(is_new)])[first_review]
        return Changes(
            places=is_changed | (np.diff(new_before) > 0),
            # A review's document repeats some fields of its place.
            reviews=is_new | np.repeat(is_changed, np.diff(first_review)),
            first_review=first_review,
            count=int(is_new.sum() + is_changed.sum()),
        )


def _digest(record: Place | Review) -> int:
    return xxh3_64_intdigest(orjson.dumps(record, list, orjson.OPT_SERIALIZE_NUMPY))
