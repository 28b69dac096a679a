"""Tells an errand, such as "wash my clothes", whose words for kinds are not what is sought."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from indexer.kinds.presets import Kind, with_broader
from indexer.kinds.words import Strength
from search_app.dataset.vocabulary import Word
from search_app.understanding.kinds import Mention

NEARLY_SURE = 0.9
# These are English, since only the sentence model can say what serves an errand.
_AFTER_A_VERB = ("my", "our")
_BEFORE_TO_AND_A_VERB = ("place", "places", "somewhere", "spot", "where")
_FRAME = re.compile(rf"\b(?:an? )?(?:{'|'.join(_BEFORE_TO_AND_A_VERB)}) (?=to \w)", re.IGNORECASE)


def without_frame(text: str) -> str:
    """To the model, "somewhere to swim" is most like "somewhere to sleep"."""
    return _FRAME.sub("", text)


def verb_rows(words: Sequence[Word], mentions: Sequence[Mention]) -> set[int]:
    """As in "park my car" and "somewhere to park". A listed phrase stays whole."""
    pairs = list(enumerate(pairwise(word.typed for word in words)))
    rows = {row for row, (_, second) in pairs[:1] if second in _AFTER_A_VERB}
    rows |= {
        row + 2
        for row, (first, second) in pairs[:-1]
        if first in _BEFORE_TO_AND_A_VERB and second == "to"
    }
    return rows - {row for each in mentions if len(each.rows) > 1 for row in each.rows}


def is_errand(words: Sequence[Word], mentions: Sequence[Mention]) -> bool:
    """It has a verb, or everyday words that point different ways, as "luggage storage" does."""
    everyday = [set(each.foremost) for each in mentions if each.strength == Strength.EVERYDAY]
    is_torn = len(everyday) == len(mentions) > 1 and not set.intersection(*everyday)
    return is_torn or bool(verb_rows(words, mentions))


def narrowed(
    serving: Mapping[Kind, float], mentions: Sequence[Mention], words: Sequence[Word]
) -> Mapping[Kind, float]:
    """Where a kind that is named serves the need, no other does: a rooftop bar is no roofer."""
    nouns = [each for each in mentions if verb_rows(words, mentions).isdisjoint(each.rows)]
    named = {kind for each in nouns if each.strength >= Strength.ALIAS for kind in each.foremost}
    kept = {kind: sureness for kind, sureness in serving.items() if kind in named}
    return kept if max(kept.values(), default=0) >= NEARLY_SURE else serving


def agreeing(
    mentions: Sequence[Mention], words: Sequence[Word], serving: Mapping[Kind, float]
) -> list[Mention]:
    """Once "charge my car" is a charging station, "car" is no longer a car dealer.

    A verb that reads as a kind, as "park" does, stands for the kind that serves it best.
    """
    verbs, served = verb_rows(words, mentions), with_broader(serving)
    best = {max(serving, key=serving.__getitem__): Strength.EVERYDAY}
    kept = []
    for each in mentions:
        if len(each.rows) > 1 or (each.rows[0] not in verbs and served & set(each.foremost)):
            kept.append(each)
        elif each.rows[0] in verbs:
            kept.append(replace(each, kinds=best))
        elif each.strength >= Strength.ALIAS:
            kept.append(each)
    return kept
