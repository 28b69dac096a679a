"""The qualities that a place may be asked to have, such as cheap, and the words for them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from indexer.text.folding import words_of
from indexer.text.word_lists import sections_of

NO_QUALITY = "none"


@dataclass(frozen=True, slots=True)
class Wording:
    phrase: str
    quality: str
    role: str  # asked, for or against
    language: str


@cache
def wordings(language: str) -> list[Wording]:
    """The language's own, and first the English ones, which visitors write anywhere."""
    return [each for each in _listed() if each.language in ("english", language)]


@cache
def _listed() -> list[Wording]:
    return [
        Wording(phrase, quality, role, language)
        for heading, phrases in sections_of("meaning/data/qualities.txt").items()
        for language, quality, role in [heading.split()]
        for phrase in phrases
    ]


def qualities_asked(words: Sequence[str], language: str) -> Iterator[tuple[range, str]]:
    """Where some folded words ask for a quality, and for which. The longest phrase wins."""
    asking, start = _asking(language), 0
    while start < len(words):
        for end in range(len(words), start, -1):
            if quality := asking.get(tuple(words[start:end])):
                if quality != NO_QUALITY:
                    yield range(start, end), quality
                break
        start = end


@cache
def _asking(language: str) -> dict[tuple[str, ...], str]:
    return {
        tuple(words_of(each.phrase)): each.quality
        for each in wordings(language)
        if each.role == "asked" or each.quality == NO_QUALITY
    }


def quality_opposed_by(phrase: str) -> str | None:
    """Who refuses "noisy" asks for quiet. The phrase may be of any language."""
    return _opposing().get(tuple(words_of(phrase)))


@cache
def _opposing() -> dict[tuple[str, ...], str]:
    return {
        tuple(words_of(each.phrase)): each.quality
        for each in _listed()
        if each.role == "against" and each.quality in qualities_asked_by_words()
    }


@cache
def qualities_asked_by_words() -> frozenset[str]:
    """The others are asked for as a price or a feature."""
    return frozenset(_asking("english").values())


@cache
def qualities_read_in(language: str) -> frozenset[str]:
    """Those that have words in the language itself."""
    return frozenset(each.quality for each in _listed() if each.language == language)


@cache
def sides_of_words() -> dict[str, tuple[str, bool]]:
    """Each English wording's quality, and whether it is for it."""
    return {
        each.phrase: (each.quality, each.role != "against")
        for each in wordings("english")
        if each.quality != NO_QUALITY
    }
