"""What is known of a place besides its texts, as one record of numbers."""

import hashlib
import re
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from indexer.kinds.appeal import name_appeal
from indexer.kinds.of_places import is_minor
from indexer.records import Place, Review
from indexer.suggestions.traits import Character
from indexer.text.terms import stems_of

FACTS = np.dtype(
    [
        ("key", "<u8"),  # a hash of the id
        ("chain", "<u4"),  # the same for places of one name
        ("domain", "<u4"),  # a hash of the website's host; 0 for none
        ("city", "<i4"),  # the track's context, from an id of the track; 0 for none
        ("stars", "<f4"),  # 1 to 5, from ratings or else from sentiment; 0 for none
        ("evidence", "<f4"),  # how many opinions the stars rest on
        ("category_appeal", "<f4"),  # -1 to 1, as kinds/appeal.py has it
        ("name_appeal", "<f4"),
        ("appeal", "<f4"),  # how much people like it in general: about 0 to 1
        ("closed", "?"),  # or never suggested for another reason, as a bus stop is
        ("poorly_rated", "?"),
        ("fame", "<f4"),  # 0 to 1: its prominence, less what ratings add to that
        ("errand", "?"),  # people go there because they must
        ("praised", "?"),  # whether its positive text is from reviews
        ("described", "?"),  # whether its content is from a description
    ]
)
Facts = NDArray[np.void]

LOWEST_SUGGESTED_RATING = 3
UNCOUNTED_RATING_EVIDENCE = 4
# A sentiment label counts as half an opinion: 4.6 stars if positive, 1.8 if negative.
LABEL_EVIDENCE, LABEL_MIDDLE_STARS, LABEL_SPREAD_STARS = 0.5, 3.2, 1.4

_TRACK_ID = re.compile(r"TRECCS-\d+-(\d{1,9})")
_HOST = re.compile(r"(?:[a-z]+://)?(?:www\.)?([^/:?#]*)")


def key_of(place_id: str) -> int:
    digest = hashlib.blake2b(place_id.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest)


def city_of(place_id: str) -> int:
    return int(match[1]) if (match := _TRACK_ID.fullmatch(place_id)) else 0


def domain_of(url: str) -> str:
    match = _HOST.match(url.strip().lower())
    return match[1] if match else ""


def facts_of(
    place: Place,
    reviews: Sequence[Review],
    labels: NDArray[np.int8],
    character: Character,
    *,
    is_praised: bool,
) -> tuple[Any, ...]:
    """A record of FACTS, its appeal still to be learnt."""
    given = [review.stars for review in reviews if review.stars is not None]
    stars, evidence = 0.0, 0.0
    if place.rating is not None:
        stars = place.rating
        evidence = place.rating_count or len(given) or UNCOUNTED_RATING_EVIDENCE
    elif given:
        stars, evidence = sum(given) / len(given), len(given)
    poorly_rated = 0 < stars < LOWEST_SUGGESTED_RATING
    if not evidence and (labelled := np.count_nonzero(labels)):
        stars = LABEL_MIDDLE_STARS + LABEL_SPREAD_STARS * int(labels.sum()) / int(labelled)
        evidence = LABEL_EVIDENCE * int(labelled)
    name = stems_of(place.name, "english")
    return (
        key_of(place.id),
        zlib.crc32((" ".join(name) or place.name).encode(errors="replace")),
        zlib.crc32(domain_of(place.website).encode(errors="replace")) if place.website else 0,
        city_of(place.id),
        stars,
        evidence,
        character.appeal,
        name_appeal(place.name),
        0.0,
        place.closed or is_minor(place),
        poorly_rated,
        character.fame,
        character.is_errand,
        is_praised,
        bool(place.description),
    )
