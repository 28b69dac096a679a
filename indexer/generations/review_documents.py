"""Reviews as the engine stores them."""

from collections.abc import Sequence
from functools import cache

from indexer.generations.documents import Document
from indexer.records import ASPECTS, Review
from indexer.sentiment.aspects import NEUTRAL, SIGNS, UNMENTIONED, named
from indexer.sentiment.model import SENTIMENT_OF
from indexer.sentiment.voices import opinion_of

# A review repeats these of its place, since an aggregation cannot join two indices.
FIELDS_OF_THE_PLACE = ("kind", "brand", "district", "location")


def shared_with_reviews(place: Document) -> Document:
    shared = {field: place[field] for field in FIELDS_OF_THE_PLACE if field in place}
    # Most sources give no brand, and then a chain is known by its name.
    chain = place.get("brand") or (None if place.get("unnamed") else place["name"])
    return shared | ({"chain": chain} if chain else {})


def review_document(
    review: Review, label: int, bits: float, aspects: Sequence[int], vouches: Sequence[str]
) -> Document:
    """`label` is +1, -1 or 0, and `bits` the margin by which the code tables chose it."""
    return {
        **{field: getattr(review, field) for field in Review.__dataclass_fields__},
        "sentiment": SENTIMENT_OF[int(label)],
        "sentiment_bits": round(float(bits), 2),
        "opinion": opinion_of(review, label),
        **_aspect_fields(*aspects),
        **({"vouches": vouches} if vouches else {}),
    }


@cache
def _aspect_fields(*labels: int) -> Document:
    judged = (each for each in zip(ASPECTS, labels, strict=True))
    scores = {aspect: SIGNS[n] for aspect, n in judged if n not in (UNMENTIONED, NEUTRAL)}
    return {"aspects": named(labels), "aspect_scores": scores}
