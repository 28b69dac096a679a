"""Features from a page's markup, and from sentences that plainly state them."""

import re
from collections.abc import Iterable
from functools import cache

from indexer import values
from indexer.crawling.learning.words import LISTS, folded_list, holds_any, sentences_of
from indexer.crawling.markup import Thing, as_list, last_part
from indexer.crawling.wikimedia import object_of
from indexer.kinds.features import LANGUAGES, feature_called, phrases
from indexer.text.folding import fold

LONGEST_PHRASE_WORDS = 4

_YES_OR_NO = {
    "acceptsReservations": "reservations",
    "petsAllowed": "dogs",
    "smokingAllowed": "smoking",
    "isAccessibleForFree": "free_of_charge",
    "hasDriveThroughService": "drive_through",
}
# "12 Station Terrace" and "Bed and Breakfast" name no feature.
_IN_A_NAME = re.compile(r"\b\d+ (\w+ ){1,2}terrace\b|\bbed and breakfast\b")


def features_in_markup(business: Thing) -> dict[str, bool]:
    known = {}
    for key, name in _YES_OR_NO.items():
        said = business.get(key)
        is_link = key == "acceptsReservations" and values.label(said).startswith("http")
        if (has := _flag(said)) is not None or is_link:
            known[name] = has is not False
    for each in as_list(business.get("amenityFeature"))[:200]:
        stated = object_of(each) or {"name": each}
        called = feature_called(values.label(stated.get("name"))[:100])
        if called and (has := _flag(stated.get("value", True))) is not None:
            known[called] = has
    for key in ("servesCuisine", "paymentAccepted"):
        listed = values.listed(business.get(key), ",")[:50]
        known |= dict.fromkeys(filter(None, (feature_called(each[:100]) for each in listed)), True)
    return known


def _flag(said: object) -> bool | None:
    return values.flag(last_part(said))


def features_in_text(lines: Iterable[str], language: str, categories: Iterable[str]) -> set[str]:
    """One doubt outweighs every statement."""
    kind = fold(" ".join(categories))
    sorts = tuple(each for each in ("eating", "lodging") if holds_any(kind, each))
    vocabulary = _vocabulary(language if language in LANGUAGES else "en", sorts)
    stated: set[str] = set()
    doubted: set[str] = set()
    before: set[str] = set()
    for sentence in (each for line in lines for each in sentences_of(line)):
        words = _IN_A_NAME.sub("", fold(sentence)).split()
        named, rest = _named_in(words, vocabulary)
        if words in (["no"], ["nein"], ["non"]):  # a table's next cell
            doubted |= before
        if named and not sentence.endswith("?"):
            (doubted if holds_any(rest, "doubt") else stated).update(named)
        before = named
    return stated - doubted


def _named_in(words: list[str], vocabulary: dict[str, str]) -> tuple[set[str], str]:
    """The features, and the other words: the "no" of "no gluten" casts no doubt."""
    named, rest, at = set(), [], 0
    while at < len(words):
        for length in range(LONGEST_PHRASE_WORDS, 0, -1):
            if name := vocabulary.get("".join(words[at : at + length])):
                named.add(name)
                break
        else:
            rest.append(words[at])
        at += length
    return named, " ".join(rest)


@cache
def _vocabulary(language: str, sorts: tuple[str, ...]) -> dict[str, str]:
    meant = {name for sort in ("anything", *sorts) for name in LISTS[f"features of {sort}"]}
    loose = {each.replace(" ", "") for each in folded_list("too loose")}
    known = phrases((language, "en")).items()
    return {phrase: name for phrase, name in known if name in meant and phrase not in loose}
