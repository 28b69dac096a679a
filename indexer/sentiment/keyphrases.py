"""Where a review praises a thing or faults it: RAKE's candidate phrases, and what is said of each.

A candidate is a run of content words. Its last ones name the topic, and a quality stands before
them ("stale bread") or follows ("the bread was stale").
"""

from typing import NamedTuple

import numpy as np

from indexer.arrays import Array, owners_of
from indexer.compiling import helper, kernel, signed
from indexer.sentiment.aspects import OPINION_BITS, rated_lean
from indexer.sentiment.clauses import (
    ASIDE,
    FILLER,
    IS_NEGATED,
    JOINT,
    NEGATION,
    STOP,
    VAGUE,
    Clauses,
)
from indexer.sentiment.cues import (
    ALONE,
    ANY_ASPECT,
    ARTICLE,
    ASPECT_COUNT,
    DEGREE,
    DENIAL,
    DOUBT,
    GENERAL,
    GRAVE,
    HINT,
    LIKING,
    LINK,
    OF_CLEANLINESS,
    OF_SERVICE,
    OF_VALUE,
    PART,
    PREPOSITION,
    QUALITY,
    TOPIC,
    VERDICT,
    Cues,
    Terms,
)
from indexer.text.tokens import WORD

MIN_CLAUSE_BITS = 1.5  # a clause with a smaller margin is neither praise nor complaint
MAX_TOPIC_TERMS, MAX_TERMS_BETWEEN = 3, 8
NO_QUALITY, LIKED = -1, -2  # in place of a quality: only named in a kind clause; "I love the"
_ROLES = STOP | NEGATION | ASIDE | JOINT | VAGUE | FILLER
# Anything can be dear or dirty, but only staff are rude and only food is stale.
_OF_ANYTHING = OF_VALUE | OF_CLEANLINESS


class Setting(NamedTuple):
    """What surrounds each term."""

    is_usable: Array  # its clause states something of this place, and makes no grave charge
    is_denied: Array  # a negation comes before it in its clause
    is_strange: Array  # a word in lower case that no list has
    is_near_a_name: Array  # its sentence has a word with a capital that no list has
    may_be_a_name: Array  # it has a capital, in mid-sentence and with no article or quality before
    clause_bits: Array
    sentence_bits: Array
    is_praised_next: Array  # its clause is followed by one like "it was lovely"
    clause_has_blame: Array
    sentence_terms: Array


def setting_of(terms: Terms, clauses: Clauses) -> Setting:
    tokens, sentences = clauses.tokens, owners_of(terms.sentence_starts)
    initials = np.frombuffer(tokens.text.encode("utf-32-le", "surrogatepass"), np.int32)
    initials = initials[tokens.begins[terms.firsts]]
    is_unlisted = (terms.cues < 0) & (terms.flags & _ROLES == 0) & (np.abs(terms.leans) < 1)
    is_unlisted &= tokens.kinds[terms.firsts] == WORD

    def anywhere_in(groups: Array, chosen: Array) -> Array:
        found = np.zeros(len(groups) + 1, bool)
        found[groups[chosen]] = True
        return found[groups]

    # Clauses are numbered afresh, since one may have no term of its own.
    own_clauses = np.cumsum(np.diff(terms.clauses, prepend=-1) > 0)
    is_grave = terms.tags & GRAVE > 0
    is_usable = ~anywhere_in(own_clauses, (terms.tags & DOUBT | terms.flags & ASIDE) > 0)
    is_usable &= ~anywhere_in(sentences, initials == ord("?"))
    is_usable &= is_grave | ~anywhere_in(sentences, is_grave)
    last_denial = np.maximum.accumulate(np.where(terms.tags & DENIAL, own_clauses, 0))
    is_capital = (initials >= ord("A")) & (initials <= ord("Z"))
    is_introduced = np.roll(terms.tags & (ARTICLE | QUALITY | VERDICT) > 0, 1)
    is_introduced[terms.sentence_starts[:-1]] = True
    clause_bits = np.bincount(own_clauses, terms.bits)[own_clauses]
    has_blame = anywhere_in(own_clauses, terms.leans <= -OPINION_BITS)
    goes_on = (terms.tags & (QUALITY | VERDICT) > 0) & is_usable & (clause_bits >= MIN_CLAUSE_BITS)
    goes_on &= ~has_blame & ~anywhere_in(own_clauses, terms.tags & (TOPIC | OF_SERVICE) > 0)
    text_starts = clauses.text_starts[clauses.texts[terms.clauses]]
    is_praised_next = np.zeros(len(clauses.weights), bool)
    is_praised_next[terms.clauses[goes_on & (terms.clauses > text_starts)] - 1] = True
    return Setting(
        is_usable,
        last_denial == own_clauses,
        is_unlisted & (initials >= ord("a")) & ~is_capital,
        anywhere_in(sentences, is_unlisted & is_capital),
        is_capital & ~is_introduced,
        clause_bits,
        np.bincount(sentences, terms.bits)[sentences],
        is_praised_next[terms.clauses],
        has_blame,
        np.diff(terms.sentence_starts)[sentences],
    )


def find_phrases(terms: Terms, setting: Setting, cues: Cues) -> Array:
    """Rows of a topic's first and last terms, its quality's term, and the side: 1 or -1."""
    # A term is at most a phrase alone, a topic, and a quality of the topics on both its sides.
    found = np.empty((4 * len(terms.cues) + 1, 4), np.int64)
    return found[: _find(terms, setting, cues.ratings, found)]


