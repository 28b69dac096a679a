"""The address that a place carries as one line of text, taken apart."""

import re
from functools import lru_cache
from typing import NamedTuple

from indexer.addresses.words import address_words, names_a_street

_NUMBER = r"\d{1,5}(?: ?[a-zA-Z]\b| (?:bis|ter)\b)?(?: ?[-–/;] ?\d+[a-zA-Z]?\b)*"
_NUMBER_FIRST = re.compile(rf"(?P<number>{_NUMBER}) (?P<street>.*[^\W\d].*)")
_NUMBER_LAST = re.compile(rf"(?P<street>.*?[^\W\d].*?[ .])(?P<number>{_NUMBER})")
# In "12 W Main Street" the letter belongs to the street.
_BEFORE_A_DIRECTION = re.compile(r"(?P<number>\d+) (?P<street>[NESW]\.? .*)")
_UNIT = re.compile(r" (#|(apt|suite|ste|unit)\b\.? ?#?) ?\w{1,5}$", re.IGNORECASE)
_POSTCODE = re.compile(
    r"\b([A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d|\d{4} ?[A-Z]{2}"
    r"|\d{2,5}-\d{3,4}|\d{3} \d{2}|\d{4,6})\b"
)
LONGEST_ADDRESS = 300


class Written(NamedTuple):
    street: str | None = None
    number: str | None = None
    postcode: str | None = None
    town: str | None = None
    number_first: bool = False

    @property
    def house(self) -> str:
        parts = (self.number, self.street) if self.number_first else (self.street, self.number)
        return " ".join(filter(None, parts))


@lru_cache(maxsize=10_000)
def taken_apart(address: str) -> Written:
    parts = [
        _UNIT.sub("", " ".join(p.split())) for p in re.split("[,\n]", address[:LONGEST_ADDRESS])
    ]
    parts = [part for part in parts if part]
    # A comma may stand between a street and its number.
    for at in (0, 1):
        if (
            len(parts) > 1
            and re.fullmatch(_NUMBER, parts[at])
            and not _POSTCODE.fullmatch(parts[at])
        ):
            parts[:2] = [" ".join(parts[:2])]
    # The name of a building may come first.
    for at, part in enumerate(parts[:2]):
        is_street = names_a_street(address_words(part))
        if not is_street and (at or _POSTCODE.search(part)) and at == len(parts) - 1:
            break
        for pattern in (_BEFORE_A_DIRECTION, _NUMBER_FIRST, _NUMBER_LAST):
            if found := pattern.fullmatch(part):
                street, is_first = found["street"].strip(), pattern is not _NUMBER_LAST
                return Written(street, found["number"], *_locality(parts[at + 1 :]), is_first)
        if is_street:
            return Written(part, None, *_locality(parts[at + 1 :]))
    return Written(None, None, *_locality(parts))


def _locality(parts: list[str]) -> tuple[str | None, str | None]:
    postcode = _POSTCODE.search(", ".join(parts))
    names = (_POSTCODE.sub("", part).strip() for part in parts)
    town = next((name for name in names if name and not re.search(r"\d", name)), None)
    return postcode[0] if postcode else None, town and re.sub(r"(?<=\w) [A-Z]{2}$", "", town)
