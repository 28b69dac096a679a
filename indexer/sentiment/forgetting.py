"""Taking the words of deleted reviews out of a trained model, with no new training."""

from collections.abc import Collection, Sequence
from itertools import chain
from typing import Any

import numpy as np

from indexer.sentiment.clauses import batches
from indexer.sentiment.mdl import MdlModel, prior_model
from indexer.sentiment.model import SentimentModel
from indexer.sentiment.paper import PaperModel


class LearntItems:
    """The words and phrases that a model has from its training texts, not from the lexicon."""

    def __init__(self, model: SentimentModel) -> None:
        self._model, self._contents = model, model.contents()
        self._items: Sequence[str] = self._contents["items"]
        self.all = set(self._items).difference(prior_model(model.language).codebook.items)

    def trained_on(self) -> set[str]:
        """Without the words that only an earlier release's lexicon had, which no text has used."""
        if not isinstance(self._model, MdlModel):
            return self.all
        is_used = np.sum(self._model.usages, axis=0)[: len(self._items)] > 0
        numbers = {*np.flatnonzero(is_used), *chain.from_iterable(self._contents["patterns"])}
        return self.all.intersection(self._items[number] for number in numbers)

    def found_in(self, texts: Sequence[str]) -> set[str]:
        numbers: set[int] = set()
        for run in batches(texts) if texts and self.all else ():
            numbers.update(np.unique(self._model.transactions(texts[run]).items).tolist())
        return self.all.intersection(self._items[number] for number in numbers - {-1})

    def model_without(self, items: Collection[str]) -> SentimentModel:
        """It lacks their patterns too. The default method labels every other text as before."""
        is_kept = np.array([each not in items for each in self._items])
        renumbered = np.cumsum(is_kept) - 1

        def reduced(table: dict[str, Any]) -> dict[str, Any]:
            patterns = [list(each) for each in (self._contents | table)["patterns"]]
            is_whole = [bool(is_kept[each].all()) for each in patterns]
            codes = np.concatenate([is_kept, np.array(is_whole, bool)])
            columns = {name: table[name][codes] for name in ("usages", "bits") if name in table}
            left = [renumbered[each].tolist() for each in patterns if is_kept[each].all()]
            return table | columns | {"patterns": left}

        tables = {name: reduced(table) for name, table in self._contents["tables"].items()}
        kept = [each for each in self._items if each not in items]
        contents = self._contents | {"items": kept, "tables": tables}
        if isinstance(self._model, PaperModel):
            return PaperModel.from_contents(contents)
        return MdlModel.from_contents(contents | {"patterns": tables["positive"]["patterns"]})
