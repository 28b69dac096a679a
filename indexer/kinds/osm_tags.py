"""The categories that an OpenStreetMap object's tags stand for."""

from collections.abc import Mapping

from indexer.text.word_lists import sections_of

Tags = Mapping[str, str]

BUILDING = "building"
# The last category of whatever else has a name: a tree, a bridge, a block of flats, a signboard.
MAP_FEATURE = "map feature"
STOLPERSTEIN = "stolperstein"

_LISTS = sections_of("kinds/data/osm_tags.txt")
# For each key that makes places: whether its listed values are the only places, or the only others.
_RULES = {
    heading.partition(":")[0]: (heading.endswith("only"), set(values))
    for heading, values in _LISTS.items()
    if ":" in heading
}
KIND_KEYS = tuple(_RULES)
_PLAIN_WORDS = dict(entry.split(": ") for entry in _LISTS["plain words"])
_DETAIL_KEYS = ("cuisine", "artwork_type", "memorial", "healthcare:speciality", "sport")
_DIETS = ("vegan", "vegetarian", "halal", "kosher", "gluten_free")
FIXTURES = frozenset(_LISTS["fixtures"])
_NOT_PUBLIC = ("private", "no", "customers", "permit", "employees", "residents", "members")
_FORMER = ("disused", "abandoned", "was", "closed", "demolished")


def categories_of_tags(tags: Tags) -> list[str]:
    """The most telling first, and none if the object is no place. One may hold several: "a;b"."""
    kinds = _kinds(tags) or _former_kinds(tags)
    if not kinds:
        return _building(tags) or _map_feature(tags)
    return kinds + _details(tags)


def feature_key(tags: Tags) -> str | None:
    """The key that says what sort of map feature it is. Streets and stops are read elsewhere."""
    if "highway" in tags or "route" in tags or "public_transport" in tags:
        return None
    return next((key for key in _LISTS["map features"] if tags.get(key, "no") != "no"), None)


def plain_categories(tags: Tags) -> list[str]:
    """The category that a kind's own tags give, whether or not they would make a place."""
    tags = {key: "yes" if value == "*" else value for key, value in tags.items()}
    found = _kinds(tags) or _details(tags) or _sort_of_building(tags)
    return [each for first in found[:1] for each in first.replace("_", " ").split(";") if each]


def is_public_thing(tags: Tags) -> bool:
    """Whether people look for it even if it has no name."""
    kinds = _kinds(tags)
    if not kinds or is_closed(tags) or tags.get("access") in _NOT_PUBLIC:
        return False
    if kinds[0] in _LISTS["public if tagged so"]:
        is_kerbside = tags.get("parking") in ("lane", "street_side", "on_kerb", "half_on_kerb")
        is_open = tags.get("access") in ("yes", "public") or tags.get("fee") == "yes"
        return is_open and not is_kerbside
    return kinds[0] in FIXTURES or kinds[0] in _LISTS["public without a name"]


def facilities_of_tags(tags: Tags) -> tuple[str, ...]:
    """What the place houses for anyone to use, such as a cash machine."""
    return tuple(
        key.replace("_", " ")
        for key in _LISTS["facilities"]
        if tags.get(key) == "yes"
        and tags.get("amenity") != key
        and tags.get(f"{key}:access") not in _NOT_PUBLIC
    )


def is_closed(tags: Tags) -> bool:
    if _former_kinds(tags) and not _kinds(tags):
        return True
    return any(tags.get(key) == "yes" for key in _FORMER) and "historic" not in tags


def _details(tags: Tags) -> list[str]:
    details = [tags[key] for key in _DETAIL_KEYS if tags.get(key, "no") not in ("multi", "no")]
    return details + [diet for diet in _DIETS if tags.get(f"diet:{diet}") in ("yes", "only")]


def _kinds(tags: Tags, prefix: str = "") -> list[str]:
    is_bus_platform = tags.get("public_transport") == "platform" and tags.get("bus") == "yes"
    if not prefix and (tags.get("highway") == "bus_stop" or is_bus_platform):
        return ["bus stop"]
    if tags.get("highway") not in (None, "pedestrian", "footway", "services") or "route" in tags:
        return []  # a street
    kinds = [
        _plain(key, value)
        for key, (is_only, listed) in _RULES.items()
        if prefix + key in tags
        for value in map(str.strip, tags[prefix + key].lower().split(";"))
        if (value in listed) == is_only and value != "no"
    ]
    if "highway" in tags and tags["highway"] != "services":
        is_square = tags.get("area") == "yes" or "square" in kinds or "market" in kinds
        return kinds if is_square or tags.get("type") == "multipolygon" else []
    religion = f"religion={tags.get('religion')}"
    if "place of worship" in kinds and religion in _PLAIN_WORDS:
        kinds.insert(0, _PLAIN_WORDS[religion])
    if "railway station" in kinds and tags.get("station") == "subway":
        kinds[kinds.index("railway station")] = "metro station"
    is_staffed = tags.get("information") in ("office", "visitor_centre")
    if is_staffed and tags.get("tourism") == "information":
        kinds.append("tourist information office")
    if _is_paving_stone(tags):
        return []
    # "Attraction" says less than whatever else the place is.
    return sorted(kinds, key=lambda kind: kind in ("attraction", "station"))


def _former_kinds(tags: Tags) -> list[str]:
    if tags.get("shop") == "vacant":
        return ["shop"]
    prefixes = {key.partition(":")[0] for key in tags if key.startswith(_FORMER)}
    return [kind for prefix in sorted(prefixes) for kind in _kinds(tags, f"{prefix}:")]


def _plain(key: str, value: str) -> str:
    words = value.replace("_", " ")
    if f"{key}={value}" in _PLAIN_WORDS:
        return _PLAIN_WORDS[f"{key}={value}"]
    if value == "yes":
        return "" if key == "amenity" else key
    is_goods = key == "shop" and value not in _LISTS["shops by own name"]
    needs_noun = is_goods or key in ("office", "club")
    return f"{words} {key}" if needs_noun and not words.endswith((key, "store")) else words


def _building(tags: Tags) -> list[str]:
    """A building with no other tag counts, unless it is a home or its name is only a code."""
    kind = tags.get(BUILDING, "no")
    if kind in _LISTS["buildings not visited"] or len(tags.get("name", "")) < 4:
        return []
    if kind == "yes":
        return [BUILDING]
    is_telling = kind not in ("commercial", "retail", "office", "public", "civic")
    return [kind if is_telling else f"{kind} {BUILDING}", BUILDING]


def _sort_of_building(tags: Tags) -> list[str]:
    if BUILDING not in tags:
        return []
    return [BUILDING if tags[BUILDING] == "yes" else f"{tags[BUILDING]} {BUILDING}"]


def _map_feature(tags: Tags) -> list[str]:
    """A name such as "12" or "B" is only a code."""
    key = feature_key(tags)
    name = tags.get("name", "")
    if not key or not any(map(str.isalpha, name)) or (len(name) < 3 and name.isascii()):
        return []
    if _is_paving_stone(tags):
        return [STOLPERSTEIN, MAP_FEATURE]
    return [key if tags[key] == "yes" else tags[key], MAP_FEATURE]


def _is_paving_stone(tags: Tags) -> bool:
    """A city has hundreds of these memorials, which would hide all its others."""
    return tags.get("memorial", tags.get("memorial:type")) == STOLPERSTEIN
