"""Fitting a field's idf, LSI and LDA on a sample of places, and applying them to all.

Only fitting imports scikit-learn. Updates and requests place texts with the stored arrays.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from indexer.suggestions.vectors.field import UNIT, TextModel, unit
from indexer.suggestions.vectors.kernels import LDA_ALPHA, LDA_STEPS, TOPICS, Floats

MAX_TOPIC_TERMS = 6_000
# scikit-learn reads texts one at a time in Python, so a larger sample gets fewer passes.
LDA_TEXTS_READ, MAX_LDA_PASSES = 4_000, 10
LDA_BETA = 0.01
# A word that no text links to any topic has no LSI vector. The solver leaves noise in its place,
# which a cosine would take for a direction. Against an exact SVD, most below this length is noise.
LEAST_LSI_LENGTH = 1e-5


def inverse_frequencies(holders: NDArray[Any], documents: int) -> Floats:
    return np.asarray(1 + np.log((1 + documents) / (1 + holders)), np.float32)


def fit_text_model(idf: Floats, sample: csr_array) -> TextModel:
    """`sample` counts terms, a row for each text. An empty one gives a model of tf-idf alone."""
    holders = np.bincount(sample.indices, minlength=len(idf))
    commonest = np.argsort(-holders, kind="stable")[:MAX_TOPIC_TERMS]
    terms = np.sort(commonest[holders[commonest] > 0])
    if not len(terms):
        nothing = np.zeros((0, TOPICS), np.float32)
        return TextModel(idf, terms, nothing, nothing)
    counts = sample[:, terms]
    return TextModel(idf, terms, _fit_lsi(unit_rows(scaled(counts, idf[terms]))), _fit_lda(counts))


def encode(model: TextModel, counts: csr_array) -> dict[str, NDArray[Any]]:
    """What a Field stores of each row besides its counts."""
    weighted = scaled(counts, model.idf)
    known = counts[:, model.topic_terms]
    lsi = weighted[:, model.topic_terms] @ model.lsi
    lda = model.mixtures(known.indptr, known.indices, known.data)
    return {
        "norms": _lengths(weighted),
        "lsi": np.rint(unit(lsi) * UNIT),
        "lda": np.rint(unit(lda) * UNIT),
    }


def scaled(rows: csr_array, by_column: NDArray[Any]) -> csr_array:
    return csr_array((rows.data * by_column[rows.indices], rows.indices, rows.indptr), rows.shape)


def unit_rows(rows: csr_array) -> csr_array:
    lengths = np.repeat(_lengths(rows), np.diff(rows.indptr))
    return csr_array((rows.data / lengths, rows.indices, rows.indptr), rows.shape)


def _lengths(rows: csr_array) -> Floats:
    return np.asarray(np.sqrt(rows.power(2).sum(axis=1)), np.float32)


def _fit_lsi(weighted: csr_array) -> Floats:
    """The leading right singular vectors, and zeros where the texts span fewer than TOPICS."""
    from sklearn.utils.extmath import randomized_svd

    _, strengths, directions = randomized_svd(weighted, TOPICS, random_state=0)
    directions = directions[strengths > 0.003 * strengths[0]]
    directions[:, np.linalg.norm(directions, axis=0) < LEAST_LSI_LENGTH] = 0
    return np.pad(directions, ((0, TOPICS - len(directions)), (0, 0))).T.copy()


def _fit_lda(counts: csr_array) -> Floats:
    from sklearn.decomposition import LatentDirichletAllocation

    lda = LatentDirichletAllocation(
        TOPICS,
        doc_topic_prior=LDA_ALPHA,
        topic_word_prior=LDA_BETA,
        learning_offset=1,
        max_doc_update_iter=LDA_STEPS,
        total_samples=counts.shape[0],
        random_state=0,
    )
    for _ in range(np.clip(LDA_TEXTS_READ // counts.shape[0], 1, MAX_LDA_PASSES)):
        lda.partial_fit(counts)
    return np.ascontiguousarray(lda.components_.T / lda.components_.sum(axis=1), np.float32)
