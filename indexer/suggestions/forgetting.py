"""Clearing what deleted and replaced places leave in the text fields, whose rows only grow."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from indexer.arrays import owners_of, record_checksum
from indexer.suggestions.store import COLUMNS, FIELDS, NO_ROW
from indexer.suggestions.vectors.field import Rows


def clear_unused_rows(folder: Path, row_of_slot: Rows, terms: Sequence[str]) -> list[str]:
    """Blank the rows that no slot points to. Returns the terms, less those that no other row has.

    Every term keeps its number, so a lost one leaves a stand-in that no text can match.
    """
    is_said = np.zeros(len(terms), np.bool_)
    for field in FIELDS:
        paths = {column: folder / f"{field}.{column}.bin" for column in COLUMNS}
        starts = np.fromfile(paths["starts"], COLUMNS["starts"])
        is_used = np.zeros(len(starts) - 1, np.bool_)
        is_used[row_of_slot[row_of_slot != NO_ROW]] = True
        is_kept = is_used[owners_of(starts)]
        for column in ("terms", "counts"):
            cells = np.fromfile(paths[column], COLUMNS[column])
            if column == "terms":
                is_said[cells[is_kept]] = True
            if cells[~is_kept].any():
                paths[column].write_bytes((cells * is_kept).data)
                record_checksum(paths[column])
    return [term if is_said[number] else f" {number}" for number, term in enumerate(terms)]
