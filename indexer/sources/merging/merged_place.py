"""One place from what several rows or sources say about it."""

from collections.abc import Sequence
from dataclasses import replace

from indexer.records import Place
from indexer.sources.rows import values
from indexer.sources.rows.categories import categories_of


def combined(places: Sequence[Place]) -> Place:
    """The first place, with what it lacks filled in from the others."""
    first = places[0]
    if all(place == first for place in places[1:]):
        return first
    rated = [place for place in places if place.rating is not None] or list(places)
    best_rated = max(rated, key=lambda place: place.rating_count or 0)
    other_names = (name for place in places for name in (place.name, *place.other_names))
    other_ids = (id for place in places for id in (place.id, *place.other_ids))
    return replace(
        first,
        address=next((place.address for place in places if place.address), ""),
        other_ids=tuple(sorted(set(other_ids) - {first.id})),
        other_names=tuple(
            name
            for name in values.distinct(other_names)
            if name.casefold() != first.name.casefold()
        ),
        categories=categories_of([each for place in places for each in place.categories]),
        description=next((place.description for place in places if place.description), ""),
        rating=best_rated.rating,
        rating_count=best_rated.rating_count,
        price=next((place.price for place in places if place.price), None),
        opening_hours=next((place.opening_hours for place in places if place.opening_hours), None),
        wheelchair=next((place.wheelchair for place in places if place.wheelchair), None),
        website=next((place.website for place in places if place.website), None),
        entrances=next((place.entrances for place in places if place.entrances), ()),
        # Sources say when a place has closed, but few say that it is still open.
        closed=any(place.closed for place in places),
    )
