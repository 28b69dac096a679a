"""What the readers collect, before it is cut into edges."""

import math
from array import array
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from indexer.records import Mode
from indexer.streets.access import Tags, is_destination_only
from indexer.streets.barriers import blocked_modes, waits_s
from indexer.streets.model import MODES
from indexer.streets.rules import Profile

# A node is its id, lat and lon together, so that unrelated files may use the same ids.
Node = tuple[int, int, int]


class Restriction(NamedTuple):
    ways: tuple[int, ...]  # from, any via ways, to
    via_node: int | None
    only: bool  # "only this turn", as against "not this turn"
    mode: Mode


@dataclass
class Ways:
    # By way. A list would hold an object for each of a country's millions.
    ids: "array[int]" = field(default_factory=lambda: array("q"))
    node_counts: "array[int]" = field(default_factory=lambda: array("i"))
    profile_numbers: "array[int]" = field(default_factory=lambda: array("i"))
    name_numbers: "array[int]" = field(default_factory=lambda: array("i"))
    lengths_m: "array[float]" = field(default_factory=lambda: array("d"))  # NaN: measure the shape
    durations_s: "array[float]" = field(default_factory=lambda: array("d"))  # NaN: go by the speed
    # By node of each way in turn.
    node_ids: "array[int]" = field(default_factory=lambda: array("q"))
    lon_lat: "array[float]" = field(default_factory=lambda: array("d"))  # NaN where unknown

    profiles: dict[Profile, int] = field(default_factory=dict)
    names: dict[str, int] = field(default_factory=lambda: {"": 0})
    barriers: dict[Node, set[Mode]] = field(default_factory=dict)
    waits_s: dict[Node, dict[Mode, float]] = field(default_factory=dict)
    destination_gates: dict[Node, set[Mode]] = field(default_factory=dict)
    restrictions: list[Restriction] = field(default_factory=list)

    def add(
        self,
        way_id: int,
        node_ids: list[int],
        lon_lat: Iterable[float],
        profile: Profile,
        name: str,
        *,
        length_m: float | None = None,
        duration_s: float | None = None,
    ) -> None:
        self.ids.append(way_id)
        self.node_counts.append(len(node_ids))
        self.profile_numbers.append(self.profiles.setdefault(profile, len(self.profiles)))
        self.name_numbers.append(self.names.setdefault(name, len(self.names)))
        self.lengths_m.append(math.nan if length_m is None else length_m)
        self.durations_s.append(math.nan if duration_s is None else duration_s)
        self.node_ids.fromlist(node_ids)
        self.lon_lat.extend(lon_lat)

    def add_node(self, node: Node, tags: Tags) -> None:
        if waits := waits_s(tags):
            self.waits_s[node] = waits
        if "barrier" in tags and (blocked := blocked_modes(tags)):
            self.barriers[node] = blocked
        if "barrier" in tags and (bound := {m for m in MODES if is_destination_only(m, tags, "")}):
            self.destination_gates[node] = bound
