"""Typed text as words, numbers and signs, each with its place in the text."""

import re
from functools import lru_cache
from typing import NamedTuple

from indexer.text.folding import close_up

NUMBER = "#"  # stands for any number in a phrase

_TOKEN = re.compile(r"\d+(?:[:.,h]\d+)?|[^\W\d_]+|[$€£]+|[#+★☆⭐*]")
_STARS = dict.fromkeys("☆⭐*", "★")
_ELISIONS, _JOINERS, _BREAKS = "'’`´", "-‐‑&/.", ",;"
_NEGATIONS = ("non", "nicht", "niet")


class Token(NamedTuple):
    key: str  # folded
    start: int
    end: int
    is_joined: bool  # to the one before, as the "in" of "drive-in" is
    follows_prefix: bool  # joined, and yet a word of its own, as in "l'église" or "non-Italian"
    follows_break: bool  # a comma

    @property
    def is_number(self) -> bool:
        return self.key[:1].isdecimal()


def tokens_of(text: str) -> list[Token]:
    tokens: list[Token] = []
    for found in _TOKEN.finditer(text):
        key = _key_of(found[0])
        gap = text[tokens[-1].end : found.start()] if tokens else " "
        is_joined = len(gap) < 2 and gap in _ELISIONS + _JOINERS
        follows_prefix = is_joined and (gap in [*_ELISIONS] or tokens[-1].key in _NEGATIONS)
        follows_break = any(each in gap for each in _BREAKS)
        tokens.append(Token(key, *found.span(), is_joined, follows_prefix, follows_break))
    return tokens


def keys_of(text: str) -> list[str]:
    """Just the tokens' keys, in a fraction of the time."""
    return list(map(_key_of, _TOKEN.findall(text)))


@lru_cache(maxsize=8_192)
def _key_of(typed: str) -> str:
    return close_up(typed) if typed[0].isalpha() else _STARS.get(typed, typed)
