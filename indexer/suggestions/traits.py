"""What a place is and offers, as traits. The default model compares places by these alone.

A trait is written "kind:amenity/cafe", "pursuit:art", "category:oyster bar", "feature:vegan",
"aspect:service" or "quality:cheap".
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from indexer.kinds.appeal import kind_appeal, name_appeal
from indexer.kinds.languages import ENGLISH, languages_in
from indexer.kinds.lexicon import lexicon
from indexer.kinds.of_places import kinds_of_category, kinds_of_place
from indexer.kinds.presets import OF_FOOD, Kind, tags_of, with_broader
from indexer.kinds.prominence import prominence_of
from indexer.kinds.pursuits import (
    plain_category,
    pursuits_of,
    pursuits_shown,
    widely_said,
)
from indexer.kinds.words import Strength, kind_by_category, label
from indexer.records import Findings, Place, Review
from indexer.text.folding import close_up

Trait = str

# How much each sort of trait says about a place.
WEIGHTS = {"kind": 4, "pursuit": 3, "category": 3, "feature": 1, "aspect": 1, "quality": 1}
CUISINE_WEIGHT, SAID_CUISINE_WEIGHT, DIET_WEIGHT = 6, 4, 2
REVIEWS_READ, REVIEW_CHARS = 12, 800
DESCRIPTION_CHARS = 400  # Its opening says what a place is, and the rest strays.
MAX_CATEGORIES, MAX_CATEGORY_CHARS = 20, 60

WELL_KNOWN = 0.4  # the prominence of a place with its own Wikipedia article
LANDMARK_APPEAL, CHAIN_APPEAL, ERRAND_APPEAL = 0.9, -0.45, -0.5  # as kinds/appeal.py has them
CATHEDRAL_FAME = 0.3  # of the gap to 1, since maps tag a cathedral as they do any church
FAME_OF_NO_SIGHT = 0.4  # A famous shop draws fewer visitors than a church that is as famous.

_SAY_NOTHING = ("point of interest", "establishment", "food", "store", "building", "attraction")
# A review's "steak" makes no steak house, nor its "french fries" a French restaurant.
_NOT_BY_HEARSAY = {
    f"cuisine/{each}"
    for each in ("steak_house", "diner", "bistro", "grill", "french", "american", "regional")
}
# A church "near the cathedral" is no cathedral, nor is "a former brothel" an adult venue.
_BY_DESCRIPTION = {"art", "history", "science", "play", "music", "cocktails", "beer", "wine"}
_OTHER_ART = re.compile(r"(?:state.of.the|seiner|ihrer|dieser|aller|eine).art\b")
_VAGUE = ("kind:tourism/attraction", "pursuit:sights")
_EATING = frozenset({"meals", "treats", "drinks"})
_WORD = re.compile(r"\w+")


@dataclass(frozen=True, slots=True)
class Character:
    traits: Mapping[Trait, int]  # with their weights
    appeal: float  # of its kind, from -1 to 1
    fame: float  # 0 to 1, whatever its ratings
    is_errand: bool


def character_of(place: Place, reviews: Sequence[Review], findings: Findings) -> Character:
    languages = languages_in(findings.time_zone) if findings.time_zone else ()
    categories = place.categories[:MAX_CATEGORIES]
    main, is_a, _ = kinds_of_place(place, languages)
    name = place.name[:200].lower()
    kinds = frozenset(is_a if categories else with_broader(kinds_of_category(name)))
    fame = prominence_of(place, None)
    is_known = fame >= WELL_KNOWN and bool(place.wikidata or place.wikipedia)
    pursuits = set(pursuits_of(kinds, categories, is_known=is_known))
    texts = [each.text[:REVIEW_CHARS].lower() for each in reviews[:REVIEWS_READ] if each.text]
    is_outing = bool(pursuits)
    english = [each[3:].lower() for each in place.translations if each.startswith("en:")]
    pursuits |= pursuits_shown(pursuits, " / ".join((name, *english)), texts)
    described = _OTHER_ART.sub("", place.description[:DESCRIPTION_CHARS].lower())
    pursuits |= pursuits_shown(pursuits, described, ()) & _BY_DESCRIPTION if described else set()

    if pursuits & _EATING and _cuisines_in(" ".join(categories)):
        pursuits.add("meals")  # An oyster bar is a place to eat.
    plain = _plain_traits(place, findings, pursuits)
    traits = {trait: WEIGHTS[trait.partition(":")[0]] for trait in plain}
    if pursuits & _EATING:
        said = widely_said(map(_cuisines_in, texts)) | _cuisines_in(described)
        traits |= _weighted(said - _NOT_BY_HEARSAY, SAID_CUISINE_WEIGHT)
        traits |= _weighted(_cuisines_in(" ".join((name, *categories))), CUISINE_WEIGHT)
    traits |= _weighted(kinds, CUISINE_WEIGHT)
    traits |= dict.fromkeys(traits.keys() & _VAGUE, 1)

    appeal = kind_appeal(categories) or (kind_appeal((label(main),)) if main else 0.0)
    if is_known and pursuits & {"sights", "architecture"}:
        appeal = LANDMARK_APPEAL  # From here on its fame decides, and not its kind.
        fame += CATHEDRAL_FAME * (1 - fame) * ("cathedrals" in pursuits)
    elif place.brand:
        appeal = min(appeal, CHAIN_APPEAL)  # Nobody travels for a branch of a chain.
    if categories:
        is_errand = appeal <= ERRAND_APPEAL or (not is_outing and (bool(kinds) or appeal < 0))
        # A pharmacy that is also mapped as an attraction is still a pharmacy.
        is_only_a_sight = pursuits == {"sights"} and not is_known
        is_errand |= is_only_a_sight and kind_appeal(categories[:1]) <= ERRAND_APPEAL
    else:
        is_errand = not is_outing and name_appeal(name) <= ERRAND_APPEAL
    fame *= 1 if "sights" in pursuits else FAME_OF_NO_SIGHT
    return Character(traits, appeal, fame, is_errand)


@lru_cache(maxsize=4_096)
def trait_of_kind(kind: Kind) -> Trait:
    """A pizzeria counts as its cuisine and a diet as its feature, so each has one trait."""
    if kind.startswith("diet/"):
        return f"feature:{kind.removeprefix('diet/')}"
    cuisine = tags_of(kind).get("cuisine")
    return f"kind:cuisine/{cuisine}" if cuisine else f"kind:{kind}"


def _plain_traits(place: Place, findings: Findings, pursuits: Iterable[str]) -> list[Trait]:
    return [
        *(f"pursuit:{each}" for each in pursuits),
        *filter(None, map(_category_trait, place.categories[:MAX_CATEGORIES])),
        *(f"feature:{each}" for each in place.features),
        *(f"aspect:{each}" for each in findings.good_at),
        *(f"quality:{each}" for each in findings.said_to_be),
    ]


@lru_cache(maxsize=65_536)
def _category_trait(category: str) -> Trait | None:
    """None for one that says no more than its kinds do."""
    plain = plain_category(category)
    kinds = kinds_of_category(category)
    is_plain = category in kind_by_category() or any(
        close_up(plain) == close_up(plain_category(label(kind))) or kind.startswith("cuisine/")
        for kind in kinds
    )
    if is_plain or category in _SAY_NOTHING or len(plain) > MAX_CATEGORY_CHARS:
        return None
    return f"category:{plain}"


def _weighted(kinds: Iterable[Kind], cuisine_weight: int) -> dict[Trait, int]:
    """Without the broadest kinds, such as "shop", which places share to no purpose."""
    traits = {trait_of_kind(kind) for kind in kinds if "/" in kind}
    weights = {"kind:cuisine": cuisine_weight, "feature": DIET_WEIGHT}
    return {
        trait: next((weights[each] for each in weights if trait.startswith(each)), WEIGHTS["kind"])
        for trait in traits
    }


def _cuisines_in(text: str) -> set[Kind]:
    by_word = _cuisine_by_word()
    return {by_word[word] for word in by_word.keys() & _WORD.findall(text)}


@cache
def _cuisine_by_word() -> dict[str, Kind]:
    """The English words that mean one cuisine or diet and no other, as "oysters" means seafood."""
    words = lexicon(ENGLISH)
    found: dict[str, Kind] = {}
    for key, written in words.written.items():
        sure = [kind for kind, each in words.exact.get(key, {}).items() if each > Strength.TERM]
        cuisines = [kind for kind in sure if kind.startswith(OF_FOOD)]
        if len(cuisines) == 1:
            found |= dict.fromkeys((written, f"{written}s"), cuisines[0])
    return found
