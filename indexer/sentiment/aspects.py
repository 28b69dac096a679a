"""Which aspects a text speaks of, and what the code tables make of the words about each."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from indexer.arrays import Array
from indexer.compiling import helper, kernel
from indexer.records import ASPECTS, Aspect, AspectLabel
from indexer.sentiment.clauses import CONTRAST, IS_NEGATED, JOINT, STOP
from indexer.sentiment.cues import (
    ANY_ASPECT,
    ASPECT_COUNT,
    HINT,
    MIDDLING,
    QUALITY,
    TOPIC,
    VERDICT,
    Cues,
    Terms,
)
from indexer.sentiment.prior import NEGATED_PRAISE

UNMENTIONED, POSITIVE, NEGATIVE, NEUTRAL, MIXED = range(5)
LABELS: tuple[AspectLabel | Literal[""], ...] = ("", "positive", "negative", "neutral", "mixed")
SIGNS = (0, 1, -1, 0, 0)  # by label

OPINION_BITS = 1.0  # a word with less only tips the balance
OVERRULING_BITS = 1.2  # as those of "not too salty" overrule the rating of "salty"
IMPLYING = 2  # how much a quality counts that can only be of this aspect
MILD_BITS = 1.2  # "okay" is neutral unless a word with more than this goes with it
FAINT_BITS = 0.25  # an aspect with less is neutral
MIXED_BITS, MIXED_SHARE = 2.0, 0.65  # the weaker side needs this much, and this share of the other
# How much a word counts for an aspect when it stands nearer to another one.
IN_ITS_CLAUSE, IN_ITS_SENTENCE = 0.3, 0.1
# Distances are in words, and these lie between two words as so many more.
ACROSS_JOINT, ACROSS_CLAUSE, ACROSS_CONTRAST = 2, 8, 8
# With no plain word, people mostly bring up food and rooms to praise them, and the rest to grumble.
_USUAL_BITS = np.array([0.2 if each in ("food", "atmosphere") else -0.2 for each in ASPECTS])
_FOOD = ASPECTS.index("food")
_FAR = 1 << 40
_PRAISE, _BLAME, _REST, _MIDDLING, _MENTIONS = range(5)


def label_aspects(terms: Terms, cues: Cues, clause_weights: Array, text_count: int) -> Array:
    """A row for each text and a column for each aspect, as positions in LABELS."""
    sums = np.zeros((text_count, ASPECT_COUNT, _MENTIONS + 1))
    _add_up(terms, cues.ratings, clause_weights, np.empty((4, len(terms.cues)), np.int64), sums)
    praise, blame, rest, middling, mentions = np.moveaxis(sums, 2, 0)
    weaker, stronger = np.minimum(praise, blame), np.maximum(praise, blame)
    bits = praise - blame + np.where(stronger > 0, rest / 2, rest + _USUAL_BITS)
    choices = {
        UNMENTIONED: mentions == 0,
        MIXED: weaker >= np.maximum(MIXED_BITS, MIXED_SHARE * stronger),
        NEUTRAL: (np.abs(bits) < FAINT_BITS) | ((middling > 0) & (stronger < MILD_BITS)),
        POSITIVE: bits > 0,
    }
    return np.select(list(choices.values()), list(choices), NEGATIVE).astype(np.int8)


def named(labels: Sequence[int]) -> dict[Aspect, AspectLabel]:
    """One row of `label_aspects`, without the aspects that it does not mention."""
    return {aspect: name for aspect, n in zip(ASPECTS, labels, strict=True) if (name := LABELS[n])}


@helper
def _find_subjects(terms: Terms, start: int, end: int, scratch: Array) -> int:
    """Note each word's own aspects, and the nearest word with any. Returns all of them."""
    own, nearest, positions, gaps = scratch[0], scratch[1], scratch[2], scratch[3]
    outright = hinted = position = 0
    for at in range(start, end):
        if terms.tags[at] & HINT:
            hinted |= terms.tags[at] & ANY_ASPECT
        else:
            outright |= terms.tags[at] & ANY_ASPECT
    if not outright | hinted:
        return 0
    last = -1
    for at in range(start, end):
        own[at] = 0 if outright and terms.tags[at] & HINT else terms.tags[at] & ANY_ASPECT
        position += 1 + ACROSS_JOINT * (terms.flags[at] & JOINT > 0)
        position += ACROSS_CONTRAST * (terms.flags[at] & CONTRAST > 0)
        position += ACROSS_CLAUSE * (at > start and terms.clauses[at] != terms.clauses[at - 1])
        positions[at], last = position, at if own[at] else last
        nearest[at], gaps[at] = last, position - positions[last] if last >= 0 else _FAR
    last = -1
    for at in range(end - 1, start - 1, -1):
        last = at if own[at] else last
        if last >= 0 and positions[last] - positions[at] <= gaps[at]:
            nearest[at] = last
    return int(outright or hinted)


