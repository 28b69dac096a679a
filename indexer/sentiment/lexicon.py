"""What is known before any training: ratings of words, and the words that shape a clause."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import chain

from indexer.text.word_lists import STOP_WORDS, sections_of

NEGATED = "¬"  # before a term's name: the term as it reads after a negation
ROLES = ("stop", "negation", "contrast", "aside", "joint", "vague", "filler")
LANGUAGES = ("english", "german", "french", "spanish", "italian", "portuguese", "dutch")
Sections = dict[str, list[str]]
_ELIDED = {"french": ("l'", "d'"), "italian": ("l'", "d'", "un'", "dell'", "all'")}
_GERMAN_LETTERS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})
_VADER_TRUST = 0.6  # its ratings are for social media at large, not for reviews of places


@dataclass(frozen=True, slots=True)
class Lexicon:
    ratings: dict[str, float]  # -4 to 4
    roles: dict[str, list[str]]  # role -> terms


@cache
def lexicon_of(language: str) -> Lexicon:
    """Only LANGUAGES have rated words and roles, but all share the emoji."""
    ratings = _ratings(_sections("symbols"))
    if language == "english":
        ratings |= _vader_ratings()
    if language in LANGUAGES:
        ratings |= _ratings(_as_typed(_sections(f"{language}-opinions"), language))
    return Lexicon(ratings, _as_typed(_roles(language), language))


def cue_sections(language: str) -> Sections:
    return _as_typed(_sections(f"{language}-cues"), language) if language in LANGUAGES else {}


def _sections(name: str) -> Sections:
    return sections_of(f"sentiment/words/{name}.txt")


def _roles(language: str) -> Sections:
    listed = _sections("roles") | {f"{language} stop": STOP_WORDS.get(language, [])}
    return {role: listed.get(f"{language} {role}", []) for role in ROLES}


def _as_typed(sections: Sections, language: str) -> Sections:
    """With each term also after an elided article ("l'accueil"), and without its accents."""
    if language == "english":
        return sections
    # Without its accent, Italian "è" (is) would be taken for "e" (and).
    taken = {term for listed in (sections, _roles(language)) for term in chain(*listed.values())}

    def others(term: str) -> Iterator[str]:
        plain = term.translate(_GERMAN_LETTERS) if language == "german" else _unaccented(term)
        articles = _ELIDED.get(language, ()) if plain[0] in "aeiouh" else ()
        for article in ("", *articles):
            yield from {article + term, article + plain} - taken

    return {
        heading: [*terms, *sorted(chain.from_iterable(map(others, terms)))]
        for heading, terms in sections.items()
    }


def _unaccented(term: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", term) if not unicodedata.combining(c))


def _vader_ratings() -> dict[str, float]:
    lines = files("vaderSentiment").joinpath("vader_lexicon.txt").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines)
    # Short entries are chat abbreviations, which in a review mean something else.
    return {
        word: _VADER_TRUST * float(rating)
        for word, rating, *_ in rows
        if word.isalpha() and word.islower() and len(word) > 3
    }


def _ratings(sections: Sections) -> dict[str, float]:
    return {term: float(rating) for rating, terms in sections.items() for term in terms}
