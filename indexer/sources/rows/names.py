"""Telling whether two spellings are one name, or one address."""

import re
from functools import lru_cache

from rapidfuzz.distance import Indel

from indexer.text.folding import loose_words
from indexer.text.word_lists import STOP_WORDS

_BRANCH_NUMBER = re.compile(r"# ?\d{3,}")
_GENERIC = frozenset(STOP_WORDS["name"])
_STREET_WORDS = {
    "street": "st", "avenue": "ave", "av": "ave", "road": "rd", "boulevard": "blvd", "drive": "dr",
    "lane": "ln", "place": "pl", "square": "sq", "court": "ct", "highway": "hwy", "north": "n",
    "south": "s", "east": "e", "west": "w", "strasse": "str",
}  # fmt: skip

SAME = 1.0
SAME_BUT_GENERIC_WORDS = 0.9
SIMILAR = 0.8
RELATED = 0.7
SPELLING_SIMILARITY = 0.88
STREET_SIMILARITY = 0.8


def name_key(name: str) -> str:
    """Equal for `Rosie’s Diner` and `ROSIES DINER`, and for `Brew House` and `The Brewhouse`."""
    words = loose_words(name)
    return "".join(words[1:] if len(words) > 1 and words[0] == "the" else words) or name


@lru_cache(maxsize=4096)
def core_words(name: str) -> tuple[str, ...]:
    words = loose_words(name)
    telling = loose_words(_BRANCH_NUMBER.sub("", name)) if "#" in name else words
    return tuple(
        [_STREET_WORDS.get(word, word) for word in telling if word not in _GENERIC] or words
    )


def name_similarity(ours: str, theirs: str) -> float:
    """From SAME down to 0. SIMILAR is misspelt or has words added; RELATED starts alike."""
    if ours == theirs or name_key(ours) == name_key(theirs):
        return SAME
    shorter, longer = sorted(sorted((core_words(ours), core_words(theirs))), key=len)
    short_text, long_text = "".join(shorter), "".join(longer)
    if not short_text or re.findall(r"\d+", short_text) != re.findall(r"\d+", long_text):
        return 0.0  # "Pier 1" is not "Pier 7"
    if short_text == long_text:
        our_words, their_words = (set(loose_words(name)) & _GENERIC for name in (ours, theirs))
        # "Rose" may be the Rose Hotel, but the Rose Cafe is another matter.
        is_shortened = our_words <= their_words or their_words <= our_words
        return SAME_BUT_GENERIC_WORDS if is_shortened else SIMILAR
    if len(shorter) == len(longer) and any(
        one != other and min(len(one), len(other)) < 3
        for one, other in zip(shorter, longer, strict=True)
    ):
        return 0.0  # nor is "Terminal A" "Terminal B"
    is_start = len(short_text) >= 5 and longer[: len(shorter)] == shorter
    is_misspelt = Indel.normalized_similarity(short_text, long_text) >= SPELLING_SIMILARITY
    if is_start or is_misspelt:
        return SIMILAR
    return RELATED if shorter[:2] == longer[: min(2, len(shorter))] else 0.0


@lru_cache(maxsize=65_536)
def address_words(address: str) -> frozenset[str]:
    words = (_STREET_WORDS.get(word, word) for word in loose_words(address))
    return frozenset(word.lstrip("0").replace("strasse", "str") for word in words)


def same_address(ours: str, theirs: str) -> bool:
    """Whether one address says all that the other says, or at least all before its first comma."""
    our_words, their_words = address_words(ours), address_words(theirs)
    if not our_words or not their_words:
        return False
    if our_words <= their_words or their_words <= our_words:
        return True
    our_street, their_street = sorted((_street(ours), _street(theirs)), key=len)
    return bool(house_number(ours)) and len(our_street) > 1 and our_street <= their_street


def addresses_differ(ours: str, theirs: str) -> bool:
    """Whether both are given, and plainly name two buildings: not one in two spellings."""
    if not ours or not theirs or ours == theirs or same_address(ours, theirs):
        return False
    our_street, their_street = (" ".join(sorted(_street(each))) for each in (ours, theirs))
    our_numbers, their_numbers = (
        set(re.findall(r"\d+", each)) for each in (our_street, their_street)
    )
    if not (our_numbers <= their_numbers or their_numbers <= our_numbers):
        return True
    our_letters, their_letters = (re.sub(r"[\d ]", "", each) for each in (our_street, their_street))
    return Indel.normalized_similarity(our_letters, their_letters) < STREET_SIMILARITY


def _street(address: str) -> frozenset[str]:
    return address_words(address.partition(",")[0])


@lru_cache(maxsize=65_536)
def house_number(address: str) -> str:
    numbers = (
        word for word in loose_words(address.partition(",")[0]) if re.fullmatch(r"\d+[a-z]?", word)
    )
    return next(numbers, "").lstrip("0").rstrip("abcdefghijklmnopqrstuvwxyz")
