"""Why a place is suggested, in one sentence."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from indexer.suggestions.people import Person
from indexer.suggestions.store import Attractions
from indexer.suggestions.vectors.field import Rows
from search_app.suggestions.interests import interest_in

LEAST_LIKENESS = 0.2  # the cosine from which two places are called alike
LEAST_TRIP_FIT = 0.3
GOOD_STARS = 4.0
SOUGHT_OUT_APPEAL = 0.6  # see indexer/kinds/data/appeal.txt

TRIPS = {
    ("trip_type", "business"): "a business trip",
    ("trip_type", "holiday"): "a holiday",
    ("duration", "night out"): "a night out",
    ("duration", "day trip"): "a day trip",
    ("duration", "weekend trip"): "a weekend trip",
    ("duration", "longer"): "a longer stay",
    ("group", "alone"): "a trip on your own",
    ("group", "friends"): "a trip with friends",
    ("group", "family"): "a family trip",
    ("season", "winter"): "winter",
    ("season", "spring"): "spring",
    ("season", "summer"): "summer",
    ("season", "autumn"): "autumn",
}


def most_like(attractions: Attractions, person: Person, rows: Rows) -> list[int]:
    """For each row, the position in `person.liked` of the place most like it, or else -1."""
    if not len(person.liked):
        return [-1] * len(rows)
    cosines = attractions.fields["kind"].pair_cosines(rows, person.liked)
    return [int(each.argmax()) if each.max() >= LEAST_LIKENESS else -1 for each in cosines]


def reasons(
    attractions: Attractions,
    person: Person,
    rows: Rows,
    places: Sequence[Mapping[str, Any]],
    liked: Sequence[Mapping[str, Any] | None],
) -> list[str]:
    """The most personal thing that is true of each place: a like, a tag, the trip, its reviews."""
    found = [_after(like, each) if like else None for like, each in zip(liked, places, strict=True)]
    kind = attractions.fields["kind"]
    for tag in person.tags:
        if None not in found:
            break
        for number in np.flatnonzero(interest_in(attractions, person, tag, rows)[1]):
            found[number] = found[number] or f"Matches your interest in {tag}"
    if None in found and (pieces := [each for each in person.trip.items() if each in TRIPS]):
        fits = np.zeros((len(rows), len(pieces)))
        for column, piece in enumerate(pieces):
            words = np.zeros(len(attractions.terms), np.float32)
            words[attractions.trip_terms[piece]] = 1
            fits[:, column] = kind.products(rows, words)
        for number in np.flatnonzero(fits.max(axis=1) >= LEAST_TRIP_FIT):
            found[number] = found[number] or f"Suits {TRIPS[pieces[fits[number].argmax()]]}"
    sought_out = (attractions.facts["category_appeal"][rows] >= SOUGHT_OUT_APPEAL).tolist()
    return [
        reason or _on_its_own(place, is_sought_out=is_sought_out)
        for reason, place, is_sought_out in zip(found, places, sought_out, strict=True)
    ]


def _after(liked: Mapping[str, Any], place: Mapping[str, Any]) -> str:
    name = f"{liked['name']} (a sample)" if liked["sample"] else liked["name"]
    other = "the other " if liked["name"].casefold() == place["name"].casefold() else ""
    return f"Because you liked {other}{name}"


def _on_its_own(place: Mapping[str, Any], *, is_sought_out: bool) -> str:
    rating, count = place.get("rating"), place.get("rating_count") or 0
    if rating and rating >= GOOD_STARS:
        return f"{rating:.1f} stars" + (f" from {count:,} ratings" if count > 1 else "")
    if place.get("sentiment") == "positive":
        return "Its reviews speak well of it"
    return "A kind of place that visitors seek out" if is_sought_out else "Within your reach"
