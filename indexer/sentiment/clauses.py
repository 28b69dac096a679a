"""Reviews to transactions: a clause each, whose items are its terms.

A term is a word, or a phrase that the lexicon lists. After a negation it is another item.
In scripts without spaces, each character and each adjacent pair is a term.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from indexer.arrays import Array, owners_of, starts_of
from indexer.compiling import kernel
from indexer.sentiment.key_table import find, key_table
from indexer.sentiment.lexicon import NEGATED, ROLES
from indexer.text.tokens import (
    FULL_STOP,
    KEY_STEP,
    PAUSE,
    UNSPACED,
    WORD,
    Tokens,
    keys_of,
    tokenize,
)

# An item's flags: its term's roles, in the order of ROLES, and then how it stands in the text.
STOP, NEGATION, CONTRAST, ASIDE, JOINT, VAGUE, FILLER = (1 << bit for bit in range(len(ROLES)))
TERM, PREFIX, IS_NEGATED, IS_PAIR = (1 << bit for bit in range(len(ROLES), len(ROLES) + 4))
NEGATION_REACH = 3  # content words
BEFORE_CONTRAST, AFTER_CONTRAST, IN_ASIDE = 0.5, 1.5, 0.5  # a clause's weight; otherwise 1
MAX_CLAUSE_ITEMS = 64  # text with no punctuation is cut, so that covering it stays cheap
_NEGATED_KEY = 0x5851F42D4C957F2D
_BATCH_CHARACTERS = 200_000  # small enough for the arrays of a batch to stay in the CPU's cache


@dataclass(frozen=True, slots=True, eq=False)
class Clauses:
    tokens: Tokens
    keys: Array  # by item
    flags: Array
    firsts: Array  # an item's tokens are firsts[i] up to ends[i]
    ends: Array
    starts: Array  # by clause: its first item
    weights: Array
    text_starts: Array  # by text: its first clause

    @property
    def texts(self) -> Array:
        """The text of each clause."""
        return owners_of(self.text_starts)

    def count_by_text(self, chosen_items: Array) -> Array:
        return np.diff(starts_of(chosen_items)[self.starts[self.text_starts]])

    def name(self, item: int) -> str:
        spelling = self.tokens.spell(self.firsts[item], self.ends[item])
        return NEGATED + spelling if self.flags[item] & IS_NEGATED else spelling


def item_keys(names: Sequence[str]) -> Array:
    negated = np.array([name.startswith(NEGATED) for name in names], bool)
    return np.asarray(
        keys_of([name.removeprefix(NEGATED) for name in names]) ^ negated * _NEGATED_KEY
    )


def batches(texts: Sequence[str]) -> Iterator[slice]:
    return runs_of_size(list(map(len, texts)))


def runs_of_size(characters: Sequence[int]) -> Iterator[slice]:
    """Runs of about equal total size. There is always at least one."""
    start = total = 0
    for end, size in enumerate(characters):
        if total > _BATCH_CHARACTERS:
            yield slice(start, end)
            start, total = end, 0
        total += size + 1
    yield slice(start, len(characters))


class Grammar:
    """The roles of terms, and the phrases that count as one term."""

    def __init__(self, roles: Mapping[str, Sequence[str]], phrases: Sequence[str]) -> None:
        self.roles, self.phrases = roles, phrases
        flags = dict.fromkeys(phrases, TERM)
        for bit, role in enumerate(ROLES):
            for term in roles[role]:
                flags[term] = flags.get(term, TERM) | 1 << bit
        for words in [term.split() for term in flags]:
            for length in range(1, len(words)):
                prefix = " ".join(words[:length])
                flags[prefix] = flags.get(prefix, 0) | PREFIX
        self._table = key_table(keys_of(list(flags)))
        self._flags = np.array([*flags.values(), 0], np.int64)  # the last is for unlisted words

    def read(self, texts: Sequence[str]) -> Clauses:
        tokens = tokenize(texts)
        room = 2 * len(tokens.keys) + 1
        columns = np.empty((5, room), np.int64)
        keys, flags, firsts, ends, starts = columns
        weights, text_starts = np.empty(room), np.zeros(len(texts) + 1, np.int64)
        _read(
            tokens.keys,
            tokens.kinds,
            tokens.text_starts,
            self._table,
            self._flags,
            keys,
            flags,
            firsts,
            ends,
            starts,
            weights,
            text_starts,
        )
        clauses = text_starts[-1]
        keys, flags, firsts, ends = columns[:4, : starts[clauses]]
        starts, weights = starts[: clauses + 1], weights[:clauses]
        return Clauses(tokens, keys, flags, firsts, ends, starts, weights, text_starts)


@kernel
def _read(
    words: Array,
    kinds: Array,
    word_starts: Array,
    table: Array,
    term_flags: Array,
    keys: Array,
    flags: Array,
    firsts: Array,
    ends: Array,
    starts: Array,
    weights: Array,
    text_starts: Array,
) -> None:
    item = clause = starts[0] = 0
    for text in range(len(word_starts) - 1):
        at, text_end = word_starts[text], word_starts[text + 1]
        sentence, weight, aside, reach = clause, 1.0, 1.0, 0
        pairable = closed = False
        while at < text_end:
            # The longest listed phrase that starts here, or else the word.
            key, end, kind = words[at], at + 1, kinds[at]
            flag = longer = term_flags[find(table, key)]
            longer_key, longer_end = key, end
            while longer & PREFIX and longer_end < text_end:
                longer_key = longer_key * KEY_STEP + words[longer_end]
                longer, longer_end = term_flags[find(table, longer_key)], longer_end + 1
                if longer & TERM:
                    key, end, flag = longer_key, longer_end, longer

            is_mark = kind in (PAUSE, FULL_STOP)
            if not is_mark:
                full = item - starts[clause] >= MAX_CLAUSE_ITEMS
                if (closed or full or flag & (CONTRAST | ASIDE)) and item > starts[clause]:
                    clause += 1
                    starts[clause], pairable, reach = item, False, 0
                    if sentence < 0:
                        sentence = clause
                closed = False
                if flag & CONTRAST:
                    for earlier in range(sentence, clause):
                        weights[earlier] = min(weights[earlier], BEFORE_CONTRAST)
                    weight, aside, sentence = AFTER_CONTRAST, 1.0, clause
                elif flag & ASIDE:
                    aside = IN_ASIDE
                weights[clause] = weight * aside

            if is_mark:
                closed, aside = True, 1.0
                if kind == FULL_STOP:
                    weight, sentence = 1.0, -1 if item > starts[clause] else clause
                flag = STOP
            elif flag & (NEGATION | JOINT):
                reach = NEGATION_REACH if flag & NEGATION else 0
            elif reach and kind == WORD and not flag & STOP:
                key, flag, reach = key ^ _NEGATED_KEY, flag | IS_NEGATED, reach - 1
            if not is_mark or (kind == FULL_STOP and item > starts[clause]):
                keys[item], flags[item], firsts[item], ends[item] = key, flag, at, end
                item += 1
            single = end == at + 1 and kind == UNSPACED
            if single and pairable:
                keys[item], flags[item] = words[at - 1] * KEY_STEP + words[at], IS_PAIR
                firsts[item], ends[item] = at - 1, end
                item += 1
            at, pairable = end, single
        if item > starts[clause]:
            clause += 1
            starts[clause] = item
        text_starts[text + 1] = clause
