"""Who may use a way, and in which direction, by OpenStreetMap's access and one-way tags."""

from collections.abc import Iterator, Mapping

from indexer.records import Mode

Tags = Mapping[str, str]
Directions = frozenset[str]
DIRECTIONS = ("forward", "backward")  # along the way as it is drawn, and against it
ALONG, AGAINST, BOTH = frozenset(["forward"]), frozenset(["backward"]), frozenset(DIRECTIONS)

# The most specific key comes first.
ACCESS_KEYS: dict[Mode, tuple[str, ...]] = {
    "walk": ("foot", "access"),
    "bike": ("bicycle", "vehicle", "access"),
    "drive": ("motorcar", "motor_vehicle", "vehicle", "access"),
}
GRANTED = {"yes", "designated", "permissive", "official"}
DESTINATION_ONLY = {"destination", "customers"}
DENIED = {
    "no", "private", "permit", "agricultural", "forestry", "emergency", "delivery", "military",
    "psv", "bus", "taxi", "residents", "restricted", "use_sidepath", "employees", "license",
}  # fmt: skip
ONEWAY_VALUES: dict[str, Directions] = {
    **dict.fromkeys(("yes", "true", "1"), ALONG),
    **dict.fromkeys(("-1", "reverse"), AGAINST),
    # Traffic takes turns on an alternating way, so a short wait opens either direction.
    **dict.fromkeys(("no", "false", "0", "alternating", "opposite"), BOTH),
    # A reversible way runs one way for hours at a time, and we do not know which.
    "reversible": frozenset(),
}
CONVEYING_VALUES = {"forward": ALONG, "backward": AGAINST}
FOR_WALKERS_ALONE = {"footway", "steps", "corridor", "platform"}
SIDES = ("", ":left", ":right", ":both")
BUSES = ("bus", "psv")

_ENDINGS = ("", *(f":{direction}" for direction in DIRECTIONS))
_MODE_KEYS = {key for keys in ACCESS_KEYS.values() for key in keys}
BUS_LANE_KEYS = frozenset(
    key + end for bus in BUSES for key in (f"{bus}:lanes", f"lanes:{bus}") for end in _ENDINGS
)
KEYS = frozenset({
    *(f"{key}{lanes}{end}" for key in _MODE_KEYS for lanes in ("", ":lanes") for end in _ENDINGS),
    *(f"oneway:{key}" for key in _MODE_KEYS),
    *BUS_LANE_KEYS,
    *(f"lanes{end}" for end in _ENDINGS),
    *(f"cycleway{side}{end}" for side in SIDES for end in ("", ":oneway")),
    *(f"busway{side}" for side in SIDES),
    "oneway", "bicycle:oneway", "conveying", "junction",
})  # fmt: skip


def may(mode: Mode, tags: Tags, direction: str = "", *, by_default: bool) -> bool:
    """access=yes lifts no ban that the kind of way implies: only a key for the mode does."""
    key, values = _access(mode, tags, direction)
    if values and values <= DENIED:
        return False
    return by_default or (key != "access" and bool(values & (GRANTED | DESTINATION_ONLY)))


def is_destination_only(mode: Mode, tags: Tags, direction: str) -> bool:
    """The signs that are mapped as access=destination are for vehicles, so walkers may pass."""
    key, values = _access(mode, tags, direction)
    binds = mode != "walk" or key == "foot"
    return binds and bool(values & DESTINATION_ONLY) and not values & GRANTED


def open_directions(mode: Mode, tags: Tags, *, by_default: bool) -> Directions:
    """`by_default` says whether this kind of way is for the mode, when no tag says."""
    flow = {"walk": _walking_flow, "bike": _cycling_flow, "drive": _driving_flow}[mode](tags)
    if mode == "bike" and (own := _flow_for_bikes_alone(tags)):
        # It is the exception to whatever closes one direction to vehicles at large.
        general = {f"{key}:{direction}" for key in ACCESS_KEYS[mode][1:] for direction in own}
        tags = {key: value for key, value in tags.items() if key not in general}
    return frozenset(each for each in flow if may(mode, tags, each, by_default=by_default))


def values_of(text: str) -> set[str]:
    return {value.strip() for value in text.split(";")}


def is_roundabout(tags: Tags) -> bool:
    return tags.get("junction") in ("roundabout", "circular")


