"""What the values in a column of labels or ratings mean."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from indexer import values
from indexer.sentiment.training import class_of_stars
from indexer.sources.rows.ratings import RatingScale, stars

_CLASS_OF_WORD = {
    **dict.fromkeys(("positive", "pos", "+", "good", "like", "liked", "true", "yes", "y"), 1),
    **dict.fromkeys(("negative", "neg", "bad", "dislike", "disliked", "false", "no", "n"), -1),
    **dict.fromkeys(("", "neutral", "mixed", "unknown"), 0),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Reading:
    """What to say when a file's columns or labels do not speak for themselves."""

    text_column: str | None = None
    label_column: str | None = None
    positive: Sequence[str] = ()
    negative: Sequence[str] = ()
    scale: float | None = None  # the top rating
    encoding: str | None = None


def classes_of(seen: Counter[str], are_stars: bool, reading: Reading) -> dict[str, int | None]:
    """The class of each value in a column, and None where that is not clear."""
    if reading.positive or reading.negative:
        named = {values.keyword(word): 1 for word in reading.positive}
        named |= {values.keyword(word): -1 for word in reading.negative}
        # With one side named, everything else is the other.
        rest = 0 if reading.positive and reading.negative else -1 if reading.positive else 1
        return {word: named.get(word, rest if word else 0) for word in seen}
    classes: dict[str, int | None] = {word: _CLASS_OF_WORD.get(word) for word in seen}
    numbers = {word: values.number(word) for word, side in classes.items() if side is None}
    used = set(numbers.values()) - {None}
    if not reading.scale and used <= {-1, 0, 1} and not (are_stars and len(used) < 2):
        meaning: dict[float | None, int] = {1: 1, -1: -1, 0: 0 if -1 in used else -1}
        return classes | {word: meaning.get(number) for word, number in numbers.items()}
    if not reading.scale and not are_stars and used and (0 in used or used <= {1, 2, 3, 4}):
        return classes  # classes counted from 0 or from 1, or a few stars
    scale = RatingScale()
    scale.stated = reading.scale
    ratings = {word: scale.see(word) for word in seen.elements() if word in numbers}
    for word, rating in ratings.items():
        if (star_count := stars(rating, scale.top)) is not None:
            classes[word] = class_of_stars(star_count)
        elif numbers[word] == 0:
            classes[word] = 0  # exports write 0 for "not rated"
    return classes
