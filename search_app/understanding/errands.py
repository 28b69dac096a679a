"""Tells an errand, such as "wash my clothes", whose words for kinds are not what is sought."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from indexer.kinds.lexicon import best_of, meanings_of
from indexer.kinds.presets import OF_FOOD, Kind, with_broader
from indexer.kinds.words import Strength
from indexer.text.word_lists import SMALL_WORDS
from search_app.dataset.vocabulary import Word
from search_app.understanding.kinds import Mention

NEARLY_SURE = 0.9
_DRINK_SHOPS = ("shop/alcohol", "shop/beverages", "shop/wine")
_SHOPS_INSTEAD = {
    **dict.fromkeys(("amenity/bar", "amenity/pub", *_DRINK_SHOPS), _DRINK_SHOPS),
    "cuisine/fish": ("shop/seafood",),
    "cuisine/seafood": ("shop/seafood",),
    "cuisine/tea": ("shop/tea",),
}
_SERVED_INSTEAD = {
    "shop/butcher": ("cuisine/steak_house", "cuisine/grill", "cuisine/barbecue"),
    "shop/seafood": ("cuisine/fish", "cuisine/seafood"),
    **dict.fromkeys(("shop/greengrocer", "shop/supermarket", "shop/cheese", "shop/deli"), ()),
}
RESTAURANT = "amenity/restaurant"
# These are English, since only the sentence model can say what serves an errand.
_AFTER_A_VERB = ("my", "our")
_BEFORE_TO_AND_A_VERB = ("place", "places", "somewhere", "spot", "where")
_BEFORE_A_TOPIC = ("learn", "study")  # "German" is then no cuisine.
_FRAME = re.compile(rf"\b(?:an? )?(?:{'|'.join(_BEFORE_TO_AND_A_VERB)}) (?=to \w)", re.IGNORECASE)


def is_food(phrase: str, languages: tuple[str, ...]) -> bool:
    meanings = meanings_of(phrase, languages)
    return any(k.startswith(OF_FOOD) and meanings[k] > Strength.TERM for k in best_of(meanings))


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
    rows |= {row + 1 for row, (first, _) in pairs if first in _BEFORE_A_TOPIC}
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
        elif each.strength >= Strength.ALIAS and not _describes_the_next(each, words):
            kept.append(each)
    return kept


def is_incidental(mention: Mention, words: Sequence[Word]) -> bool:
    """Whether the word for a kind is only a topic ("learn German") or a trait ("river cruise")."""
    return mention.rows[0] in verb_rows(words, [mention]) or _describes_the_next(mention, words)


def _describes_the_next(mention: Mention, words: Sequence[Word]) -> bool:
    """As "swimming" does in "swimming trunks", and "car" in "car insurance"."""
    following = words[mention.rows.stop :]
    is_last = len(following) == 1 and following[0].typed not in SMALL_WORDS
    return is_last and not any(kind.startswith(OF_FOOD) for kind in mention.foremost)


def as_goods(mention: Mention, held: Collection[Kind]) -> Mention:
    """Who wants to buy beer or fish is after a shop, and not a pub or a restaurant."""
    shops = [shop for kind in mention.foremost for shop in _SHOPS_INSTEAD.get(kind, ())]
    kinds = {shop: Strength.ALIAS for shop in shops if shop in held}
    if not kinds and not any(kind.startswith(("shop", "amenity/")) for kind in mention.foremost):
        # A "journal" is a newspaper's office too.
        selling = [kind for kind in mention.kinds if kind.startswith("shop/")]
        return replace(mention, kinds=dict.fromkeys(selling, Strength.EVERYDAY) or mention.kinds)
    return replace(mention, kinds=kinds) if kinds and mention.strength < Strength.NAME else mention


def as_a_dish(mention: Mention, held: Collection[Kind]) -> Mention:
    """Who wants to eat meat or asparagus is after a restaurant, and not a shop."""
    shops = mention.foremost
    if mention.strength > Strength.EVERYDAY or not all(kind in _SERVED_INSTEAD for kind in shops):
        return mention
    served = [kind for shop in shops for kind in _SERVED_INSTEAD[shop] if kind in held]
    return replace(mention, kinds=dict.fromkeys(served or [RESTAURANT], Strength.EVERYDAY))
