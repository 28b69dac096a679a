"""The places in reach of one request."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from indexer.geometry import straight_line_m
from indexer.records import Algorithm, Mode, Position
from search_app.dataset.snapshot import Snapshot
from search_app.queries import MAX_RADIUS_M, WithinReach
from search_app.ranking.signals import Signals, pack
from search_app.routing.protocol import ReachProtocol
from search_app.routing.router import SPEED_M_PER_S
from search_app.routing.straight_lines import StraightReach

DEFAULT_RADIUS_M: dict[Mode, int] = {"walk": 5_000, "bike": 8_000, "drive": 15_000}
DEFAULT_DETOUR_M: dict[Mode, int] = {"walk": 1_000, "bike": 2_000, "drive": 5_000}
# A box is searched to this many times the straight line to its farthest corner.
WAY_ROUND = 3


@dataclass(frozen=True)
class Surroundings:
    reach: ReachProtocol
    mode: Mode
    is_far_place: bool = False

    @classmethod
    def of(
        cls,
        snapshot: Snapshot,
        query: WithinReach,
        *,
        destination: Position | None = None,
        farthest_m: float = MAX_RADIUS_M,
        algorithm: Algorithm | None = None,
        slots: Iterable[int] | None = None,
        usual_m: float | None = None,
    ) -> Self:
        """Raises InputError for a position outside the data."""
        if destination or usual_m is None:
            usual_m = (DEFAULT_DETOUR_M if destination else DEFAULT_RADIUS_M)[query.mode]
        if query.max_minutes and not destination:
            usual_m = MAX_RADIUS_M
        elif (box := query.box) and not destination:
            corners_m = straight_line_m(
                *query.origin, [[box.south], [box.north]], [box.west, box.east]
            )
            usual_m = max(usual_m, min(round(WAY_ROUND * corners_m.max()), MAX_RADIUS_M))
        # Whole metres, so that no distance rounds up past the radius.
        radius_m = math.floor(min(query.radius_m or usual_m, farthest_m))
        reach = snapshot.router.reach(
            query.origin,
            mode=query.mode,
            max_m=radius_m,
            max_s=query.max_s,
            destination=destination,
            algorithm=algorithm,
            slots=slots,
        )
        return cls(reach, query.mode)

    @classmethod
    def of_far_place(cls, snapshot: Snapshot, query: WithinReach, slot: int, at: Position) -> Self:
        """Just one place, in a straight line, however far off it is."""
        distance_m = np.atleast_1d(straight_line_m(*query.origin, *at))
        duration_s = distance_m / SPEED_M_PER_S[query.mode]
        reach = StraightReach(np.array([slot], np.int32), distance_m, duration_s, None)
        return cls(reach, query.mode, is_far_place=True)

    @property
    def cost_m(self) -> NDArray[np.float64]:
        """What the distance factor sees, by row of `reach`: the detour if there is one."""
        return self.reach.distance_m if self.reach.detour_m is None else self.reach.detour_m

    @cached_property
    def signals(self) -> Signals:
        return pack(
            self.reach.slots,
            metres=np.minimum(self.cost_m, MAX_RADIUS_M) if self.is_far_place else self.cost_m,
        )
