"""Reviews read once, for their labels, their aspects and their phrases."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from indexer.arrays import Array
from indexer.records import ASPECTS
from indexer.sentiment.aspects import label_aspects
from indexer.sentiment.cues import cues_of
from indexer.sentiment.mdl import MdlModel, prior_model
from indexer.sentiment.mentions import Mention, mentions_in
from indexer.sentiment.model import SentimentModel


@dataclass(frozen=True, slots=True, eq=False)
class Opinions:
    """A row for each text."""

    labels: Array  # these two are as `SentimentModel.label` gives them
    bits: Array
    aspects: Array  # as `label_aspects` gives them
    mentions: list[list[Mention]]


def read_opinions(
    model: SentimentModel, texts: Sequence[str], *, phrases: bool = False
) -> Opinions:
    """Mentions are looked for only if `phrases` is set."""
    # The paper's tables weigh whole keywords, and cannot tell which clause is the praise.
    reader = model if isinstance(model, MdlModel) else prior_model(model.language)
    bits, aspects = np.zeros(len(texts)), np.zeros((len(texts), len(ASPECTS)), np.int8)
    mentions: list[list[Mention]] = [[] for _ in texts]
    for rows, tables, encoding in reader.encodings(texts):
        cues, clauses = cues_of(tables.language), encoding.clauses
        terms = cues.terms_in(clauses, tables.item_margins[encoding.items])
        bits[rows] = tables.margins(encoding)
        aspects[rows] = label_aspects(terms, cues, clauses.weights, len(rows))
        for mention in mentions_in(terms, clauses, cues, rows) if phrases else ():
            mentions[mention.row].append(mention)
    labels, bits = (np.sign(bits).astype(np.int8), bits) if reader is model else model.label(texts)
    return Opinions(labels, bits, aspects, mentions)
