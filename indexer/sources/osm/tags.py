"""What an object's tags say about it as a place."""

import re
from collections.abc import Mapping

from indexer import values
from indexer.hours import time_zone_of
from indexer.records import PARSERS, PLAIN_FIELDS, Place, Position
from indexer.sources.rows.categories import categories_of
from indexer.sources.rows.schedules import opening_hours_of

Tags = Mapping[str, str]

BUILDING = "building"
MAX_OTHER_NAMES = 20


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Under these keys every value is a place, but for the street furniture and plumbing named here.
_ALL_BUT = {
    "amenity": _words(
        """bench waste_basket waste_disposal recycling grit_bin post_box letter_box telephone clock
        parking_space parking_entrance bicycle_parking motorcycle_parking vending_machine shelter
        drinking_water water_point watering_place hunting_stand taxi loading_dock ticket_validator
        bbq lounger trolley_bay street_lamp fire_hydrant"""
    ),
    "shop": _words("vacant"),
    "tourism": _words("information"),
    "leisure": _words("picnic_table outdoor_seating firepit bleachers slipway"),
    "healthcare": _words(""),
    "craft": _words(""),
    "office": _words(""),
    "club": _words(""),
    "historic": _words("boundary_stone milestone road railway highway citywalls district"),
}
# Under these, only the values named.
_ONLY = {
    "railway": _words("station halt"),
    "public_transport": _words("station"),
    "aeroway": _words("aerodrome terminal"),
    "aerialway": _words("station"),
    "natural": _words("beach peak cave_entrance hot_spring"),
    "man_made": _words("lighthouse windmill observatory pier"),
    "landuse": _words("cemetery"),
    "place": _words("square"),
}
_NOT_VISITED = _words(
    """no apartments residential house detached terrace semidetached_house dormitory bungalow hut
    shed garage garages roof service industrial warehouse hangar construction collapsed ruins
    transformer_tower block farm barn greenhouse"""
)
_PLAIN_WORDS = {
    "amenity=fuel": "fuel station", "amenity=doctors": "doctor",
    "amenity=police": "police station", "amenity=townhall": "town hall",
    "amenity=biergarten": "beer garden", "amenity=bureau_de_change": "currency exchange",
    "amenity=veterinary": "veterinarian", "amenity=grave_yard": "cemetery",
    "amenity=stripclub": "strip club", "amenity=marketplace": "market",
    "amenity=toilets": "public toilets", "amenity=public_building": "public building",
    "shop=alcohol": "liquor store", "shop=books": "bookshop", "shop=shoes": "shoe shop",
    "shop=toys": "toy shop", "shop=watches": "watch shop", "shop=chemist": "drugstore",
    "shop=convenience": "convenience store", "shop=doityourself": "hardware store",
    "shop=hardware": "hardware store", "shop=beauty": "beauty salon", "shop=mall": "shopping mall",
    "shop=car": "car dealer", "shop=copyshop": "copy shop", "shop=tattoo": "tattoo studio",
    "shop=coffee": "coffee store", "shop=beverages": "drinks shop", "shop=general": "general store",
    "tourism=apartment": "holiday apartment", "tourism=camp_site": "campsite",
    "tourism=gallery": "art gallery", "leisure=pitch": "sports pitch",
    "leisure=track": "race track",
    "leisure=fitness_centre": "gym;fitness centre", "leisure=dance": "dance hall",
    "historic=yes": "historic site", "historic=heritage": "historic site",
    "historic=building": "historic building", "tourism=yes": "attraction",
    "railway=station": "railway station", "railway=halt": "railway station",
    "aeroway=aerodrome": "airport", "aeroway=terminal": "airport terminal",
    "aerialway=station": "cable car station", "natural=cave_entrance": "cave",
    "office=lawyer": "lawyer", "office=company": "company office", "office=it": "it company office",
    "office=diplomatic": "embassy", "office=estate_agent": "estate agent",
}  # fmt: skip
_SHOPS_BY_OWN_NAME = _words(
    """supermarket bakery butcher kiosk hairdresser optician greengrocer deli florist newsagent
    department_store variety_store travel_agency laundry dry_cleaning car_repair pawnbroker tailor
    boutique garden_centre funeral_directors estate_agent massage locksmith confectionery bookmaker
    money_lender wholesale herbalist pharmacy ice_cream"""
)
_HOUSES_OF_WORSHIP = {
    "christian": "church", "muslim": "mosque", "jewish": "synagogue", "buddhist": "temple",
    "hindu": "temple", "sikh": "temple", "taoist": "temple", "shinto": "shrine",
}  # fmt: skip
_DETAIL_KEYS = ("cuisine", "artwork_type", "memorial", "healthcare:speciality", "sport")
_DIETS = ("vegan", "vegetarian", "halal", "kosher", "gluten_free")
_FORMER = ("disused", "abandoned", "was", "closed", "demolished")
_NAME_KEYS = ("name:en", "alt_name", "short_name", "official_name", "loc_name", "int_name", "brand")
_NUMBER_FIRST_ZONES = re.compile(
    r"Europe/(London|Dublin|Paris|Malta|Luxembourg|Monaco)|Australia/|Pacific/|Africa/"
    r"|Asia/(Singapore|Kolkata|Manila|Hong_Kong|Bangkok|Ho_Chi_Minh|Kuala_Lumpur)"
)


