"""What the writing systems need: where words may start in those without spaces, and so on."""

import re
import unicodedata

_KANA = "\u3040-\u30ff"
_HAN = "\u3400-\u9fff"
_HANGUL = "\uac00-\ud7af"
# Thai, Lao, Burmese and Khmer. The engine indexes each two neighbouring clusters of these.
_CLUSTERED = "\u0e01-\u0e4e\u0e81-\u0ece\u1000-\u103f\u1780-\u17d3"
_LEADING_VOWELS = "\u0e40-\u0e44\u0ec0-\u0ec4"
_CONSONANTS = "\u0e01-\u0e2e\u0e81-\u0eae\u1000-\u1021\u1780-\u17b3"
_STACKERS = "\u1039\u17d2"  # they put the next consonant under the last

CJK = re.compile(f"[{_KANA}{_HAN}{_HANGUL}]")
SYLLABLE = re.compile(f"[{_HAN}{_HANGUL}]")
SCRIPT_RUN = re.compile(f"[{_KANA}]+|[{_HAN}]+")
UNSPACED = re.compile(f"[{_KANA}{_HAN}{_HANGUL}{_CLUSTERED}]")
_IN_CLUSTERS = re.compile(f"[{_CLUSTERED}]")
_POSSIBLE_START = re.compile(
    f"[{_KANA}{_HANGUL}{_LEADING_VOWELS}]|(?<![{_LEADING_VOWELS}{_STACKERS}])[{_CONSONANTS}]"
)
_ARABIC_ARTICLE = re.compile(r"\b[\u0648\u0628]?\u0627\u0644(?=\w\w\w)")  # al-, wal- and bil-
_SHAPED = re.compile("[\ufb1d-\ufdff\ufe70-\ufefc]+")


def composed(text: str) -> str:
    """In the form that the engine folds. Hebrew and Arabic copied from a PDF come as shapes."""
    unshaped = _SHAPED.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
    return unicodedata.normalize("NFC", unshaped)


def is_paired_by_cluster(word: str) -> bool:
    return bool(_IN_CLUSTERS.match(word))


def endings_of(word: str, length: int) -> list[str]:
    """So much of a folded word from each place inside it where another word may start."""
    starts = (each.start() for each in _POSSIBLE_START.finditer(word, 1))
    return [word[start : start + length] for start in starts]


def without_articles(folded: str) -> str:
    """Arabic writes its article in one word with the noun, and people leave it out."""
    return _ARABIC_ARTICLE.sub("", folded)
