"""One scale for completions of every kind.

    score = fit + PROMINENCE * prominence + NEARNESS * 1 km / (1 km + distance)

The two last terms together are less than the step from a part of a name to a whole one.
"""

from dataclasses import dataclass

from indexer.records import Position
from search_app.answers import Completion

PROMINENCE, NEARNESS, HALF_NEAR_M = 2.0, 1.0, 1_000

# The fit of what is typed.
COMMON_KIND = 15.0  # the whole label of a kind that many places have
WHOLE = 12.0
WHOLE_OTHER_NAME = 10.5
BEGUN = 5.5  # the start of the name, or whole words of it
INSIDE = 5.0  # the starts of some of its words
ROUGH = 2.0  # a name and its street, or a street without the number that was asked for
# A stop or a car park is seldom what people mean by the name that it has borrowed.
BORROWED_NAME = -1.5
LEAST_FOR_A_WHOLE_NAME = WHOLE_OTHER_NAME + BORROWED_NAME

SAME_HOUSE_M, SAME_STOP_M = 150, 400


@dataclass(frozen=True)
class Typing:
    text: str
    kinds: frozenset[str]
    origin: Position
    lang: str | None
    limit: int


@dataclass(frozen=True)
class Offer:
    score: float
    facts: Completion
    position: Position | None = None
    same_within_m: float = 0  # of a better offer with its name, which then stands for it


def score(fit: float, prominence: float, distance_m: float) -> float:
    return fit + PROMINENCE * prominence + NEARNESS * HALF_NEAR_M / (HALF_NEAR_M + distance_m)
