"""What an object's tags say about it as a place."""

import re
from datetime import date
from typing import Any

from indexer import values
from indexer.countries import country_of, house_name, town_line
from indexer.fields import PARSERS, PLAIN_FIELDS, translations_of
from indexer.kinds.feature_rules import as_fields, features_of_tags
from indexer.kinds.of_places import detailed_categories, label_of_categories
from indexer.kinds.osm_tags import (
    BUILDING,
    Tags,
    categories_of_tags,
    facilities_of_tags,
    is_closed,
    is_public_thing,
)
from indexer.records import Place, Position
from indexer.sources.rows.categories import categories_of
from indexer.sources.rows.closures import FOR_A_WHILE, FOR_GOOD, NOT_YET, TRADING, Closure, dated
from indexer.sources.rows.schedules import opening_hours_of

MAX_OTHER_NAMES = 100
_NOT_FOR_VISITORS = ("no", "emergency", "exit", "service", "garage", "parking", "home")
_GATES = ("gate", "entrance", "kissing_gate", "turnstile")
_TRANSLATED_NAME = re.compile(r"name:[a-z]{2,3}([-_][A-Z]\w+)?")
_ISO_DATE = re.compile(r"20\d\d(-\d\d){0,2}")
_SHUT = re.compile(r'(off|closed)( ".*")?|"?(temporarily closed|closed temporarily)"?', re.I)
NAME_KEYS = ("name:en", "alt_name", "short_name", "official_name", "loc_name", "int_name", "brand")
_LESSER_NAME = re.compile(
    r"(?:(alt|short|official|loc|nat|reg|old)_)?name(?::([a-z]{2,3})(?:[-_]\w+)?|:[\d-]+)?"
)
# If a place has too many names, those in the languages with most readers are the last to go.
_WIDELY_READ = (
    "en", "zh", "es", "ar", "hi", "fr", "pt", "ru", "de", "ja", "id", "bn", "ur", "tr", "ko", "it",
    "vi", "fa", "pl", "uk", "nl", "th",
)  # fmt: skip
_FIELD_OF_KEY = {key: field for field in PARSERS for key in PLAIN_FIELDS[field].osm_keys}


def is_place(tags: Tags) -> bool:
    return bool(categories_of_tags(tags)) if tags.get("name", "").strip() else is_public_thing(tags)


def is_entrance(tags: Tags) -> bool:
    """A door or gate through which a visitor may go in."""
    if tags.get("access") in ("no", "private", "delivery") and tags.get("foot") != "yes":
        return False
    if "entrance" in tags:
        return tags["entrance"] not in _NOT_FOR_VISITORS
    return tags.get("barrier") in _GATES or tags.get(BUILDING) == "entrance"


def place_from_tags(
    id: str, tags: Tags, position: Position, entrances: tuple[Position, ...]
) -> Place:
    categories = categories_of(";".join(detailed_categories(tags)))
    name = values.label(tags.get("name"))
    if unnamed := not name and is_public_thing(tags):
        name = label_of_categories(categories)
    return Place(
        id=id,
        name=name,
        lat=position.lat,
        lon=position.lon,
        address=address_of_tags(tags, position),
        other_names=other_names_of_tags(tags, name),
        categories=categories,
        unnamed=unnamed,
        translations=_translations(tags),
        facilities=facilities_of_tags(tags),
        description=values.prose(tags.get("description:en") or tags.get("description")),
        opening_hours=opening_hours_of(tags.get("opening_hours")),
        entrances=entrances,
        **_closure(tags)._asdict(),
        **_plain_fields(tags),
        **as_fields(features_of_tags(tags)),
    )


def _translations(tags: Tags) -> tuple[str, ...]:
    named = (key for key in sorted(tags) if _TRANSLATED_NAME.fullmatch(key))
    return translations_of(
        [f"{key[5:].replace('_', '-')}:{tags[key].partition(';')[0]}" for key in named]
    )


def _closure(tags: Tags) -> Closure:
    if is_closed(tags):
        return FOR_GOOD
    today = date.today()
    # On a sight, these dates tell its history, such as when building it ended.
    if "end_date" in tags and tags.keys().isdisjoint(("historic", "heritage", "tourism")):
        ending = _ISO_DATE.fullmatch(tags["end_date"]) and dated(tags["end_date"], today)
        if ending:
            return ending
    if opening := _ISO_DATE.fullmatch(tags.get("opening_date", "")):
        # "2030" and "2030-05" are not over until their last day.
        is_to_come = f"{opening[0]}-99"[:10] > today.isoformat()
        if is_to_come:
            return NOT_YET
    if tags.get("construction") == "yes" or tags.get("proposed") == "yes":
        return NOT_YET
    is_paused = (
        _SHUT.fullmatch(tags.get("temporary:opening_hours") or tags.get("opening_hours", ""))
        or tags.get("temporary:access") == "no"
        or any(tags.get(key) == "yes" for key in ("temporary:closed", "temporarily_closed"))
    )
    return FOR_A_WHILE if is_paused else TRADING


def _plain_fields(tags: Tags) -> dict[str, Any]:
    """Each from the best of its keys that is understood."""
    found: dict[str, Any] = {}
    for key, field in _FIELD_OF_KEY.items():
        # Mappers sometimes link a branch itself to its chain's article.
        if key in tags and found.get(field) is None and tags[key] != tags.get(f"brand:{key}"):
            found[field] = PARSERS[field](tags[key])
    return found


def other_names_of_tags(tags: Tags, name: str) -> tuple[str, ...]:
    """The most useful first."""
    lesser = (_LESSER_NAME.fullmatch(key) for key in tags if "name" in key and key != "name")
    keys = (*NAME_KEYS, *(each[0] for each in sorted(filter(None, lesser), key=_obscurity)))
    written = (each for key in keys if key in tags for each in tags[key].split(";"))
    distinct = values.distinct(map(values.label, written))
    return tuple(each for each in distinct if each.casefold() != name.casefold())[:MAX_OTHER_NAMES]


def _obscurity(key: re.Match[str]) -> tuple[bool, bool, bool, str]:
    """Small languages are those without a code of two letters."""
    sort, language = key[1], key[2] or ""
    is_widely_read = not language or language in _WIDELY_READ
    return bool(sort and language), not is_widely_read, len(language) > 2, key[0]


def address_of_tags(tags: Tags, position: Position) -> str:
    street = tags.get("addr:street") or tags.get("addr:place")
    if not street:
        return values.label(tags.get("addr:full") or tags.get("addr:city"))
    number, city, postcode = (
        tags.get(f"addr:{part}", "") for part in ("housenumber", "city", "postcode")
    )
    country = country_of(*position)
    house = house_name(street, number, country).strip()
    return values.label(f"{house}, {town_line(city, postcode, country)}").strip(", ")
