"""House numbers: which typed numbers a mapped one answers to, and those between two others."""

import re
import zlib
from collections.abc import Sequence

from indexer.addresses.words import BEFORE_A_NUMBER, address_words, closed_up

LONGEST_RANGE = 50
MOST_INTERPOLATED = 1_000
# "38/40" is two neighbours, while "12/3" is a part of number 12.
NEIGHBOURS_APART = 4

_PAIR = re.compile(r"(\d{1,6})\s*([a-z]?)\s*([-–/])\s*(\d{0,6})\s*([a-z]?)")
_LETTERED = re.compile(r"(\d{1,6})\s*([a-zA-Z]?)")


def number_code(words: Sequence[str]) -> int:
    """The same 32 bits for "12b", "12 B" and "No. 012-b"."""
    if len(words) > 1 and words[0] in BEFORE_A_NUMBER:
        words = words[1:]
    return zlib.crc32(closed_up(words).lstrip("0").encode())


def codes_of(mapped: str) -> list[int]:
    """The number's own code, then those of each number in its lists and ranges."""
    listed = [each.strip() for each in re.split("[;,+&]", mapped.lower())]
    numbers = [mapped, *listed, *(number for each in listed for number in _covered(each))]
    return list(dict.fromkeys(number_code(address_words(each)) for each in numbers if each))


def _covered(number: str) -> list[str]:
    if not (pair := _PAIR.fullmatch(number)):
        return []
    first, first_letter, sign, last, last_letter = pair.groups()
    if first_letter and last_letter and last in ("", first):
        return [first + chr(each) for each in range(ord(first_letter), ord(last_letter) + 1)]
    apart = int(last or 0) - int(first)
    if not 0 < apart <= (NEIGHBOURS_APART if sign == "/" else LONGEST_RANGE):
        return [first + first_letter] if sign == "/" else []
    step = 1 if apart % 2 else 2
    between = range(int(first) + step, int(last), step)
    return [first + first_letter, *map(str, between), last + last_letter]


def numbers_between(first: str, last: str, rule: str) -> list[tuple[str, float]]:
    """By a rule of addr:interpolation: each number, with its share of the way to the last."""
    one, other = _LETTERED.fullmatch(first), _LETTERED.fullmatch(last)
    if not one or not other:
        return []
    if rule == "alphabetic":
        start, end = (ord(each[2].lower() or chr(ord("a") - 1)) for each in (one, other))
        letters = range(min(start, end) + 1, max(start, end)) if one[1] == other[1] else ()
        return [(one[1] + chr(each), (each - start) / (end - start)) for each in letters]
    start, end = int(one[1]), int(other[1])
    low, high = sorted((start, end))
    if rule in ("odd", "even"):
        numbers = range(low + 1 + (low % 2 == (rule == "odd")), high, 2)
    elif step := 1 if rule == "all" else int(rule[:6]) if rule.isdecimal() else 0:
        numbers = range(low + step, high, step)
    else:
        return []
    if len(numbers) > MOST_INTERPOLATED:
        return []
    return [(str(each), (each - start) / (end - start)) for each in numbers]
