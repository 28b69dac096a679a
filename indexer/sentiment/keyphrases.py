"""RAKE's candidate phrases in the clauses that praise or complain, at the speed of labelling."""

from dataclasses import dataclass

import numpy as np

from indexer.arrays import Array
from indexer.compiling import kernel
from indexer.sentiment.clauses import (
    ASIDE,
    CONTRAST,
    FILLER,
    IN_ASIDE,
    IS_NEGATED,
    IS_PAIR,
    JOINT,
    NEGATION,
    STOP,
    VAGUE,
)
from indexer.sentiment.mdl import Encoding
from indexer.text.tokens import KEY_STEP, SYMBOL

MIN_CLAUSE_BITS = 1.5  # a clause with a smaller margin is neither praise nor complaint
MAX_TERMS, MAX_UNSPACED_CHARACTERS, MIN_CHARACTERS, MAX_CHARACTERS = 3, 8, 3, 32


@dataclass(frozen=True, slots=True, eq=False)
class Mentions:
    """A column for each time that a phrase is used."""

    keys: Array
    texts: Array
    sides: Array  # 1 in praise, -1 in a complaint
    begins: Array  # offsets in the joined text
    ends: Array
    terms: Array
    own_bits: Array  # how far the phrase itself leans to its side
    clause_bits: Array  # and how far its clause does, for each item of it


def find_mentions(encoding: Encoding, code_margins: Array, text_sides: Array) -> Mentions:
    """A text whose side is 1 gives only praise, -1 only complaints, and 0 both."""
    clauses, tokens = encoding.clauses, encoding.clauses.tokens
    bits, texts = encoding.covers.sums(code_margins), clauses.texts
    sides = np.sign(bits).astype(np.int64)
    sides[(np.abs(bits) < MIN_CLAUSE_BITS) | (sides == -text_sides[texts])] = 0
    sides[clauses.weights <= IN_ASIDE] = 0
    found, own_bits = np.empty((5, len(clauses.keys)), np.int64), np.empty(len(clauses.keys))
    count = _find(
        clauses.keys,
        clauses.flags,
        clauses.firsts,
        clauses.ends,
        clauses.starts,
        sides,
        encoding.items,
        code_margins,
        tokens.kinds,
        tokens.begins,
        tokens.ends,
        found,
        own_bits,
    )
    keys, clause, begins, ends, terms = found[:, :count]
    density = np.abs(bits[clause]) / (np.diff(clauses.starts)[clause] + 4)
    return Mentions(
        keys, texts[clause], sides[clause], begins, ends, terms, own_bits[:count], density
    )


@kernel
def _find(
    keys: Array,
    flags: Array,
    firsts: Array,
    ends: Array,
    starts: Array,
    sides: Array,
    items: Array,
    margins: Array,
    token_kinds: Array,
    token_begins: Array,
    token_ends: Array,
    found: Array,
    own_bits: Array,
) -> int:
    count = 0
    for clause in range(len(sides)):
        at, clause_end = starts[clause], starts[clause + 1]
        while sides[clause] and at < clause_end:
            # A run of content words. It reaches over stop words only just after a negation.
            first, last, key, terms, pairs, bits = at, at, 0, 0, 0, 0.0
            specific = False
            while at < clause_end:
                flag = flags[at]
                if flag & (JOINT | CONTRAST | ASIDE | FILLER) or token_kinds[firsts[at]] == SYMBOL:
                    break
                if flag & STOP and not (terms and flags[last] & NEGATION):
                    break
                if flag & NEGATION and terms:
                    at -= 1
                    break
                if not flag & STOP:
                    key, last = key * KEY_STEP + keys[at], at
                    pairs += (flag & IS_PAIR) > 0
                    terms += not flag & IS_PAIR
                    if items[at] >= 0 and (not flag & NEGATION or ends[at] > firsts[at] + 1):
                        bits += margins[items[at]]  # a bare "not" is no opinion
                    specific |= not flag & (VAGUE | NEGATION)
                at += 1
            at += 1
            # Quoted without its negation, a negated phrase would say the opposite.
            if (
                not specific
                or flags[first] & IS_NEGATED
                or bits * sides[clause] < -MIN_CLAUSE_BITS / 2
            ):
                continue
            begin, end = token_begins[firsts[first]], token_ends[ends[last] - 1]
            fits = terms <= MAX_TERMS and MIN_CHARACTERS <= end - begin <= MAX_CHARACTERS
            if fits or (pairs and end - begin <= MAX_UNSPACED_CHARACTERS):
                found[0, count], found[1, count], found[2, count] = key, clause, begin
                found[3, count], found[4, count] = end, min(terms, MAX_TERMS)
                own_bits[count] = bits * sides[clause]
                count += 1
    return count
