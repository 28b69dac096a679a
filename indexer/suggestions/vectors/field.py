"""One text field of all places, as tf-idf, LSI and LDA vectors, and cosines against them."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from indexer.suggestions.vectors import kernels
from indexer.suggestions.vectors.kernels import Floats, TermRows

Rows = NDArray[np.int32]
Method = Literal["lsi", "lda", "tfidf"]

UNIT = 127  # a unit vector's components are stored as signed bytes


def unit(vectors: NDArray[Any]) -> Floats:
    """Each vector at length one. One of length zero stays as it is."""
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None]
    return np.asarray(vectors / np.maximum(lengths, 1e-12), np.float32)


@dataclass(frozen=True)
class TextModel:
    idf: Floats  # for every term
    topic_terms: NDArray[np.int64]  # the terms that LSI and LDA know, ascending
    lsi: Floats  # topic terms x TOPICS: right singular vectors
    lda: Floats  # topic terms x TOPICS: the chance of each term in each topic

    def mixtures(self, starts: ArrayLike, words: ArrayLike, counts: ArrayLike) -> Floats:
        """LDA's topic weights for compressed rows that count the topic terms."""
        starts, words = np.asarray(starts, np.int32), np.asarray(words, np.int32)
        return kernels.topic_mixtures(starts, words, np.asarray(counts, np.float32), self.lda)


@dataclass(frozen=True)
class Field:
    model: TextModel
    texts: TermRows
    lsi: NDArray[np.int8]
    lda: NDArray[np.int8]

    def total(self, rows: Rows, weights: ArrayLike = 1) -> Floats:
        """The term counts of several rows' texts together."""
        total = np.zeros(len(self.model.idf), np.float32)
        each = np.full(len(rows), weights, np.float32)
        kernels.add_rows(self.texts, rows, each, total)
        return total

    def blend(self, rows: Rows, weights: NDArray[Any]) -> Floats:
        """The weighted sum of the rows' unit tf-idf vectors."""
        lengths = np.maximum(self.texts.norms[rows], 1e-12)
        return self.total(rows, weights / lengths) * self.model.idf

    def products(self, rows: Rows, vector: Floats) -> Floats:
        """Each row's unit tf-idf vector times `vector`."""
        return kernels.sparse_products(self.texts, rows, vector * self.model.idf)

    def cosines(self, rows: Rows, counts: Floats, method: Method) -> Floats:
        """Equation 1: the cosine between each row and a text with these term counts."""
        model = self.model
        if not counts.any():
            return np.zeros(len(rows), np.float32)
        if method == "tfidf":
            return self.products(rows, unit(counts * model.idf))
        words = np.flatnonzero(counts[model.topic_terms])
        terms = model.topic_terms[words]
        if method == "lsi":
            vectors, query = self.lsi, (counts[terms] * model.idf[terms]) @ model.lsi[words]
        else:
            vectors, query = self.lda, model.mixtures([0, len(words)], words, counts[terms])[0]
        return kernels.dense_products(vectors, rows, unit(query) / np.float32(UNIT))

    def pair_cosines(self, rows: Rows, others: Rows) -> Floats:
        """The tf-idf cosine of each of `rows` with each of `others`."""
        return kernels.pair_cosines(self.texts, self.model.idf, rows, others)
