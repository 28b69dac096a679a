"""How a model that learns from the places takes part in a build."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from indexer.progress import Advance, unheard
from indexer.records import Findings, Place, Review


class Part(Protocol):
    """Is shown every place in slot order, closed ones too, and then writes its files.

    They come back, on any host, as `generation.folder(name)`.
    """

    @property
    def name(self) -> str: ...

    def add(
        self,
        slot: int,
        place: Place,
        reviews: Sequence[Review],
        labels: NDArray[np.int8],
        findings: Findings,
    ) -> None:
        """`labels` holds +1, -1 or 0 for each review."""

    def write(self, folder: Path, advance: Advance = unheard) -> None:
        """`folder` exists and is empty."""


class RevisablePart(Part, Protocol):
    """An update calls `resume`, `add` for each new or changed place in slot order, then `write`.

    A changed place keeps its slot unless it moved; new slots follow the last one with no gap.
    """

    def resume(self, folder: Path, vacated_slots: Sequence[int]) -> None:
        """Start from the files in `folder`, which stay untouched, less the vacated slots."""
