"""Places and reviews as the engine stores them, and back."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from statistics import fmean
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo

from indexer.fields import PLAIN_FIELDS
from indexer.generations.name_fields import name_fields
from indexer.hours.open_times import has_doubtful_week, holiday_offsets, weekly_minutes
from indexer.hours.rules import varies_by_date
from indexer.kinds.everyday_words import EverydayWords
from indexer.kinds.languages import languages_in
from indexer.kinds.of_places import is_minor, kinds_of_place
from indexer.kinds.prominence import prominence_of
from indexer.records import Place, Review, place_from_json

if TYPE_CHECKING:
    from indexer.addresses.gazetteer import Locality
    from indexer.crawling.facts import Filled
    from indexer.sentiment.places import AspectScore, PlaceSentiment
    from indexer.sentiment.reasons import Reason

Document = dict[str, Any]

# Sorting by rating adds a few middling votes, so that one five-star review is not the best.
_PRIOR_RATING, _PRIOR_VOTES = 3.5, 3
_VOTES_BEHIND_A_BARE_RATING = 10


def place_document(
    place: Place,
    *,
    slot: int,
    reviews: Sequence[Review],
    sentiment: PlaceSentiment,
    praise: Sequence[Reason],
    complaints: Sequence[Reason],
    said_to_be: Sequence[str],
    time_zone: str,
    locality: Locality,
    everyday_words: EverydayWords,
) -> Document:
    """The whole document. Part of it is indexed but not kept, so it cannot be updated in part."""
    kinds = everyday_words.kinds(place)
    main_kind, is_a, has_a = kinds_of_place(place, languages_in(time_zone))
    document = {
        "id": place.id,
        "slot": slot,
        "name": place.name,
        "other_names": place.other_names,
        "other_ids": place.other_ids,
        "location": {"lat": place.lat, "lon": place.lon},
        "entrances": [list(entrance) for entrance in place.entrances],
        "categories": place.categories,
        **{field: getattr(place, field) for field in PLAIN_FIELDS},
        **_from_the_map(place, locality),
        "extra": dict(place.extra) or None,
        "prominence": prominence_of(place, len(reviews)),
        "sample": place.sample,
        "given_rating": place.rating,
        "given_rating_count": place.rating_count,
        **_rating(place, [review.stars for review in reviews if review.stars is not None]),
        "review_count": len(reviews),
        "time_zone": time_zone,
        **({} if place.temporary_closure else _hours(place.opening_hours)),
        "closed_from": place.closing_date and _start_of(place.closing_date, time_zone),
        "sentiment": sentiment.label,
        "sentiment_confidence": round(sentiment.confidence, 3),
        "sentiment_score": _signed_by_label(sentiment),
        "trend": sentiment.trend,
        "aspects": {name: _fields_of(each) for name, each in sentiment.aspects.items()} or None,
        "good_at": [name for name, each in sentiment.aspects.items() if each.label == "positive"],
        "praise": [_fields_of(reason) for reason in praise],
        "complaints": [_fields_of(reason) for reason in complaints],
        "said_to_be": said_to_be,
        "review_text": "\n".join([place.description, *(review.text for review in reviews)]).strip(),
        "kind": main_kind,
        "is_a": is_a,
        "has_a": has_a,
        "minor": is_minor(place),
        "kinds": kinds,
        "guessed_kinds": everyday_words.guessed_kinds(place),
        "discussed_kinds": everyday_words.discussed_kinds(place, reviews),
        **name_fields(_named_for_its_brand(place), kinds, everyday_words, locality.city),
    }
    if place.unnamed:
        del document["whole_names"]
    return {key: value for key, value in document.items() if value or value == 0}


def place_of(source: Document) -> Place:
    """The place exactly as it was given to `place_document`."""
    given = {name: source.get(f"given_{name}") for name in ("rating", "rating_count")}
    given |= dict.fromkeys(source.get("derived_fields", ()))
    return place_from_json(source | source["location"] | given | source.get("before_pages", {}))


def credits_of(given: Place, filled: Filled) -> Document:
    """Where a document's values from pages came from, and what `place_of` puts back for them."""
    if not filled.used:
        return {}
    fields = ("description", "opening_hours", "features", "lacks")
    return {
        "credits": [{"field": f.field, "url": f.url, "licence": f.licence} for f in filled.used],
        "before_pages": {field: getattr(given, field) for field in fields},
    }


def review_of(source: Document) -> Review:
    return Review(**{field: source[field] for field in Review.__dataclass_fields__})


def _from_the_map(place: Place, locality: Locality) -> Document:
    """Where the place lies, for the fields that its sources leave empty.

    `derived_fields` lists them, so that exports and the journal hold only what was given.
    """
    lacking = (name for name in ("postcode", "district", "city") if not getattr(place, name))
    derived = {name: value for name in lacking if (value := getattr(locality, name))}
    return derived | {"derived_fields": list(derived)}


def _named_for_its_brand(place: Place) -> Place:
    if place.brand in (None, place.name, *place.other_names):
        return place
    return replace(place, other_names=(*place.other_names, str(place.brand)))


def _rating(place: Place, stars: Sequence[float]) -> Document:
    rating = place.rating or (round(fmean(stars), 2) if stars else None)
    if rating is None:
        return {}
    count = place.rating_count if place.rating else len(stars)
    votes = count or _VOTES_BEHIND_A_BARE_RATING
    trusted = (rating * votes + _PRIOR_RATING * _PRIOR_VOTES) / (votes + _PRIOR_VOTES)
    return {"rating": rating, "rating_count": count or None, "trusted_rating": round(trusted, 4)}


def _fields_of(record: AspectScore | Reason) -> Document:
    """As `asdict`, whose deep copies take ten times as long."""
    return {field: getattr(record, field) for field in record.__dataclass_fields__}


def _signed_by_label(sentiment: PlaceSentiment) -> float:
    """Scripts read the label from this number's sign, so the two must never disagree."""
    sign = {"positive": 1, "negative": -1, None: 0}[sentiment.label]
    return sign * max(round(abs(sentiment.score), 3), 0.001)


def _hours(opening_hours: str | None) -> Document:
    if varies_by_date(opening_hours):
        return {"irregular_hours": opening_hours}
    spans = weekly_minutes(opening_hours) or ()
    return {
        "open_minutes": [{"gte": start, "lt": end} for start, end in spans],
        "doubtful_hours": opening_hours if has_doubtful_week(opening_hours) else None,
        "holiday_hours": opening_hours if holiday_offsets(opening_hours or "") else None,
    }


def _start_of(day: str, time_zone: str) -> str:
    return datetime.fromisoformat(day).replace(tzinfo=ZoneInfo(time_zone)).isoformat()
