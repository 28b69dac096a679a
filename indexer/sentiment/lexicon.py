"""What is known before any training: ratings of words, and the words that shape a clause."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from indexer.text.word_lists import STOP_WORDS, sections_of

NEGATED = "¬"  # before a term's name: the term as it reads after a negation
ROLES = ("stop", "negation", "contrast", "aside", "joint", "vague", "filler")
_VADER_TRUST = 0.6  # its ratings are for social media at large, not for reviews of places


@dataclass(frozen=True, slots=True)
class Lexicon:
    ratings: dict[str, float]  # -4 to 4
    roles: dict[str, list[str]]  # role -> terms


@cache
def lexicon_of(language: str) -> Lexicon:
    """English has ratings and roles, a few languages have roles, and all share the emoji."""
    ratings = _ratings("symbols.txt")
    if language == "english":
        ratings |= _vader_ratings() | _ratings("english-opinions.txt")
    listed = _terms("roles.txt") | {f"{language} stop": STOP_WORDS.get(language, [])}
    return Lexicon(ratings, {role: listed.get(f"{language} {role}", []) for role in ROLES})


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
    return {term: float(rating) for rating, terms in _terms(name).items() for term in terms}


def _terms(name: str) -> dict[str, list[str]]:
    return {
        heading: [term for entry in entries for term in _spellings(entry)]
        for heading, entries in sections_of(files(__package__) / "words" / name).items()
    }


def _spellings(entry: str) -> Iterator[str]:
    if choice := re.search(r"\{(.*?)\}", entry):
        for option in choice[1].split("|"):
            yield from _spellings(entry[: choice.start()] + option + entry[choice.end() :])
    elif entry.endswith("~"):
        word = entry[:-1]
        stem = word.removesuffix("e")
        yield from (word, f"{word}s", f"{stem}ed", f"{stem}ing")
    else:
        yield entry
        if "n't" in entry:
            yield entry.replace("n't", "nt")
