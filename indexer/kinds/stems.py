"""What the singular and the plural of a word for a kind have in common."""

import re
from collections.abc import Callable, Sequence
from functools import cache

import Stemmer
from rapidfuzz.distance import Prefix

from indexer.kinds.languages import ENGLISH
from indexer.text.word_lists import sections_of

Stems = Callable[[Sequence[str]], list[str]]

# A shorter stem is shared by too many words: "bar" and "baron" are not one kind.
SHORTEST_STEM = 4
SHORTEST_ROOT = 3  # before an ending that is known to make a plural
LONGEST_ENDING = 3  # letters by which two forms of one word may differ
LONGEST_PILE = 5
_LAST_VOWEL = re.compile(rf"(?<=\w{{{SHORTEST_STEM}}})[aeiouyаеиіоуыяює]$")
_DOUBLED = re.compile(r"([a-z])(?=\1)")
_ENGLISH_ENDING = re.compile(r"(?<=\w\w)(?:ies|ie|y|(?<=[hxs])es|(?<=[hxs])e|(?<!s)s)$")


def stemmer_for(language: str) -> Stems:
    """A function from folded words to their stems."""
    if language == ENGLISH:
        return _english_stems
    try:
        Stemmer.Stemmer(language)
    except KeyError:
        return _without_last_vowel

    def stems(words: Sequence[str]) -> list[str]:
        # A new one for each call, since a stemmer serves one thread only.
        pairs = zip(words, Stemmer.Stemmer(language, 0).stemWords(words), strict=True)
        long_enough = (
            stem if len(stem) >= SHORTEST_STEM else word[:SHORTEST_STEM] for word, stem in pairs
        )
        # A plural may lose a doubled letter, as Dutch "straten" does from "straat".
        return _DOUBLED.sub("", " ".join(long_enough)).split()

    return stems


def singulars_of(word: str, language: str) -> list[str]:
    """What a folded word may be the plural of. Most of these are no words."""
    return [
        stem + singular
        for plural, singular in _plural_endings(language)
        if word.endswith(plural) and len(stem := word.removesuffix(plural)) >= SHORTEST_ROOT
    ]


@cache
def _plural_endings(language: str) -> list[tuple[str, str]]:
    lists = sections_of("kinds/data/plurals.txt")
    entries = (each for heading in lists if language in heading.split() for each in lists[heading])
    return [entry.partition(">")[::2] for entry in entries]


def are_forms_of_one_word(one: str, other: str) -> bool:
    """Whether they differ only in a short ending, as "przystanek" and "przystanki" do."""
    shared = Prefix.similarity(one, other)
    shortest, longest = sorted((len(one), len(other)))
    # Some languages pile up endings on a stem that stays whole, as in Turkish "alan-lar-ı".
    ending = LONGEST_PILE if shared >= shortest - 1 else LONGEST_ENDING
    return one == other or shared >= max(SHORTEST_STEM, longest - ending)


def _without_last_vowel(words: Sequence[str]) -> list[str]:
    """For a language with no stemmer. Most of them are Slavic, and inflect by that vowel."""
    return [_LAST_VOWEL.sub("", word) for word in words]


def _english_stems(words: Sequence[str]) -> list[str]:
    """Only plurals, since a stemmer would make parks of parking and markets of marketing."""
    return [
        _ENGLISH_ENDING.sub(lambda ending: "y" if ending[0][0] in "iy" else "", word)
        if word[-1] in "sey"
        else word
        for word in words
    ]
