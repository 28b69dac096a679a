"""The fields by which a place's names and address are found, however they are written."""

from collections.abc import Iterable, Sequence
from itertools import chain, pairwise

from indexer.kinds.everyday_words import EverydayWords
from indexer.records import Place
from indexer.text.folding import words_of
from indexer.text.scripts import CJK, endings_of
from indexer.text.sounds import sounds_to_store
from indexer.text.spellings import NAMES_ROMANISED, spellings_of
from indexer.text.town_names import without_town

LONGEST_PREFIX = 20  # as in the `prefixes` analyser


def name_fields(
    place: Place, kinds: Sequence[str], everyday_words: EverydayWords, town: str | None
) -> dict[str, list[str]]:
    own = spellings_of(place.name)
    others = [
        spelling
        for row, name in enumerate(place.other_names, start=1)
        for spelling in spellings_of(name, in_latin=row < NAMES_ROMANISED)
    ]
    if (bare := place.name.partition(" (")[0]) != place.name:  # as in "San Siro (Stadio Meazza)"
        others += spellings_of(bare)
    names = own + others
    in_other_scripts = [word for name in names if not name.isascii() for word in name.split()]
    characters = CJK.findall("".join(in_other_scripts))
    inner = (each for word in in_other_scripts for each in endings_of(word, LONGEST_PREFIX))
    return {
        "name_variants": _joined(names, *map(_pairs, names), characters),
        "address_variants": _joined(*map(_address_variants, place.address.split(","))),
        "name_sounds": _distinct(*map(sounds_to_store, words_of(place.name))),
        "exact_name": _distinct(_closed_up(own)),
        "exact_other_names": _distinct(_closed_up([*others, *without_town(place.name, town)])),
        "whole_names": sorted(set().union(*map(everyday_words.whole_names, names))),
        "completion": _joined(names, _closed_up(own), inner),
        "name_start": _joined(_closed_up(own)),
        "spelling": _joined(own, place.other_names, kinds),
    }


def _address_variants(line: str) -> list[str]:
    spellings = spellings_of(line)
    # Nobody writes a street and the number after it in one word.
    pairs = (pair for each in spellings for pair in _pairs(each) if not pair[-1].isdigit())
    return [*spellings, *pairs]


def _pairs(folded: str) -> list[str]:
    return [first + second for first, second in pairwise(folded.split())]


def _closed_up(names: Iterable[str]) -> list[str]:
    return [name.replace(" ", "") for name in names]


def _distinct(*groups: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(chain(*groups)))


def _joined(*groups: Iterable[str]) -> list[str]:
    """As one text, which the engine analyses faster than many."""
    return [text] if (text := " ".join(_distinct(*groups))) else []
