"""The folder that suggestions read: arrays that are mapped into memory, and small models.

Arrays have a row for each version of a place. An update appends rows and points slots at them.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from indexer.arrays import Array, checked, load_array, load_facts, record_checksum, writing
from indexer.suggestions.facts import Facts, key_of
from indexer.suggestions.trait_table import TraitTable
from indexer.suggestions.trips import Dictionary, read_dictionary
from indexer.suggestions.vectors.field import Field, Rows, TextModel
from indexer.suggestions.vectors.kernels import TOPICS, Floats, TermRows
from indexer.text.terms import stems_of

PART_NAME = "suggestions"
MAX_TERMS = 2**16  # term numbers are stored in two bytes
NO_ROW = -1
LEAST_OUTINGS_SHARE = 0.03

PAPER_FIELDS = ("orititle", "title", "content", "positive", "negative")
FIELDS = (*PAPER_FIELDS, "kind")
COLUMNS: dict[str, np.dtype[Any]] = {
    "starts": np.dtype("<i8"),
    "terms": np.dtype("<u2"),
    "counts": np.dtype("u1"),
    "norms": np.dtype("<f4"),
    "lsi": np.dtype("i1"),
    "lda": np.dtype("i1"),
}

Model = TypeVar("Model")


@dataclass(frozen=True, kw_only=True)
class Attractions:
    folder: Path
    language: str
    dictionary: Dictionary
    terms: Mapping[str, int]
    fields: Mapping[str, Field]
    traits: TraitTable
    facts: Facts
    row_of_slot: Rows  # NO_ROW for a slot whose place is gone

    @classmethod
    def load(cls, folder: Path) -> Self:
        meta = load_facts(folder / "meta.json")
        return cls(
            folder=folder,
            language=meta["language"],
            dictionary=meta["dictionary"],
            terms={term: number for number, term in enumerate(meta["terms"])},
            fields={name: _load_field(folder, name) for name in FIELDS},
            traits=TraitTable.load(folder),
            facts=load_array(folder, "facts"),
            row_of_slot=load_array(folder, "row_of_slot").copy(),
        )

    # A request reads these facts of every candidate, which is quicker from arrays of their own.

    @cached_property
    def appeal(self) -> Floats:
        return np.ascontiguousarray(self.facts["appeal"])

    @cached_property
    def is_errand(self) -> NDArray[np.bool_]:
        """None is in a directory of dentists, say, which has nothing else to offer."""
        is_errand = np.ascontiguousarray(self.facts["errand"])
        live = self.row_of_slot[self.row_of_slot != NO_ROW]
        live = live[self.is_offered[live]]
        is_directory = np.count_nonzero(~is_errand[live]) < LEAST_OUTINGS_SHARE * len(live)
        return np.zeros_like(is_errand) if is_directory else is_errand

    @cached_property
    def chains(self) -> NDArray[np.uint32]:
        return np.ascontiguousarray(self.facts["chain"])

    @cached_property
    def is_offered(self) -> NDArray[np.bool_]:
        return np.asarray(~(self.facts["closed"] | self.facts["poorly_rated"]))

    def slots_of(self, place_ids: Sequence[str]) -> NDArray[np.int32]:
        """Each id's slot, or -1 if there is no such place."""
        keys, slots = self._by_key
        wanted = np.fromiter(map(key_of, place_ids), np.uint64, len(place_ids))
        found = np.searchsorted(keys[:-1], wanted)
        return np.where(keys[found] == wanted, slots[found], np.int32(-1))

    def count(self, texts: Iterable[str]) -> Floats:
        """How often each known term stands in the texts."""
        counts = np.zeros(len(self.terms), np.float32)
        stems = stems_of("\n".join(texts), self.language)
        np.add.at(counts, [self.terms[stem] for stem in stems if stem in self.terms], 1)
        return counts

    @cached_property
    def trip_terms(self) -> dict[tuple[str, str], NDArray[np.int64]]:
        """The known terms that the context dictionary lists for each piece of a trip and value."""
        return {
            (piece, value): np.flatnonzero(self.count([words]))
            for piece, values in self.dictionary.items()
            for value, words in values.items()
        }

    @cached_property
    def operators_pieces(self) -> set[tuple[str, str]]:
        """The pieces of a trip, with their values, for which the operator gave words."""
        return {
            (piece, value)
            for piece, values in read_dictionary().items()
            for value, words in values.items()
            if self.dictionary[piece][value] != words
        }

    @cached_property
    def _by_key(self) -> tuple[NDArray[np.uint64], NDArray[np.int32]]:
        """Keys in order with their slots, and one more pair for ids that sort past the end."""
        slots = np.flatnonzero(self.row_of_slot != NO_ROW)
        keys = self.facts["key"][self.row_of_slot[slots]]
        order = np.argsort(keys)
        return np.append(keys[order], np.uint64(0)), np.append(slots[order], -1).astype(np.int32)


def append_columns(folder: Path, field: str, batches: Iterable[Mapping[str, Array]]) -> None:
    paths = {column: folder / f"{field}.{column}.bin" for column in COLUMNS}
    for batch in batches:
        for column, values in batch.items():
            with paths[column].open("ab") as file:
                file.write(np.ascontiguousarray(values, COLUMNS[column]).data)
    for path in paths.values():
        record_checksum(path)


def save_model(folder: Path, name: str, model: Any) -> None:
    """`model` is a dataclass of arrays."""
    with writing(folder / f"{name}.npz") as file:
        np.savez(file, allow_pickle=False, **asdict(model))


def load_model(folder: Path, name: str, kind: type[Model]) -> Model:
    with checked(folder / f"{name}.npz") as path, np.load(path) as arrays:
        return kind(**arrays)


def _load_field(folder: Path, name: str) -> Field:
    columns = {}
    for column, dtype in COLUMNS.items():
        with checked(folder / f"{name}.{column}.bin") as path:
            # An empty file cannot be mapped.
            values = np.frombuffer(np.memmap(path, mode="r") if path.stat().st_size else b"", dtype)
        shape = (-1, TOPICS) if column in ("lsi", "lda") else (-1,)
        columns[column] = values.reshape(shape)
    texts = TermRows(*map(columns.pop, TermRows._fields))
    return Field(load_model(folder, name, TextModel), texts, **columns)
