"""A generation's sentence model, with the vectors of kinds and of its reviews' words."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from indexer.meaning.encoder import Encoder
from indexer.meaning.part import MODEL_PART, WORDS_PART
from indexer.meaning.purposes import Purposes
from indexer.meaning.review_words import ReviewWords
from search_app.dataset.snapshot import Snapshot


@dataclass(frozen=True, eq=False)
class Meanings:
    encoder: Encoder
    purposes: Purposes
    words: list[str]
    word_vectors: NDArray[np.int8]

    @cached_property
    def row_of(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}


def has_meanings(snapshot: Snapshot) -> bool:
    return MODEL_PART in snapshot.generation.bundles


def load_meanings(snapshot: Snapshot) -> Meanings | None:
    """None if the data set was built with no model. Use it through `snapshot.cached`."""
    if (model := snapshot.generation.folder(MODEL_PART)) is None:
        return None
    folder = snapshot.generation.folder(WORDS_PART)
    said = ReviewWords.none() if folder is None else ReviewWords.load(folder)
    return Meanings(*_model_in(model), said.words, said.vectors)


@lru_cache(maxsize=2)
def _model_in(folder: Path) -> tuple[Encoder, Purposes]:
    """It outlasts updates, and a server's workers inherit it."""
    return Encoder(folder), Purposes.load(folder)
