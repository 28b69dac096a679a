"""From a stream of places to stored text fields, in two passes and bounded memory."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, load_npz, save_npz, vstack

from indexer.arrays import Array
from indexer.progress import Advance, counted
from indexer.suggestions import store
from indexer.suggestions.store import FIELDS, MAX_TERMS, PAPER_FIELDS, Attractions
from indexer.suggestions.vectors.field import TextModel
from indexer.suggestions.vectors.texts import Texts, count_terms
from indexer.suggestions.vectors.topics import encode, fit_text_model, inverse_frequencies
from indexer.text.terms import TermNumbers

BATCH_PLACES = 2_000
MAX_SEEN_TERMS = 1_000_000
MAX_BUILT_TERMS = 60_000  # the commonest are kept, and the rest of MAX_TERMS is left to updates
MAX_TOPIC_SAMPLE = 4_000


class FieldWriter:
    """Counts terms as places come. At the end it fits the models, or takes those of `base`."""

    def __init__(self, language: str, scratch: Path | None, base: Attractions | None) -> None:
        self._base, self._scratch = base, scratch
        self._vocabulary = TermNumbers(
            language, list(base.terms) if base else (), limit=MAX_TERMS if base else MAX_SEEN_TERMS
        )
        self._waiting: list[Texts] = []
        self._spool: tempfile.TemporaryDirectory[str] | None = None
        self._batches = 0
        self._holders = {name: np.zeros(0, np.int64) for name in FIELDS}
        self._documents = dict.fromkeys(FIELDS, 0)

    def add(self, texts: Texts) -> None:
        if len(self._waiting) == BATCH_PLACES:
            self._count_waiting()
        self._waiting.append(texts)

    def write(self, folder: Path, advance: Advance) -> list[str]:
        """Append to the fields' columns in `folder`. Returns the terms, in order of number."""
        self._count_waiting()
        terms = list(self._vocabulary.numbers)
        kept = np.arange(len(terms))
        if not self._base:
            commonest = np.argsort(-sum(self._holders.values()), kind="stable")
            kept = np.sort(commonest[:MAX_BUILT_TERMS])
        for name in FIELDS:
            model = self._model(name, kept)
            store.save_model(folder, name, model)
            store.append_columns(folder, name, counted(self._columns(name, kept, model), advance))
        if self._spool:
            self._spool.cleanup()
        return [terms[number] for number in kept]

    def _count_waiting(self) -> None:
        for name, counts in count_terms(self._waiting, self._vocabulary).items():
            holders = np.bincount(counts.indices, minlength=counts.shape[1])
            holders[: len(self._holders[name])] += self._holders[name]
            self._holders[name] = holders
            self._documents[name] += int(np.count_nonzero(np.diff(counts.indptr)))
            save_npz(self._spooled(name, self._batches), counts.astype(np.uint8), compressed=False)
        self._waiting, self._batches = [], self._batches + 1

    def _spooled(self, name: str, batch: int) -> Path:
        self._spool = self._spool or tempfile.TemporaryDirectory(dir=self._scratch)
        return Path(self._spool.name, f"{name}.{batch}.npz")

    def _counts(self, name: str, kept: Array) -> Iterator[csr_array]:
        for batch in range(self._batches):
            counts = load_npz(self._spooled(name, batch))
            counts.resize((counts.shape[0], len(self._vocabulary.numbers)))
            yield counts[:, kept].astype(np.float32)

    def _columns(self, name: str, kept: Array, model: TextModel) -> Iterator[dict[str, Array]]:
        written = int(self._base.fields[name].texts.starts[-1]) if self._base else 0
        if not self._base:
            yield {"starts": np.zeros(1)}
        for counts in self._counts(name, kept):
            starts = written + counts.indptr[1:].astype(np.int64)
            columns = {"starts": starts, "terms": counts.indices, "counts": counts.data}
            yield columns | encode(model, counts)
            written += counts.nnz

    def _model(self, name: str, kept: Array) -> TextModel:
        if self._base:
            model = self._base.fields[name].model
            new = np.full(len(kept) - len(model.idf), model.idf.max(initial=1), np.float32)
            return replace(model, idf=np.concatenate([model.idf, new]))
        idf = inverse_frequencies(self._holders[name][kept], self._documents[name])
        if name not in PAPER_FIELDS:
            return fit_text_model(idf, csr_array((0, len(kept))))
        step = self._documents[name] // MAX_TOPIC_SAMPLE + 1
        sample = [
            counts[np.flatnonzero(np.diff(counts.indptr))[::step]]
            for counts in self._counts(name, kept)
        ]
        return fit_text_model(idf, vstack(sample, format="csr"))
