"""The other ways in which people write a name: for the index, and for what is typed."""

import re
from functools import lru_cache

from indexer.text.folding import fold, words_of
from indexer.text.ordinals import numbered
from indexer.text.romanisation import romanised
from indexer.text.scripts import SYLLABLE, without_articles

# Later names are translations, which nobody types in Latin letters.
NAMES_ROMANISED = 6
_APOSTROPHE = re.compile(r"['’‘ʼ´`](?!s\b)", re.IGNORECASE)
_AND = re.compile("[&+]")
# Scripts whose Latin spelling keeps words apart. Many Chinese words share one, for instance.
_ALPHABETS = re.compile("[\0-\u058f\u10a0-\u10ff]*")


def spellings_of(name: str, *, in_latin: bool = True) -> list[str]:
    """Folded: as it is, split at apostrophes, without &, in plain numbers and Latin letters."""
    words = words_of(name)
    folded = " ".join(words)
    found = [folded, " ".join(numbered(words))]
    found += (fold(sign.sub(" ", name)) for sign in (_APOSTROPHE, _AND) if sign.search(name))
    if not folded.isascii():
        found.append(without_articles(folded))
        if in_latin:
            found += (*romanised(folded), *romanised(SYLLABLE.sub(r" \g<0> ", folded)))
    return list(filter(None, dict.fromkeys(found)))


def typed_spellings(typed: str) -> list[str]:
    """The same for what is typed, with its plain fold first."""
    words = words_of(typed)
    folded = " ".join(words)
    latin = romanised(folded) if _ALPHABETS.fullmatch(folded) else ()
    found = (folded, " ".join(numbered(words)), without_articles(folded), *latin)
    return list(dict.fromkeys(found))


@lru_cache(maxsize=20_000)
def respellings(typed: str) -> tuple[str, ...]:
    """Those other than the plain fold, closed up."""
    return tuple(each.replace(" ", "") for each in typed_spellings(typed)[1:])
