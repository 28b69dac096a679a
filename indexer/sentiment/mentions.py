"""Each use of a phrase in praise or complaint, in words that can be counted and quoted."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from indexer.arrays import Array, owners_of
from indexer.sentiment.aspects import OPINION_BITS
from indexer.sentiment.clauses import JOINT, Clauses
from indexer.sentiment.cues import (
    ALONE,
    ANY_ASPECT,
    DEGREE,
    GENERAL,
    GRAVE,
    HINT,
    LIKING,
    LINK,
    OF_FOOD,
    OF_VALUE,
    UNSAFE,
    VERDICT,
    Cues,
    Terms,
)
from indexer.sentiment.keyphrases import (
    LIKED,
    MIN_CLAUSE_BITS,
    NO_QUALITY,
    Setting,
    find_phrases,
    setting_of,
)
from indexer.text.tokens import UNSPACED, WORD

ANY_VERDICT = "*"  # "great", "awful" and the like all count as this one quality
MAX_PLAIN_WORDS, MAX_UNSPACED_CHARACTERS, MIN_CHARACTERS, MAX_CHARACTERS = 3, 8, 3, 40
QUOTABLE_TERMS = 10  # a sentence of about this length makes the best quotation
_ONLY_WORDS = re.compile(r"\w+(?:(?: +|['’-]| & )\w+)*")


class Mention(NamedTuple):
    row: int  # of its review
    side: int  # 1 in praise, -1 in a complaint
    topic: str  # its last word's root: "curry"
    sort: str  # the words before that: "green "
    quality: str  # a root, ANY_VERDICT, or nothing
    tags: int  # of the topic's cue; 0 for a word that no list has
    is_stated: bool  # the topic is itself judged, and not just named in a kind clause
    is_near_a_name: bool
    is_conceded: bool  # it comes before a "but", and its sentence takes the other side
    clarity: float  # how well its sentence would do as a quotation
    name: str  # the topic as written
    phrase: str  # the same with its quality
    text: str  # which holds the review, and the topic from `begin` to `end`
    begin: int
    end: int


def mentions_in(terms: Terms, clauses: Clauses, cues: Cues, rows: Array) -> Iterator[Mention]:
    """`rows` numbers the texts that were read."""
    setting, text = setting_of(terms, clauses), clauses.tokens.text
    begins, ends = clauses.tokens.begins[terms.firsts], clauses.tokens.ends[terms.ends - 1]
    term_rows = rows[clauses.texts[terms.clauses]]
    found = find_phrases(terms, setting, cues)
    found = found[~_are_misread(found, terms, cues.language)]
    firsts, heads, qualities, sides = found.T
    said = np.where(qualities < 0, heads, qualities)
    clarities = _clarities(found, terms, setting)
    is_conceded = sides * setting.sentence_bits[heads] < 0
    is_conceded &= clauses.weights[terms.clauses[heads]] < 1
    # Dr Bacon is no dish. German gives every noun a capital.
    is_judged = (qualities != NO_QUALITY) & ~(
        setting.may_be_a_name[firsts] & (cues.language != "german")
    )
    # "I love buffets" is about the reviewer, where "I love the buffet" is about the place.
    is_judged &= (qualities != LIKED) | (terms.tags[firsts - 1] & LIKING == 0)
    columns = (
        *(term_rows[heads], sides, terms.cues[heads], terms.tags[heads], is_judged),
        *(setting.is_near_a_name[heads], clarities, begins[firsts], begins[heads], ends[heads]),
        *(np.where(said == heads, -1, terms.cues[said]), terms.tags[said], setting.is_denied[said]),
        *(begins[said], ends[said], is_conceded),
    )
    for (
        row, side, cue, tags, is_stated, is_near_a_name, clarity, begin, head, end,
        said_cue, said_tags, is_denied, said_begin, said_end, conceded,
    ) in zip(*(column.tolist() for column in columns), strict=True):  # fmt: skip
        name = phrase = text[begin:end].lower()
        if len(name) > MAX_CHARACTERS or not (name.isalpha() or _ONLY_WORDS.fullmatch(name)):
            continue
        if cue < 0 and text[max(begin - 5, 0) : begin].lower() == "this ":
            continue  # "I love this hotel" is a verdict on the whole.
        quality = ""
        if said_cue >= 0:
            says_little = said_tags & VERDICT or said_tags & tags & GENERAL
            quality = ANY_VERDICT if says_little else cues.roots[said_cue]
            is_stated &= says_little > 0 or _suits(cues, said_cue, cue)
            tags |= GRAVE if said_tags & UNSAFE and side < 0 else 0
            if is_denied or cues.language != "english":
                phrase = text[min(begin, said_begin) : max(end, said_end)].lower()
                quality = f"not {quality}" if is_denied else quality
            else:
                phrase = f"{cues.names[said_cue]} {name}"
        topic, sort = (name, "") if cue < 0 else (cues.roots[cue], name[: head - begin])
        yield Mention(
            row, side, topic, sort, quality, tags, is_stated, is_near_a_name, conceded, clarity,
            name, phrase, text, begin, end,
        )  # fmt: skip
    for first, last, side in _plain_clauses(terms, clauses, setting).tolist():
        begin, end = int(begins[first]), int(ends[last])
        if MIN_CHARACTERS <= len(name := text[begin:end].lower()) <= MAX_CHARACTERS:
            row = int(term_rows[first])
            yield Mention(
                row, side, name, "", "", 0, True, False, False, 0, name, name, text, begin, end
            )


def _clarities(found: Array, terms: Terms, setting: Setting) -> Array:
    """A good quotation is of middling length, judges its topic outright, and has no reservation."""
    _, heads, qualities, sides = found.T
    sentences = owners_of(terms.sentence_starts)
    praise, blame = (
        np.bincount(sentences, side * terms.bits >= OPINION_BITS)[sentences[heads]]
        for side in (1, -1)
    )
    clarities = -np.abs(np.log(setting.sentence_terms[heads] / QUOTABLE_TERMS))
    clarities += (qualities != NO_QUALITY) + (sides * setting.sentence_bits[heads]).clip(-3, 3) / 3
    return np.asarray(clarities - np.where(sides > 0, blame, praise).clip(max=2))


def _suits(cues: Cues, quality: int, topic: int) -> bool:
    """Whether the two make a phrase that anyone would write. "Clean staff" is none."""
    said, tags = cues.tags[quality], cues.tags[topic]
    if not cues.pairs or not tags & GENERAL or said & tags & ANY_ASPECT:
        return True
    if not said & HINT and said & (OF_VALUE if tags & ANY_ASPECT else ANY_ASPECT & ~OF_FOOD):
        return True  # "overpriced drinks", "a cosy place"
    return f"{cues.roots[quality]} {cues.roots[topic]}" in cues.pairs


def _are_misread(found: Array, terms: Terms, language: str) -> Array:
    """Phrases of the right shape that mostly mean something else."""
    _, heads, qualities, sides = found.T
    following = np.minimum(heads + 1, len(terms.cues) - 1)
    goes_on = (following > heads) & (terms.clauses[following] == terms.clauses[heads])
    # "A romantic story" is not about the place.
    misread = (qualities == heads) & goes_on & (terms.cues[following] < 0)
    misread &= (terms.flags[following] == 0) & (terms.tags[heads] & ALONE > 0)
    # "It fills up fast" is not about the service.
    is_predicate = terms.tags[heads - 1] & (LINK | DEGREE) | terms.flags[heads - 1] & JOINT > 0
    is_predicate |= (heads == 0) | (terms.clauses[heads - 1] != terms.clauses[heads])
    misread |= (qualities == heads) & (terms.tags[heads] & HINT > 0) & ~is_predicate
    # "Fatty beef" is on the menu, where "the beef was fatty" is a complaint.
    is_mild = (terms.tags[qualities] & OF_FOOD > 0) & (terms.leans[qualities] > -MIN_CLAUSE_BITS)
    # So is "a tiny hot chocolate", though a tiny room is a fault.
    is_mild |= (terms.tags[qualities] & HINT > 0) & (terms.tags[heads] & GENERAL == 0)
    misread |= (sides < 0) & (qualities >= 0) & (qualities < heads) & is_mild
    # With no "is" between, what follows an English topic is often a name.
    return np.asarray(misread | ((qualities == heads + 1) & (language == "english")))


def _plain_clauses(terms: Terms, clauses: Clauses, setting: Setting) -> Array:
    """In a language with no lists, only marks part RAKE's candidates: they are short clauses.

    Rows of a first term, a last term and a side.
    """
    texts = terms.sentence_texts[owners_of(terms.sentence_starts)]
    is_listed = np.zeros(len(clauses.text_starts), bool)
    is_listed[texts[terms.cues >= 0]] = True
    kinds = clauses.tokens.kinds[terms.firsts]
    at = np.flatnonzero(~is_listed[texts] & ((kinds == WORD) | (kinds == UNSPACED)))
    _, starts, lengths = np.unique(terms.clauses[at], return_index=True, return_counts=True)
    firsts, lasts = at[starts], at[starts + lengths - 1]
    is_spaced, bits = kinds[firsts] == WORD, setting.clause_bits[firsts]
    fits = lengths <= np.where(is_spaced, MAX_PLAIN_WORDS, MAX_UNSPACED_CHARACTERS)
    fits &= (np.abs(bits) >= MIN_CLAUSE_BITS) & (lasts - firsts + 1 == lengths) & (lengths > 1)
    # A word in the grammar's lists shows that this is a bare verdict, such as "Will be back".
    with_roles = np.zeros(len(clauses.weights), bool)
    with_roles[terms.clauses[at[terms.flags[at] > 0]]] = True
    fits &= ~is_spaced | ~with_roles[terms.clauses[firsts]]
    return np.column_stack([firsts, lasts, np.sign(bits).astype(np.int64)])[fits]
