"""What a way's tags mean for each mode: whether it is safe to use, and how fast it is."""

import re
from typing import NamedTuple

from indexer.records import Mode
from indexer.streets import access, quantities
from indexer.streets.access import DIRECTIONS, Directions, Tags, open_directions, values_of
from indexer.streets.model import (
    CROSSING,
    FERRY,
    MODES,
    OFF_LEVEL,
    OUTLINE,
    PUSH_AGAINST,
    PUSH_ALONG,
    ROUNDABOUT,
    SECLUDED,
    STEPS,
    UNDERGROUND,
)

Speeds = tuple[float, float]  # km/h along a way and against it; 0 where closed
CLOSED: Speeds = (0.0, 0.0)

WALK_KMH, STEPS_KMH = 5.0, 3.0
BIKE_KMH, PUSH_KMH, CARRY_KMH = 15.0, 4.0, 2.0
TOWN_DRIVE_KMH = 30.0  # where nothing is known of the road
FERRY_KMH = 12.0  # where the crossing's duration is not mapped
OFF_ROAD_KMH = 10.0  # for a car that is let onto a track or into a pedestrian street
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

PATHS = {"footway", "path", "cycleway", "pedestrian"}
STREETS = DRIVE_KMH.keys() - MOTORWAYS | {"pedestrian", "busway"}

# From the third grade of the Swiss Alpine Club's scale on, a walker can fall and may need hands.
CLIMBS = {
    "demanding_mountain_hiking", "alpine_hiking", "demanding_alpine_hiking",
    "difficult_alpine_hiking", "T3", "T4", "T5", "T6",
}  # fmt: skip
MOUNTAIN_TRAILS = {"mountain_hiking", "T2"}
# On mtb:scale, grade 2 has steps and loose rock, and grade 3 has boulders.
PUSHED_MTB_GRADE, IMPASSABLE_MTB_GRADE = 2, 3
FOR_OFF_ROAD_WHEELS = {"horrible", "very_horrible", "impassable"}  # values of smoothness
AT_STREET_LEVEL = {"no", "building_passage", "building_arcade", "passage", "covered"}  # of tunnel

RULE_KEYS = access.KEYS | quantities.KEYS | {
    "highway", "route", "railway", "man_made", "place", "area", "service", "type", "footway",
    "path", "surface", "motorroad", "tunnel", "bridge", "layer", "level", "location", "covered",
    "sac_scale", "via_ferrata_scale", "mtb:scale", "smoothness", "impassable", "4wd_only",
}  # fmt: skip


class Profile(NamedTuple):
    walk: Speeds
    bike: Speeds
    drive: Speeds
    kind: int  # bits of Labels.kind
    setting: int = 0  # SECLUDED, UNDERGROUND and OFF_LEVEL
    destination_only: frozenset[tuple[Mode, str]] = frozenset()  # for a mode in a direction
    is_path: bool = False  # it may be the pavement or the cycle track of a street
    is_street: bool = False  # it may have pavements


def way_profile(tags: Tags) -> Profile | None:
    """None for a way that nobody can use."""
    highway = _highway(tags)
    if highway == "ferry":
        profile = _ferry(tags)
    elif highway in HIGHWAYS and not _is_dangerous(tags):
        profile = _street(highway, tags)
    else:
        return None
    return None if profile[:3] == (CLOSED,) * 3 else profile


def _highway(tags: Tags) -> str:
    if tags.get("route") == "ferry":
        return "ferry"
    if "highway" in tags:
        return tags["highway"]
    on_foot = ("place", "square"), ("man_made", "pier"), ("railway", "platform")
    return "footway" if any(tags.get(key) == value for key, value in on_foot) else ""


def _is_dangerous(tags: Tags) -> bool:
    is_climb = bool(values_of(tags.get("sac_scale", "")) & CLIMBS)
    return is_climb or "via_ferrata_scale" in tags or tags.get("impassable") == "yes"


def _street(highway: str, tags: Tags) -> Profile:
    walk = _walk(highway, tags)
    bike = _bike(highway, tags, walk)
    pushed = PUSH_ALONG * (0 < bike[0] <= PUSH_KMH) | PUSH_AGAINST * (0 < bike[1] <= PUSH_KMH)
    # Whoever pushes a bike is a walker.
    bound_as: dict[tuple[Mode, str], Mode] = {
        (mode, direction): "walk" if mode == "bike" and bike_kmh <= PUSH_KMH else mode
        for mode in MODES
        for direction, bike_kmh in zip(DIRECTIONS, bike, strict=True)
    }
    destination_only = frozenset(
        each for each, mode in bound_as.items() if access.is_destination_only(mode, tags, each[1])
    )
    kind, setting = _kind(tags) | pushed, _setting(highway, tags)
    is_path = highway in PATHS and not kind & CROSSING
    drive, is_street = _drive(highway, tags), highway in STREETS
    return Profile(walk, bike, drive, kind, setting, destination_only, is_path, is_street)


