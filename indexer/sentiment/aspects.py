"""Which aspects a text speaks of, and what the code tables make of the words about each."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from indexer.arrays import Array
from indexer.compiling import helper, kernel
from indexer.records import ASPECTS, Aspect, AspectLabel
from indexer.sentiment.clauses import CONTRAST, IS_NEGATED, JOINT, NEGATION, STOP
from indexer.sentiment.cues import (
    ANY_ASPECT,
    ARTICLE,
    ASPECT_COUNT,
    DEGREE,
    HINT,
    LINK,
    MIDDLING,
    NARRATION,
    PREPOSITION,
    QUALITY,
    TOPIC,
    VERDICT,
    WISHING,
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
FAINT_BITS, TOLD_BITS = 0.15, 0.8  # an aspect with less is neutral; the second is for "I had the"
MIXED_BITS, MIXED_SHARE = 2.0, 0.7  # the weaker side needs this much, and this share of the other
# How much a word counts for an aspect when it stands nearer to another one, or in a following
# sentence that names none: first beside opinions of the aspect's own, and then in place of them.
IN_ITS_CLAUSE, IN_ITS_SENTENCE, IN_THE_NEXT = (0.3, 0.6), (0.1, 0.3), (0.3, 0.6)
FAINT_WORDS = (0.5, 1.0)
# Distances are in words, and these lie between two words as so many more.
ACROSS_JOINT, ACROSS_CLAUSE, ACROSS_CONTRAST = 2, 8, 8
REACH = 18  # further off, as in "oily, but we had a good night", a word is only in its sentence
LISTED_TERMS = 2  # a clause this short is one of a list: "The food, staff and room were lovely"
# With no plain word, people mostly bring up food and rooms to praise them, and the rest to grumble.
_USUAL_BITS = np.array([0.25 if each in ("food", "atmosphere") else -0.1 for each in ASPECTS])
_FOOD = ASPECTS.index("food")
Span = tuple[int, int]  # a sentence's first term, and the one after its last
_FAR = 1 << 40
_PRAISE, _BLAME, _FAINT, _CLAUSE, _SENTENCE, _NEXT, _MIDDLING, _TOLD, _MENTIONS = range(9)


def label_aspects(terms: Terms, cues: Cues, clause_weights: Array, text_count: int) -> Array:
    """A row for each text and a column for each aspect, as positions in LABELS."""
    sums = np.zeros((text_count, ASPECT_COUNT, _MENTIONS + 1))
    _add_up(terms, cues.ratings, clause_weights, np.empty((4, len(terms.cues)), np.int64), sums)
    praise, blame, *_, middling, told, mentions = np.moveaxis(sums, 2, 0)
    weaker, stronger = np.minimum(praise, blame), np.maximum(praise, blame)
    shares = np.array([FAINT_WORDS, IN_ITS_CLAUSE, IN_ITS_SENTENCE, IN_THE_NEXT])
    beside, instead = np.moveaxis(sums[:, :, _FAINT:_MIDDLING] @ shares, 2, 0)
    bits = np.where(stronger > 0, praise - blame + beside, instead + _USUAL_BITS)
    is_only_told = (told > 0) & (stronger == 0) & (np.abs(bits) < TOLD_BITS)
    is_middling = (middling > 0) & (stronger < MILD_BITS)
    choices = {
        UNMENTIONED: mentions == 0,
        MIXED: weaker >= np.maximum(MIXED_BITS, MIXED_SHARE * stronger),
        NEUTRAL: (np.abs(bits) < FAINT_BITS) | is_only_told | is_middling,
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
        position += terms.tags[at] & (LINK | DEGREE | ARTICLE) == 0
        position += ACROSS_JOINT * (terms.flags[at] & JOINT > 0 or terms.tags[at] & PREPOSITION > 0)
        position += ACROSS_CONTRAST * (terms.flags[at] & CONTRAST > 0)
        position += ACROSS_CLAUSE * (at > start and terms.clauses[at] != terms.clauses[at - 1])
        positions[at], last = position, at if own[at] else last
        nearest[at], gaps[at] = last, position - positions[last] if last >= 0 else _FAR
    last = -1
    for at in range(end - 1, start - 1, -1):
        last = at if own[at] else last
        # At equal distances a word is about what follows, unless "is" ties it to what went before.
        is_tied_back = at > start and terms.tags[at - 1] & LINK > 0
        if last >= 0 and positions[last] - positions[at] + is_tied_back <= gaps[at]:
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


@helper
def _denies_a_fault(terms: Terms, ratings: Array, negation: int, end: int, aspect: int) -> bool:
    """A negation alone is a bad sign, but not in "never greasy"."""
    denied, at = 0.0, negation + 1
    while at < end and terms.clauses[at] == terms.clauses[negation]:
        if terms.flags[at] & IS_NEGATED:
            denied += rated_lean(terms, ratings, at, aspect)
        elif terms.flags[at] & (NEGATION | JOINT):
            break
        at += 1
    return denied >= FAINT_BITS


@helper
def _weigh_sentence(
    terms: Terms,
    ratings: Array,
    weights: Array,
    scratch: Array,
    span: Span,
    aspect: int,
    sums: Array,
) -> bool:
    """Put what a sentence says of an aspect in `sums`. Returns whether it judges that."""
    own, nearest, positions, bit = scratch[0], scratch[1], scratch[2], 1 << aspect
    start, end = span
    is_judged = is_beside = is_listed = is_wished = False
    for at in range(start, end):
        clause, tags = terms.clauses[at], terms.tags[at]
        if at == start or clause != terms.clauses[at - 1]:
            ahead, is_beside, is_wished = at, is_listed, False
            while ahead < end and terms.clauses[ahead] == clause:
                is_beside |= own[ahead] & bit > 0
                ahead += 1
            is_listed = (
                is_beside and ahead - at <= LISTED_TERMS and terms.tags[ahead - 1] & TOPIC > 0
            )
        is_wished |= tags & WISHING > 0
        sums[_TOLD] += is_beside and tags & NARRATION > 0
        is_far = abs(positions[at] - positions[nearest[at]]) >= REACH and not tags & bit
        if own[nearest[at]] & bit and is_far:
            sums[_CLAUSE] += terms.bits[at] * weights[clause]
        elif own[nearest[at]] & bit:
            bits = _bits_about(terms, ratings, at, aspect) * weights[clause]
            if terms.flags[at] & NEGATION and _denies_a_fault(terms, ratings, at, end, aspect):
                bits = 0.0
            if is_wished:  # "I wish the staff were friendlier" says that they are not.
                bits = -max(abs(bits), OPINION_BITS * (tags & WISHING > 0))
            is_judged |= tags & (QUALITY | VERDICT | MIDDLING) > 0
            sums[_MIDDLING] += tags & MIDDLING > 0
            if abs(bits) < OPINION_BITS * weights[clause]:
                sums[_FAINT] += bits / 2 if terms.flags[at] & STOP else bits
            else:
                sums[_PRAISE if bits > 0 else _BLAME] += abs(bits)
                is_judged |= bits > 0 or is_beside
        elif not own[at]:
            # In "food and service were great", the last word is for both.
            sums[_CLAUSE if is_beside else _SENTENCE] += terms.bits[at]
            is_judged |= is_beside and tags & VERDICT > 0
    return is_judged


@kernel
def _add_up(terms: Terms, ratings: Array, weights: Array, scratch: Array, sums: Array) -> None:
    said, last_text, open_aspects = np.empty(_MENTIONS + 1), -1, 0
    for sentence, text in enumerate(terms.sentence_texts):
        start, end = terms.sentence_starts[sentence], terms.sentence_starts[sentence + 1]
        spoken_of = _find_subjects(terms, start, end, scratch)
        # In "I had the soup. It was lovely", the second sentence goes on about the first.
        goes_on = open_aspects if text == last_text and not spoken_of else 0
        last_text, open_aspects = text, 0
        for aspect in range(ASPECT_COUNT):
            bit = 1 << aspect
            if goes_on & bit:
                sums[text, aspect, _NEXT] += terms.bits[start:end].sum()
            if not spoken_of & bit:
                continue
            said[:_MENTIONS], said[_MENTIONS] = 0, 1
            is_judged = _weigh_sentence(
                terms, ratings, weights, scratch, (start, end), aspect, said
            )
            # In "we waited an hour for our soup", nothing is said of the soup.
            if aspect != _FOOD or is_judged or spoken_of == bit:
                for column in range(len(said)):
                    sums[text, aspect, column] += said[column]
                open_aspects |= bit
