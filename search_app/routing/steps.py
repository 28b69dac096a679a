"""Turn-by-turn directions."""

import bisect
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from indexer.geometry import METRES_PER_DEGREE
from indexer.records import Mode
from indexer.streets.model import CROSSING, FERRY, ROUNDABOUT, STEPS, Streets
from indexer.streets.weights import WHOLE, unpack
from search_app.routing.paths import Path, draw

COMPASS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")
# Up to this many degrees: the maneuver, and its words.
TURNS = (
    (25, "continue", "Continue"),
    (55, "slight {side}", "Bear {side}"),
    (130, "{side}", "Turn {side}"),
    (168, "sharp {side}", "Turn sharp {side}"),
    (180, "u-turn", "Turn round"),
)
WORTH_SAYING_DEGREES = 55  # on one street, or between two without names
LOOK_M = 15.0  # directions are judged over this much, so that a kerb's kink is no turn
JOG_M = 12.0  # a stretch shorter than this is part of the next turn


@dataclass(frozen=True, slots=True)
class Step:
    instruction: str
    # depart, continue, [slight |sharp ]left|right, u-turn, roundabout, ferry, steps, stop, arrive
    maneuver: str
    street: str
    distance_m: float  # until the next step
    duration_s: float
    location: tuple[float, float]  # lon, lat


def describe(streets: Streets, mode: Mode, legs: Sequence[Path]) -> list[Step]:
    steps = []
    for number, path in enumerate(legs, 1):
        leg = _Leg(streets, mode, path)
        steps += leg.steps()
        is_last = number == len(legs)
        words = "Arrive at your destination" if is_last else "Stop at the place"
        where = leg.point_at(math.inf)
        steps.append(Step(words, "arrive" if is_last else "stop", steps[-1].street, 0, 0, where))
    return steps


