"""How well places meet an interest in the person's own words, such as "live music"."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from indexer.kinds.features import feature_called
from indexer.kinds.languages import ENGLISH
from indexer.kinds.lexicon import best_of, meanings_of
from indexer.kinds.pursuits import plain_category, pursuit_called
from indexer.kinds.words import Strength
from indexer.meaning.qualities import qualities_asked
from indexer.records import ASPECTS
from indexer.suggestions.people import Person
from indexer.suggestions.store import Attractions
from indexer.suggestions.traits import Trait, trait_of_kind
from indexer.suggestions.vectors.field import Field, Rows
from indexer.suggestions.vectors.kernels import Floats
from indexer.text.folding import words_of
from indexer.text.terms import stems_of

# How fully each way of meeting an interest does so.
BY_STRENGTH = {Strength.NAME: 1.0, Strength.ALIAS: 1.0, Strength.EVERYDAY: 0.9}
NEARLY, IN_REVIEWS, IN_DESCRIPTION, IN_NAME = 0.5, 0.45, 0.7, 0.8
_FILLERS = frozenset(
    ("good", "great", "food", "cuisine", "place", "places", "restaurant", "restaurants")
)


class Match(NamedTuple):
    """For each place, from 0 to 1."""

    by_traits: Floats
    by_reviews: Floats
    by_description: Floats
    by_name: Floats

    @property
    def best(self) -> Floats:
        return np.asarray(np.maximum.reduce(self))


@lru_cache(maxsize=1_024)
def listed_traits(tag: str, languages: tuple[str, ...] = (ENGLISH,)) -> Mapping[Trait, float]:
    """The traits that our vocabularies give for a tag, and how fully each meets it."""
    words = words_of(tag)
    bare = [word for word in words if word not in _FILLERS]
    if len(words) == 2 and words[0] in _FILLERS and words[1] in ASPECTS:
        return {f"aspect:{words[1]}": 1.0}
    found = _called(tag, languages) or _called(" ".join(bare), languages)
    for span, quality in qualities_asked(bare, "english"):
        if len(span) == len(bare):
            found[f"quality:{quality}"] = 1.0
    return found


def traits_meeting(person: Person, tag: str) -> Mapping[Trait, float]:
    known = person.tag_traits[tag] if tag in person.tag_traits else listed_traits(tag)
    return {**known, f"category:{plain_category(tag)}": 1.0}


def interest_in(attractions: Attractions, person: Person, tag: str, rows: Rows) -> Match:
    """Names and descriptions are read only for a tag that no vocabulary knows, as "Picasso".

    For the others a build has read them, with more care: one review that calls a dish a work of
    art says nothing of art. So reviews are read only for such a tag too, or for a kind.
    """
    listed = listed_traits(tag)

    def holding(field: str, fact: str = "") -> Floats:
        holds = _holds(attractions, attractions.fields[field], tag, rows)
        if fact and holds.any():
            holds[holds.copy()] = attractions.facts[fact][rows[holds]]
        return holds.astype(np.float32)

    nowhere = np.zeros(len(rows), np.float32)
    is_only_kinds = all(trait.startswith("kind:") for trait in listed)
    return Match(
        by_traits=attractions.traits.best(traits_meeting(person, tag))[rows],
        by_reviews=IN_REVIEWS * holding("positive", "praised") if is_only_kinds else nowhere,
        by_description=nowhere if listed else IN_DESCRIPTION * holding("content", "described"),
        by_name=nowhere if listed else IN_NAME * holding("kind"),
    )


def _called(phrase: str, languages: tuple[str, ...]) -> dict[Trait, float]:
    found: dict[Trait, float] = {}
    if pursuit := pursuit_called(phrase):
        found = dict.fromkeys(pursuit.nearly, NEARLY) | {f"pursuit:{pursuit.name}": 1.0}
    elif phrase:
        meanings = meanings_of(phrase, languages)
        kinds = [kind for kind in best_of(meanings) if meanings[kind] in BY_STRENGTH]
        found = {trait_of_kind(kind): BY_STRENGTH[meanings[kind]] for kind in kinds}
    if feature := feature_called(phrase):
        found[f"feature:{feature}"] = 1.0
    return found


def _holds(attractions: Attractions, field: Field, phrase: str, rows: Rows) -> NDArray[np.bool_]:
    """Whether each row holds every word of the phrase."""
    terms = [attractions.terms.get(each, -1) for each in stems_of(phrase, attractions.language)]
    holds = np.full(len(rows), bool(terms) and -1 not in terms)
    for term in terms if holds.any() else ():
        one_word = np.zeros(len(attractions.terms), np.float32)
        one_word[term] = 1
        holds[holds.copy()] = field.products(rows[holds], one_word) > 0
    return holds
