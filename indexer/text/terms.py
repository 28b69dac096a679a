"""Text to terms, in bulk: lower case, no accents, no stop words, stemmed.

Letters such as ø stay, because the stemmers read them and stored vocabularies hold them.
"""

import html
import re
import string
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
import Stemmer
from numpy.typing import NDArray

from indexer.text.folding import is_in_word, unaccented
from indexer.text.word_lists import STOP_WORDS

# What stands in a stream of term numbers where there is no term.
SKIPPED, SENTENCE_END, TEXT_END = -1, -2, -3
MAX_CACHED_WORDS = 500_000
MAX_WORD_BYTES = 40

_STOP_WORDS = frozenset(map(str.encode, STOP_WORDS["topic"]))
_SNOWBALL_LANGUAGES = frozenset(Stemmer.algorithms())
_SEPARATORS = (string.punctuation.translate(str.maketrans("", "", ".!?")) + "\t\r").encode()
_MARKS = bytes.maketrans(b"!?\n" + _SEPARATORS, b"..." + b" " * len(_SEPARATORS))
_BETWEEN_TEXTS = b"\xff"  # a byte that UTF-8 never holds
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")
_FIRST_UNSPACED_SCRIPT = "\u2e80"


def split_words(texts: Iterable[str]) -> list[bytes]:
    """The words of all texts in one list, with marks where a sentence or a text ends."""
    joined = b"".join(_plain(text) + b" " + _BETWEEN_TEXTS + b" " for text in texts)
    return joined.lower().translate(_MARKS, b"'").replace(b".", b" . ").split()


def _plain(text: str) -> bytes:
    if "&" in text:
        text = html.unescape(text)
    if not text.isascii():
        text = _BEYOND_ASCII.sub(lambda run: "".join(map(_plain_character, run[0])), text)
    return text.encode()


@lru_cache(maxsize=20_000)
def _plain_character(character: str) -> str:
    if character in "’ʼ":
        return ""
    if character == "。":
        return "."
    if not is_in_word(character) and character not in "！？":
        return " "
    bare = unaccented(character)
    return f" {bare} " if character >= _FIRST_UNSPACED_SCRIPT else bare


def _stemmer(language: str) -> Stemmer.Stemmer | None:
    return Stemmer.Stemmer(language, 0) if language in _SNOWBALL_LANGUAGES else None


def _stem(word: bytes, stemmer: Stemmer.Stemmer | None) -> str | None:
    if not 1 < len(word) <= MAX_WORD_BYTES or word in _STOP_WORDS:
        return None
    return str(stemmer.stemWord(word.decode())) if stemmer else word.decode()


def stems_of(text: str, language: str) -> list[str]:
    stemmer = _stemmer(language)  # one for each call, since a stemmer serves one thread only
    return [stem for word in split_words([text]) if (stem := _stem(word, stemmer))]


class TermNumbers(dict[bytes, int]):
    """Numbers terms as they are met, up to a limit. As a dictionary it remembers each word's."""

    def __init__(self, language: str, terms: Sequence[str] = (), *, limit: int) -> None:
        self.numbers = {term: number for number, term in enumerate(terms)}
        self._stemmer, self._limit = _stemmer(language), limit

    def __missing__(self, word: bytes) -> int:
        if len(self) >= MAX_CACHED_WORDS:
            self.clear()
        if (stem := _stem(word, self._stemmer)) is None:
            number = {b".": SENTENCE_END, _BETWEEN_TEXTS: TEXT_END}.get(word, SKIPPED)
        elif len(self.numbers) < self._limit:
            number = self.numbers.setdefault(stem, len(self.numbers))
        else:
            number = self.numbers.get(stem, SKIPPED)
        self[word] = number
        return number

    def tokens(self, texts: Iterable[str]) -> NDArray[np.int32]:
        """Term numbers, with SENTENCE_END between sentences and TEXT_END after each text."""
        words = split_words(texts)
        tokens = np.fromiter(map(self.__getitem__, words), np.int32, len(words))
        return np.compress(tokens != SKIPPED, tokens)
