"""Names in Latin letters, as people type them.

anyascii gives each letter one spelling. The customs here first rewrite the letters whose spelling
depends on their neighbours, or on the language.
"""

import re
from collections.abc import Callable
from functools import lru_cache

from anyascii import anyascii

from indexer.text.folding import fold
from indexer.text.scripts import SCRIPT_RUN


def _rewriting(rules: str) -> Callable[[str], str]:
    table = dict(rule.split("=") for rule in rules.split())
    pattern = re.compile("|".join(sorted(table, key=len, reverse=True)))
    return lambda text: pattern.sub(lambda found: table[found[0]], text)


_KANA_STEMS = "キ=ky ギ=gy シ=sh ジ=j チ=ch ニ=ny ヒ=hy ビ=by ピ=py ミ=my リ=ry"
_HEPBURN = _rewriting(
    "ファ=fa フィ=fi フェ=fe フォ=fo ティ=ti ディ=di シェ=she ジェ=je チェ=che ー= "
    + " ".join(
        f"{stem[0]}{small}={stem[2:]}{vowel}"
        for stem in _KANA_STEMS.split()
        for small, vowel in zip("ャュョ", "auo", strict=True)
    )
)
_GREEK_STANDARD = _rewriting("ου=ou αυ=av ευ=ev γγ=ng")
_GREEK_BY_EAR = _rewriting("ου=ou αυ=af ευ=ef μπ=b ντ=d γκ=g γγ=g χ=h υ=i οι=i ει=i αι=e")
_SERBIAN = _rewriting("ц=c ч=c ш=s щ=sc ж=z х=h џ=dz ђ=d й=j ю=ju я=ja")
_UKRAINIAN = _rewriting("г=h и=y й=i є=ie")
_KOREAN_FINALS = {"g": "k", "d": "t", "b": "p", "s": "t"}


def _kana(text: str) -> str:
    """A small tsu doubles the next consonant."""
    first, *rest = map(anyascii, _HEPBURN(SCRIPT_RUN.sub(r" \g<0> ", text)).split("ッ"))
    return first + "".join(part[:1].replace("c", "t") + part for part in rest)


def _kana_with_short_vowels(text: str) -> str:
    return _kana(text).replace("ou", "o").replace("uu", "u")


def _korean(text: str) -> str:
    """A consonant that ends a syllable is hard, unless a vowel follows."""
    final = r"(?<=[aeiouAEIOU])[gdbs](?![a-zAEIOUWY])"
    return re.sub(final, lambda found: _KOREAN_FINALS[found[0]], anyascii(text))


# For each script, its ways into Latin letters, the usual one first.
_CUSTOMS: dict[str, tuple[Callable[[str], str], ...]] = {
    "[\u0370-\u03ff]": (_GREEK_STANDARD, _GREEK_BY_EAR),
    "[\u0400-\u04ff]": (anyascii, _SERBIAN, _UKRAINIAN),
    "[\u30a0-\u30ff]": (_kana, _kana_with_short_vowels),
    "[\uac00-\ud7af]": (_korean, anyascii),
}


@lru_cache(maxsize=20_000)
def romanised(folded: str) -> tuple[str, ...]:
    """Each usual spelling of a folded text, or none if it is in Latin letters already."""
    if folded.isascii():
        return ()
    customs = (each for script, each in _CUSTOMS.items() if re.search(script, folded))
    spelt = (fold(anyascii(custom(folded))) for custom in next(customs, (anyascii,)))
    return tuple(filter(None, dict.fromkeys(spelt)))
