"""What a page says in schema.org's terms, as JSON-LD or as microdata."""

import json
from collections.abc import Iterator
from typing import Any

from lxml.html import HtmlElement

from indexer import values
from indexer.crawling.wikimedia import object_of
from indexer.records import Position

Thing = dict[str, Any]

MOST_THINGS = 200
_VALUE_ATTRIBUTES = ("content", "datetime", "href")


def things_in(tree: HtmlElement) -> list[Thing]:
    """Those at the top level, and what a page names as its subject."""
    found: list[Any] = []
    for script in tree.xpath("//script[@type='application/ld+json']/text()"):
        try:
            # Sites often leave line breaks inside strings.
            described = json.loads(script, strict=False)
        except (ValueError, RecursionError):
            continue
        for each in as_list(described):
            found += as_list(object_of(each).get("@graph", each))
    found += map(_item, tree.xpath("//*[@itemscope][not(@itemprop)]")[:MOST_THINGS])
    things = [*map(object_of, found)]
    return [*things, *(object_of(each.get("mainEntity")) for each in things)][:MOST_THINGS]


def _item(scope: HtmlElement) -> Thing:
    thing: Thing = {}
    for element in _properties(scope):
        if "itemscope" in element.attrib:
            value: Any = _item(element)
        else:
            stated = (element.get(name) for name in _VALUE_ATTRIBUTES)
            value = next(filter(None, stated), None) or " ".join(element.itertext())
        for name in element.get("itemprop").split():
            thing.setdefault(name, []).append(value)
    lone = {name: each[0] for name, each in thing.items() if len(each) == 1}
    return thing | lone | {"@type": scope.get("itemtype", "")}


def _properties(scope: HtmlElement) -> Iterator[HtmlElement]:
    for child in scope.iterchildren("*"):
        if child.get("itemprop"):
            yield child
        if "itemscope" not in child.attrib and child.get("itemprop") in (None, "address"):
            yield from _properties(child)


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def first_of(value: Any) -> Any:
    return next(iter(as_list(value)), None)


def last_part(term: Any) -> str:
    """`Monday`, of that or of `https://schema.org/Monday`."""
    return values.label(term).rpartition("/")[2]


def position_of(lat: Any, lon: Any) -> Position | None:
    lat, lon = values.number(lat), values.number(lon)
    return Position(lat, lon) if lat and lon and abs(lat) <= 90 and abs(lon) <= 180 else None


def position_in(thing: Thing) -> Position | None:
    geo = object_of(first_of(thing.get("geo"))) or thing
    return position_of(geo.get("latitude"), geo.get("longitude"))
