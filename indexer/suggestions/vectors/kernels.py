"""Loops over rows of term counts. Each is wrapped, and explained, in field.py."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from indexer.compiling import float_kernel, kernel

Floats = NDArray[np.float32]
Integers = NDArray[np.integer[Any]]

TOPICS = 20
LDA_ALPHA = 0.1
LDA_STEPS = 8


class TermRows(NamedTuple):
    """Compressed rows of term counts."""

    starts: NDArray[np.int64]
    terms: NDArray[np.uint16]
    counts: NDArray[np.uint8]
    norms: Floats  # the length of each row's tf-idf vector


@float_kernel
def sparse_products(texts: TermRows, rows: Integers, by: Floats) -> Floats:
    starts, terms, counts, norms = texts
    products = np.zeros(len(rows), np.float32)
    for number, row in enumerate(rows):
        total = np.float32(0)
        for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            total += counts[entry] * by[terms[entry]]
        if total != 0:
            products[number] = total / norms[row]
    return products


@float_kernel
def dense_products(vectors: Integers, rows: Integers, by: Floats) -> Floats:
    products = np.empty(len(rows), np.float32)
    for number, row in enumerate(rows):
        total = np.float32(0)
        for column in range(len(by)):
            total += vectors[row, column] * by[column]
        products[number] = total
    return products


@kernel
def add_rows(texts: TermRows, rows: Integers, weights: Floats, total: Floats) -> None:
    for number, row in enumerate(rows):
        for entry in range(texts.starts[row], texts.starts[row + 1]):
            total[texts.terms[entry]] += weights[number] * texts.counts[entry]


@float_kernel
def pair_cosines(texts: TermRows, idf: Floats, rows: Integers, others: Integers) -> Floats:
    cosines = np.zeros((len(rows), len(others)), np.float32)
    scratch = np.zeros(len(idf), np.float32)
    for number, row in enumerate(rows):
        cosines[number] = row_cosines(texts, idf, row, others, scratch)
    return cosines


@kernel
def row_cosines(texts: TermRows, idf: Floats, row: int, others: Integers, zeros: Floats) -> Floats:
    """`zeros` has one for each term, and is left as it was found."""
    starts, terms, counts, norms = texts
    for entry in range(starts[row], starts[row + 1]):
        zeros[terms[entry]] = counts[entry] * idf[terms[entry]] ** 2 / norms[row]
    cosines: Floats = sparse_products(texts, others, zeros)
    for entry in range(starts[row], starts[row + 1]):
        zeros[terms[entry]] = 0
    return cosines


@float_kernel
def topic_mixtures(starts: Integers, words: Integers, counts: Floats, topics: Floats) -> Floats:
    mixtures = np.zeros((len(starts) - 1, TOPICS), np.float32)
    longest = np.diff(starts).max() if len(mixtures) else 0
    # A text's words lie along the rows, which makes the inner loops long enough to vectorise.
    chances, shares = np.empty((TOPICS, longest), np.float32), np.empty(longest, np.float32)
    for row in range(len(mixtures)):
        first, size = np.uint64(starts[row]), np.uint64(starts[row + 1] - starts[row])
        if size == 0:
            continue
        for word in range(size):
            for topic in range(TOPICS):
                chances[topic, word] = topics[words[first + word], topic]
        mixtures[row] = 1
        for _ in range(LDA_STEPS):
            for word in range(size):
                total = np.float32(1e-30)
                for topic in range(TOPICS):
                    total += mixtures[row, topic] * chances[topic, word]
                shares[word] = counts[first + word] / total
            for topic in range(TOPICS):
                weight, total = mixtures[row, topic], np.float32(0)
                for word in range(size):
                    total += shares[word] * chances[topic, word]
                mixtures[row, topic] = LDA_ALPHA + weight * total
    return mixtures