def _at(speed_kmh: float, directions: Directions) -> Speeds:
    return speed_kmh * ("forward" in directions), speed_kmh * ("backward" in directions)


def _walk(highway: str, tags: Tags) -> Speeds:
    walkable = highway in WALKABLE and tags.get("motorroad") != "yes"
    speed = STEPS_KMH if highway == "steps" else WALK_KMH
    return _at(speed, open_directions("walk", tags, by_default=walkable))


def _bike(highway: str, tags: Tags, walk: Speeds) -> Speeds:
    """Where riding is not allowed or not safe, the bike is pushed, unless it cannot even be."""
    mtb_grade = max(map(int, re.findall("[0-6]", tags.get("mtb:scale", ""))), default=0)
    is_mountain_trail = bool(values_of(tags.get("sac_scale", "")) & MOUNTAIN_TRAILS)
    is_escalator = highway == "steps" and tags.get("conveying", "no") != "no"
    if (
        tags.get("bicycle") in ("no", "private")
        or tags.get("smoothness") == "impassable"
        or mtb_grade >= IMPASSABLE_MTB_GRADE
        or ((is_mountain_trail or is_escalator) and tags.get("bicycle") not in access.GRANTED)
    ):
        return CLOSED
    ride = CLOSED
    too_rough = mtb_grade >= PUSHED_MTB_GRADE or tags.get("smoothness") in FOR_OFF_ROAD_WHEELS
    if not (highway == "steps" or too_rough or is_mountain_trail):
        rideable = highway in RIDEABLE and tags.get("motorroad") != "yes"
        dismount = {
            d for d in DIRECTIONS if tags.get(f"bicycle:{d}", tags.get("bicycle")) == "dismount"
        }
        speed = ROUGH_BIKE_KMH.get(tags.get("surface", ""), BIKE_KMH)
        ride = _at(speed, open_directions("bike", tags, by_default=rideable) - dismount)
    push = CARRY_KMH if highway == "steps" else PUSH_KMH
    return ride[0] or min(walk[0], push), ride[1] or min(walk[1], push)


def _drive(highway: str, tags: Tags) -> Speeds:
    too_rough = tags.get("smoothness") in FOR_OFF_ROAD_WHEELS or tags.get("4wd_only") == "yes"
    if too_rough or highway == "steps" or tags.get("area") == "yes":
        return CLOSED
    road = highway in DRIVE_KMH and tags.get("service") != "emergency_access"
    directions = open_directions("drive", tags, by_default=road)
    if not road:
        return _at(OFF_ROAD_KMH, directions)
    along, against = (
        ((quantities.speed_limit_kmh(tags, each) or 0) * SHARE_OF_SPEED_LIMIT or DRIVE_KMH[highway])
        * (each in directions)
        for each in DIRECTIONS
    )
    return along, against


def _ferry(tags: Tags) -> Profile:
    walk, bike, drive = (
        _at(FERRY_KMH, open_directions(mode, tags, by_default=mode != "drive")) for mode in MODES
    )
    return Profile(walk, bike, drive, FERRY)


def _kind(tags: Tags) -> int:
    highway = tags.get("highway")
    return (
        STEPS * (highway == "steps")
        | ROUNDABOUT * access.is_roundabout(tags)
        | CROSSING * any(tags.get(key) == "crossing" for key in ("footway", "cycleway", "path"))
        | OUTLINE * (tags.get("type") == "multipolygon" or (not highway and "place" in tags))
    )


def _setting(highway: str, tags: Tags) -> int:
    """How the way lies to the ground."""
    floors = [float(each) for each in re.findall(r"(?<!\d)-?\d+(?:\.\d+)?", tags.get("level", ""))]
    layer = tags.get("layer", "")
    underground = (
        tags.get("tunnel", "no") not in AT_STREET_LEVEL
        or tags.get("location") == "underground"
        or max(floors, default=0) < 0
        or (layer.startswith("-") and tags.get("covered") == "yes")
    )
    off_level = (
        tags.get("bridge", "no") != "no"
        or min(floors, default=0) > 0
        or layer not in ("", "0", "-1")  # a street that passes under a bridge is often given -1
    )
    return (
        SECLUDED * (underground or highway in MOTORWAYS)
        | UNDERGROUND * underground
        | OFF_LEVEL * off_level
    )
