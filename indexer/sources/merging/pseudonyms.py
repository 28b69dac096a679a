"""Reviewers' ids, keyed with a data set's secret so that nobody can try ids until one fits.

Readers give a plain hash of the user id, and a derived review id that digests that hash. Both are
keyed here. Format 1 stored the plain ones, so its data and exports are keyed in the same way.
What is keyed already stays as it is.
"""

import hmac
from dataclasses import dataclass, field, replace
from functools import cached_property

from indexer.records import Review
from indexer.sources.merging.review_ids import KEYED_PREFIX, PLAIN_PREFIX, content_of


@dataclass(frozen=True)
class Pseudonyms:
    secret: bytes = field(repr=False)

    @property
    def check(self) -> str:
        """Tells this secret from another, and gives nothing of it away."""
        return self._keyed("check")

    def reviewer(self, hashed: str | None) -> str | None:
        return f"k-{self._keyed(hashed)}" if hashed and hashed.startswith("r-") else hashed

    def review_id(self, id: str) -> str:
        if id.startswith(PLAIN_PREFIX) and (content := content_of(id)):
            return KEYED_PREFIX + self._keyed(content) + id.removeprefix(content)
        return id

    def review(self, review: Review) -> Review:
        id, reviewer = self.review_id(review.id), self.reviewer(review.reviewer)
        return replace(review, id=id, reviewer=reviewer)

    def _keyed(self, plain: str) -> str:
        keyed = self._begun.copy()  # This takes a third of the time of a new one.
        keyed.update(plain.encode())
        return keyed.hexdigest()[:16]

    @cached_property
    def _begun(self) -> hmac.HMAC:
        return hmac.new(self.secret, digestmod="sha256")
