"""How well known a place is, from 0 to 1."""

from math import log1p, prod

from indexer.records import Place

FAMOUS = 0.4
# What each piece of evidence is worth alone, at its fullest.
_WIKIDATA, _WIKIPEDIA, _TRANSLATIONS, _OUTLINE, _SIGHT, _REVIEWS = 0.2, 0.3, 0.7, 0.25, 0.2, 0.6
_MANY_TRANSLATIONS = 20
_MANY_REVIEWS = 10_000
_SHOP_M2, _PARK_M2 = 500, 200_000
_SIGHTS = frozenset({
    "attraction", "tourist attraction", "museum", "castle", "palace", "cathedral", "monument",
    "zoo", "aquarium", "theme park", "stadium", "square", "townhall", "town hall", "theatre",
    "university", "station", "train station", "railway station", "airport", "aerodrome",
})  # fmt: skip


def prominence_of(place: Place, review_count: int | None) -> float:
    """Each piece of evidence closes a part of the gap to 1, so none alone makes a landmark.

    With no `review_count`, neither reviews nor ratings count.
    """
    reviews = 0 if review_count is None else max(review_count, place.rating_count or 0)
    # A chain's name is translated for all of its branches alike.
    translations = 0 if place.brand else len(place.translations)
    evidence = (
        _WIKIDATA * bool(place.wikidata),
        _WIKIPEDIA * bool(place.wikipedia),
        _TRANSLATIONS * _share(translations, _MANY_TRANSLATIONS) ** 2,
        _OUTLINE * _share((place.area_m2 or 0) / _SHOP_M2, _PARK_M2 / _SHOP_M2),
        _SIGHT * (not _SIGHTS.isdisjoint(place.categories)),
        _REVIEWS * _share(reviews, _MANY_REVIEWS) ** 2,
    )
    return round(1 - prod(1 - each for each in evidence), 3)


def _share(amount: float, full: float) -> float:
    return min(log1p(max(amount, 0)) / log1p(full), 1)
