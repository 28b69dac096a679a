"""Typed text as words, the spans of them that may be names, and those that may be a number."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from rapidfuzz.distance import OSA

from indexer.addresses import words as vocabulary
from indexer.addresses.words import ABBREVIATED, address_words, keys_of
from search_app.locales.saying import say

MOST_WORDS, LONGEST_NAME, LONGEST_NUMBER = 20, 9, 5
ONE_TYPO = 0.84
SHORTEST_NAME_WITH_TYPO = 5
# A word counts by its length, within these bounds.
_LIGHTEST, _HEAVIEST = 2, 6
_SPACED_SIGN = re.compile(r"(?<=\d)\s*([-–/])\s*(?=\d)")
_ZIP_PLUS_FOUR, _HASH_NUMBER = re.compile(r"\d{5}-\d{4}"), re.compile(r"#\w{1,5}")
ENGLISH_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th)\b", re.IGNORECASE)


class Span(NamedTuple):
    start: int
    end: int

    @property
    def bits(self) -> int:
        """A set of words is an integer, with a bit for each."""
        return (1 << self.end) - (1 << self.start)


class Typed:
    def __init__(self, text: str) -> None:
        self.text = text
        # A chunk is what stands between two spaces or commas. "12-b" is one chunk of two words.
        self._chunks = re.findall(r"[^\s,]+,?", _SPACED_SIGN.sub(r"\1", text))
        found = [(n, word) for n, each in enumerate(self._chunks) for word in address_words(each)]
        self._chunk_of = [number for number, _ in found]
        self.words = tuple(word for _, word in found)
        self._weights = [min(max(len(word), _LIGHTEST), _HEAVIEST) for word in self.words]
        self.everything = Span(0, len(self.words)).bits

    @cached_property
    def keys(self) -> dict[str, list[tuple[Span, float]]]:
        """The spans that have each key, with the quality of a match on it."""
        found = defaultdict(list)
        count = min(len(self.words), MOST_WORDS)
        spans = {Span(a, b) for a in range(count) for b in range(a + 1, count + 1)}
        spans = {each for each in spans if each.end - each.start <= LONGEST_NAME}
        for span in sorted(spans | {Span(0, len(self.words))}):
            for key, quality in keys_of(self.words[span.start : span.end]).items():
                found[key].append((span, quality))
        return dict(found)

    @cached_property
    def keys_in_order(self) -> dict[str, list[tuple[Span, float]]]:
        """Those that keep the typed order of words, in which a typo or a cut can be found."""
        kept = {k: [each for each in v if each[1] >= ABBREVIATED] for k, v in self.keys.items()}
        return {key: spans for key, spans in kept.items() if spans}

    def spans_meeting(self, keys: Mapping[str, float]) -> list[tuple[Span, float]]:
        """Where a name with these keys was typed, and how well."""
        exact = [(s, q * keys[key]) for key in keys for s, q in self.keys.get(key, ())]
        return exact + [
            (span, quality * keys[key] * ONE_TYPO)
            for typed, spans in self.keys_in_order.items()
            for key in keys
            if abs(len(key) - len(typed)) <= 1
            and len(typed) >= SHORTEST_NAME_WITH_TYPO
            and OSA.distance(key, typed, score_cutoff=1) == 1
            and _digits(key) == _digits(typed)
            for span, quality in spans
        ]

    def share(self, explained: int) -> float:
        """How much of the text these words are."""
        explained |= self.fillers
        return sum(w for at, w in enumerate(self._weights) if explained >> at & 1) / sum(
            self._weights
        )

    def shown(self, bits: int) -> str:
        """These words as they were typed, if they are whole chunks."""
        shown = []
        for chunk in dict.fromkeys(c for at, c in enumerate(self._chunk_of) if bits >> at & 1):
            its = [at for at, each in enumerate(self._chunk_of) if each == chunk]
            chosen = [self.words[at] for at in its if bits >> at & 1]
            shown.append(
                self._chunks[chunk].strip(",") if len(chosen) == len(its) else "".join(chosen)
            )
        return " ".join(shown)

    def note(self, explained: int, missing_number: Span | None = None) -> str | None:
        notes = []
        if missing_number:
            number = self.shown(missing_number.bits)
            notes.append(say("Number {number} is not mapped on this street.", number=number))
        if rest := self.everything & ~(explained | self.fillers):
            notes.append(say('"{words}" does not match it.', words=self.shown(rest)))
        return " ".join(notes) or None

    @cached_property
    def fillers(self) -> int:
        """Words that say nothing of where a house is: "No." before a number, and "Flat 3"."""
        bits = self._in_chunks(_ZIP_PLUS_FOUR)
        bits &= bits << 1  # its second word
        if self.text.lstrip()[:1].isdecimal():  # Otherwise "#" may mark the house's own number.
            bits |= self._in_chunks(_HASH_NUMBER)
        for at, (word, following) in enumerate(zip(self.words, self.words[1:], strict=False)):
            if word in vocabulary.BEFORE_A_NUMBER and following.isdecimal():
                bits |= 1 << at
            elif word in vocabulary.UNITS and (following.isdecimal() or len(following) == 1):
                bits |= Span(at, self._number_at(at + 1, 0).end).bits
            elif following in vocabulary.UNITS and self._ordinals >> at & 1:
                bits |= Span(at, at + 2).bits
        return bits

    @cached_property
    def _ordinals(self) -> int:
        """Such as "5th", which may be a street or a floor but is never a house."""
        return self._in_chunks(ENGLISH_ORDINAL)

    def _in_chunks(self, pattern: re.Pattern[str]) -> int:
        fits = [pattern.fullmatch(chunk.rstrip(",")) for chunk in self._chunks]
        return sum(1 << at for at, chunk in enumerate(self._chunk_of) if fits[chunk])

    def numbers(self, street: Span, *, number_first: bool) -> list[Span]:
        """What may be the house number, the likeliest first."""
        found: list[Span] = []
        taken = street.bits | self.fillers | self._ordinals
        for at, word in enumerate(self.words):
            if word.isdecimal() and not taken >> at & 1:
                found.append(self._number_at(at, taken))
                taken |= found[-1].bits

        def unlikeliness(span: Span) -> tuple[int, bool]:
            is_before = span.end <= street.start
            between = Span(span.end, street.start) if is_before else Span(street.end, span.start)
            return (between.bits & ~self.fillers).bit_count(), is_before != number_first

        return sorted(found, key=unlikeliness)

    def around(self, number: Span, street: Span) -> Iterator[Span]:
        """The spans that hold the number, longest first, for those such as "A 12" and "3; 5"."""
        for length in range(max(LONGEST_NUMBER, number.end - number.start), 0, -1):
            for start in range(max(0, number.end - length), number.start + 1):
                if start + length <= len(self.words):
                    span = Span(start, start + length)
                    yield from [] if span.bits & street.bits else [span]

    def _number_at(self, start: int, taken: int) -> Span:
        end = start + 1
        while end < len(self.words) and not taken >> end & 1:
            word, chunk = self.words[end], self._chunk_of[end - 1]
            is_suffix = (len(word) == 1 and word.isalpha()) or word in vocabulary.AFTER_A_NUMBER
            is_parted = self._chunks[chunk].endswith(",") or not self.words[end - 1].isdecimal()
            if self._chunk_of[end] != chunk and (is_parted or not is_suffix):
                break
            end += 1
        return Span(start, end)


def _digits(key: str) -> list[str]:
    return re.findall(r"\d+", key)