class _Leg:
    def __init__(self, streets: Streets, mode: Mode, path: Path) -> None:
        self.streets, self.network = streets, streets.networks[mode]
        shares = path.shares()
        # An end that stands at a junction covers nothing of its lane.
        covered = np.flatnonzero(shares) if shares.any() else [0]
        lanes, fractions = path.lanes[covered], shares[covered] / WHOLE
        self.lanes: list[int] = lanes.tolist()
        self.names: list[int] = streets.labels.name[lanes >> 1].tolist()
        self.kinds: list[int] = streets.labels.kind[lanes >> 1].tolist()

        line = draw(streets, path)
        self.line: list[list[float]] = line.tolist()
        self.squeeze = math.cos(math.radians(line[0, 1]))
        gaps_m = np.hypot(*(np.diff(line, axis=0) * (self.squeeze, 1)).T) * METRES_PER_DEGREE
        self.line_m: list[float] = [0.0, *np.cumsum(gaps_m).tolist()]

        def running(values: np.ndarray, total: float) -> list[float]:
            sums = np.cumsum(values * fractions)
            return [0.0, *(sums * (total / (sums[-1] or 1))).tolist()]

        # By lane, and then the end: what lies before it. Scaling spreads the cost of turning round.
        lane_m, lane_s = unpack(mode, self.network.lanes.weight[lanes])
        total_m, total_s = unpack(mode, path.weight)
        self.metres, self.seconds = running(lane_m, total_m), running(lane_s, total_s)
        self.drawn_m = running(lane_m, self.line_m[-1])

    def steps(self) -> list[Step]:
        starts = [0, *self.turning_points(), len(self.lanes)]
        return [self.step(start, end) for start, end in itertools.pairwise(starts)]

    def turning_points(self) -> Iterator[int]:
        """The lanes at whose start there is something to say."""
        name, special = self.names[0], FERRY | STEPS
        for i in range(1, len(self.lanes)):
            before, kind = self.kinds[i - 1], self.kinds[i]
            if before & ROUNDABOUT:
                name = self.names[i]
                continue
            must = (before ^ kind) & special or kind & ROUNDABOUT
            must = must or self.lanes[i] == self.lanes[i - 1] ^ 1
            if not must and self.is_jog(i):
                continue
            renamed = self.names[i] not in (name, 0)
            if (
                must
                or renamed
                or (abs(self.turn(i)) > WORTH_SAYING_DEGREES and self.choices(i) > 1)
            ):
                name = self.names[i]
                yield i

    def is_jog(self, i: int) -> bool:
        """Whether the lane is too short to count, and leads to something else."""
        if self.metres[i + 1] - self.metres[i] >= JOG_M:
            return False
        return i + 1 == len(self.lanes) or self.names[i + 1] != self.names[i] or not self.names[i]

    def step(self, start: int, end: int) -> Step:
        kind = self.kinds[start]
        off = next((i for i in range(start, end) if not self.kinds[i] & ROUNDABOUT), end - 1)
        street = self.streets.name(self.names[off])
        onto = f" onto {street}" if street else ""
        if kind & FERRY:
            maneuver, words = "ferry", f"Take the ferry {street}".strip()
        elif start == 0:
            heading = COMPASS[round(self.bearing(0, LOOK_M) / 45) % 8]
            maneuver, words = "depart", f"Head {heading}" + (f" on {street}" if street else "")
        elif kind & ROUNDABOUT and not self.kinds[off] & ROUNDABOUT:
            number = 1 + sum(self.choices(i) > 1 for i in range(start + 1, off))
            maneuver, words = "roundabout", f"At the roundabout, take exit {number}{onto}"
        else:
            degrees = 180 if self.lanes[start] == self.lanes[start - 1] ^ 1 else self.turn(start)
            wording = next(each for most, *each in TURNS if abs(degrees) <= most)
            maneuver, words = (w.format(side="right" if degrees > 0 else "left") for w in wording)
            if kind & STEPS:
                maneuver, words = "steps", f"{words} and take the steps"
            else:
                words += " and cross the road" if kind & CROSSING and not street else onto
        distance_m = round(round(self.metres[end], 2) - round(self.metres[start], 2), 2)
        duration_s = round(round(self.seconds[end], 1) - round(self.seconds[start], 1), 1)
        location = self.point_at(self.drawn_m[start])
        return Step(words, maneuver, street, distance_m, duration_s, location)

    def choices(self, i: int) -> int:
        """How many lanes lead on from the junction before lane i."""
        graph, arrival = self.network.graph, self.lanes[i - 1]
        node = self.network.lanes.node[arrival, 1]
        onward = graph.lane[graph.first_arc[node] : graph.first_arc[node + 1]].tolist()
        return len(set(onward) - {-1, arrival ^ 1})

    def turn(self, i: int) -> float:
        """Degrees to the right, from -180 to 180."""
        at_m = self.drawn_m[i]
        jog_m = at_m - self.drawn_m[i - 1] if self.is_jog(i - 1) else 0
        before = self.bearing(at_m - jog_m - LOOK_M, at_m - jog_m if at_m > jog_m else at_m)
        return (self.bearing(at_m, at_m + LOOK_M) - before + 180) % 360 - 180

    def bearing(self, from_m: float, to_m: float) -> float:
        (x, y), (to_x, to_y) = self.point_at(from_m), self.point_at(to_m)
        return math.degrees(math.atan2((to_x - x) * self.squeeze, to_y - y))

    def point_at(self, along_m: float) -> tuple[float, float]:
        along_m = min(max(along_m, 0), self.line_m[-1])
        i = max(bisect.bisect_left(self.line_m, along_m), 1)
        t = (along_m - self.line_m[i - 1]) / (self.line_m[i] - self.line_m[i - 1] or 1)
        (x, y), (to_x, to_y) = self.line[i - 1], self.line[i]
        return round(x + t * (to_x - x), 6), round(y + t * (to_y - y), 6)
