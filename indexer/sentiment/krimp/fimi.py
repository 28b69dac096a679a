"""FIMI files: a transaction on each line, its items whole numbers with spaces between."""

from pathlib import Path

import numpy as np

from indexer.arrays import Array, owners_of, starts_of
from indexer.errors import InputError
from indexer.sentiment.krimp.itemsets import Itemsets
from indexer.sources.formats.files import bounded_lines, check_exists, open_text

_SEPARATORS = str.maketrans(",;", "  ")


def read_fimi(path: Path) -> tuple[Itemsets, Array]:
    """The transactions with their items numbered from 0, and the file's number for each item."""
    check_exists(path)
    items: list[int] = []
    lengths = []
    with open_text(path) as stream:
        for number, line in enumerate(bounded_lines(stream, path), 1):
            words = line.translate(_SEPARATORS).split()
            if not words or words[0][0] in "#%@":
                continue
            for word in words:
                if not (word.isascii() and word.isdigit() and len(word) <= 18):
                    raise InputError(
                        f"{path}, line {number}: {word[:40]!r} is not an item; "
                        "a FIMI file has only whole numbers."
                    )
            items += map(int, words)
            lengths.append(len(words))
    if not lengths:
        raise InputError(f"{path} has no transactions.")
    names, numbered = np.unique(items, return_inverse=True)
    return Itemsets.gather(owners_of(starts_of(lengths)), numbered, len(lengths)), names
