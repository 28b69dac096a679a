"""Reads lists of everyday words: the built-in one, and an operator's in the same form."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

from indexer.errors import InputError
from indexer.text.folding import fold, words_of

BUILT_IN = files("es_mappings") / "everyday_words.txt"


@cache
def listed_words() -> frozenset[str]:
    """Every word of the built-in list: real words, even where no place has them."""
    return frozenset(words_of(BUILT_IN.read_text(encoding="utf-8")))


def listed_lines() -> Iterator[tuple[list[str], list[str]]]:
    """The categories of each built-in line, and the words that people search them by."""
    return ((categories, same) for categories, same, _ in lines_of(BUILT_IN))


def lines_of(file: Traversable) -> Iterator[tuple[list[str], list[str], list[str]]]:
    """Each line's categories, the words for the same thing, and the broader words."""
    try:
        lines = file.read_bytes().decode("utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise InputError(f"{file.name} is not UTF-8 text, so save it as UTF-8.") from None
    for number, line in enumerate(lines, start=1):
        if not (entry := line.partition("#")[0].strip()):
            continue
        head, _, rest = entry.partition(":")
        categories, same, broader = map(_phrases, (head, *rest.partition("|")[::2]))
        if not categories or not (same or broader):
            raise InputError(
                f"{file.name}, line {number}: write it as 'category: word, another word'."
            )
        yield categories, same, broader


def _phrases(text: str) -> list[str]:
    return [phrase for each in re.split(r"[,;/|\t]", text) if (phrase := fold(each))]
