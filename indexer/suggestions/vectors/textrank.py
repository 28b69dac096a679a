"""TextRank (Mihalcea and Tarau, 2004): the sentences that have most in common with the rest."""

import re

import numpy as np
from numpy.typing import NDArray

from indexer.compiling import float_kernel, kernel
from indexer.text.terms import TEXT_END, TermNumbers

DAMPING = 0.85
ITERATIONS = 20
SUMMARY_SENTENCES = 3
MAX_SENTENCES = 200  # the graph is quadratic, and a page says what it is near its top
MAX_SENTENCE_CHARS = 400

_BETWEEN_SENTENCES = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n")


def summarize(text: str, language: str = "english") -> str:
    """The best few sentences of `text`, in their own order."""
    distinct = dict.fromkeys(part.strip() for part in _BETWEEN_SENTENCES.split(text))
    sentences = [part[:MAX_SENTENCE_CHARS] for part in distinct if part][:MAX_SENTENCES]
    tokens = TermNumbers(language, limit=len(text)).tokens(sentences)
    sentence_of = np.cumsum(tokens == TEXT_END)[tokens >= 0]
    terms = tokens[tokens >= 0]
    kept = in_summary(terms, sentence_of, np.zeros_like(sentence_of))
    return " ".join(sentences[number] for number in np.unique(sentence_of[kept]))


def in_summary(
    terms: NDArray[np.int32], sentence_of: NDArray[np.int64], text_of: NDArray[np.int64]
) -> NDArray[np.bool_]:
    """Which terms of many texts lie in their text's summary. Sentences and texts ascend."""
    kept = np.zeros(len(terms), np.bool_)
    if len(terms):
        sentence_starts = np.flatnonzero(np.diff(sentence_of, prepend=-1, append=-1))
        first_sentences = np.flatnonzero(
            np.diff(text_of[sentence_starts[:-1]], prepend=-1, append=-1)
        )
        _mark_summaries(terms, sentence_starts, first_sentences, kept)
    return kept


@kernel
def _mark_summaries(
    terms: NDArray[np.int32],
    sentence_starts: NDArray[np.int64],
    first_sentences: NDArray[np.int64],
    kept: NDArray[np.bool_],
) -> None:
    last_seen = np.full(terms.max() + 1, -1, np.int64)
    for text in range(len(first_sentences) - 1):
        starts = sentence_starts[first_sentences[text] : first_sentences[text + 1] + 1]
        starts = starts[: MAX_SENTENCES + 1]
        scores = sentence_scores(terms, starts, last_seen)
        for _ in range(min(SUMMARY_SENTENCES, len(scores))):
            best = scores.argmax()
            kept[starts[best] : starts[best + 1]] = True
            scores[best] = -1


@float_kernel
def sentence_scores(
    terms: NDArray[np.int32], starts: NDArray[np.int64], last_seen: NDArray[np.int64]
) -> NDArray[np.float32]:
    """PageRank over sentences, joined by shared terms / (log of one length + log of the other).

    Lengths are counted from one, so that sentences of one term have a weight too. `last_seen`
    is scratch space: for each term, the latest position before `starts[0]` that held it, or -1.
    """
    count, first = len(starts) - 1, starts[0]
    edges = np.zeros((count, count), np.float32)
    earlier = np.empty(starts[-1] - first, np.int64)  # chains the sentences that share a term
    owner = np.empty(starts[-1] - first, np.int64)
    for sentence in range(count):
        for position in range(starts[sentence], starts[sentence + 1]):
            link = last_seen[terms[position]]
            if link >= starts[sentence]:
                continue
            earlier[position - first], owner[position - first] = link, sentence
            last_seen[terms[position]] = position
            while link >= first:
                edges[sentence, owner[link - first]] += 1
                link = earlier[link - first]
    log_lengths = np.log1p(starts[1:] - starts[:-1])
    for one in range(count):
        for other in range(one):
            edges[one, other] /= log_lengths[one] + log_lengths[other]
            edges[other, one] = edges[one, other]
    share = (DAMPING / np.maximum(edges.sum(axis=1), 1e-9)).astype(np.float32)
    scores, given = np.ones(count, np.float32), share.copy()
    for _ in range(ITERATIONS):
        for one in range(count):
            total = np.float32(1 - DAMPING)
            for other in range(count):
                total += edges[one, other] * given[other]
            scores[one], given[one] = total, total * share[one]
    return scores
