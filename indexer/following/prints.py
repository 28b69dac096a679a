"""What is remembered of a review, and how unlike two such fingerprints are."""

import zlib
from dataclasses import dataclass
from functools import lru_cache
from typing import Self
from unicodedata import east_asian_width

import numpy as np

from indexer import values
from indexer.records import Review
from indexer.sources.merging.review_ids import COINCIDENCE_LENGTH, content_of, key_of
from indexer.text.folding import unaccented

# Up to this many letters, as in "Great pizza!", even one day may bring the same words twice.
COMMONPLACE_LETTERS = 18
# With more words than this, as in "Rats in kitchen", even a short text is someone's own.
COMMONPLACE_WORDS = 2
# Providers cut long reviews short, and writers add to them. No two people start alike for so long.
OPENING_LETTERS = 50
# Of a sketch's 128 bits, unrelated texts differ in about 60.
RESPELT_BITS, EDITED_BITS = 22, 36
SAME_TEXT, ALIKE_TEXT, SAME_ID = 1.0, 5.0, 7.0


@dataclass(frozen=True, slots=True, kw_only=True)
class Print:
    """A review as it was once seen. Its text cannot be had back from this."""

    key: str
    text: str  # a digest
    opening: str = ""  # a digest, or empty if the text is shorter
    letters: int
    words: int = 0  # among its first 100 characters
    sketch: str  # Charikar's SimHash of the text's trigrams, which a small edit changes little
    stars: float | None
    date: str | None
    reviewer: str | None  # a digest

    @classmethod
    def of(cls, review: Review) -> Self:
        letters = letters_of(review.text)
        return cls(
            key=key_of(review.id),
            text=values.digest(letters),
            opening=opening_of(letters),
            letters=len(letters),
            words=_word_count(review.text),
            sketch=_sketch(letters),
            stars=review.stars,
            date=review.date,
            reviewer=review.reviewer and values.digest(review.reviewer)[:8],
        )

    @property
    def is_telling(self) -> bool:
        return self.letters > COMMONPLACE_LETTERS

    @property
    def is_commonplace(self) -> bool:
        return not self.is_telling and self.words <= COMMONPLACE_WORDS

    @property
    def has_own_id(self) -> bool:
        return content_of(self.key) is None

    def bits_apart(self, other: "Print") -> int:
        return (int(self.sketch, 16) ^ int(other.sketch, 16)).bit_count()


def letters_of(text: str) -> str:
    """Without case, accents, spaces and punctuation, which an export may change."""
    return "".join(filter(str.isalnum, unaccented(text))) or text.strip()


def opening_of(letters: str) -> str:
    return values.digest(letters[:OPENING_LETTERS]) if len(letters) >= OPENING_LETTERS else ""


def doubt(ours: Print, theirs: Print, *, ids_have_changed: bool) -> float | None:
    """How unlike two sightings of one review of a place are, or None if they are two reviews."""
    if not ours.has_own_id and content_of(ours.key) == content_of(theirs.key):
        return 0.0
    # Each is None where one of the two does not say.
    same_who, same_day = _agree(ours.reviewer, theirs.reviewer), _agree(ours.date, theirs.date)
    same_stars, same_id = _agree(ours.stars, theirs.stars), ours.key == theirs.key
    differences = [same_who, same_day, same_stars].count(False)
    # A bare number may be a row's, which the next review takes over when this one is dropped.
    has_kept_its_id = same_id and not ids_have_changed and not ours.key.isdecimal()
    is_long = ours.letters > COINCIDENCE_LENGTH
    if same_who is False and not (same_day and (is_long or same_id) and ours.text == theirs.text):
        return None
    if ours.text == theirs.text:
        if same_id and not differences:
            return 0.0
        if has_kept_its_id:
            return SAME_TEXT + differences
        if not is_long and (same_day is False or (same_stars is False and not same_who)):
            return None
        are_told_apart = ours.has_own_id and theirs.has_own_id and not ids_have_changed
        if are_told_apart and ours.is_commonplace and not (same_who or (same_day and ours.letters)):
            return None
        return SAME_TEXT + differences + (same_who is None) / 4 + (same_day is None) / 4
    bits = ours.bits_apart(theirs)
    if same_id and (bits <= EDITED_BITS or same_who):
        return ALIKE_TEXT + bits / 128
    is_respelt = ours.is_telling and bits <= RESPELT_BITS
    if not differences and (is_respelt or "" != ours.opening == theirs.opening):
        return ALIKE_TEXT + bits / 128
    return SAME_ID if has_kept_its_id and not differences else None


def _word_count(text: str) -> int:
    """Chinese and Japanese have no spaces, and about two characters to a word."""
    wide = sum(each.isalpha() and east_asian_width(each) == "W" for each in text[:100])
    return max(wide // 2, sum(any(map(str.isalnum, each)) for each in text[:100].split()))


def _agree(ours: object, theirs: object) -> bool | None:
    return None if ours is None or theirs is None else ours == theirs


@lru_cache(maxsize=1024)
def _sketch(letters: str) -> str:
    trigrams = {letters[at : at + 3] for at in range(max(1, len(letters) - 2))}
    hashes = np.array([zlib.crc32(each.encode(errors="replace")) for each in trigrams], np.uint64)
    # Two odd multipliers and a shift spread each checksum over 128 bits.
    spread = hashes[:, None] * np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F], np.uint64)
    bits = np.unpackbits((spread ^ spread >> np.uint64(32)).astype("<u8").view(np.uint8), axis=1)
    return np.packbits(2 * bits.sum(axis=0) > len(hashes)).tobytes().hex()
