"""Compares a vector with many packed ones, on one core.

numpy would hand this to BLAS, whose threads spin for milliseconds after each call.
"""

import numpy as np
from numpy.typing import NDArray

from indexer.arrays import Array, frozen
from indexer.compiling import float_kernel
from indexer.meaning.encoder import Vectors


def cosines(packed_rows: NDArray[np.int8], vector: Vectors) -> Vectors:
    """Of each row with `vector`, whose length is 1."""
    return _cosines(frozen(packed_rows, np.int8), vector)


@float_kernel
def _cosines(rows: Array, vector: Array) -> Array:
    found = np.empty(len(rows), np.float32)
    for row in range(len(rows)):
        product = squares = np.float32(0)
        for column in range(len(vector)):
            value = np.float32(rows[row, column])
            product += value * vector[column]
            squares += value * value
        found[row] = product / np.sqrt(squares)
    return found
