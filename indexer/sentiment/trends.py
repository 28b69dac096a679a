"""Whether a place is clearly getting better or worse."""

import math
from collections.abc import Sequence

from indexer.records import Trend
from indexer.sentiment.voices import Voice

MIN_VOICES = 5  # on each side of the day that parts the recent from the earlier
RECENT_SHARES = (1 / 2, 1 / 4)
MIN_DAYS_APART = 60  # between the middles of the two
MIN_CHANGE = 0.4  # of opinion: 0.8 of a star
# In standard errors. Two partings are tried, and a steady place passes under 1 time in 100.
MIN_SURPRISE = 2.8


def trend_of(voices: Sequence[Voice]) -> Trend | None:
    if len(voices) < 2 * MIN_VOICES:
        return None
    dated = sorted((day, opinion) for opinion, _, day in voices if day is not None)
    days, opinions = [day for day, _ in dated], [opinion for _, opinion in dated]
    # The shortest recent stretch goes first, since it tells where the place is heading now.
    for share in sorted(RECENT_SHARES) if len(dated) >= 2 * MIN_VOICES else ():
        cut = days.index(days[-max(MIN_VOICES, round(share * len(days)))])
        recent = len(days) - cut
        if cut < MIN_VOICES or days[cut + recent // 2] - days[cut // 2] < MIN_DAYS_APART:
            continue
        change = sum(opinions[cut:]) / recent - sum(opinions[:cut]) / cut
        mean = sum(opinions) / len(opinions)
        variance = sum((each - mean) ** 2 for each in opinions) / (len(opinions) - 1)
        error = math.sqrt(variance * (1 / recent + 1 / cut))
        if abs(change) >= max(MIN_CHANGE, MIN_SURPRISE * error):
            return "improving" if change > 0 else "declining"
    return None
