"""How a name is spelt inside a derived id.

Ids are public and stored, so this must never change. It shares nothing with the fold, which may.
"""

import re
import unicodedata

_ACCENTS = re.compile(r"[\u0300-\u036f'’`´ʼ]")
_WORD = re.compile(r"[^\s!-/:-@\[-`{-~\u00a0-\u00bf\u2000-\u206f\u3000-\u3004]+")
_LETTERS = str.maketrans(dict(zip("&øæœłđı", (" and ", "o", "ae", "oe", *"ldi"), strict=True)))


def id_spelling(name: str) -> str:
    if name.isascii():  # a backtick parts words only here
        plain = name.lower().replace("'", "").replace("&", " and ")
    else:
        apart = unicodedata.normalize("NFKD", _ACCENTS.sub("", name)).casefold()
        plain = _ACCENTS.sub("", apart).translate(_LETTERS)
    words = _WORD.findall(plain)
    return "".join(words[1:] if len(words) > 1 and words[0] == "the" else words) or name
