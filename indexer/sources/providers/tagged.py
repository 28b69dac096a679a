"""Tables whose columns are OpenStreetMap's keys: All the Places, and exports from the map."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from indexer import values
from indexer.fields import PLAIN_FIELDS
from indexer.kinds.feature_rules import features_of_tags, is_feature_key
from indexer.kinds.osm_tags import (
    BUILDING,
    KIND_KEYS,
    MAP_FEATURE,
    Tags,
    categories_of_tags,
    is_closed,
)
from indexer.records import Position
from indexer.sources.formats.files import Record
from indexer.sources.osm.tags import NAME_KEYS, address_of_tags, other_names_of_tags
from indexer.sources.rows.categories import categories_of
from indexer.sources.rows.dialects import Derived, Dialect, Header
from indexer.sources.rows.features import KNOWN
from indexer.sources.rows.positions import position_of

Cells = Mapping[str, Any]

SPELLINGS = {
    "address": "addrfull addrstreetaddress addrstreet",
    "house_number": "addrhousenumber",
    "city": "addrcity",
    "postcode": "addrpostcode",
    "country": "addrcountry",
    "website": "website contactwebsite",
}
# Columns that no other table has.
_SURELY_THE_MAPS = """addrfull addrstreetaddress addrstreet addrhousenumber addrcity addrpostcode
    addrcountry contactwebsite osmid fclass"""
# Words that also head the columns of other tables, where they hold names or anything else.
_EVERYDAY_KEYS = frozenset({"office", "club", "place", "natural", "historic", BUILDING})
_KINDS = (*KIND_KEYS, BUILDING)
_DETAILS = ("artwork_type", "memorial", "religion", "sport", "station", "information")
_FORMER = re.compile("(disused|abandoned|was|demolished)(:.+)?")
_STREET = ("addr:street", "addr:street_address", "addr:place", "addr:housenumber", "addr:full")
_TOWN = ("addr:city", "addr:postcode")
_TAG_VALUE = re.compile(r"[a-z][a-z\d_:;-]*")


def dialect(header: Header) -> Dialect | None:
    is_spiders = "@spider" in header.names
    is_sure = is_spiders or "@id" in header.names or bool(header.named(_SURELY_THE_MAPS))
    kinds = _columns(header, *(key for key in _KINDS if is_sure or key not in _EVERYDAY_KEYS))
    if not is_spiders and (not header.named("name") or header.named("text review reviewtext")):
        kinds.pop("shop", None)  # It names the place.
    if not is_sure and not kinds:
        return None
    former = {name: name for name in header.names if _FORMER.fullmatch(name)}
    diets = {name: name for name in header.names if name.startswith("diet:")}
    details = _columns(header, *_DETAILS) | diets if kinds else {}
    brand = _columns(header, "brand")
    names = _columns(header, *NAME_KEYS, "branch") | {
        name: name for name in header.names if re.fullmatch("name:[a-z]{2,3}", name)
    }
    address = _columns(header, *_STREET, *_TOWN)
    derived = {
        "categories": _from_tags(kinds | former | details | _columns(header, "fclass"), _kinds),
        "other_names": _from_tags(names, _other_names),
        "website": _from_tags(_columns(header, *PLAIN_FIELDS["website"].osm_keys), _website),
    }
    if is_sure:
        features = {name: name for name in header.names if is_feature_key(name)}
        derived[KNOWN] = _from_tags(features, lambda tags, _: features_of_tags(tags))
    if former or "shop" in kinds:
        derived["closed"] = _from_tags(kinds | former, _closed)
    spellings = {
        field: SPELLINGS[field] for field in ("city", "postcode", "country", "house_number")
    }
    spellings["district"] = "addrsuburb"
    if is_sure:
        spellings["phone"] = "phone contactphone"
    if is_spiders:
        derived["name"] = _from_tags(brand, _name)  # A chain's branch often has no other name.
        spellings["closing_date"] = "enddate"
    if address.keys() & {"addr:street", "addr:street_address", "addr:full"}:
        derived["address"] = _from_tags(address, _address)
        del spellings["house_number"]
    if is_spiders:
        return Dialect("alltheplaces", spellings, derived, misleading=tuple(kinds.values()))
    return Dialect(spellings=spellings, derived=derived)


def _columns(header: Header, *keys: str) -> dict[str, str]:
    """The column of each key that has one. A GIS writes `addr:city` as `addr_city`."""
    return {key: name for key in keys for name in header.named(re.sub("[:_]", "", key))}


def _from_tags(columns: Mapping[str, str], read: Callable[[Tags, Cells], Any]) -> Derived:
    def from_row(row: Record, found: Cells) -> Any:
        tags = {key: text for key, name in columns.items() if (text := values.optional(row[name]))}
        return read(tags, found)

    return Derived(tuple(columns.values()), from_row)


def _name(tags: Tags, found: Cells) -> Any:
    return values.label(found.get("name")) or tags.get("brand")


def _kinds(tags: Tags, found: Cells) -> list[str]:
    """An amenity that the map's rules pass over is still what the table's owner calls the place."""
    coded = {key: value for key, value in tags.items() if _TAG_VALUE.fullmatch(value)}
    own = categories_of(found.get("categories"))
    mapped = categories_of_tags(coded | {"name": values.label(found.get("name"))})
    mapped = [each for each in mapped if each != MAP_FEATURE]
    kinds = categories_of(";".join(mapped) or tags.get("amenity") or tags.get("fclass"))
    return [*(each for each in own if each not in ("node", "way", "relation")), *kinds]


def _other_names(tags: Tags, found: Cells) -> list[str]:
    name = values.label(_name(tags, found))
    branch = tags.get("branch", "")
    with_branch = [f"{name} {branch}"] if branch not in name else []
    own = values.listed(found.get("other_names"), "[;|]")
    return [*own, *other_names_of_tags(tags, name), *with_branch]


def _website(tags: Tags, found: Cells) -> Any:
    return next(iter(tags.values()), None) or found.get("website")


def _closed(tags: Tags, found: Cells) -> Any:
    return is_closed(tags) or found.get("closed")


def _address(tags: Tags, found: Cells) -> Any:
    if values.optional(found.get("address")):
        return found["address"]
    if "addr:street_address" in tags:  # It has the house number in it.
        tags = {key: tags[key] for key in _TOWN if key in tags} | {
            "addr:street": tags["addr:street_address"]
        }
    position = position_of(found.get("lat"), found.get("lon"), found.get("position"))
    if isinstance(position, Position) and tags.keys() & {"addr:street", "addr:place"}:
        return address_of_tags(tags, position)
    street = f"{tags.get('addr:housenumber', '')} {tags.get('addr:street', '')}"
    return tags.get("addr:full", street)