@helper
def _topic_start(terms: Terms, is_strange: Array, head: int, start: int, end: int) -> int:
    """The first term of the topic that ends at `head`, or -1 if none does."""
    tags, first = terms.tags, head
    is_followed = head + 1 < end and terms.clauses[head + 1] == terms.clauses[head]
    if is_followed and (tags[head + 1] & TOPIC or is_strange[head + 1]):
        return -1
    while (
        first > max(start, head - MAX_TOPIC_TERMS + 1)
        and terms.clauses[first - 1] == terms.clauses[head]
        and (tags[first - 1] & (PART | TOPIC) or (is_strange[first - 1] and is_strange[head]))
        and (tags[head] & GENERAL or not tags[first - 1] & GENERAL)
    ):
        first -= 1
    if not is_strange[head]:
        return first
    # A word that no list has is a topic only where the grammar says so: "the khao soi was".
    is_subject = is_followed and tags[head + 1] & LINK
    is_object = first - 2 >= start and tags[first - 2] & LIKING
    return (
        first if first > start and tags[first - 1] & ARTICLE and (is_subject or is_object) else -1
    )


@helper
def _side(terms: Terms, ratings: Array, head: int, quality: int) -> int:
    """1 if the quality praises this topic, -1 if it faults it, and 0 if it does not apply."""
    of_topic, tags = terms.tags[head] & ANY_ASPECT, terms.tags[quality]
    # A hint ties a word down only if it is of service: a "quick drink" is no praise of the drink.
    implied = 0 if tags & _OF_ANYTHING else tags & (OF_SERVICE if tags & HINT else ANY_ASPECT)
    if of_topic and implied and not of_topic & implied:
        return 0
    aspect = 0
    while aspect < ASPECT_COUNT and not of_topic >> aspect & 1:
        aspect += 1
    lean = rated_lean(terms, ratings, quality, aspect)
    # A small pizza or a cold noodle is a sort of one, while a small portion is a fault.
    is_a_sort = (
        quality < head and not tags & (ANY_ASPECT | VERDICT) and not terms.tags[head] & GENERAL
    )
    if is_a_sort and (lean < 0 or lean != terms.leans[quality]):
        return 0
    return 1 if lean >= OPINION_BITS else -1 if lean <= -OPINION_BITS else 0


@helper
def _note(found: Array, count: int, first: int, head: int, quality: int, side: int) -> int:
    if not side:
        return count
    found[count, 0], found[count, 1], found[count, 2], found[count, 3] = first, head, quality, side
    return count + 1


@helper
def _next_quality(terms: Terms, is_strange: Array, last: int, head: int, end: int) -> int:
    """The quality after `last` in "the soup was cold and very bland", or -1."""
    tags = terms.tags
    for at in range(last + 1, min(end, head + 1 + MAX_TERMS_BETWEEN)):
        # Only a list of qualities goes on past a comma.
        if tags[at] & TOPIC or (last == head and terms.clauses[at] != terms.clauses[head]):
            break
        if tags[at] & (QUALITY | VERDICT):
            is_followed = at + 1 < end and terms.clauses[at + 1] == terms.clauses[at]
            has_its_own = is_followed and (
                tags[at + 1] & (TOPIC | PART | ARTICLE) > 0 or is_strange[at + 1]
            )
            return -1 if has_its_own else at
        if not (tags[at] & (LINK | DEGREE | DENIAL) or (terms.flags[at] & JOINT and last > head)):
            break
    return -1


@kernel
def _find(terms: Terms, setting: Setting, ratings: Array, found: Array) -> int:
    tags, clauses, count = terms.tags, terms.clauses, signed(0)
    for sentence in range(len(terms.sentence_texts)):
        start, end = terms.sentence_starts[sentence], terms.sentence_starts[sentence + 1]
        for head in range(start, end):
            if not setting.is_usable[head] or setting.is_denied[head]:
                continue
            if tags[head] & ALONE or (tags[head] & QUALITY and tags[head] & OF_SERVICE):
                count = _note(found, count, head, head, head, _side(terms, ratings, head, head))
            if not (tags[head] & TOPIC or setting.is_strange[head]):
                continue
            first = _topic_start(terms, setting.is_strange, head, start, end)
            if first < 0:
                continue
            at, earlier = first - 1, count
            while at >= start and clauses[at] == clauses[head] and tags[at] & (QUALITY | VERDICT):
                count = _note(found, count, first, head, at, _side(terms, ratings, head, at))
                at -= 2 if at - 2 >= start and terms.flags[at - 1] & JOINT else 1
            while at >= start and tags[at] & (ARTICLE | DEGREE):
                at -= 1
            lead = tags[at] if at >= start and clauses[at] == clauses[head] else 0
            if lead & LIKING and count > earlier and found[count - 1, 3] < 0:
                count = earlier  # "I love the tiny rooms" is no complaint.
            # In "the sauce on the ribs was bland", the ribs were not.
            at = _next_quality(terms, setting.is_strange, head, head, end)
            while at >= 0 and setting.is_usable[at] and not lead & PREPOSITION:
                side = _side(terms, ratings, head, at)
                # "Not fresh" is a complaint, and "not huge" hardly one.
                is_lacking = terms.flags[at] & IS_NEGATED and terms.leans[at] <= -MIN_CLAUSE_BITS
                if not setting.is_denied[at] or (side < 0 and is_lacking):
                    count = _note(found, count, first, head, at, side)
                at = _next_quality(terms, setting.is_strange, at, head, end)
            is_kind = setting.clause_bits[head] >= MIN_CLAUSE_BITS or lead & LIKING > 0
            is_kind |= setting.is_praised_next[head]
            if count == earlier and is_kind and not setting.clause_has_blame[head]:
                quality = LIKED if lead & LIKING else NO_QUALITY
                count = _note(found, count, first, head, quality, signed(1))
    return int(count)
