"""Reviews read once, for their labels, their aspects and their phrases."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from indexer.arrays import Array
from indexer.records import ASPECTS
from indexer.sentiment.aspects import label_aspects
from indexer.sentiment.clauses import batches
from indexer.sentiment.cues import cues_of
from indexer.sentiment.mdl import MdlModel, prior_model
from indexer.sentiment.model import SentimentModel


@dataclass(frozen=True, slots=True, eq=False)
class Opinions:
    """A row for each text."""

    labels: Array  # these two are as `SentimentModel.label` gives them
    bits: Array
    aspects: Array  # as `label_aspects` gives them


def read_opinions(model: SentimentModel, texts: Sequence[str]) -> Opinions:
    # The paper's tables weigh whole keywords, and cannot tell which clause is the praise.
    reader = model if isinstance(model, MdlModel) else prior_model(model.language)
    bits, aspects = np.zeros(len(texts)), np.zeros((len(texts), len(ASPECTS)), np.int8)
    for run in batches(texts):
        for rows, tables, encoding in reader.encode_by_language(texts[run]):
            cues, clauses = cues_of(tables.language), encoding.clauses
            terms = cues.terms_in(clauses, tables.item_margins[encoding.items])
            bits[run][rows] = tables.margins(encoding)
            aspects[run][rows] = label_aspects(terms, cues, clauses.weights, len(rows))
    labels, bits = (np.sign(bits).astype(np.int8), bits) if reader is model else model.label(texts)
    return Opinions(labels, bits, aspects)
