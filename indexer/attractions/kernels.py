"""Loops over rows of term counts. Each is wrapped, and explained, in vectors.py or topics.py."""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Integers = NDArray[np.integer[Any]]

TOPICS = 20
LDA_ALPHA = 0.1
LDA_STEPS = 8


@njit(cache=True, nogil=True, fastmath=True)
def sparse_products(
    starts: Integers, terms: Integers, counts: Integers, norms: Floats, rows: Integers, by: Floats
) -> Floats:
    products = np.zeros(len(rows), np.float32)
    for number, row in enumerate(rows):
        total = np.float32(0)
        for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            total += counts[entry] * by[terms[entry]]
        if total != 0:
            products[number] = total / norms[row]
    return products


@njit(cache=True, nogil=True, fastmath=True)
def dense_products(vectors: Integers, rows: Integers, by: Floats) -> Floats:
    products = np.empty(len(rows), np.float32)
    for number, row in enumerate(rows):
        total = np.float32(0)
        for column in range(len(by)):
            total += vectors[row, column] * by[column]
        products[number] = total
    return products


@njit(cache=True, nogil=True)
def add_rows(
    starts: Integers,
    terms: Integers,
    counts: Integers,
    rows: Integers,
    weights: Floats,
    total: Floats,
) -> None:
    for number, row in enumerate(rows):
        for entry in range(starts[row], starts[row + 1]):
            total[terms[entry]] += weights[number] * counts[entry]


@njit(cache=True, nogil=True, fastmath=True)
def pair_cosines(
    starts: Integers,
    terms: Integers,
    counts: Integers,
    norms: Floats,
    idf: Floats,
    rows: Integers,
    others: Integers,
) -> Floats:
    cosines = np.zeros((len(rows), len(others)), np.float32)
    scratch = np.zeros(len(idf), np.float32)
    for number, row in enumerate(rows):
        cosines[number] = row_cosines(starts, terms, counts, norms, idf, row, others, scratch)
    return cosines


@njit(cache=True, nogil=True)
def row_cosines(
    starts: Integers,
    terms: Integers,
    counts: Integers,
    norms: Floats,
    idf: Floats,
    row: int,
    others: Integers,
    zeros: Floats,
) -> Floats:
    """`zeros` has one for each term, and is left as it was found."""
    for entry in range(starts[row], starts[row + 1]):
        zeros[terms[entry]] = counts[entry] * idf[terms[entry]] ** 2 / norms[row]
    cosines: Floats = sparse_products(starts, terms, counts, norms, others, zeros)
    for entry in range(starts[row], starts[row + 1]):
        zeros[terms[entry]] = 0
    return cosines


@njit(cache=True, nogil=True, fastmath=True)
def topic_mixtures(
    starts: Integers, words: Integers, counts: Floats, topics: Floats, assigned: Floats
) -> Floats:
    """`assigned`, unless it is empty, gains the expected count of each word in each topic."""
    mixtures = np.zeros((len(starts) - 1, TOPICS), np.float32)
    mixture, expected = np.empty(TOPICS, np.float32), np.empty(TOPICS, np.float32)
    for row in range(len(starts) - 1):
        if starts[row] == starts[row + 1]:
            continue
        mixture[:] = 1
        for step in range(LDA_STEPS):
            expected[:] = 0
            for entry in range(starts[row], starts[row + 1]):
                word, total = np.uint64(words[entry]), np.float32(1e-30)
                for topic in range(len(mixture)):
                    total += mixture[topic] * topics[word, topic]
                share = counts[entry] / total
                for topic in range(len(mixture)):
                    expected[topic] += share * topics[word, topic]
                if len(assigned) and step == LDA_STEPS - 1:
                    for topic in range(len(mixture)):
                        assigned[word, topic] += share * mixture[topic] * topics[word, topic]
            for topic in range(len(mixture)):
                mixture[topic] = np.float32(LDA_ALPHA) + mixture[topic] * expected[topic]
        for topic in range(len(mixture)):
            mixtures[row, topic] = mixture[topic]
    return mixtures
