"""Which of the languages that have a lexicon a review is written in."""

from collections.abc import Sequence
from functools import cache
from itertools import chain

import numpy as np

from indexer.arrays import Array, owners_of
from indexer.sentiment.key_table import find_all, key_table
from indexer.sentiment.lexicon import LANGUAGES, NEGATED, cue_sections, lexicon_of
from indexer.text.tokens import WORD, keys_of, tokenize

OPENING_CHARACTERS = 120  # enough to tell by
# Another language must know this share of the words, and this many times what the usual one does.
MIN_KNOWN_SHARE, LEAD = 0.3, 1.5


def languages_of(texts: Sequence[str], usual: str) -> Array:
    """Each text's position in LANGUAGES, or -1 unless that is clearly not the `usual` one."""
    tokens, (table, speakers) = tokenize([text[:OPENING_CHARACTERS] for text in texts]), _words()
    is_word = tokens.kinds == WORD
    owners = owners_of(tokens.text_starts)[is_word]
    listed = speakers[:, find_all(table, tokens.keys[is_word])]
    known = np.array([np.bincount(owners, each, len(texts)) for each in listed])
    words, most = np.bincount(owners, minlength=len(texts)), known.max(axis=0)
    # With no list for the usual language, nothing speaks for it, so the other must know more.
    usually = known[LANGUAGES.index(usual)] if usual in LANGUAGES else words - most
    return np.where(
        (most > LEAD * usually) & (most >= MIN_KNOWN_SHARE * words), known.argmax(0), -1
    )


@cache
def _words() -> tuple[Array, Array]:
    """A table of words, and for each language which are its own. The last column is for none."""
    keys = []
    for language in LANGUAGES:
        lexicon = lexicon_of(language)
        terms = chain(lexicon.ratings, *lexicon.roles.values(), *cue_sections(language).values())
        keys.append(keys_of([each for each in terms if " " not in each and NEGATED not in each]))
    every = np.unique(np.concatenate(keys))
    return key_table(every), np.array([np.append(np.isin(every, own), False) for own in keys])
