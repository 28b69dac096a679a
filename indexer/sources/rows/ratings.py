"""Ratings on any scale, mapped to 1-5. The scale may only show in a column as a whole."""

import re
from collections import Counter
from typing import Any

from indexer import values

Rating = tuple[float, float | None]  # as written, and out of how many if the cell says so

# Below this share, ratings above 5 are slips of the finger and not another scale.
OTHER_SCALE_SHARE = 0.2
# This many ratings in a row are never all in the lower half of their scale.
RATINGS_TO_SHOW_A_SCALE = 30
# Every rating is above this top, and so is left out unless its own cell gives a scale.
UNKNOWN_TOP = 0.0

_OUT_OF = re.compile(
    r"([\d.,]+) ?(?:(?:/|(?:out )?of) ?([1-9]\d{0,2}(?:\.0)?))? ?(?:stars?|★|\*)?|([\d.,]+) ?%"
)
_NUMBER_WORDS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_SCALE_IN_HEADER = re.compile(r"(?:/|of|[01]\s*(?:-|–|to))\s*(1|5|10|20|100)\b|%|percent")


class RatingScale:
    """Sees every rating in a column, and then maps each to 1-5.

    `remembered` is the top of the scale in earlier files of the same data set. It holds for a
    column that fits it, since a few low marks out of ten look just like stars.
    """

    def __init__(self, remembered: float | None = None) -> None:
        self.stated: float | None = None
        self.remembered = remembered
        self._seen: Counter[float] = Counter()  # those that do not say what they are out of
        self._has_zero = False

    def read_header(self, header: str, hint: str | None) -> None:
        if found := _SCALE_IN_HEADER.search(header.lower()):
            self.stated = float(found[1] or 100)
        self.stated = values.number(hint) or self.stated

    def see(self, value: Any) -> Rating | None:
        if value is None:
            return None
        rating = (value, None) if type(value) is float else _rating(value)
        if rating is None or not 0 < rating[0] <= 1000:  # exports write 0 for "not rated"
            self._has_zero |= rating == (0, None)
            return None
        if rating[1] is None:
            self._seen[round(rating[0], 2)] += 1
        return rating

    @property
    def is_needed(self) -> bool:
        """Whether any rating depends on the scale, as "8" does and "8/10" does not."""
        return bool(self._seen)

    @property
    def top(self) -> float:
        shown, remembered = self._shown_top(), self.remembered
        if self.stated:
            # A workbook holds 95% as 0.95.
            return 1 if self.stated == 100 and shown == 1 else self.stated
        if remembered is None or shown == 1:
            return shown
        is_long = self._seen.total() >= RATINGS_TO_SHOW_A_SCALE
        if remembered == UNKNOWN_TOP:
            return shown if is_long or shown > 5 else UNKNOWN_TOP
        # Marks out of 20 show as out of 100, so the marks themselves must pass the old top too.
        is_larger = shown > remembered and self._count(above=remembered) > 0
        is_smaller = is_long and not self._count(above=remembered / 2)
        return shown if is_larger or is_smaller else remembered

    def could_be_stars(self, *, at_least: int) -> bool:
        """Whether so many ratings, none above 5, are put on a larger scale by memory alone."""
        is_all_low = self._seen.total() >= at_least and not self._count(above=5)
        return is_all_low and not self.stated and self.top > 5

    def _shown_top(self) -> float:
        """The scale that the column shows by itself."""
        total = self._seen.total()
        fractions = sum(count for value, count in self._seen.items() if _is_fraction(value))
        if fractions > self._count(above=1):
            return 1
        if total and not self._count(above=1) and (self._has_zero or 0.5 in self._seen):
            return UNKNOWN_TOP  # 1 could be a thumb up, 100% or one star
        if 2 * self._count(above=10) > total:
            return 100
        up_to_ten = self._count(above=5) - self._count(above=10)
        # One alone may be a row of totals.
        needed_share = OTHER_SCALE_SHARE if up_to_ten > 1 else 0.49
        return 10 if up_to_ten > needed_share * total else 5

    def _count(self, *, above: float) -> int:
        return sum(count for value, count in self._seen.items() if value > above)

    def notes(self, whose: str, field: str) -> list[str]:
        if not self.is_needed:
            return []
        top = self.top
        left_out = sum(n for value, n in self._seen.items() if stars((value, None), top) is None)
        if top == UNKNOWN_TOP:
            return [
                f"{left_out:,} of the {whose} ratings were left out, since their scale is not "
                f'clear; give its top, as in --column "{field}=YOUR_COLUMN/10".'
            ]
        notes = [f"The {whose} ratings were read as out of {top:g}."] if top != 5 else []
        if left_out:
            notes.append(
                f"{left_out:,} of the {whose} ratings are off the scale of {top:g} and were left "
                "out."
            )
        return notes


def stars(rating: Rating | None, top: float) -> float | None:
    """In proportion, so 8 of 10 is 4; the lowest fifth of a scale is all one star."""
    if rating is None:
        return None
    value, own_top = rating
    if own_top is None and top != 1 and _is_fraction(value):
        return None  # Among stars, 0.95 is more likely a cell that shows 95%.
    top = own_top or top
    return None if value > top else max(1.0, value if top == 5 else round(5 * value / top, 2))


def _is_fraction(value: float) -> bool:
    """Below 1, and not the half star that some sites give."""
    return value < 1 and value != 0.5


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
