"""Reads an errand from its telling words, however a sentence orders and joins them."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import product
from typing import NamedTuple

from indexer.kinds.presets import Kind
from indexer.text.folding import close_up
from indexer.text.word_lists import entries_of

ANY_LETTERS = "*"
LONGEST_CUE_WORDS = 4
SHORTEST_PART = 3  # letters, before or after the *
_ELIDED = re.compile(r"^\w{1,2}['’](?=\w{3})")  # "l'argent"


class Errand(NamedTuple):
    kinds: Sequence[Kind]  # that serve it
    rows: frozenset[int]  # of its cues


def errand_in(words: Sequence[str], languages: Sequence[str]) -> Errand | None:
    """One cue counts only in `languages`. Two of one language show that language by themselves."""
    found: dict[str, dict[str, range]] = defaultdict(dict)
    for key, rows in _keys([close_up(_ELIDED.sub("", word)) for word in words]):
        for language, cue in _cues().get(key, ()):
            found[language].setdefault(cue, rows)
    spoken = sorted(found, key=lambda language: language not in languages)
    for (cues, kinds), language in product(rules().items(), spoken):
        if all(cue in found[language] for cue in cues) and (len(cues) > 1 or language in languages):
            return Errand(kinds, frozenset(row for cue in cues for row in found[language][cue]))
    return None


@cache
def rules() -> dict[tuple[str, ...], list[Kind]]:
    return {tuple(cues.split()): kinds.split() for cues, kinds in _tables()["rules"].items()}


def _keys(words: Sequence[str]) -> Iterator[tuple[str, range]]:
    """Each way in which some of the words might be listed."""
    for row, word in enumerate(words):
        for end in range(row + 1, min(row + LONGEST_CUE_WORDS, len(words)) + 1):
            yield "".join(words[row:end]), range(row, end)
        for length in range(SHORTEST_PART, len(word) + 1):
            yield word[:length] + ANY_LETTERS, range(row, row + 1)
            yield ANY_LETTERS + word[-length:], range(row, row + 1)


@cache
def _cues() -> dict[str, list[tuple[str, str]]]:
    """For each key, the languages that list it and what it is a cue for there."""
    cues = defaultdict(list)
    for language, table in _tables().items():
        for cue, listed in table.items() if language != "rules" else ():
            for entry in entries_of(listed):
                key = ANY_LETTERS.join(map(close_up, entry.split(ANY_LETTERS)))
                cues[key].append((language, cue))
    return dict(cues)


@cache
def _tables() -> dict[str, dict[str, str]]:
    return tomllib.loads((files("indexer.kinds") / "data/cues.toml").read_text("utf-8"))
