"""The words of reviews and descriptions, each with its vector.

A word is embedded once however many reviews hold it, and the engine knows which places say it.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import Stemmer
from numpy.typing import NDArray

from indexer.arrays import load_array, load_facts, save_arrays, save_facts
from indexer.meaning.encoder import DIMENSIONS, Encoder, packed
from indexer.progress import Advance, counted, unheard
from indexer.records import Place, Review
from indexer.text.folding import words_of
from indexer.text.word_lists import SMALL_WORDS, STOP_WORDS

LANGUAGE = "english"  # the only one that the model knows
WORDS_OF_A_BUILD, MOST_WORDS = 6_000, 8_000  # the rest is room for updates
TEXTS_READ = 50_000
LETTERS = range(3, 21)

_SAY_NOTHING = SMALL_WORDS | {*STOP_WORDS["topic"], *STOP_WORDS[LANGUAGE]}


def texts_of(place: Place, reviews: Iterable[Review]) -> list[str]:
    return [text for text in (place.description, *(each.text for each in reviews)) if text]


def stems_in(texts: Iterable[str]) -> set[str]:
    return set(_stems({word for text in texts for word in words_of(text)}))


@dataclass(frozen=True, eq=False)
class ReviewWords:
    """One word for each stem."""

    words: list[str]
    vectors: NDArray[np.int8]

    @classmethod
    def none(cls) -> Self:
        return cls([], np.zeros((0, DIMENSIONS), np.int8))

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(load_facts(folder / "words.json")["words"], load_array(folder, "vectors"))

    def save(self, folder: Path) -> None:
        save_facts(folder / "words.json", {"words": self.words})
        save_arrays(folder, vectors=self.vectors)

    def among(self, stems: Collection[str]) -> list[str]:
        return [w for w, stem in zip(self.words, _stems(self.words), strict=True) if stem in stems]

    def lacking(self, places_by_word: Counter[str], most_words: int) -> list[str]:
        """The commonest new stems that there is room for, each in its commonest form."""
        telling = [
            word
            for word in sorted(places_by_word, key=lambda word: (-places_by_word[word], word))
            if len(word) in LETTERS and word.isascii() and word.isalpha()
            if word not in _SAY_NOTHING
        ]
        known, new = set(_stems(self.words)), list[str]()
        for word, stem in zip(telling, _stems(telling), strict=True):
            if stem not in known and len(self.words) + len(new) < most_words:
                known.add(stem)
                new.append(word)
        return new

    def joined_by(
        self,
        new: Sequence[str],
        encoder: Encoder,
        known: Self | None = None,
        advance: Advance = unheard,
    ) -> Self:
        """`known` spares embedding the words that it has."""
        found = dict(zip(known.words, known.vectors, strict=True)) if known else {}
        # The model rounds a batch on one scale, so only alone does a word always get one vector.
        rows = [
            found[word] if word in found else packed(encoder.vectors([word]))
            for word in counted(new, advance)
        ]
        return type(self)([*self.words, *new], np.vstack([self.vectors, *rows]))

    def without(self, lost: Collection[str]) -> Self:
        rows = [row for row, word in enumerate(self.words) if word not in lost]
        words = [self.words[row] for row in rows]
        return type(self)(words, self.vectors[rows])


class WordCounter:
    """Counts the places that say each word, in an even sample of `text_count` texts."""

    def __init__(self, text_count: int = 0) -> None:
        self.places_by_word: Counter[str] = Counter()
        self._stride, self._passed = 1 + text_count // TEXTS_READ, 0

    def add(self, texts: Sequence[str]) -> None:
        """The texts of one place."""
        if read := texts[-self._passed % self._stride :: self._stride]:
            self.places_by_word.update(set(words_of(" ".join(read))))
        self._passed += len(texts)


def _stems(words: Iterable[str]) -> list[str]:
    return list(Stemmer.Stemmer(LANGUAGE, 0).stemWords(list(words)))
