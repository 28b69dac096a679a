"""What people praise in a place and what they complain of: phrases, counts and a quotation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from indexer.arrays import Array, owners_of, starts_of
from indexer.records import Review
from indexer.sentiment.clauses import runs_of_size
from indexer.sentiment.keyphrases import MIN_CLAUSE_BITS, Mentions, find_mentions
from indexer.sentiment.mdl import MdlModel, prior_model
from indexer.sentiment.model import SentimentModel
from indexer.sentiment.training import MAX_CHARACTERS, class_of_stars

MAX_REASONS = 5  # of each side
MAX_LONE_REASONS = 2  # that rest on the same single review
MAX_REVIEWS = 1_000  # the newest of a place
MAX_QUOTATION_CHARACTERS = 140
_SHORTLIST = 2 * MAX_REASONS
_BREAK_IN_PHRASE = re.compile(r'["“”*/]| -|- |--')
# They lean a review one way, but name nothing about the place.
_HEDGES = frozenset({"not sure", "unsure", "had better", "oh well", "somewhere else", "elsewhere"})
_SENTENCE_END = re.compile(r"[.!?…]+(?=\s|$)|[\n\r。！？]")


@dataclass(frozen=True, slots=True)
class Reason:
    phrase: str
    count: int  # of reviews that use it in praise, or in complaint
    quotation: str


Reasons = tuple[list[Reason], list[Reason]]


def reasons_of_places(
    review_lists: Sequence[Sequence[Review]],
    label_lists: Sequence[Sequence[int] | Array],
    model: SentimentModel,
) -> list[Reasons]:
    """Each place's praise and complaints, the weightiest first. Many at once cost less."""
    # The paper's tables weigh whole keywords, and cannot tell which clause is the praise.
    reader = model if isinstance(model, MdlModel) else prior_model(model.language)
    read = [_to_read(*pair) for pair in zip(review_lists, label_lists, strict=True)]
    sizes = [sum(len(text) for text, _ in reviews) for reviews in read]
    return [reasons for run in runs_of_size(sizes) for reasons in _reasons(read[run], reader)]


def _to_read(reviews: Sequence[Review], labels: Sequence[int] | Array) -> list[tuple[str, int]]:
    """Texts, and the side of each: its stars' where it has any, or else its label's."""
    pairs = [pair for pair in zip(reviews, np.asarray(labels).tolist(), strict=True) if pair[1]]
    if len(pairs) > MAX_REVIEWS:
        pairs = sorted(pairs, key=lambda pair: pair[0].date or "")[-MAX_REVIEWS:]
    return [
        (
            review.text[:MAX_CHARACTERS],
            label if review.stars is None else class_of_stars(review.stars),
        )
        for review, label in pairs
    ]


def _reasons(places: Sequence[list[tuple[str, int]]], model: MdlModel) -> list[Reasons]:
    reasons: list[Reasons] = [([], []) for _ in places]
    if not any(places):
        return reasons
    texts, sides = zip(*(review for reviews in places for review in reviews), strict=True)
    encoding = model.encode(texts)
    mentions = find_mentions(encoding, model.code_margins, np.array(sides))
    lists = 2 * owners_of(starts_of(map(len, places)))[mentions.texts] + (mentions.sides < 0)
    best, counts = _shortlist(mentions, lists)

    joined, current = encoding.clauses.tokens.text, -1
    columns = (
        lists[best],
        counts,
        mentions.begins[best],
        mentions.ends[best],
        mentions.texts[best],
    )
    for number, count, begin, end, text in np.column_stack(columns).tolist():
        if number != current:
            current, chosen, said = number, reasons[number // 2][number % 2], set[str]()
            quoted: list[int] = []
        if len(chosen) == MAX_REASONS or _BREAK_IN_PHRASE.search(joined, begin, end):
            continue
        if count == 1 and quoted.count(text) >= MAX_LONE_REASONS:
            continue
        words = joined[begin:end].lower().split()
        if (phrase := " ".join(words)) in _HEDGES:
            continue
        if said.isdisjoint(words) and (quotation := _quotation(joined, begin, end)) not in said:
            said.update(words, [quotation])
            quoted.append(text)
            chosen.append(Reason(phrase, count, quotation))
    return reasons


def _shortlist(mentions: Mentions, lists: Array) -> tuple[Array, Array]:
    """For each list in turn, its best phrases: the clearest mention of each, and its count."""
    # Keys are random, so adding the place's number gives one number for each place and phrase.
    phrases = mentions.keys + lists // 2
    order = np.lexsort((mentions.sides, phrases))
    is_new = _changes(phrases[order]) | _changes(lists[order])
    starts, groups = np.flatnonzero(is_new), np.cumsum(is_new) - 1
    counts = np.bincount(groups, is_new | _changes(mentions.texts[order])).astype(np.int64)
    best = order[np.lexsort((-mentions.clause_bits[order], groups))[starts]]

    # A phrase that holds no opinion is a topic: it needs two reviews, and takes the larger side.
    is_opinion = mentions.own_bits[best] >= MIN_CLAUSE_BITS
    twins = np.flatnonzero(~_changes(phrases[best]))
    opposed = np.zeros(len(best), np.int64)
    opposed[twins], opposed[twins - 1] = counts[twins - 1], counts[twins]
    kept = np.flatnonzero((is_opinion | (counts > 1)) & (counts > opposed))
    # RAKE scores a phrase by its words' degrees, so longer phrases gain.
    weights = (counts - opposed / 2) * np.sqrt(mentions.terms[best]) * (1 + is_opinion / 2)
    weights += mentions.clause_bits[best].clip(max=1) / 4
    kept = kept[np.lexsort((mentions.begins[best[kept]], -weights[kept], lists[best[kept]]))]
    ranked = lists[best[kept]]
    kept = kept[np.arange(len(kept)) - np.searchsorted(ranked, ranked) < _SHORTLIST]
    return best[kept], counts[kept]


def _changes(values: Array) -> Array:
    changes = np.ones(len(values), bool)
    changes[1:] = values[1:] != values[:-1]
    return changes


def _quotation(text: str, begin: int, end: int) -> str:
    """The sentence around a phrase, cut at words if it is long."""
    room = MAX_QUOTATION_CHARACTERS - 2 - (end - begin)
    before = _SENTENCE_END.split(text[max(begin - room - 1, 0) : begin] + "_")[-1][:-1].lstrip()
    after = text[end : end + room + 1]
    if stop := _SENTENCE_END.search(after):
        after = after[: stop.end()]
    if len(before) > (keep := max(room // 2, room - len(after))):
        before = "…" + before[-keep:].split(" ", 1)[-1]
    if len(after) > (keep := room - len(before.removeprefix("…"))):
        after = after[:keep].rsplit(" ", 1)[0] + "…"
    return " ".join((before + text[begin:end] + after).split())
