import numpy as np
import pytest

from indexer.meaning.cosines import cosines
from indexer.meaning.encoder import DIMENSIONS, packed, unit


@pytest.mark.parametrize("count", [0, 1, 300])
def test_packed_rows_give_the_cosines_of_their_vectors(count):
    need, *others = unit(np.random.default_rng(count).normal(size=(count + 1, DIMENSIONS)))
    vectors = np.reshape(others, (count, DIMENSIONS))

    assert cosines(packed(vectors), need) == pytest.approx(vectors @ need, abs=0.005)
