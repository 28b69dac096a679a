"""One place from what several rows or sources say about it."""

from collections.abc import Sequence
from dataclasses import replace

from indexer import values
from indexer.records import PLAIN_FIELDS, Place, first_given
from indexer.sources.rows.categories import categories_of


def combined(places: Sequence[Place]) -> Place:
    """The first place, with what it lacks filled in from the others."""
    first = places[0]
    if all(place == first for place in places[1:]):
        return first
    rated = [place for place in places if place.rating is not None] or list(places)
    best_rated = max(rated, key=lambda place: place.rating_count or 0)
    names = values.distinct(name for place in places for name in (place.name, *place.other_names))
    other_ids = (id for place in places for id in (place.id, *place.other_ids))
    return replace(
        first,
        other_ids=tuple(sorted(set(other_ids) - {first.id})),
        other_names=tuple(name for name in names if name.casefold() != first.name.casefold()),
        categories=categories_of([each for place in places for each in place.categories]),
        rating=best_rated.rating,
        rating_count=best_rated.rating_count,
        entrances=first_given([place.entrances for place in places]),
        **{
            name: field.merge([getattr(place, name) for place in places])
            for name, field in PLAIN_FIELDS.items()
        },
    )
