"""The categories that an OpenStreetMap object's tags stand for."""

from collections.abc import Mapping

from indexer.text.word_lists import sections_of

Tags = Mapping[str, str]

BUILDING = "building"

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
_FORMER = ("disused", "abandoned", "was", "closed", "demolished")


def categories_of_tags(tags: Tags) -> list[str]:
    """The most telling first, and none if the object is no place. One may hold several: "a;b"."""
    kinds = _kinds(tags) or _former_kinds(tags)
    if not kinds:
        return _building(tags)
    kinds += (tags[key] for key in _DETAIL_KEYS if tags.get(key, "no") not in ("multi", "no"))
    return kinds + [diet for diet in _DIETS if tags.get(f"diet:{diet}") in ("yes", "only")]


def is_closed(tags: Tags) -> bool:
    if _former_kinds(tags) and not _kinds(tags):
        return True
    return any(tags.get(key) == "yes" for key in _FORMER) and "historic" not in tags


def _kinds(tags: Tags, prefix: str = "") -> list[str]:
    if tags.get("highway") not in (None, "pedestrian", "footway", "services") or "route" in tags:
        return []  # a street, or a stop at the side of one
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
    if tags.get("memorial", tags.get("memorial:type")) == "stolperstein":
        return []  # paving stones with the names of private people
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
    is_telling = kind not in ("yes", "commercial", "retail", "office", "public", "civic")
    return [kind, BUILDING] if is_telling else [BUILDING]
