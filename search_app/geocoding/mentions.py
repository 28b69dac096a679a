"""Where in a text the gazetteer's streets and areas are named."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from indexer.addresses.gazetteer import Gazetteer
from indexer.addresses.lexicon import LATER_WORD
from indexer.addresses.tables import GUESSED, NONE, POSTCODE, UNKNOWN, pairs
from indexer.arrays import Array, ranges
from indexer.records import Position
from indexer.streets.weights import UNITS_PER_DEGREE
from search_app.geocoding.typed import ONE_TYPO, SHORTEST_NAME_WITH_TYPO, Span, Typed

# The quality of a name's start rises from the first of these to the second as more is typed.
JUST_BEGUN, NEARLY_TYPED = 0.75, 0.85
# An area's name that fits less well, or a guessed shape, costs the whole match only a little.
CONTEXT_WEIGHT = 0.3
NEAR_A_GUESSED_AREA = 0.9
MOST_AREAS = 200


class Mention(NamedTuple):
    span: Span
    entries: Array
    quality: Array


def whole_mentions(gazetteer: Gazetteer, typed: Typed) -> list[Mention]:
    starts, counts = gazetteer.lexicon.spans(list(typed.keys), whole=True)
    return [
        _mention(gazetteer, span, np.arange(start, start + count), quality)
        for spans, start, count in zip(typed.keys.values(), starts, counts, strict=True)
        if count
        for span, quality in spans
    ]


def mistyped_mentions(gazetteer: Gazetteer, typed: Typed, suspects: int) -> list[Mention]:
    """Of the spans that hold one of the `suspects`."""
    found = []
    for key, spans in typed.keys_in_order.items():
        is_short = len(key) < SHORTEST_NAME_WITH_TYPO and len(typed.words) == 1
        if not is_short and (spans := [each for each in spans if each[0].bits & suspects]):
            rows = gazetteer.lexicon.rows(gazetteer.lexicon.mistyped_as(key), whole=True)
            found += [_mention(gazetteer, s, rows, q * ONE_TYPO) for s, q in spans if len(rows)]
    return found


def begun_mentions(gazetteer: Gazetteer, typed: Typed, *, mistyped: bool) -> list[Mention]:
    """Names that start as the text ends, before its house number if it ends in one."""
    lexicon, found = gazetteer.lexicon, []
    numbers = typed.numbers(Span(0, 0), number_first=False)
    ends = {len(typed.words), *(each.start for each in numbers if each.end == len(typed.words))}
    for key, spans in typed.keys_in_order.items():
        if spans := [each for each in spans if each[0].end in ends]:
            keys = lexicon.mistyped_as(key) if mistyped else [key]
            rows = ranges(*lexicon.spans(keys, whole=False))
            share = np.minimum(len(key.encode()) / np.strings.str_len(lexicon.key[rows]), 1)
            fit = (JUST_BEGUN + (NEARLY_TYPED - JUST_BEGUN) * share) * lexicon.percent[rows] / 100
            fit *= ONE_TYPO if mistyped else 1
            found += [Mention(span, lexicon.entry[rows], fit * quality) for span, quality in spans]
    return found


def merged(mentions: Iterable[Mention]) -> list[Mention]:
    """One for each span, the longest first, with each entry once at its best quality."""
    by_span = defaultdict(list)
    for each in mentions:
        if len(each.entries):
            by_span[each.span].append(each)
    found = []
    for span, alike in sorted(by_span.items(), key=lambda each: each[0].start - each[0].end):
        quality = np.concatenate([each.quality for each in alike])
        order = (-quality).argsort()
        entries = np.concatenate([each.entries for each in alike])[order]
        entries, first = np.unique(entries, return_index=True)
        found.append(Mention(span, entries, quality[order][first]))
    return found


class Context:
    """The areas that a text names, which may say where the thing that it asks for lies."""

    def __init__(self, gazetteer: Gazetteer, mentions: Sequence[Mention]) -> None:
        self._gazetteer = gazetteer
        self._areas: list[tuple[int, int, float]] = []
        self.postcodes = 0  # the words that are some postcode
        for span, entries, quality in mentions:
            rows = np.flatnonzero(entries < gazetteer.area_count)
            for row in rows[(-quality[rows]).argsort()][:MOST_AREAS].tolist():
                self._areas.append((span.bits, int(entries[row]), float(quality[row])))
                if (
                    gazetteer.entries.level[entries[row]] == POSTCODE
                    and quality[row] > NEARLY_TYPED
                ):
                    self.postcodes |= span.bits

    def counts(self, entries: Array, taken: int) -> Array:
        """For each entry, how many of the named areas it lies in."""
        areas = np.array([area for bits, area, _ in self._areas if not bits & taken], np.int64)
        return np.asarray(
            is_among(pairs(entries[:, None], areas), self._gazetteer.entries.within).sum(axis=1)
        )

    def explain(self, taken: int, lies_in: Iterable[int], position: Position) -> tuple[int, float]:
        """`taken` with the words that name an area round the position, and their quality."""
        entries, quality, lies_in = self._gazetteer.entries, 1.0, set(lies_in)
        for bits, area, fit in self._areas:
            if bits & taken:
                continue
            if entries.certainty[area] == UNKNOWN:
                # It may lie anywhere, except where another of its level does.
                if any(
                    each != NONE and entries.level[each] == entries.level[area] for each in lies_in
                ):
                    continue
            elif area not in lies_in:
                south, west, north, east = (entries.box[area] / UNITS_PER_DEGREE).tolist()
                is_near = south <= position.lat <= north and west <= position.lon <= east
                if entries.certainty[area] != GUESSED or not is_near:
                    continue
                fit *= NEAR_A_GUESSED_AREA
            taken, quality = taken | bits, quality * (1 - CONTEXT_WEIGHT * (1 - fit))
        return taken, quality


def is_among(wanted: Array, ordered: Array) -> Array:
    return np.asarray(ordered.searchsorted(wanted, "right") > ordered.searchsorted(wanted))


def _mention(gazetteer: Gazetteer, span: Span, rows: Array, quality: float) -> Mention:
    rows = rows[gazetteer.lexicon.percent[rows] > round(100 * LATER_WORD)]
    percent = gazetteer.lexicon.percent[rows]
    return Mention(span, gazetteer.lexicon.entry[rows], percent / 100 * quality)
