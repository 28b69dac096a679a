"""Tells the ordinary words of a language, by the dictionaries that pyspellchecker ships."""

import gzip
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable
from functools import cache, lru_cache, partial
from importlib.util import find_spec
from pathlib import Path

# Its English is American. These turn British spellings into that.
_BRITISH = (("our", "or"), ("tre", "ter"), ("is", "iz"), ("ll", "l"), ("ellery", "elry"))
_RARE_USES = 500  # in a corpus of a billion words
# The other dictionaries count in corpora of their own. These give about 5,000 words of each.
_COMMON_USES = {
    "en": _RARE_USES,
    "de": 400,
    "fr": 3000,
    "es": 4000,
    "it": 5500,
    "pt": 3300,
    "nl": 2400,
}
_SHORTEST_BRITISH = 6  # letters


def is_real_word(word: str, languages: Iterable[str]) -> bool:
    return any(_uses(word, language) for language in languages)


def is_rare_in_english(word: str) -> bool:
    """Most such words are the names of people and places."""
    return 0 < _uses(word, "en") <= _RARE_USES


def is_common_in_english(word: str) -> bool:
    return is_common(word, ["en"])


def is_common(word: str, languages: Iterable[str]) -> bool:
    return any(_uses(word, each) > _COMMON_USES[each] for each in languages if each in _COMMON_USES)


@lru_cache(maxsize=8_192)
def _uses(word: str, language: str) -> int:
    word = unicodedata.normalize("NFC", word).lower()
    spellings = _american(word) if language == "en" else [word]
    return max(_count_in(dictionary(language), each) for each in spellings)


@cache
def dictionary(language: str) -> bytes:
    """A JSON object with a line for each word and its count, in order. Empty if there is none.

    It is searched as it is, since parsing it would take ten times the time and the memory.
    """
    package = find_spec("spellchecker")
    assert package and package.origin
    path = Path(package.origin).parent / "resources" / f"{language}.json.gz"
    return gzip.decompress(path.read_bytes()).strip(b"{}\n") if path.exists() else b""


def _american(word: str) -> list[str]:
    if len(word) < _SHORTEST_BRITISH:
        return [word]
    # "ll" and "is" are often typed by mistake, so they count only where Britain writes them.
    endings = {"ll": ("lled", "lling", "ller", "llers"), "is": ("ise", "ised", "ising", "isation")}
    return [word] + [
        american.join(word.rsplit(british, 1))
        for british, american in _BRITISH
        if british in word and word.endswith(endings.get(british, ""))
    ]


def _count_in(lines: bytes, word: str) -> int:
    sought, word_at = word.encode(errors="replace"), partial(_word_at, lines)
    at = bisect_left(range(len(lines)), sought, key=word_at)
    if at == len(lines) or word_at(at) != sought:
        return 0
    line = lines[at : at + len(sought) + 32].partition(b"\n")[0]
    return int(line.rpartition(b":")[2].rstrip(b","))


def _word_at(lines: bytes, offset: int) -> bytes:
    start = lines.rfind(b"\n", 0, offset) + 2
    return lines[start : lines.index(b'"', start)]
