"""What people go to each kind of place for, as vectors that a need is compared with."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from indexer.arrays import (
    Array,
    load_array,
    load_facts,
    owners_of,
    save_arrays,
    save_facts,
    starts_of,
)
from indexer.kinds.presets import Kind
from indexer.kinds.words import label
from indexer.meaning.cosines import cosines
from indexer.meaning.encoder import Encoder, Vectors, packed
from indexer.text.word_lists import sections_of

# One purpose may only look like the need, as "pinball" does "a pint". So the next has a say too.
NEXT_PURPOSE_SHARE = 0.3


@dataclass(frozen=True, eq=False)
class Purposes:
    kinds: list[Kind]
    starts: Array  # by kind: its first row of `vectors`. Each has a label and a purpose at least.
    vectors: NDArray[np.int8]

    @classmethod
    def embedded(cls, encoder: Encoder) -> Self:
        listed = listed_purposes()
        vectors = encoder.vectors([each for phrases in listed.values() for each in phrases])
        return cls(list(listed), starts_of(map(len, listed.values())), packed(vectors))

    @classmethod
    def load(cls, folder: Path) -> Self:
        kinds = load_facts(folder / "kinds.json")["kinds"]
        return cls(kinds, load_array(folder, "starts"), load_array(folder, "purposes"))

    def save(self, folder: Path) -> None:
        save_facts(folder / "kinds.json", {"kinds": self.kinds})
        save_arrays(folder, starts=self.starts, purposes=self.vectors)

    def likeness(self, need: Vectors) -> NDArray[np.float32]:
        """For each kind, a cosine of the need with what the kind is for."""
        near = cosines(self.vectors, need)
        # Cosines differ by 2 at most, so this orders them within each kind.
        in_order = near[np.argsort(4.0 * owners_of(self.starts) - near)]
        closest, next_closest = in_order[self.starts[:-1]], in_order[self.starts[:-1] + 1]
        return np.asarray(closest + NEXT_PURPOSE_SHARE * (next_closest - closest))


def listed_purposes() -> dict[Kind, list[str]]:
    listed: dict[Kind, list[str]] = {}
    for heading, phrases in sections_of("meaning/data/purposes.txt").items():
        for kind in heading.split():
            listed.setdefault(kind, [label(kind)]).extend(phrases)
    return listed
