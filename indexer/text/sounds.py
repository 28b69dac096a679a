"""A word's consonants, by which it is matched across scripts when no spelling is.

Arabic and Hebrew leave out vowels and Indic scripts imply them, so no letter-by-letter spelling
gives "masala". A sound says which side it came from, since two Latin words never match by sound.
"""

import re
from functools import lru_cache

from indexer.text.folding import close_up
from indexer.text.romanisation import romanised
from indexer.text.scripts import UNSPACED, without_articles

FEWEST_CONSONANTS = 2
_SOFT_C = re.compile("c(?=[eiy])|t[sz]")
# Letters that stand for each other, and those that as often spell a vowel or a breath.
_CLASSES = str.maketrans("pqcjz", "bkkgs", "aeiouyvwh")
_DOUBLED = re.compile(r"(.)\1+")


@lru_cache(maxsize=100_000)
def sounds_to_store(word: str) -> tuple[str, ...]:
    """Those of a folded word. They are in capitals if the word is Latin."""
    if UNSPACED.search(word):
        return ()
    if word.isascii():
        return tuple(map(str.upper, _consonants(word)))
    spellings = (*romanised(word)[:1], *romanised(without_articles(word))[:1])
    return tuple(dict.fromkeys(sound for each in spellings for sound in _consonants(each)))


def sounds_to_seek(typed: str) -> tuple[str, ...]:
    word = close_up(typed)
    sounds = tuple(map(str.lower, sounds_to_store(word)))
    return sounds if word.isascii() else (*sounds, *map(str.upper, sounds))


def _consonants(latin: str) -> list[str]:
    plain = _SOFT_C.sub("s", latin).replace("ph", "f").replace("x", "ks").translate(_CLASSES)
    sound = _DOUBLED.sub(r"\1", plain)
    return [sound] if len(sound) >= FEWEST_CONSONANTS and sound.isalpha() else []
