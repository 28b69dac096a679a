"""How much a visitor tends to want a kind of place, from -1 to 1."""

from functools import cache, lru_cache

from indexer.text.terms import stems_of
from indexer.text.word_lists import sections_of


def name_appeal(stems: list[str]) -> float:
    """From a name's English stems. It says less than a category does, and is drawn towards 0."""
    appeals = _listed_appeals(stems)
    return sum(appeals) / (len(appeals) + 0.5)


@lru_cache(maxsize=50_000)
def kind_appeal(categories: tuple[str, ...]) -> float:
    """The listed appeal of these categories, the first counting most. 0 if none is listed."""
    appeals = [appeal for each in categories if (appeal := _category_appeal(each)) is not None]
    weights = [1 / rank for rank in range(1, len(appeals) + 1)]
    return sum(map(float.__mul__, weights, appeals)) / sum(weights) if appeals else 0.0


@lru_cache(maxsize=10_000)
def _category_appeal(category: str) -> float | None:
    appeals = _listed_appeals(stems_of(category, "english"))
    return sum(appeals) / len(appeals) if appeals else None


def _listed_appeals(stems: list[str]) -> list[float]:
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
        " ".join(stems_of(spelling, "english")): float(appeal)
        for appeal, kinds in sections_of("kinds/data/appeal.txt").items()
        for kind in kinds
        # Some sources write a category as one word: "themepark".
        for spelling in (kind, kind.replace(" ", ""))
    }
