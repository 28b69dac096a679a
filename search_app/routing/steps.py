"""Turn-by-turn directions."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from indexer.arrays import Array
from indexer.records import Mode
from indexer.streets.model import CROSSING, FERRY, PUSH_ALONG, ROUNDABOUT, STEPS, Streets
from indexer.streets.weights import WHOLE, unpack
from search_app.locales.saying import say
from search_app.routing.paths import Path, draw

COMPASS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")
# Up to this many degrees: the maneuver, and its words.
TURNS = (
    (25, "continue", "Continue"),
    (55, "slight {side}", "Bear {side}"),
    (130, "{side}", "Turn {side}"),
    (180, "sharp {side}", "Turn sharp {side}"),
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
        words = say("Arrive at your destination") if is_last else say("Stop at the place")
        where = leg.location(-1)
        steps.append(Step(words, "arrive" if is_last else "stop", steps[-1].street, 0, 0, where))
    return steps


class _Leg:
    """Lists go by lane. Those of distances and points end with one more, for the arrival."""

    def __init__(self, streets: Streets, mode: Mode, path: Path) -> None:
        self.streets, self.network = streets, streets.networks[mode]
        shares = path.shares()
        # An end that stands at a junction covers nothing of its lane.
        covered = np.flatnonzero(shares) if shares.any() else [0]
        lanes, fractions = path.lanes[covered], shares[covered] / WHOLE
        names, kinds = streets.labels.name[lanes >> 1], streets.labels.kind[lanes >> 1]
        self.lanes: list[int] = lanes.tolist()
        self.names: list[int] = names.tolist()
        self.kinds: list[int] = kinds.tolist()
        pushed = (kinds & (PUSH_ALONG << (lanes & 1)) > 0) & (mode == "bike")
        self.pushed: list[bool] = pushed.tolist()

        # Scaling to the path's totals spreads the time it takes to turn round.
        lane_m, lane_s = unpack(self.network.by_length, self.network.lanes.weight[lanes])
        total_m, total_s = unpack(self.network.by_length, path.weight)
        metres = _running(lane_m * fractions, total_m)
        self.metres: list[float] = metres.round(2).tolist()
        self.seconds: list[float] = _running(lane_s * fractions, total_s).round(1).tolist()

        # A jog is a short lane that leads to something else. Its turn joins the next one.
        leads_on = np.append(names[1:] == names[:-1], False) & (names > 0)
        jogs = (np.diff(metres) < JOG_M) & ~leads_on & (kinds & (FERRY | STEPS) == 0)
        self.jogs: list[bool] = jogs.tolist()

        line = draw(streets, path)
        squeeze = math.cos(math.radians(line[0, 1]))
        flat = line[:, 1] + 1j * line[:, 0] * squeeze  # angles run clockwise from north
        line_m = _running(np.abs(np.diff(flat)), total_m)
        before_m = np.append(0, np.where(jogs, metres[:-1], metres[1:]))
        before_m = np.where(before_m > 0, before_m, metres)
        back, last, here, ahead = np.interp(
            [before_m - LOOK_M, before_m, metres, metres + LOOK_M], line_m, flat
        )
        self.heading = float(np.angle(ahead[0] - here[0], deg=True))
        self.turns: list[float] = np.angle((ahead - here) * np.conj(last - back), deg=True).tolist()
        self.points: list[list[float]] = (
            np.stack([here.imag / squeeze, here.real], 1).round(6).tolist()
        )

    def steps(self) -> list[Step]:
        starts = [0, *self.turning_points(), len(self.lanes)]
        steps: list[Step] = []
        for start, end in itertools.pairwise(starts):
            steps.append(self.step(start, end, steps[-1].street if steps else ""))
        return steps

    def turning_points(self) -> Iterator[int]:
        """The lanes at whose start there is something to say."""
        name = self.names[0]
        for i in range(1, len(self.lanes)):
            before, kind = self.kinds[i - 1], self.kinds[i]
            if before & ROUNDABOUT:
                name = self.names[i]  # the step that entered it has named the exit
                continue
            must = (kind & ~before) & (STEPS | ROUNDABOUT) or (kind ^ before) & FERRY
            must = must or self.pushed[i] != self.pushed[i - 1]
            if must or self.turns_round(i) or (not self.jogs[i] and self.is_turn(i, name)):
                name = self.names[i]
                yield i

    def turns_round(self, i: int) -> bool:
        return self.lanes[i] == self.lanes[i - 1] ^ 1

    def is_turn(self, i: int, name: int) -> bool:
        if self.names[i] not in (name, 0):
            return True
        return abs(self.turns[i]) > WORTH_SAYING_DEGREES and any(
            self.choices(at) > 1 for at in range(i - (i > 1 and self.jogs[i - 1]), i + 1)
        )

    def step(self, start: int, end: int, earlier: str) -> Step:
        """`earlier` is the street that the step before named."""
        kind = self.kinds[start]
        off = next((i for i in range(start, end) if not self.kinds[i] & ROUNDABOUT), end - 1)
        street = self.streets.name(self.names[off])
        if kind & FERRY:
            maneuver, words = "ferry", say("Take the ferry {name}", name=street).strip()
        elif start == 0:
            heading = say(COMPASS[round(self.heading / 45) % 8])
            maneuver, words = "depart", _on(say("Head {heading}", heading=heading), street)
        elif kind & ROUNDABOUT and not self.kinds[off] & ROUNDABOUT:
            number = 1 + sum(self.choices(i) > 1 for i in range(start + 1, off))
            words = say("At the roundabout, take exit {number}", number=number)
            maneuver, words = "roundabout", _onto(words, street)
        else:
            is_round = self.turns_round(start)
            maneuver, turn = ("u-turn", say("Turn round")) if is_round else _turn(self.turns[start])
            maneuver, words = _after_turn(maneuver, turn, kind, street, earlier)
        if self.pushed[start]:
            words = say("{step}, pushing the bike", step=words)
        distance_m = round(self.metres[end] - self.metres[start], 2)
        duration_s = round(self.seconds[end] - self.seconds[start], 1)
        return Step(words, maneuver, street, distance_m, duration_s, self.location(start))

    def location(self, i: int) -> tuple[float, float]:
        lon, lat = self.points[i]
        return lon, lat

    def choices(self, i: int) -> int:
        """How many lanes lead on from the junction before lane i."""
        graph, arrival = self.network.graph, self.lanes[i - 1]
        nodes, onward = [self.network.lanes.node[arrival, 1]], set()
        while nodes:
            node = nodes.pop()
            for arc in range(graph.first_arc[node], graph.first_arc[node + 1]):
                if graph.lane[arc] < 0:  # it leads to another node of the same junction
                    nodes.append(graph.head[arc])
                else:
                    onward.add(graph.lane.item(arc))
        return len(onward - {arrival ^ 1})


def _running(amounts: Array, total: float) -> Array:
    sums = np.append(0, np.cumsum(amounts))
    return np.asarray(sums * (total / (sums[-1] or 1)))


def _turn(degrees_right: float) -> tuple[str, str]:
    side = "right" if degrees_right > 0 else "left"
    _, maneuver, words = next(turn for turn in TURNS if abs(degrees_right) <= turn[0])
    return maneuver.format(side=side), say(words.format(side=side))


def _after_turn(maneuver: str, turn: str, kind: int, street: str, earlier: str) -> tuple[str, str]:
    """The maneuver and its words, with what the turn leads to."""
    is_straight = maneuver == "continue"
    if kind & STEPS and is_straight:
        return "steps", say("Take the steps")
    if kind & STEPS:
        return "steps", say("{turn} and take the steps", turn=turn)
    if kind & CROSSING and not street:
        return maneuver, say("{turn} and cross the road", turn=turn)
    if not street or street != earlier:
        return maneuver, _onto(turn, street)
    if is_straight:
        return maneuver, _on(turn, street)
    return maneuver, say("{turn} to stay on {street}", turn=turn, street=street)


def _on(step: str, street: str) -> str:
    return say("{step} on {street}", step=step, street=street) if street else step


def _onto(turn: str, street: str) -> str:
    return say("{turn} onto {street}", turn=turn, street=street) if street else turn
