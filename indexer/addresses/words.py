"""The words of an address, and the keys under which two spellings of a name meet.

A key is closed up, so it does not matter where words are split.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise, product

from indexer.text.folding import fold, loose_words
from indexer.text.ordinals import ORDINAL_ENDING, ORDINALS, numbered
from indexer.text.romanisation import romanised
from indexer.text.spellings import NAMES_ROMANISED
from indexer.text.word_lists import sections_of

Words = tuple[str, ...]

# How well a text matches a name that it meets under each sort of key.
AS_WRITTEN, ABBREVIATED, REORDERED, UNTITLED, UNTYPED, SHORTENED = 1.0, 0.98, 0.94, 0.9, 0.8, 0.72
DIRECTED = 0.9  # with its direction but not its type, as "SW 5th" is
MOST_READINGS = 8
SHORTEST_STEM = 3

_LISTS = sections_of("addresses/words.txt")
PARTICLES, AREA_TITLES, UNITS, BEFORE_A_NUMBER, AFTER_A_NUMBER = (
    frozenset(_LISTS[name])
    for name in ("particles", "area titles", "units", "before a number", "after a number")
)
_DIGITS_OR_NOT = re.compile(r"\d+|\D+")
_UMLAUT = re.compile(r"(?<=[aou])e|(?<=a)a|(?<=s)s")
_ENDING = re.compile(f"(.{{{SHORTEST_STEM},}}?)({'|'.join(_LISTS['endings'])})")
_TYPES, _DIRECTIONS = (
    frozenset(entry.split()[0] for entry in _LISTS[name]) for name in ("street types", "directions")
)


def _meanings() -> dict[str, Words]:
    found: dict[str, Words] = {}
    for entry in (
        *_LISTS["street types"],
        *_LISTS["directions"],
        *_LISTS["other words"],
        *ORDINALS,
    ):
        for spelling in (spellings := loose_words(entry)):
            found[spelling] = (*found.get(spelling, ()), spellings[0])
    return found


_MEANINGS = _meanings()
_SPELLINGS = {
    entry.split()[0]: entry.split()[1:]
    for entry in (*_LISTS["street types"], *_LISTS["directions"], *_LISTS["other words"], *ORDINALS)
}
_ENGLISH_ORDINALS = ("st", "nd", "rd", "th")


def address_words(text: str) -> Words:
    """Folded, with numbers as words of their own: "12b 5th Ave" is 12, b, 5, ave."""
    return tuple(
        part
        for word in loose_words(text)
        for part in _DIGITS_OR_NOT.findall(ORDINAL_ENDING.sub("", word))
    )


def in_latin_too(names: Sequence[str]) -> list[str]:
    """The names, and how the first few may be typed in Latin letters."""
    latin = (each for name in names[:NAMES_ROMANISED] for each in romanised(fold(name)))
    return [*names, *latin]


def closed_up(words: Sequence[str]) -> str:
    """In one word, except that two numbers stay apart: "Street 1 2" is not "Street 12"."""
    key = ""
    for word in words:
        key += f"-{word}" if key[-1:].isdecimal() and word[:1].isdecimal() else word
    return key


def names_a_street(words: Words) -> bool:
    return any(not _TYPES.isdisjoint(_parts(word)[-1]) for word in words)


def is_street_type(word: str) -> bool:
    return not _TYPES.isdisjoint(_MEANINGS.get(word, ()))


@lru_cache(maxsize=20_000)
def keys_of(words: Words) -> dict[str, float]:
    """The keys of a whole name, typed or stored, each with the quality of a match on it."""
    readings = list(_readings(words))
    keys = {_unordered(reading): REORDERED for reading in readings}
    keys |= {without_umlauts(closed_up(each)): ABBREVIATED for each in (words, *readings)}
    keys[closed_up(words)] = AS_WRITTEN
    keys.pop("", None)
    return keys


def street_keys(words: Words) -> dict[str, float]:
    """Also "Market" for Market Street, "Main St" and "N Main" for North Main Street."""
    keys: dict[str, float] = {}
    for reading in _readings(words):
        own = [word for word in reading if word not in _TYPES and word not in _DIRECTIONS]
        if own := [word for word in own if word not in PARTICLES]:
            if len(own) > 1 and reading[0] in _TYPES:
                keys[_unordered([reading[0], own[-1]])] = SHORTENED
            if not closed_up(own).isdecimal():
                keys[_unordered(own)] = UNTYPED
            keys[_unordered([word for word in reading if word not in _DIRECTIONS])] = UNTYPED
            if not _DIRECTIONS.isdisjoint(reading):
                directed = closed_up([word for word in reading if word not in _TYPES])
                keys[without_umlauts(directed)] = DIRECTED
    return keys | keys_of(words)


def area_keys(name: str) -> dict[str, float]:
    """Also "Old Town-Docks" and "Docks" for District 01 Old Town-Docks."""
    keys: dict[str, float] = {}
    halves = [(half, SHORTENED) for half in re.split(r"[-–/,(]| am | an der | upon ", name)]
    for part, quality in (*halves, (name, UNTITLED)):
        own = untitled(part)
        if len("".join(own)) > SHORTEST_STEM and not _DIRECTIONS.issuperset(own):
            keys |= dict.fromkeys(keys_of(own), quality)
    return keys | keys_of(address_words(name))


def untitled(name: str) -> Words:
    return tuple(w for w in address_words(name) if w not in AREA_TITLES and not w.isdecimal())


def postcode_keys(code: str) -> dict[str, float]:
    """Also the first half of one such as 4000-123, and without its space or hyphen."""
    words = address_words(code)
    first_half = closed_up(address_words(re.split("[- ]", code)[0]))
    return {first_half: SHORTENED, "".join(words): AS_WRITTEN, closed_up(words): AS_WRITTEN}


def spellings_of(words: Words) -> list[str]:
    """Every word that these may have been written as, for an engine that knows fewer of them."""
    spelt = [*words, *(word for reading in _readings(words) for word in reading)]
    spelt += (closed_up(pair) for pair in pairwise(words) if pair[0].isdecimal())
    spelt += (
        word + ending for word in spelt[:] if word.isdecimal() for ending in _ENGLISH_ORDINALS
    )
    return list(dict.fromkeys([*spelt, *(each for w in spelt for each in _SPELLINGS.get(w, ()))]))


def without_umlauts(key: str) -> str:
    """The fold makes ü a u, so ue must become one too. And ß is one letter to a typist."""
    return _UMLAUT.sub("", key)


def _unordered(reading: Sequence[str]) -> str:
    return closed_up(sorted(without_umlauts(word) for word in reading if word not in PARTICLES))


def _readings(words: Words) -> Iterator[list[str]]:
    """The name spelt out, in each way that its abbreviations allow."""
    choices = [meanings for word in numbered(words) for meanings in _parts(word)]
    return map(list, islice(product(*choices), MOST_READINGS))


@lru_cache(maxsize=20_000)
def _parts(word: str) -> tuple[Words, ...]:
    """What a word may stand for. One that ends in a street's type has two parts."""
    if word not in _MEANINGS and (split := _ENDING.fullmatch(word)):
        return _MEANINGS.get(split[1], (split[1],)), _MEANINGS[split[2]][:1]
    meanings = _MEANINGS.get(word, ())
    return ((word, *meanings) if word in PARTICLES or not meanings else meanings,)


@lru_cache(maxsize=100_000)
def name_key(name: str) -> str:
    """One key for the spellings of a name that a map is likely to mix."""
    return without_umlauts(closed_up(next(_readings(address_words(name)))))


@lru_cache(maxsize=100_000)
def loose_key(name: str) -> str:
    """The same, whatever the order of its words and with no particles."""
    return _unordered(next(_readings(address_words(name)))) or name_key(name)
