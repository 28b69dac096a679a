"""What is known before any training: ratings of words, and the words that shape a clause."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from indexer.text.word_lists import STOP_WORDS, sections_of

NEGATED = "¬"  # before a term's name: the term as it reads after a negation
ROLES = ("stop", "negation", "contrast", "aside", "joint", "vague", "filler")
LANGUAGES = ("english", "german", "french", "spanish", "italian", "portuguese", "dutch")
_VADER_TRUST = 0.6  # its ratings are for social media at large, not for reviews of places


@dataclass(frozen=True, slots=True)
class Lexicon:
    ratings: dict[str, float]  # -4 to 4
    roles: dict[str, list[str]]  # role -> terms


@cache
def lexicon_of(language: str) -> Lexicon:
    """Only LANGUAGES have rated words and roles, but all share the emoji."""
    ratings = _ratings("symbols.txt")
    if language == "english":
        ratings |= _vader_ratings()
    if language in LANGUAGES:
        ratings |= _ratings(f"{language}-opinions.txt")
    listed = sections_of("sentiment/words/roles.txt")
    listed[f"{language} stop"] = STOP_WORDS.get(language, [])
    return Lexicon(ratings, {role: listed.get(f"{language} {role}", []) for role in ROLES})


def cue_sections(language: str) -> dict[str, list[str]]:
    return sections_of(f"sentiment/words/{language}-cues.txt") if language in LANGUAGES else {}


def _vader_ratings() -> dict[str, float]:
    lines = files("vaderSentiment").joinpath("vader_lexicon.txt").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines)
    # Short entries are chat abbreviations, which in a review mean something else.
    return {
        word: _VADER_TRUST * float(rating)
        for word, rating, *_ in rows
        if word.isalpha() and word.islower() and len(word) > 3
    }


def _ratings(name: str) -> dict[str, float]:
    sections = sections_of(f"sentiment/words/{name}")
    return {term: float(rating) for rating, terms in sections.items() for term in terms}
