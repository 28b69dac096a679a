"""Ratings on any scale, mapped to 1-5. The scale may only show in a column as a whole."""

import re
from collections import Counter
from typing import Any

from indexer import values

Rating = tuple[float, float | None]  # as written, and out of how many if the cell says so

# Below this share, ratings above 5 are slips of the finger and not another scale.
OTHER_SCALE_SHARE = 0.2

_OUT_OF = re.compile(
    r"([\d.,]+) ?(?:(?:/|(?:out )?of) ?([1-9]\d{0,2}(?:\.0)?))? ?(?:stars?|★|\*)?|([\d.,]+) ?%"
)
_NUMBER_WORDS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_SCALE_IN_HEADER = re.compile(r"(?:/|of|[01]\s*(?:-|–|to))\s*(5|10|20|100)\b")


class RatingScale:
    """Sees every rating in a column, and then maps each to 1-5."""

    def __init__(self) -> None:
        self.stated: float | None = None
        self._up_to: Counter[int] = Counter()

    def read_header(self, header: str, hint: str | None) -> None:
        if found := _SCALE_IN_HEADER.search(header.lower()):
            self.stated = float(found[1])
        self.stated = values.number(hint) or self.stated

    def see(self, value: Any) -> Rating | None:
        if value is None:
            return None
        rating = (value, None) if type(value) is float else _rating(value)
        if rating is None or not 0 < rating[0] <= 1000:  # exports write 0 for "not rated"
            return None
        if rating[1] is None:
            self._up_to[5 if rating[0] <= 5 else 10 if rating[0] <= 10 else 100] += 1
        return rating

    @property
    def top(self) -> float:
        if self.stated:
            return self.stated
        seen = self._up_to
        if 2 * seen[100] > seen.total():
            return 100
        # One alone may be a row of totals.
        needed_share = OTHER_SCALE_SHARE if seen[10] > 1 else 0.49
        return 10 if seen[10] > needed_share * seen.total() else 5

    def notes(self, whose: str) -> list[str]:
        top = self.top
        notes = [f"The {whose} ratings were read as out of {top:g}."] if top != 5 else []
        if off_scale := sum(seen for up_to, seen in self._up_to.items() if up_to / 2 >= top < 20):
            notes.append(
                f"{off_scale:,} of the {whose} ratings are above {top:g} and were left out."
            )
        return notes


def stars(rating: Rating | None, top: float) -> float | None:
    """In proportion, so 8 of 10 is 4; the lowest fifth of a scale is all one star."""
    if rating is None:
        return None
    value, top = rating[0], rating[1] or top
    return None if value > top else max(1.0, value if top == 5 else round(5 * value / top, 2))


def _rating(value: Any) -> Rating | None:
    if (plain := values.number(value)) is not None:
        return plain, None
    word = values.keyword(value)
    if filled := _NUMBER_WORDS.get(word) or sum(map(word.count, "★⭐*")) * (word[:1] in "★⭐*"):
        return float(filled) + word.count("1⁄2") / 2, 5.0
    found = _OUT_OF.fullmatch(word)
    if found is None or (plain := values.number(found[1] or found[3])) is None:
        return None
    return plain, 100.0 if found[3] else float(found[2] or 5)
