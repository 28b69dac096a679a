"""Texts to vectors, by the sentence model. Only making an Encoder loads its libraries."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

NETWORK_FILE, TOKENIZER_FILE = "model_quantized.onnx", "tokenizer.json"
DIMENSIONS = 384
TEXTS_AT_ONCE = 64

Vectors = NDArray[np.float32]


class Encoder:
    """It starts no thread, so it may be made before a fork, and threads may share it."""

    def __init__(self, folder: Path) -> None:
        # Otherwise onnxruntime reports its use to its maker. It reads this as it is imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._network = onnxruntime.InferenceSession(
            folder / NETWORK_FILE, options, providers=["CPUExecutionProvider"]
        )
        self._tokenizer = Tokenizer.from_file(folder / TOKENIZER_FILE).compile()

    def vectors(self, texts: Sequence[str]) -> Vectors:
        """A row of length 1 for each text, so that the product of two rows is their cosine."""
        tokens = [self._tokenizer.encode(text, padding=None).ids for text in texts]
        lengths = np.array([len(each) for each in tokens])
        vectors = np.empty((len(texts), DIMENSIONS), np.float32)
        # Texts of one length go together, and so need no padding.
        for length in set(lengths.tolist()):
            rows = np.flatnonzero(lengths == length)
            for start in range(0, len(rows), TEXTS_AT_ONCE):
                some = rows[start : start + TEXTS_AT_ONCE]
                vectors[some] = self._mean_states(np.array([tokens[row] for row in some], np.int64))
        return unit(vectors)

    def knows(self, word: str) -> bool:
        """Whether it is one of the model's own words, of which it has about 20,000."""
        return self._tokenizer.token_to_id(word) is not None

    def _mean_states(self, ids: NDArray[np.int64]) -> Vectors:
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        return np.asarray(self._network.run(None, inputs)[0].mean(axis=1))


def unit(vectors: NDArray[np.floating] | NDArray[np.int8]) -> Vectors:
    floats = np.asarray(vectors, np.float32)
    return np.asarray(floats / np.linalg.norm(floats, axis=-1, keepdims=True))


def packed(vectors: Vectors) -> NDArray[np.int8]:
    """A quarter of the size. `unit` gives them back, with cosines within 0.005."""
    return np.asarray(np.rint(127 * vectors / np.abs(vectors).max(axis=1, keepdims=True)), np.int8)
