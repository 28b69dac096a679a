"""A person on a trip, as every model sees them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from indexer.suggestions.trips import Gender
from indexer.suggestions.vectors.field import Rows

# The track's scale of ratings, on which 2 is neither a like nor a dislike.
BEST_RATING, LOWEST_LIKE, HIGHEST_DISLIKE, WORST_RATING = 4, 3, 1, 0


@dataclass(frozen=True, kw_only=True)
class Person:
    rows: Rows  # the places they rated
    ratings: NDArray[np.int8]
    # Whether they picked these to say "more like this" and "less like this", which says more
    # than a rating of whatever they were shown or happened to visit.
    gave_examples: bool = False
    rating_tags: tuple[tuple[str, ...], ...] = ()  # what they said of each, or nothing at all
    tags: tuple[str, ...] = ()  # what they ask for now
    # The traits that meet each tag, and how fully. A tag that is not here is read as English.
    tag_traits: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    trip: dict[str, str] = field(default_factory=dict)  # {"season": "summer", ...}
    age: float | None = None
    gender: Gender | None = None

    @property
    def liked(self) -> Rows:
        return self.rows[self.ratings >= LOWEST_LIKE]

    @property
    def disliked(self) -> Rows:
        return self.rows[self.ratings <= HIGHEST_DISLIKE]

    @property
    def liked_tags(self) -> list[str]:
        """The tags they gave to places they liked."""
        pairs = zip(self.rating_tags, self.ratings.tolist(), strict=False)
        return [tag for tags, rating in pairs if rating >= LOWEST_LIKE for tag in tags]

    def only(self, kept: NDArray[np.bool_]) -> Self:
        """The same person, had they given only these ratings."""
        tags = tuple(tags for tags, keep in zip(self.rating_tags, kept, strict=False) if keep)
        return replace(self, rows=self.rows[kept], ratings=self.ratings[kept], rating_tags=tags)
