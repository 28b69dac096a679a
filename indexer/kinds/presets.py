"""The kinds of place, and the map tags that each stands for.

They are the presets of OpenStreetMap's iD tagging schema, with its cuisines, sports and diets.
hatch_build.py writes them to `vendor/`. A kind is known by its id there: "shop/bakery".
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files

import orjson

Kind = str
Tag = tuple[str, str]  # A value of "*" stands for any.

OF_FOOD = ("cuisine/", "diet/")  # how the kinds begin that say what a place serves

VENDOR = files("indexer.kinds") / "vendor"


@cache
def taggings() -> Mapping[Kind, list[dict[str, str]]]:
    """Every kind, with each way of tagging it. The usual way is first."""
    found: dict[Kind, list[dict[str, str]]] = orjson.loads((VENDOR / "tags.json").read_bytes())
    return found


@cache
def names_in_any_language() -> dict[str, Kind]:
    names: dict[str, Kind] = orjson.loads((VENDOR / "names.json").read_bytes())
    return names


def tags_of(kind: Kind) -> dict[str, str]:
    return taggings()[kind][0]


def kinds_matching(tags: Iterable[Tag]) -> set[Kind]:
    """The kinds that all these tags together make a place. A key may come with several values."""
    held = {tag for key, value in tags for tag in ((key, value), (key, "*"))}
    index = _by_first_tag()
    return {kind for tag in held for kind, needed in index.get(tag, ()) if needed <= held}


def with_broader(kinds: Iterable[Kind]) -> set[Kind]:
    """These, their parents, and what they add up to: restaurant and pizza make a pizzeria."""
    return kinds_matching(tag for kind in kinds for tag in tags_of(kind).items())


@cache
def _by_first_tag() -> Mapping[Tag, list[tuple[Kind, frozenset[Tag]]]]:
    index = defaultdict(list)
    for kind, ways in taggings().items():
        for tags in ways:
            index[next(iter(tags.items()))].append((kind, frozenset(tags.items())))
    return dict(index)
