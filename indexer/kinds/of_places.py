"""The kinds of a place.

They follow from its categories alone, whichever source gave those. So an export, an update or a
merge that keeps the categories keeps the kinds.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from indexer.kinds.features import all_features
from indexer.kinds.languages import ENGLISH
from indexer.kinds.lexicon import best_of, lexicon, meanings_of
from indexer.kinds.osm_tags import (
    BUILDING,
    FIXTURES,
    MAP_FEATURE,
    STOLPERSTEIN,
    Tags,
    categories_of_tags,
    feature_key,
)
from indexer.kinds.presets import (
    OF_FOOD,
    Kind,
    kinds_matching,
    names_in_any_language,
    tags_of,
    with_broader,
)
from indexer.kinds.word_lines import listed_words
from indexer.kinds.words import Strength, kind_by_category, label
from indexer.records import Place
from indexer.text.folding import words_of

_COFFEE = "cuisine/coffee_shop"
# An oil change station is no station, nor a food stand a grandstand. Nor is a sushi bar a bar.
_LENT_NAMES = ("public_transport/station", "leisure/bleachers", "natural/tree")


class PlaceKinds(NamedTuple):
    main: Kind | None  # the one to label it with
    is_a: tuple[Kind, ...]  # with the broader kinds
    has_a: tuple[Kind, ...]  # what it only houses, as a bank may a cash machine


def kinds_of_place(place: Place, languages: tuple[str, ...] = ()) -> PlaceKinds:
    """`languages` are those that its categories are likely to be in, besides English."""
    return _kinds(place.categories, place.facilities, languages)


def is_minor(place: Place) -> bool:
    """Whether it is offered only to those who ask for it, as a bench or a bus stop is."""
    is_fixture = bool(place.categories) and place.categories[0] in FIXTURES
    return place.unnamed or is_map_feature(place) or (is_fixture and place.id.startswith("osm-"))


def is_map_feature(place: Place) -> bool:
    """Whether it is a place only because it has a name, as a tree or a block of flats may."""
    return MAP_FEATURE in place.categories


def detailed_categories(tags: Tags) -> list[str]:
    """The plain categories, and the names of any kinds that only further tags show."""
    plain = categories_of_tags(tags)
    pairs = [(key, each.strip()) for key, value in tags.items() for each in value.split(";")]
    if MAP_FEATURE in plain:
        key = feature_key(tags)
        own = [kind for kind in kinds_matching(pairs) if tags_of(kind).get(key or "", "*") != "*"]
        if own and STOLPERSTEIN not in plain:
            plain[0] = label(min(own, key=lambda kind: (-len(tags_of(kind)), kind))).lower()
        return plain
    implied = set(_kinds(tuple(";".join(plain).replace("_", " ").split(";")), (), ()).is_a)
    finer = (kind for kind in kinds_matching(pairs) - implied if _refines(kind, implied))
    return plain + sorted(label(kind).lower() for kind in finer)


def label_of_categories(categories: tuple[str, ...]) -> str:
    """What to call a place that has no name."""
    main = _kinds(categories, (), ()).main
    return label(main) if main else "".join(categories[:1]).capitalize()


@lru_cache(maxsize=65_536)
def label_of_category(category: str, languages: tuple[str, ...], locale: str) -> str:
    """Its kind's label if it names one. "Wine bar" is more than a bar, so it stays as it is."""
    kind = kind_by_category().get(category)
    named = (kind,) if kind else _named(words_of(category), languages)
    if named:
        return label(named[0], locale)
    feature = all_features().get(category)
    return feature.label(locale) if feature else category.capitalize()


