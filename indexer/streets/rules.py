"""What OpenStreetMap's tags mean for each mode: who may pass, which way, and how fast."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from indexer.records import Mode
from indexer.streets.model import (
    CROSSING,
    FERRY,
    NO_FRONTAGE,
    OUTLINE,
    PUSH_AGAINST,
    PUSH_ALONG,
    ROUNDABOUT,
    STEPS,
)

Tags = Mapping[str, str]
Speeds = tuple[float, float]  # km/h along a way and against it; 0 where closed
CLOSED: Speeds = (0.0, 0.0)

WALK_KMH, STEPS_KMH = 5.0, 3.0
BIKE_KMH, PUSH_KMH, CARRY_KMH = 15.0, 4.0, 2.0
TOWN_DRIVE_KMH = 30.0  # where nothing is known of the road
FERRY_KMH = 12.0  # where the crossing's duration is not mapped
RESIDENTS_ONLY_KMH = 10.0  # slow enough to keep through traffic out
SHARE_OF_SPEED_LIMIT = 0.8
DRIVE_KMH = {
    "motorway": 90, "motorway_link": 45, "trunk": 80, "trunk_link": 40,
    "primary": 60, "primary_link": 30, "secondary": 50, "secondary_link": 25,
    "tertiary": 40, "tertiary_link": 20, "unclassified": 25, "residential": 25,
    "road": 20, "service": 15, "living_street": 10,
}  # fmt: skip
ROUGH_BIKE_KMH = {
    "paving_stones": 12, "compacted": 12, "fine_gravel": 10, "sett": 9, "cobblestone": 7,
    "unhewn_cobblestone": 6, "unpaved": 8, "gravel": 7, "pebblestone": 6, "ground": 8,
    "dirt": 8, "earth": 8, "grass": 6, "sand": 5, "mud": 5,
}  # fmt: skip
MOTORWAYS = {"motorway", "motorway_link"}
RIDEABLE = DRIVE_KMH.keys() - MOTORWAYS | {"cycleway", "track", "path"}
WALKABLE = RIDEABLE | {"footway", "pedestrian", "steps", "platform", "corridor", "elevator"}
BY_PERMISSION = {"bridleway", "busway"}
HIGHWAYS = WALKABLE | MOTORWAYS | BY_PERMISSION

# The most specific key comes first.
ACCESS_KEYS: dict[Mode, tuple[str, ...]] = {
    "walk": ("foot", "access"),
    "bike": ("bicycle", "vehicle", "access"),
    "drive": ("motorcar", "motor_vehicle", "vehicle", "access"),
}
GRANTED = {"yes", "designated", "permissive", "official"}
RESIDENTS_ONLY = {"destination", "customers"}
DENIED = {
    "no", "private", "permit", "agricultural", "forestry", "emergency", "delivery", "military",
    "psv", "bus", "taxi", "residents", "restricted", "use_sidepath",
}  # fmt: skip
WALLS = {"wall", "fence", "hedge"}
CARS_PASS = {
    "gate", "lift_gate", "swing_gate", "sliding_gate", "toll_booth", "border_control",
    "cattle_grid", "entrance", "sally_port", "arch", "height_restrictor", "kerb", "no",
}  # fmt: skip
CYCLEWAY_KEYS = ("cycleway", "cycleway:left", "cycleway:right")
RULE_KEYS = frozenset({
    *(key for keys in ACCESS_KEYS.values() for key in keys), *CYCLEWAY_KEYS,
    "highway", "route", "railway", "man_made", "place", "area", "junction", "tunnel", "service",
    "type", "footway", "surface", "motorroad", "oneway", "oneway:bicycle", "oneway:foot",
    "maxspeed", "maxspeed:forward", "maxspeed:backward",
})  # fmt: skip


class Profile(NamedTuple):
    walk: Speeds
    bike: Speeds
    drive: Speeds
    kind: int


def way_profile(tags: Tags) -> Profile | None:
    """None for a way that nobody can use."""
    highway = _highway(tags)
    if highway == "ferry":
        profile = _ferry(tags)
    elif highway in HIGHWAYS:
        walk = _walk(highway, tags)
        bike = _bike(highway, tags, walk)
        pushed = PUSH_ALONG * (0 < bike[0] <= PUSH_KMH) | PUSH_AGAINST * (0 < bike[1] <= PUSH_KMH)
        profile = Profile(walk, bike, _drive(highway, tags), _kind(tags) | pushed)
    else:
        return None
    return None if profile[:3] == (CLOSED,) * 3 else profile


def blocked_modes(tags: Tags) -> set[Mode]:
    """The modes that a node with a barrier tag stops."""
    solid = tags["barrier"] in WALLS or tags.get("locked") == "yes"
    blocked = {mode for mode in ACCESS_KEYS if not _may(mode, tags, by_default=not solid)}
    if not _may("drive", tags, by_default=tags["barrier"] in CARS_PASS):
        blocked.add("drive")
    return blocked


def crossing_time_s(duration: str) -> float | None:
    """A ferry's `duration` tag: minutes, hh:mm or hh:mm:ss."""
    if not re.fullmatch(r"\d{1,4}(:\d\d){0,2}", duration):
        return None
    parts = [int(part) for part in duration.split(":")]
    units = (60,) if len(parts) == 1 else (3600, 60, 1)
    return sum(part * unit for part, unit in zip(parts, units, strict=False)) or None


