"""The one fold: a text's words as the engine's analysers spell them, before stemming.

To fold another character on both sides, add a rule from it to lower-case text to the character
filter in es_mappings/places.json. The engine and this module both read that.
"""

import json
import re
import unicodedata
from functools import lru_cache
from importlib.resources import files

_ACCENTS = re.compile("[\u0300-\u036f]")
# These two do what the engine's `asciifolding` does to letters that have no accent to remove.
# Most are named for their plain letter, as ø is "LATIN SMALL LETTER O WITH STROKE".
_PLAIN_LETTER = re.compile(r"LATIN .*?\b([A-Z]|[AO]E)(?: WITH .+| BAR)?")
_OTHER_LETTERS = {"þ": "th", "ð": "d", "ŋ": "n", "ĸ": "q", "ə": "a"}
ANALYSIS = json.loads((files("es_mappings") / "places.json").read_bytes())["settings"]["analysis"]
_FILTER = ANALYSIS["char_filter"]["fold"]["mappings"]  # with escapes, as in "_=>\u0020"
_RULES: dict[str, str] = dict(json.loads(f'"{rule}"').split("=>") for rule in _FILTER)


def fold(text: str) -> str:
    """Without case, accents, vowel points, variant letters, apostrophes or punctuation."""
    return " ".join(words_of(text))


def close_up(text: str) -> str:
    """A phrase as the index holds it: folded, and in one word."""
    return "".join(words_of(text))


def words_of(text: str) -> list[str]:
    if text.isascii():
        return text.translate(_ASCII).split()
    folded = "".join(map(_folded, unicodedata.normalize("NFC", text)))
    return unicodedata.normalize("NFC", folded).split()


def loose_words(text: str) -> list[str]:
    """For comparing two spellings: also without the marks that stemmers read, as on й."""
    return words_of(text) if text.isascii() else unaccented(fold(text)).split()


def unaccented(text: str) -> str:
    """Without case, width or accents. Stored terms are spelt so, and it must not change."""
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())


def is_in_word(character: str) -> bool:
    """Whether it is a letter, a digit, or a mark such as an Indic vowel sign."""
    return unicodedata.category(character)[0] in "LMN"


@lru_cache(maxsize=20_000)
def _folded(character: str) -> str:
    if character in _RULES:
        return _RULES[character]
    if not is_in_word(character):
        return " "
    if character.isdecimal():
        return str(int(character))
    if unicodedata.name(character, "").startswith("LATIN") or unaccented(character).isascii():
        return "".join(map(_plain, filter(str.isalnum, unaccented(character))))
    parts = unicodedata.normalize("NFKC", character).casefold()
    return "".join(_RULES.get(part, part if is_in_word(part) else " ") for part in parts)


def _plain(letter: str) -> str:
    named = _PLAIN_LETTER.fullmatch(unicodedata.name(letter, ""))
    return named[1].lower() if named else (_RULES | _OTHER_LETTERS).get(letter, letter)


_ASCII = [_folded(chr(point)) for point in range(128)]