@lru_cache(maxsize=65_536)
def kinds_of_category(category: str, languages: tuple[str, ...] = ()) -> tuple[Kind, ...]:
    """Those that it names. Failing that, those of its parts: "coffee & tea", "sichuan cafe"."""
    if kind := kind_by_category().get(category):
        return (kind,)
    words = words_of(category)
    if named := _named(words, languages):
        return named
    if not _is_english(words) and (kind := names_in_any_language().get(category)):
        return (kind,)
    if "and" in words[1:-1]:
        # A place in "hotels & travel" may be neither, but one in "coffee & tea" serves both.
        cut = words.index("and", 1)
        halves = (" ".join(words[:cut]), " ".join(words[cut + 1 :]))
        kinds = tuple(kind for half in halves for kind in kinds_of_category(half, languages))
        if any(kind.startswith("cuisine/") for kind in kinds):
            return kinds
        # Both halves of "keys & locksmiths" speak of one kind.
        ours, theirs = (meanings_of(half, (*languages, ENGLISH)) for half in halves)
        return tuple(dict.fromkeys(kind for kind in kinds if kind in ours and kind in theirs))
    # In English the last word says what it is. Of the others, only a cuisine adds to that.
    for cut in range(1, len(words)):
        if head := _named(words[cut:], ()):
            foods = [kind for kind in _named(words[:cut], ()) if kind.startswith(OF_FOOD)]
            is_lent = head[0] in _LENT_NAMES or (foods and head == ("amenity/bar",))
            return tuple(foods) if is_lent else (*head, *foods)
    if languages and not _is_english(words) and (head := _named(words[:1], languages)):
        return head
    # A word for what only one kind offers, such as "inn" or "sporting goods", will do.
    meanings = meanings_of(category, (*languages, ENGLISH))
    best = best_of(meanings)
    return tuple(best) if len(best) == 1 and meanings[best[0]] > Strength.TERM else ()


@lru_cache(maxsize=65_536)
def _kinds(
    categories: tuple[str, ...], facilities: tuple[str, ...], languages: tuple[str, ...]
) -> PlaceKinds:
    if categories[-1:] == (MAP_FEATURE,):
        return _kinds_of_feature(categories[0])
    own = [kind for each in categories for kind in kinds_of_category(each, languages)]
    housed = [kind for each in facilities for kind in kinds_of_category(each, languages)]
    if _COFFEE in own and not any(kind.startswith(("amenity/", "shop")) for kind in own):
        own.insert(0, "amenity/cafe")  # The map calls a cuisine what others call the place.
    main = _main_kind(own)
    if categories[-1:] == (BUILDING,):  # It was built as a school, say, and may still be one.
        built_as = (kind_by_category().get(f"{each} {BUILDING}") for each in categories)
        own += filter(None, built_as)
        housed += (kind for kind in own if not kind.startswith(BUILDING))
        own = [kind for kind in own if kind.startswith(BUILDING)]
    if main and main.startswith("shop"):  # It sells what a sport needs, and is no place to play.
        housed += (kind for kind in own if kind.startswith("sport/"))
        own = [kind for kind in own if not kind.startswith("sport/")]
    is_a = with_broader(own)
    return PlaceKinds(main, tuple(sorted(is_a)), tuple(sorted(with_broader(housed) - is_a)))


def _kinds_of_feature(category: str) -> PlaceKinds:
    """Only the kind that it is labelled with: a named house is not what "building" asks for."""
    named = _named(words_of(category), ())[:1]
    own = tuple(kind for kind in named if label(kind).lower().startswith(category))
    return PlaceKinds(own[0] if own else None, own, ())


def _main_kind(kinds: Sequence[Kind]) -> Kind | None:
    """The first, made finer by the next that can: an Italian restaurant, not just a restaurant."""
    for other in kinds[1:]:
        finer = [each for each in with_broader([kinds[0], other]) if _refines(each, {kinds[0]})]
        if finer:
            return min(finer, key=lambda kind: (-len(tags_of(kind)), kind))
    return kinds[0] if kinds else None


def _refines(kind: Kind, broader: set[Kind]) -> bool:
    tags = tags_of(kind).items()
    return any(tags_of(each).items() < tags for each in broader)


def _named(words: Sequence[str], languages: tuple[str, ...]) -> tuple[Kind, ...]:
    """By a name or an alias. A category is what a place is, so its loose ties do not count."""
    meanings = meanings_of(" ".join(words), (*languages, ENGLISH))
    best = [kind for kind in best_of(meanings) if meanings[kind] >= Strength.ALIAS]
    # Where several have the name, the broadest is the safest: "sushi" is not always fast food.
    fewest = min((len(tags_of(kind)) for kind in best), default=0)
    if len(best) == 2 and len(tags_of(best[0])) > fewest and best[1].startswith("cuisine/"):
        return tuple(best)  # "Pizzeria" is a restaurant as well as a cuisine.
    return tuple(kind for kind in best if len(tags_of(kind)) == fewest)


def _is_english(words: Sequence[str]) -> bool:
    """Such a category is not read in other languages, where "arts" is a doctor."""
    return all(word in listed_words() or word in lexicon(ENGLISH).exact for word in words)
