"""Meaning's files in a generation: the model, which never changes, and the reviews' words."""

import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from indexer.meaning.encoder import Encoder
from indexer.meaning.purposes import Purposes
from indexer.meaning.review_words import WORDS_OF_A_BUILD, ReviewWords, WordCounter, texts_of
from indexer.progress import Advance, unheard
from indexer.records import Place, Review

MODEL_PART, WORDS_PART = "sentence_model", "review_words"


def store_model(files: Iterable[Path], folder: Path) -> Encoder:
    """With the kinds' vectors, so that no host that answers need embed them."""
    for path in files:
        shutil.copyfile(path, folder / path.name)
    encoder = Encoder(folder)
    Purposes.embedded(encoder).save(folder)
    return encoder


class WordsWriter:
    """Words that the folder of an `earlier` build has are not embedded again."""

    def __init__(self, encoder: Encoder, text_count: int, earlier: Path | None) -> None:
        self._encoder, self._counter = encoder, WordCounter(text_count)
        self._earlier = ReviewWords.load(earlier) if earlier else None

    def add(self, place: Place, reviews: Sequence[Review]) -> None:
        self._counter.add(texts_of(place, reviews))

    def write(self, folder: Path, advance: Advance = unheard) -> None:
        words = ReviewWords.none()
        new = words.lacking(self._counter.places_by_word, WORDS_OF_A_BUILD)
        words.joined_by(new, self._encoder, self._earlier, advance).save(folder)
