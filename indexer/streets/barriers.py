"""What a barrier or a traffic light on a node does to each mode."""

from indexer.records import Mode
from indexer.streets.access import ACCESS_KEYS, Tags, may

WALLS = {"wall", "fence", "hedge", "retaining_wall", "city_wall"}
TOO_TIGHT_FOR_BIKES = {"turnstile", "full-height_turnstile"}
CARS_PASS = {
    "gate", "lift_gate", "swing_gate", "sliding_gate", "toll_booth", "border_control",
    "cattle_grid", "entrance", "sally_port", "arch", "height_restrictor", "kerb", "no",
}  # fmt: skip
SIGNAL_WAIT_S = 4.0
DISMOUNT_S, LIFT_OVER_S = 10.0, 90.0
BIKE_WAIT_S = {
    **dict.fromkeys(("kissing_gate", "stile", "horse_stile", "log", "debris"), LIFT_OVER_S),
    **dict.fromkeys(("cycle_barrier", "motorcycle_barrier", "chain", "rope"), DISMOUNT_S),
    **dict.fromkeys(("gate", "wicket_gate", "hampshire_gate", *TOO_TIGHT_FOR_BIKES), DISMOUNT_S),
}


def blocked_modes(tags: Tags) -> set[Mode]:
    """The modes that a node with a barrier tag stops."""
    barrier = tags["barrier"]
    passable = barrier not in WALLS and tags.get("locked") != "yes"
    fits = {"walk": True, "bike": barrier not in TOO_TIGHT_FOR_BIKES, "drive": barrier in CARS_PASS}
    return {mode for mode in ACCESS_KEYS if not may(mode, tags, by_default=passable and fits[mode])}


def waits_s(tags: Tags) -> dict[Mode, float]:
    """The time lost at a node, for the modes that lose any."""
    if tags.get("highway") == "traffic_signals":
        return {"bike": SIGNAL_WAIT_S, "drive": SIGNAL_WAIT_S}
    wait_s = BIKE_WAIT_S.get(tags.get("barrier", ""))
    if wait_s is None:
        return {}
    made_for_bikes = may("bike", tags, by_default=False)
    return {"bike": DISMOUNT_S if made_for_bikes else wait_s}
