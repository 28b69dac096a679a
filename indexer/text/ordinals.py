"""Ordinals as plain numbers, so that "5th", "fifth" and "5" meet."""

import re
from collections.abc import Iterable

from indexer.text.word_lists import sections_of

ORDINALS = sections_of("text/ordinals.txt")["ordinals"]
ORDINAL_ENDING = re.compile(r"(?<=\d)(st|nd|rd|th|er|re|ere|eme|ste|de)$")
_NUMBER_OF = {word: number for number, *words in map(str.split, ORDINALS) for word in words}
_TENS_AND_NEXT = re.compile(r"\b([a-z]+ty)[ -]([a-z]+)\b", re.IGNORECASE)


def with_tens_joined(text: str) -> str:
    """With "forty-second" as 42, for a reader that takes one word at a time."""

    def joined(pair: re.Match[str]) -> str:
        numbers = numbered(map(str.lower, pair.groups()))
        return numbers[0] if len(numbers) == 1 else pair[0]

    return _TENS_AND_NEXT.sub(joined, text)


def numbered(words: Iterable[str]) -> list[str]:
    """Folded words with each ordinal in digits. "Forty second" is 42."""
    found: list[str] = []
    follows_tens = False
    for word in words:
        number = _NUMBER_OF.get(word, "")
        if follows_tens and len(number) == 1:
            found[-1] = found[-1][0] + number
        else:
            found.append(number or (word if word.isalpha() else ORDINAL_ENDING.sub("", word)))
        follows_tens = bool(number) and word.endswith("ty")
    return found