def _access(mode: Mode, tags: Tags, direction: str) -> tuple[str, set[str]]:
    """The most specific key that is tagged, and its values."""
    for key in ACCESS_KEYS[mode]:
        lanes = _by_lane(tags, key, direction)
        if mode != "walk" and lanes and lanes <= DENIED:
            return key, lanes
        if text := tags.get(f"{key}:{direction}") or tags.get(key):
            return key, values_of(text)
        if lanes & GRANTED:
            return key, lanes
    return "", set()


def _by_lane(tags: Tags, key: str, direction: str) -> set[str]:
    text = tags.get(f"{key}:lanes:{direction}") or tags.get(f"{key}:lanes")
    return set(text.split("|")) if text else set()


def _oneway(tags: Tags, *keys: str) -> Directions | None:
    """What the first of these keys with a known value allows. Of several values, all must."""
    for key in filter(tags.get, keys):
        known = [ONEWAY_VALUES[v] for v in values_of(tags[key]) if v in ONEWAY_VALUES]
        if known:
            return BOTH.intersection(*known)
    return None


def _granted_directions(tags: Tags, key: str) -> Directions:
    return frozenset(each for each in DIRECTIONS if tags.get(f"{key}:{each}") in GRANTED)


def _walking_flow(tags: Tags) -> Directions:
    """Plain `oneway` is for vehicles. It binds walkers only where there are no vehicles to mean."""
    if (own := _oneway(tags, "oneway:foot")) is not None:
        return own
    if tags.get("conveying") in CONVEYING_VALUES:
        return CONVEYING_VALUES[tags["conveying"]]
    highway, bicycle = tags.get("highway"), tags.get("bicycle")
    walkers_alone = (highway in FOR_WALKERS_ALONE and bicycle not in GRANTED) or (
        highway == "path" and bicycle == "no"
    )
    binds = walkers_alone or highway == "steps" or "conveying" in tags or "route" in tags
    flow = _oneway(tags, "oneway") if binds else None
    return BOTH if flow is None else flow | _granted_directions(tags, "foot")


def _vehicle_flow(tags: Tags, *own_keys: str) -> Directions:
    if (flow := _oneway(tags, *own_keys, "oneway:vehicle", "oneway")) is not None:
        return flow
    buses_come_against = any(tags.get(f"busway{side}") == "opposite_lane" for side in SIDES)
    implied = tags.get("highway") == "motorway" or is_roundabout(tags) or buses_come_against
    return ALONG if implied else BOTH


def _cycling_flow(tags: Tags) -> Directions:
    if (own := _oneway(tags, "oneway:bicycle", "bicycle:oneway")) is not None:
        return own
    return _vehicle_flow(tags) | _flow_for_bikes_alone(tags)


def _flow_for_bikes_alone(tags: Tags) -> Directions:
    """The directions that a tag for bikes opens, whatever other traffic does."""
    flow = _granted_directions(tags, "bicycle")
    flow |= _oneway(tags, "oneway:bicycle", "bicycle:oneway") or frozenset()
    for side in SIDES:
        cycleway = tags.get(f"cycleway{side}", "")
        if cycleway.startswith("opposite"):
            flow = BOTH
        elif cycleway not in ("no", "none", "separate"):
            flow |= _oneway(tags, f"cycleway{side}:oneway") or frozenset()
    return flow


def _driving_flow(tags: Tags) -> Directions:
    flow = _vehicle_flow(tags, "oneway:motorcar", "oneway:motor_vehicle")
    return flow - set(_directions_for_buses_alone(tags))


def _directions_for_buses_alone(tags: Tags) -> Iterator[str]:
    """Those in which every lane is a bus lane, and no tag lets cars in."""
    if BUS_LANE_KEYS.isdisjoint(tags):
        return
    for direction, other in (DIRECTIONS, DIRECTIONS[::-1]):
        all_lanes = _count(tags, "lanes")
        # A direction whose lanes are not counted has those that the other leaves, which has one.
        lanes = _count(tags, f"lanes:{direction}") or all_lanes - (
            _count(tags, f"lanes:{other}") or 1
        )
        reserved = any(
            _by_lane(tags, bus, direction) == {"designated"}
            or 0 < lanes <= _count(tags, f"lanes:{bus}:{direction}")
            or 0 < all_lanes <= _count(tags, f"lanes:{bus}")
            for bus in BUSES
        )
        if reserved and not may("drive", tags, direction, by_default=False):
            yield direction


def _count(tags: Tags, key: str) -> int:
    text = tags.get(key, "")
    return int(text) if text.isdecimal() and len(text) < 3 else 0
