"""Ids for reviews that come without one, and telling that two reviews are one.

Such an id is a key made from what the review says, a dot, and a digest of its place's id. So it is
the same whether a row names its place by id or by name, and its key outlasts a change of that id.
"""

import re
from collections.abc import Iterable

from indexer import values
from indexer.records import Review
from indexer.sources.rows.ratings import Rating

# Two people may well write this little alike; more than this is one review given twice.
COINCIDENCE_LENGTH = 40

# A reader gives the first, and `Pseudonyms` turns it into the second.
PLAIN_PREFIX, KEYED_PREFIX = "rv-", "rk-"
_DERIVED = re.compile(r"((r[vk]-[0-9a-f]{16})(?:-\d+)?)(?:\.[0-9a-f]{16})?")


def derived_key(text: str, rating: Rating | None, reviewer: str | None, date: str | None) -> str:
    # The file's order of day and month is not known yet, and must make no difference.
    day = date and (date[:4], *sorted((date[5:7], date[8:10])))
    return PLAIN_PREFIX + values.digest(text, rating and float(rating[0]), reviewer, day)


def key_of(id: str) -> str:
    """What tells a review from the others of its place."""
    return found[1] if (found := _DERIVED.fullmatch(id)) else id


def content_of(id: str) -> str | None:
    """The key, less the number that a second review alike gains. None for a source's own id."""
    return found[2] if (found := _DERIVED.fullmatch(id)) else None


def id_at(id: str, place_id: str) -> str:
    """The id that a review has at this place."""
    return f"{found[1]}.{values.digest(place_id)}" if (found := _DERIVED.fullmatch(id)) else id


def newest_first(reviews: Iterable[Review]) -> list[Review]:
    """Ties are settled, so the order is the same wherever the reviews were read from."""
    return sorted(reviews, key=lambda r: (r.date or "", tie_breaker(r), r.id), reverse=True)


def tie_breaker(review: Review) -> str:
    """The id, unless it is derived: a data set's secret must not decide what is built."""
    if review.id.startswith((PLAIN_PREFIX, KEYED_PREFIX)):
        return f"{PLAIN_PREFIX}{review.text}{review.stars}"
    return review.id


def twins(ours: list[Review], theirs: list[Review]) -> set[str]:
    """The ids of `ours` that are among `theirs`, with a source's own id on one side only."""
    if not ours:
        return set()
    said = {(_said(each), content_of(each.id) is None) for each in theirs}
    return {
        each.id
        for each in ours
        if (each.reviewer or (each.text and each.date) or len(each.text) > COINCIDENCE_LENGTH)
        and (_said(each), content_of(each.id) is not None) in said
    }


def _said(review: Review) -> tuple[object, ...]:
    return review.text, review.stars, review.reviewer, review.date
