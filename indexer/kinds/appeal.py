"""How much a visitor tends to want a kind of place, from -1 to 1."""

import re
from functools import cache, lru_cache

from indexer.text.terms import stems_of
from indexer.text.word_lists import sections_of

# Stemming would turn these into other listed kinds, "park" and "market".
_UNSTEMMED = re.compile("(?<![a-z])(parking|marketing)s?(?![a-z])")


def name_appeal(name: str) -> float:
    """A name says less than a category does, so its appeal is drawn towards 0."""
    appeals = _listed_appeals(name)
    return sum(appeals) / (len(appeals) + 0.5)


@lru_cache(maxsize=50_000)
def kind_appeal(categories: tuple[str, ...]) -> float:
    """The listed appeal of these categories, the first counting most. 0 if none is listed."""
    appeals = [appeal for each in categories if (appeal := _category_appeal(each)) is not None]
    weights = [1 / rank for rank in range(1, len(appeals) + 1)]
    return sum(map(float.__mul__, weights, appeals)) / sum(weights) if appeals else 0.0


@lru_cache(maxsize=10_000)
def _category_appeal(category: str) -> float | None:
    appeals = _listed_appeals(category)
    return sum(appeals) / len(appeals) if appeals else None


def _stems(text: str) -> list[str]:
    # The stemmer leaves alone a word that ends in a digit.
    return stems_of(_UNSTEMMED.sub(r"\g<1>0", text.lower()), "english")


def _listed_appeals(text: str) -> list[float]:
    stems = _stems(text)
    listed, found, position = _appeal_by_kind(), [], 0
    while position < len(stems):
        kind = " ".join(stems[position : position + 2])
        position += 2 if kind in listed else 1
        if (appeal := listed.get(kind, listed.get(kind.partition(" ")[0]))) is not None:
            found.append(appeal)
    return found


@cache
def _appeal_by_kind() -> dict[str, float]:
    return {
        " ".join(_stems(spelling)): float(appeal)
        for appeal, kinds in sections_of("kinds/data/appeal.txt").items()
        for kind in kinds
        # Some sources write a category as one word: "themepark".
        for spelling in (kind, kind.replace(" ", ""))
    }
