"""Fitting a field's idf, LSI and LDA on a sample of places, and applying them to all."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from indexer.suggestions.vectors import kernels
from indexer.suggestions.vectors.field import UNIT, TextModel, unit
from indexer.suggestions.vectors.kernels import TOPICS, Floats

MAX_TOPIC_TERMS = 6_000
LSI_POWER_STEPS = 4
LDA_PASSES = 20
LDA_BETA = 0.01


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
    """The leading right singular vectors, by subspace iteration, which takes any shape or rank."""
    basis = np.random.default_rng(0).standard_normal((weighted.shape[1], 2 * TOPICS), np.float32)
    for _ in range(LSI_POWER_STEPS):
        basis = np.linalg.qr(weighted.T @ (weighted @ basis)).Q
    projected = weighted @ basis
    strengths, directions = np.linalg.eigh(projected.T @ projected)
    strongest = np.flatnonzero(strengths > 1e-5 * strengths[-1])[::-1][:TOPICS]
    vectors = np.zeros((len(basis), TOPICS), np.float32)
    vectors[:, : len(strongest)] = basis @ directions[:, strongest]
    return vectors


def _fit_lda(counts: csr_array) -> Floats:
    """Expectation maximisation under Dirichlet priors, with the step that later places texts."""
    starts, words = counts.indptr.astype(np.int32), counts.indices.astype(np.int32)
    values = counts.data.astype(np.float32)
    assigned = np.random.default_rng(0).gamma(1, size=(counts.shape[1], TOPICS)).astype(np.float32)
    for _ in range(LDA_PASSES):
        topics = assigned / assigned.sum(axis=0)
        assigned = np.full_like(topics, LDA_BETA)
        kernels.topic_mixtures(starts, words, values, topics, assigned)
    return np.asarray(assigned / assigned.sum(axis=0))
