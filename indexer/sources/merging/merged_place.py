"""One place from what several rows or sources say about it."""

from collections import ChainMap
from collections.abc import Sequence
from dataclasses import replace

from indexer import values
from indexer.fields import PLAIN_FIELDS, first_given
from indexer.kinds.feature_rules import as_fields, known_of
from indexer.kinds.osm_tags import MAP_FEATURE
from indexer.records import Place
from indexer.sources.rows.categories import categories_of


def combined(places: Sequence[Place]) -> Place:
    """The first place, with what it lacks filled in from the others."""
    first = places[0]
    if all(place == first for place in places[1:]):
        return first
    rated = [place for place in places if place.rating is not None] or list(places)
    best_rated = max(rated, key=lambda place: place.rating_count or 0)
    labels = {place.name for place in places if place.unnamed}
    given = (name for place in places for name in (place.name, *place.other_names))
    names = [name for name in values.distinct(given) if name not in labels]
    own_name = next((place.name for place in places if place.name not in labels), None)
    name = own_name or first.name
    plain = {
        key: field.merge([getattr(place, key) for place in places])
        for key, field in PLAIN_FIELDS.items()
    }
    other_ids = (id for place in places for id in (place.id, *place.other_ids))
    plain["unnamed"] = own_name is None
    categories = [each for place in places for each in place.categories]
    if not all(MAP_FEATURE in place.categories for place in places):
        categories = [each for each in categories if each != MAP_FEATURE]
    return replace(
        first,
        other_ids=tuple(sorted(set(other_ids) - {first.id})),
        name=name,
        other_names=tuple(each for each in names if each.casefold() != name.casefold()),
        categories=categories_of(categories),
        rating=best_rated.rating,
        rating_count=best_rated.rating_count,
        entrances=first_given([place.entrances for place in places]),
        # Where sources disagree on one feature or extra column, the leading one is right.
        **plain | as_fields(ChainMap(*map(known_of, places))),
        extra=tuple(sorted(ChainMap(*(dict(place.extra) for place in places)).items())),
    )
