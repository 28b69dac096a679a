"""What can come of asking for a page, and how a WARC file records it."""

from typing import Literal

Outcome = Literal[
    "fetched", "unchanged", "still fresh", "forbidden by robots.txt", "gone", "refused",
    "not a page", "too large", "too slow", "too many redirects", "put off", "failed",
]  # fmt: skip

# After these, an earlier copy is dropped. After a mere failure it is the best that we have.
WITHDRAWN: frozenset[Outcome] = frozenset({"forbidden by robots.txt", "gone", "refused"})
MAX_PAGE_BYTES = 5 << 20

# Our own fields in a record's header.
ASKED = "Worthwalk-Asked"  # the address before any redirect, or "wikipedia:de:Title"
OUTCOME = "Worthwalk-Outcome"


class NotFetchedError(Exception):
    def __init__(self, outcome: Outcome) -> None:
        super().__init__(outcome)
        self.outcome = outcome
