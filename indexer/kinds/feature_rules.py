"""Which features a place has and lacks, from the map's tags or a provider's attributes."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple

from indexer import values
from indexer.kinds.features import Known, all_features, feature_called, with_consequences
from indexer.records import Place
from indexer.text.folding import close_up

_YES = frozenset({"yes", "true", "only", "designated"})
_NO = frozenset({"no", "false", "none"})
_IN_DOUBT = frozenset({"", "unknown", "fixme", "maybe"})
_ANY = "*"


class _Rule(NamedTuple):
    feature: str
    has: frozenset[str] = frozenset()
    lacks: frozenset[str] = frozenset()


def features_of_tags(tags: Mapping[str, str]) -> dict[str, bool]:
    rules = _rules()
    found = [
        each for key in tags if key in rules for each in _verdicts(rules[key], tags[key].lower())
    ]
    # These two say something only together.
    is_free = tags.get("internet_access:fee") in ("no", "customers")
    if is_free and ("wifi", True) in found:
        found.append(("free_wifi", True))
    if tags.get("payment:credit_cards") == tags.get("payment:debit_cards") == "no":
        found.append(("cards", False))
    return _settled(found)


def is_feature_key(key: str) -> bool:
    return key in _rules() or key == "payment:debit_cards"


def features_of_attributes(attributes: Iterable[tuple[str, Any]]) -> dict[str, bool]:
    """From paths such as `attributes.Ambience.romantic`, each with its plain value."""
    return _settled(
        verdict
        for path, value in attributes
        # Yelp writes None for what it does not know, and 'none' for what a place lacks.
        if isinstance(value, str | int | float) and value != "None"
        for verdict in _attribute_verdicts(path, str(value)[:200])
    )


def as_fields(known: Known) -> dict[str, Any]:
    """The `features` and `lacks` of a place."""
    if not known:
        return {"features": (), "lacks": ()}
    return {
        "features": tuple(sorted(name for name, has in known.items() if has)),
        "lacks": tuple(sorted(name for name, has in known.items() if not has)),
    }


def known_of(place: Place) -> dict[str, bool]:
    return dict.fromkeys(place.lacks, False) | dict.fromkeys(place.features, True)


@lru_cache(maxsize=8192)
def _attribute_verdicts(path: str, value: str) -> tuple[tuple[str, bool], ...]:
    *_, group, name = ["", *re.split("[/.]", path)]
    if name.isdecimal():  # an item in a list of what the place has
        name, value = value, "yes"
    word = re.sub(r"^u?'(.*)'$", r"\1", value).lower()
    word = {"1": "yes", "1.0": "yes", "0": "no", "0.0": "no"}.get(word, word)
    if len(word) > 1 and (answer := values.flag(word)) is not None:
        word = "yes" if answer else "no"
    rules = _closed_up_rules()
    found = rules.get(close_up(group + name)) or rules.get(close_up(name))
    # A listing on a map names its features in the visitor's own language.
    if not found and (feature := feature_called(name)):
        found = [_Rule(feature, _YES, _NO)]
    return tuple(_verdicts(found or (), word))


def _verdicts(rules: Iterable[_Rule], value: str) -> Iterator[tuple[str, bool]]:
    words = {each.strip() for each in value.split(";")} - _IN_DOUBT
    for rule in rules:
        if words & rule.has or (_ANY in rule.has and words - rule.lacks):
            yield rule.feature, True
        elif words & rule.lacks:
            yield rule.feature, False


def _settled(verdicts: Iterable[tuple[str, bool]]) -> dict[str, bool]:
    """Where a source says both, the place has it: one of its ways to pay is enough."""
    return with_consequences(dict(sorted(verdicts)))


@cache
def _rules() -> dict[str, list[_Rule]]:
    rules: dict[str, list[_Rule]] = {}
    for name, feature in all_features().items():
        for key, listed in map(_parted, feature.answers):
            rules.setdefault(key, []).append(_Rule(name, _YES | listed, _NO))
        for key, listed in map(_parted, feature.signs):
            rules.setdefault(key, []).append(_Rule(name, listed or _YES))
        for key, listed in map(_parted, feature.against):
            rules.setdefault(key, []).append(_Rule(name, lacks=listed))
    return rules


@cache
def _closed_up_rules() -> dict[str, list[_Rule]]:
    """Providers write one attribute as `OutdoorSeating`, `outdoor_seating` or "Outdoor seating"."""
    rules: dict[str, list[_Rule]] = {}
    for key, some in _rules().items():
        rules.setdefault(close_up(key), []).extend(some)
    return rules


def _parted(rule: str) -> tuple[str, frozenset[str]]:
    key, _, listed = rule.partition("=")
    return key, frozenset(listed.split("|")) - {""}