def is_place(tags: Tags) -> bool:
    return bool(_kinds(tags) or _former_kinds(tags) or _building(tags))


def is_entrance(tags: Tags) -> bool:
    """A door or gate through which a visitor may go in."""
    if tags.get("access") in ("no", "private", "delivery") and tags.get("foot") != "yes":
        return False
    if "entrance" in tags:
        return tags["entrance"] not in _words("no emergency exit service garage parking home")
    return (
        tags.get("barrier") in _words("gate entrance kissing_gate turnstile")
        or tags.get(BUILDING) == "entrance"
    )


def place_from_tags(
    id: str, tags: Tags, position: Position, entrances: tuple[Position, ...]
) -> Place:
    name, kinds = values.label(tags["name"]), _kinds(tags)
    former = [] if kinds else _former_kinds(tags)
    is_closed = bool(former) or (
        any(tags.get(key) == "yes" for key in _FORMER) and "historic" not in tags
    )
    return Place(
        id=id,
        name=name,
        lat=position.lat,
        lon=position.lon,
        address=_address(tags, position),
        other_names=_other_names(tags, name),
        categories=categories_of(
            ";".join([*kinds, *former, *_details(tags)] if kinds or former else _building(tags))
        ),
        description=values.prose(tags.get("description:en") or tags.get("description")),
        opening_hours=opening_hours_of(tags.get("opening_hours")),
        entrances=entrances,
        closed=is_closed,
        **{
            field: parse(tag)
            for field, parse in PARSERS.items()
            if (tag := next(filter(None, map(tags.get, PLAIN_FIELDS[field].osm_keys)), None))
        },
    )


def _kinds(tags: Tags, prefix: str = "") -> list[str]:
    if tags.get("highway") not in (None, "pedestrian", "footway", "services") or "route" in tags:
        return []  # a street, or a stop at the side of one
    kinds = [
        _plain(key, value)
        for key in (*_ALL_BUT, *_ONLY)
        if prefix + key in tags
        for value in map(str.strip, tags[prefix + key].lower().split(";"))
        if (value in _ONLY[key] if key in _ONLY else value not in _ALL_BUT[key] and value != "no")
    ]
    if "highway" in tags and tags["highway"] != "services":
        is_square = tags.get("area") == "yes" or "square" in kinds or "market" in kinds
        return kinds if is_square or tags.get("type") == "multipolygon" else []
    if "place of worship" in kinds and tags.get("religion") in _HOUSES_OF_WORSHIP:
        kinds.insert(0, _HOUSES_OF_WORSHIP[tags["religion"]])
    if "railway station" in kinds and tags.get("station") == "subway":
        kinds[kinds.index("railway station")] = "metro station"
    if tags.get("tourism") == "information" and tags.get("information") in (
        "office",
        "visitor_centre",
    ):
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
    needs_noun = key in ("office", "club") or (key == "shop" and value not in _SHOPS_BY_OWN_NAME)
    return f"{words} {key}" if needs_noun and not words.endswith((key, "store")) else words


def _building(tags: Tags) -> list[str]:
    """A building with no other tag counts, unless it is a home or its name is only a code."""
    kind = tags.get(BUILDING, "no")
    if kind in _NOT_VISITED or kind == "entrance" or len(tags.get("name", "")) < 4:
        return []
    is_telling = kind not in ("yes", "commercial", "retail", "office", "public", "civic")
    return [kind, BUILDING] if is_telling else [BUILDING]


def _details(tags: Tags) -> list[str]:
    details = [
        tags[key] for key in _DETAIL_KEYS if key in tags and tags[key] not in ("multi", "no")
    ]
    return details + [diet for diet in _DIETS if tags.get(f"diet:{diet}") in ("yes", "only")]


def _other_names(tags: Tags, name: str) -> tuple[str, ...]:
    translations = sorted(
        key for key in tags if re.fullmatch(r"name:[a-z]{2,3}([-_][A-Z]\w+)?", key)
    )
    written = (
        each for key in (*_NAME_KEYS, *translations) if key in tags for each in tags[key].split(";")
    )
    distinct = values.distinct(map(values.label, written))
    return tuple(each for each in distinct if each.casefold() != name.casefold())[:MAX_OTHER_NAMES]


def _address(tags: Tags, position: Position) -> str:
    street = tags.get("addr:street") or tags.get("addr:place")
    if not street:
        return values.label(tags.get("addr:full") or tags.get("addr:city"))
    number, city, postcode = (
        tags.get(f"addr:{part}", "") for part in ("housenumber", "city", "postcode")
    )
    zone = time_zone_of(*position)
    if _NUMBER_FIRST_ZONES.match(zone) or (zone.startswith("America/") and position.lat > 24):
        return values.label(f"{number} {street}, {city} {postcode}").strip(", ")
    return values.label(f"{f'{street} {number}'.strip()}, {postcode} {city}").strip(", ")
