"""Houses, streets and districts from the gazetteer."""

import re

from indexer.addresses.words import AS_WRITTEN, address_words
from search_app.answers import Completion, LocationKind
from search_app.dataset.snapshot import Snapshot
from search_app.geocoding.answering import whereabouts_of
from search_app.geocoding.backward import nearest_point_of
from search_app.geocoding.forward import complete
from search_app.geocoding.mapped import gazetteer_of
from search_app.geocoding.matches import SURE, Match, Scope, apart_m
from search_app.geocoding.mentions import JUST_BEGUN
from search_app.geocoding.typed import ONE_TYPO
from search_app.queries import CompletionKind, language_of
from search_app.search.completing import offers
from search_app.search.completing.offers import Offer, Typing

_OFFERED_AS: dict[LocationKind, CompletionKind] = {
    "house": "address",
    "street": "street",
    "postcode": "district",
    "district": "district",
    "town": "district",
    "county": "district",
    "state": "district",
}
# The share of the gazetteer's prominence that counts. A street outranks the car park that is named
# after it, but not the museum that it is named after, nor every place that starts as it does.
SHARE_WHEN_WHOLE, SHARE_WHEN_BEGUN = 0.75, 0.3
_BETWEEN_NUMBERS = re.compile("[-–/;,]")


def mapped_offers(snapshot: Snapshot, typing: Typing, *, allow_typo: bool = False) -> list[Offer]:
    kinds = [kind for kind, offered_as in _OFFERED_AS.items() if offered_as in typing.kinds]
    if not kinds:
        return []
    gazetteer, language = gazetteer_of(snapshot), typing.lang and language_of(typing.lang)
    scope = Scope(bias=typing.origin, limit=typing.limit, kinds=kinds, language=language)
    found = []
    for match in complete(gazetteer, typing.text, scope, allow_typo=allow_typo):
        position = nearest_point_of(gazetteer, match, typing.origin)
        distance_m, fit = apart_m(typing.origin, position), _fit(match, typing.text)
        is_whole = fit >= offers.LEAST_FOR_A_WHOLE_NAME
        facts: Completion = {
            "kind": _OFFERED_AS[match.kind],
            "name": match.name,
            "match": "typo" if match.mistyped else "whole" if is_whole else "part",
            "address": whereabouts_of(match),
            "straight_line_m": round(distance_m),
        }
        if match.note:
            facts["note"] = match.note
        prominence = match.prominence * (SHARE_WHEN_WHOLE if is_whole else SHARE_WHEN_BEGUN)
        same_within_m = offers.SAME_HOUSE_M if match.kind == "house" else 0
        score = offers.score(fit, prominence, distance_m)
        found.append(Offer(score, facts, position, same_within_m))
    return found


def _fit(match: Match, text: str) -> float:
    if match.note:
        return offers.ROUGH
    if match.housenumber and not _has_whole_number(text, match.housenumber):
        return offers.INSIDE
    confidence = match.confidence / (ONE_TYPO if match.mistyped else 1)
    if confidence >= SURE:
        return offers.WHOLE if confidence >= AS_WRITTEN else offers.WHOLE_OTHER_NAME
    return offers.BEGUN if confidence >= JUST_BEGUN else offers.INSIDE


def _has_whole_number(text: str, housenumber: str) -> bool:
    typed = _spaced(text)
    return any(_spaced(number) in typed for number in _BETWEEN_NUMBERS.split(housenumber))


def _spaced(text: str) -> str:
    return f" {' '.join(address_words(text))} "
