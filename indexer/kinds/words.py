"""What each kind is called in a language: the schema's words, and ours where it has none."""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from functools import cache, lru_cache
from itertools import product
from typing import Any

import orjson

from indexer.kinds.languages import ENGLISH, known_languages, language_of
from indexer.kinds.osm_tags import plain_categories
from indexer.kinds.presets import VENDOR, Kind, taggings, tags_of
from indexer.kinds.word_lines import listed_lines
from indexer.text.folding import fold
from indexer.text.word_lists import sections_of


class Strength(IntEnum):
    """How surely a phrase means a kind."""

    TERM = 1  # loosely tied to it, as "repair" is to a bicycle shop
    EVERYDAY = 2  # what people go there for, such as "bread"
    ALIAS = 3
    NAME = 4


Entry = tuple[Kind, str, Strength]

_OUR_STRENGTHS = {
    "labels": Strength.NAME,
    "names": Strength.NAME,
    "aliases": Strength.ALIAS,
    "needs": Strength.EVERYDAY,
}
_OUR_FILES = ("words", "names", "errands", "goods")
# Where two kinds have one plain category, as amenity=school and building=school would.
_KEYS_BY_PRECEDENCE = ("amenity", "shop", "tourism", "leisure")
# Many languages call a school's building by the word for a school.
_ONLY_ALIASED = ("cuisine/", "sport/", "diet/", "building/", "landuse/")
_ALTERNATIVES = re.compile(r"\s*[/,・]\s*")


def label(kind: Kind, locale: str | None = None) -> str:
    """The kind's name for a reader of `locale`, such as "de" or "pt-BR", or else in English."""
    name = _labels(locale or ENGLISH).get(kind) or _labels(ENGLISH)[kind]
    first = re.split(" / |, ", name)[0].replace("\N{SOFT HYPHEN}", "")
    return first[:1].upper() + first[1:]


def entries(language: str) -> Iterator[Entry]:
    """Every phrase of the language, with the kind that places get and how surely it means that."""
    same, listed = _sharing_a_category(), _listed_entries(language)
    return ((same.get(kind, kind), phrase, strength) for kind, phrase, strength in listed)


def is_ours(word: str, language: str) -> bool:
    """Whether our own lists have it. This is known without loading the language."""
    return word.lower() in _our_words(language)


@cache
def _our_words(language: str) -> frozenset[str]:
    listed = (_ours(language, section) for section in _OUR_STRENGTHS)
    return frozenset(phrase.lower() for each in listed for _, phrase in each)


def _listed_entries(language: str) -> Iterator[Entry]:
    for kind, (names, aliases, terms) in _schema(language)["words"].items():
        for phrases, strength in ((names, _naming(kind)), (aliases, Strength.ALIAS)):
            for phrase in phrases:
                # The second half of "Tram Stop / Platform" cannot always stand alone.
                first, *others = _ALTERNATIVES.split(phrase)
                yield kind, first, strength
                yield from ((kind, other, Strength.EVERYDAY) for other in others)
        for term in terms:
            yield kind, term, Strength.TERM
    for section, strength in _OUR_STRENGTHS.items():
        yield from ((kind, phrase, strength) for kind, phrase in _ours(language, section))
    if language == ENGLISH:
        yield from _english_entries()


@cache
def kind_by_category() -> Mapping[str, Kind]:
    """The kinds behind the categories that the map's places are given."""

    def precedence(tagging: tuple[Kind, dict[str, str]]) -> tuple[int, int]:
        keys = (*_KEYS_BY_PRECEDENCE, first_key := next(iter(tagging[1])))
        return keys.index(first_key), len(tagging[1])

    found: dict[str, Kind] = {}
    every = ((kind, tags) for kind, ways in taggings().items() for tags in ways)
    for kind, tags in sorted(every, key=precedence):
        for category in plain_categories(tags):
            found.setdefault(category, kind)
    return found


@cache
def _sharing_a_category() -> Mapping[Kind, Kind]:
    """shop=doityourself and shop=hardware are both a "hardware store", and so one kind."""
    return {
        kind: kind_by_category()[category]
        for kind, (tags, *_) in taggings().items()
        if len(tags) == 1
        for category in plain_categories(tags)[:1]
    }


def _naming(kind: Kind) -> Strength:
    """Coffee is a cuisine, but the word does not rule out the cafés that lack the tag."""
    is_aliased = kind.startswith(_ONLY_ALIASED) and "amenity" not in tags_of(kind)
    return Strength.ALIAS if is_aliased else Strength.NAME


def _english_entries() -> Iterator[Entry]:
    kinds = kind_by_category()
    yield from ((kind, category, _naming(kind)) for category, kind in kinds.items())
    for categories, words in listed_lines():
        if kind := _kind_of_line(categories):
            yield from ((kind, word, Strength.EVERYDAY) for word in (*categories, *words))


def schema_names(categories: Sequence[str]) -> list[str]:
    """The English names and aliases, folded, of the kind that a line of everyday words is for."""
    names, aliases, _ = _schema(ENGLISH)["words"].get(_kind_of_line(categories), ((), (), ()))
    return [fold(each) for each in (*names, *aliases) if not _ALTERNATIVES.search(each)]


def _kind_of_line(categories: Sequence[str]) -> Kind | None:
    spellings = (
        each
        for name in categories
        for each in (name, f"{name} shop", f"{name} store", f"{name.removesuffix('s')} shop")
    )
    return next(filter(None, map(kind_by_category().get, spellings)), None)


@lru_cache(maxsize=64)
def _labels(locale: str) -> Mapping[Kind, str]:
    language = language_of(locale)
    if language not in known_languages():
        return {}
    by_locale = _schema(language)["labels"]
    found: dict[Kind, str] = {}
    # Each overrules those before it, so another region's label is the last resort.
    for each in (*reversed(by_locale), language, locale.lower().replace("_", "-")):
        found |= by_locale.get(each, {})
    return found | dict(_ours(language, "labels"))


@cache
def _schema(language: str) -> Any:
    return orjson.loads((VENDOR / "words" / f"{language}.json").read_bytes())


def _ours(language: str, section: str) -> Iterator[tuple[Kind, str]]:
    for entry in _our_lists().get(f"{language} {section}", ()):
        kinds, _, phrases = entry.partition(": ")
        yield from product(kinds.split(), phrases.split("; "))


@cache
def _our_lists() -> dict[str, list[str]]:
    lists = [sections_of(f"kinds/data/{name}.txt") for name in _OUR_FILES]
    keys = {key for each in lists for key in each}
    return {key: [entry for each in lists for entry in each.get(key, ())] for key in keys}