def _highway(tags: Tags) -> str:
    if tags.get("route") == "ferry":
        return "ferry"
    if "highway" in tags:
        return tags["highway"]
    on_foot = ("place", "square"), ("man_made", "pier"), ("railway", "platform")
    return "footway" if any(tags.get(key) == value for key, value in on_foot) else ""


def _access(mode: Mode, tags: Tags) -> tuple[str, set[str]]:
    for key in ACCESS_KEYS[mode]:
        if key in tags:
            return key, {value.strip() for value in tags[key].split(";")}
    return "", set()


def _may(mode: Mode, tags: Tags, *, by_default: bool) -> bool:
    """access=yes lifts no ban that the kind of way implies: only a key for the mode does."""
    key, values = _access(mode, tags)
    if values and values <= DENIED:
        return False
    return by_default or (key != "access" and bool(values & (GRANTED | RESIDENTS_ONLY)))


def _directed(along: float, against: float, oneway: str | None) -> Speeds:
    if oneway in ("yes", "true", "1"):
        return along, 0.0
    return (0.0, against) if oneway in ("-1", "reverse") else (along, against)


def _oneway(tags: Tags) -> str:
    implied = tags.get("highway") == "motorway" or _kind(tags) & ROUNDABOUT
    return tags.get("oneway", "yes" if implied else "no")


def _walk(highway: str, tags: Tags) -> Speeds:
    if not _may("walk", tags, by_default=highway in WALKABLE and tags.get("motorroad") != "yes"):
        return CLOSED
    speed = STEPS_KMH if highway == "steps" else WALK_KMH
    return _directed(speed, speed, tags.get("oneway:foot"))


def _bike(highway: str, tags: Tags, walk: Speeds) -> Speeds:
    """Where riding is not allowed, the bike is pushed, unless it is banned outright."""
    if tags.get("bicycle") in ("no", "private"):
        return CLOSED
    ride = CLOSED
    rideable = highway in RIDEABLE and tags.get("motorroad") != "yes"
    dismount = highway == "steps" or tags.get("bicycle") == "dismount"
    if not dismount and _may("bike", tags, by_default=rideable):
        speed = ROUGH_BIKE_KMH.get(tags.get("surface", ""), BIKE_KMH)
        contraflow = any(tags.get(key, "").startswith("opposite") for key in CYCLEWAY_KEYS)
        oneway = tags.get("oneway:bicycle", "no" if contraflow else _oneway(tags))
        ride = _directed(speed, speed, oneway)
    push = CARRY_KMH if highway == "steps" else PUSH_KMH
    return ride[0] or min(walk[0], push), ride[1] or min(walk[1], push)


def _drive(highway: str, tags: Tags) -> Speeds:
    road = highway in DRIVE_KMH and tags.get("service") != "emergency_access"
    unusable = highway == "steps" or tags.get("area") == "yes" or _oneway(tags) == "reversible"
    if unusable or not _may("drive", tags, by_default=road):
        return CLOSED
    if not road or _access("drive", tags)[1] & RESIDENTS_ONLY:
        return _directed(RESIDENTS_ONLY_KMH, RESIDENTS_ONLY_KMH, _oneway(tags))
    along, against = (
        _limit_kmh(tags.get(f"maxspeed:{way}", tags.get("maxspeed", ""))) * SHARE_OF_SPEED_LIMIT
        or DRIVE_KMH[highway]
        for way in ("forward", "backward")
    )
    return _directed(along, against, _oneway(tags))


def _limit_kmh(maxspeed: str) -> float:
    """0 for a limit that is no number, such as "signals"."""
    match = re.match(r"(\d{1,3})\s*(mph)?", maxspeed)
    return int(match[1]) * (1.609344 if match[2] else 1) if match else 0


def _ferry(tags: Tags) -> Profile:
    walk, bike, drive = (
        _directed(FERRY_KMH, FERRY_KMH, tags.get("oneway"))
        if _may(mode, tags, by_default=mode != "drive")
        else CLOSED
        for mode in ACCESS_KEYS
    )
    return Profile(walk, bike, drive, FERRY)


def _kind(tags: Tags) -> int:
    highway = tags.get("highway")
    return (
        STEPS * (highway == "steps")
        | ROUNDABOUT * (tags.get("junction") in ("roundabout", "circular"))
        | NO_FRONTAGE * (highway in MOTORWAYS or tags.get("tunnel") == "yes")
        | CROSSING * (tags.get("footway") == "crossing")
        | OUTLINE * (tags.get("type") == "multipolygon" or (not highway and "place" in tags))
    )
