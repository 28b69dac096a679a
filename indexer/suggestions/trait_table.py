"""Every place's traits, as rows of weights. Rare traits count for more, as rare words do."""

from array import array
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from indexer.arrays import load_array, load_facts, save_arrays, save_facts, starts_of
from indexer.suggestions.vectors.field import Field, Rows, TextModel
from indexer.suggestions.vectors.kernels import TOPICS, Floats, TermRows

MAX_TRAITS = 2**16  # Their numbers are stored in two bytes, and the commonest are kept.
RARE_BELOW_PLACES = 5  # Below this a trait grows no more telling.


@dataclass(frozen=True)
class TraitTable:
    names: list[str]
    field: Field
    holders: Rows  # the rows that have each trait, one trait after another
    first_holder: NDArray[np.int64]  # by trait

    @classmethod
    def load(cls, folder: Path) -> Self:
        rows = TermRows(*(load_array(folder, f"trait_{column}") for column in TermRows._fields))
        no_topics = np.zeros((0, TOPICS), np.float32)
        idf = load_array(folder, "trait_idf")
        model = TextModel(idf, np.zeros(0, np.int64), no_topics, no_topics)
        field = Field(model, rows, no_topics.astype(np.int8), no_topics.astype(np.int8))
        holders = (load_array(folder, f"trait_{name}") for name in ("holders", "first_holder"))
        return cls(load_facts(folder / "traits.json")["names"], field, *holders)

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names)}

    def of_row(self, row: int) -> dict[str, float]:
        """Its traits, with their parts of its unit vector."""
        starts, terms, counts, norms = self.field.texts
        own = slice(starts[row], starts[row + 1])
        parts = counts[own] * self.field.model.idf[terms[own]] / max(norms[row], 1e-12)
        return {self.names[n]: part for n, part in zip(terms[own], parts.tolist(), strict=True)}

    def best(self, values: Mapping[str, float]) -> Floats:
        """For every row, the highest value that any of its traits has, or else 0."""
        found = np.zeros(len(self.field.texts.norms), np.float32)
        for trait in sorted(values, key=values.__getitem__):
            found[self._holders(trait)] = values[trait]
        return found

    def having(self, traits: Iterable[str]) -> NDArray[np.bool_]:
        """For every row, whether it has any of them."""
        found = np.zeros(len(self.field.texts.norms), bool)
        for trait in traits:
            found[self._holders(trait)] = True
        return found

    def _holders(self, trait: str) -> Rows:
        starts, rows = self.first_holder, self.holders
        number = self.numbers.get(trait)
        return rows[:0] if number is None else rows[starts[number] : starts[number + 1]]


class TraitWriter:
    """Adds rows to those of `base`."""

    def __init__(self, base: TraitTable | None = None) -> None:
        self._numbers = dict(base.numbers) if base else {}
        self._lengths, self._traits, self._weights = array("i"), array("i"), array("B")
        if base:
            starts, terms, counts, _ = base.field.texts
            self._lengths.frombytes(np.diff(starts).astype(np.intc).tobytes())
            self._traits.frombytes(terms.astype(np.intc).tobytes())
            self._weights.frombytes(counts.tobytes())

    def add(self, traits: Mapping[str, int]) -> None:
        self._lengths.append(len(traits))
        numbers = self._numbers
        weights = {numbers.setdefault(name, len(numbers)): traits[name] for name in sorted(traits)}
        self._traits.extend(sorted(weights))
        self._weights.extend(weights[number] for number in sorted(weights))

    def write(self, folder: Path, used_rows: Rows) -> None:
        """Other rows are left empty, so that a deleted place leaves no category behind."""
        count, traits = len(self._lengths), np.asarray(self._traits)
        rows = np.repeat(np.arange(count), self._lengths)
        is_used = np.isin(rows, used_rows, kind="table")
        holders = np.bincount(traits[is_used], minlength=len(self._numbers))
        commonest = np.argsort(-holders, kind="stable")[:MAX_TRAITS]
        kept = np.sort(commonest[holders[commonest] > 0])
        is_kept = is_used & np.isin(traits, kept, kind="table")
        rows, terms = rows[is_kept], np.searchsorted(kept, traits[is_kept]).astype(np.uint16)
        counts = np.asarray(self._weights)[is_kept]
        idf = np.log1p(len(used_rows) / (holders[kept] + RARE_BELOW_PLACES)).astype(np.float32)
        names = list(self._numbers)
        save_facts(folder / "traits.json", {"names": [names[number] for number in kept]})
        save_arrays(
            folder,
            trait_starts=starts_of(np.bincount(rows, minlength=count)).astype(np.int64),
            trait_terms=terms,
            trait_counts=counts,
            trait_norms=np.sqrt(np.bincount(rows, (counts * idf[terms]) ** 2, count), dtype="f4"),
            trait_idf=idf,
            trait_holders=rows[np.argsort(terms, kind="stable")].astype(np.int32),
            trait_first_holder=starts_of(np.bincount(terms, minlength=len(kept))),
        )
