"""The sorted keys of every entry's names, looked up whole or by their start, with one typo."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from indexer.addresses import words
from indexer.addresses.tables import POSTCODE, STREET, Entry
from indexer.arrays import Array, ranges

KEY_BYTES = 56
ALPHABET_SIZE = 64
SHORTEST_WITH_TYPO = 4
OTHER_NAME = 0.99
# A name from its second word on. It is completed, but never matched whole.
LATER_WORD = 0.6


class Lexicon(NamedTuple):
    key: Array  # UTF-8
    entry: Array
    percent: Array  # the quality of a match
    alphabet: Array

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> Self:
        keys: list[bytes] = []
        rows: list[int] = []
        percents: list[int] = []
        letters: Counter[str] = Counter()
        for row, entry in enumerate(entries):
            best = dict(sorted(_keys(entry), key=lambda each: each[1]))
            keys += (key.encode()[:KEY_BYTES] for key in best)
            rows += [row] * len(best)
            percents += (round(100 * quality) for quality in best.values())
            letters.update(words.closed_up(words.address_words(entry.name())))
        letters.update("abcdefghijklmnopqrstuvwxyz")
        alphabet = [each for each, _ in letters.most_common() if each.isalpha()][:ALPHABET_SIZE]
        # The spare byte lets a search ask for what follows every key with a given start.
        key = np.array(keys, f"S{KEY_BYTES + 1}")
        order = key.argsort(kind="stable")
        entry_rows, percent = np.array(rows, np.int32), np.array(percents, np.uint8)
        return cls(key[order], entry_rows[order], percent[order], np.array(alphabet))

    def spans(self, keys: Sequence[str], *, whole: bool) -> tuple[Array, Array]:
        """For each key, the first and the count of the rows that have it, or begin with it."""
        wanted = np.array([key.encode()[:KEY_BYTES] for key in keys], self.key.dtype)
        starts = self.key.searchsorted(wanted)
        last = wanted if whole else np.strings.add(wanted, b"\xff").astype(self.key.dtype)
        return starts, self.key.searchsorted(last, "right") - starts

    def rows(self, keys: Sequence[str], *, whole: bool) -> Array:
        return ranges(*self.spans(keys, whole=whole))

    def mistyped_as(self, key: str) -> list[str]:
        """Keys that may be here and are one slip away. A wrong digit is another address."""
        if not SHORTEST_WITH_TYPO <= len(key) <= KEY_BYTES:
            return []
        # The slip lies no later than where the key leaves all that are here.
        starts = [key[:length] for length in range(1, len(key) + 1)]
        known = np.count_nonzero(self.spans(starts, whole=False)[1])
        alphabet, found = self.alphabet.tolist(), set()
        for at in range(known + 1):
            head, tail = key[:at], key[at:]
            found |= {head + letter + tail for letter in alphabet}
            if tail[:1].isalpha():
                found |= {head + letter + tail[1:] for letter in ("", *alphabet)}
                found.add(head + tail[1:2] + tail[0] + tail[2:])
        return list(found - {key})


def _keys(entry: Entry) -> Iterator[tuple[str, float]]:
    for number, name in enumerate(words.in_latin_too(entry.all_names())):
        its_words = words.address_words(name)
        if entry.level == POSTCODE:
            keys = words.postcode_keys(name)
        else:
            keys = {
                words.closed_up(its_words[first:]): LATER_WORD
                for first in range(1, len(its_words))
                if its_words[first] not in words.PARTICLES
                and not words.is_street_type(its_words[first])
            }
            keys |= words.street_keys(its_words) if entry.level == STREET else words.area_keys(name)
        factor = OTHER_NAME if number else 1
        yield from ((key, quality * factor) for key, quality in keys.items() if key)