@helper
def rated_lean(terms: Terms, ratings: Array, at: int, aspect: int) -> float:
    """A term's bits where it describes an aspect: "high" is a fault only in a price."""
    rating, lean = ratings[terms.cues[at], aspect], terms.leans[at]
    rating *= NEGATED_PRAISE if terms.flags[at] & IS_NEGATED else 1
    is_overruled = abs(lean) > abs(rating) or lean * np.sign(rating) < -OVERRULING_BITS
    return float(lean if is_overruled or not rating else rating)


@helper
def _bits_about(terms: Terms, ratings: Array, at: int, aspect: int) -> float:
    lean, tags = rated_lean(terms, ratings, at, aspect), terms.tags[at]
    bits = terms.bits[at] if lean == terms.leans[at] else lean
    if tags & TOPIC and abs(bits) < OPINION_BITS:
        return 0.0
    # "Pricey" is about the value for certain, and "worth it" only perhaps.
    return float(bits * IMPLYING if tags & QUALITY and tags >> aspect & 1 else bits)


@kernel
def _add_up(terms: Terms, ratings: Array, weights: Array, scratch: Array, sums: Array) -> None:
    own, nearest = scratch[0], scratch[1]
    for sentence in range(len(terms.sentence_texts)):
        start, end = terms.sentence_starts[sentence], terms.sentence_starts[sentence + 1]
        spoken_of = _find_subjects(terms, start, end, scratch)
        for aspect in range(ASPECT_COUNT):
            bit = 1 << aspect
            if not spoken_of & bit:
                continue
            praise = blame = rest = middling = 0.0
            is_judged, clause_with_it = False, -1
            for at in range(start, end):
                if at == start or terms.clauses[at] != terms.clauses[at - 1]:
                    ahead = at
                    while ahead < end and terms.clauses[ahead] == terms.clauses[at]:
                        clause_with_it = terms.clauses[at] if own[ahead] & bit else clause_with_it
                        ahead += 1
                is_beside = clause_with_it == terms.clauses[at]
                describes = terms.tags[at] & (QUALITY | VERDICT) > 0
                if own[nearest[at]] & bit:
                    bits = _bits_about(terms, ratings, at, aspect) * weights[terms.clauses[at]]
                    is_judged |= describes or terms.tags[at] & MIDDLING > 0
                    middling += terms.tags[at] & MIDDLING > 0
                    if abs(bits) < OPINION_BITS * weights[terms.clauses[at]]:
                        rest += bits / 2 if terms.flags[at] & STOP else bits
                    else:
                        praise, blame = praise + max(bits, 0), blame + max(-bits, 0)
                        is_judged |= bits > 0 or is_beside
                elif not own[at]:
                    # In "food and service were great", the last word is for both.
                    rest += terms.bits[at] * (IN_ITS_CLAUSE if is_beside else IN_ITS_SENTENCE)
                    is_judged |= is_beside and terms.tags[at] & VERDICT > 0
            # In "we waited an hour for our soup", nothing is said of the soup.
            if aspect != _FOOD or is_judged or spoken_of == bit:
                total = sums[terms.sentence_texts[sentence], aspect]
                total[_PRAISE] += praise
                total[_BLAME] += blame
                total[_REST] += rest
                total[_MIDDLING] += middling
                total[_MENTIONS] += 1
