"""Reads a text as one street or area, a house number, and the areas that they lie in.

It needs no engine. A match's confidence is the quality of its name times the share of the text
that it accounts for.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from indexer.addresses.gazetteer import Gazetteer
from indexer.addresses.numbers import number_code
from indexer.addresses.tables import INTERPOLATED, UNKNOWN, pairs
from indexer.arrays import Array
from indexer.countries import writes_number_first
from indexer.geometry import straight_line_m
from indexer.streets.weights import UNITS_PER_DEGREE
from search_app.geocoding import mentions
from search_app.geocoding.mapped import KINDS, entry_match, house_match, house_position, locality_of
from search_app.geocoding.matches import LEAST_CONFIDENCE, LEAST_SHARE_OF_BEST, SURE, Match, Scope
from search_app.geocoding.mentions import Context, Mention, is_among
from search_app.geocoding.typed import Span, Typed

# These cost little, so that a street with another name never wins for having the number.
NUMBER_NOT_MAPPED, NUMBER_INTERPOLATED, NUMBER_AMONG_OTHERS = 0.92, 0.97, 0.98
NUMBER_BEGUN = 0.95
ELSEWHERE_ON_THE_STREET = 0.97
MOST_HOUSES_WITH_A_NUMBER = 50


class _Reading(NamedTuple):
    confidence: float
    explained: int
    entry: int
    house: int | None = None
    missing_number: Span | None = None


class Reader:
    def __init__(self, gazetteer: Gazetteer, typed: Typed, scope: Scope) -> None:
        self._gazetteer, self._typed, self._scope = gazetteer, typed, scope
        self._mentions = mentions.whole_mentions(gazetteer, typed)
        if scope.unfinished:
            self._mentions += mentions.begun_mentions(gazetteer, typed, mistyped=False)
        self._read()

    @property
    def accounts_for_all(self) -> bool:
        best = self._readings[0] if self._readings else None
        is_whole = best and self._typed.share(best.explained) == 1
        return bool(best and is_whole and (self._scope.unfinished or best.confidence >= SURE))

    def allow_a_typo(self) -> None:
        typed, suspects = self._typed, self._typed.everything
        if self._readings and self._readings[0].confidence >= SURE * typed.share(
            self._readings[0].explained
        ):
            suspects &= ~self._readings[0].explained
        found = mentions.mistyped_mentions(self._gazetteer, typed, suspects)
        if self._scope.unfinished:
            found += mentions.begun_mentions(self._gazetteer, typed, mistyped=True)
        if found:
            self._mentions += found
            self._read()

    def matches(self, *, whole_text_only: bool = False) -> list[Match]:
        gazetteer, language, found = self._gazetteer, self._scope.language, []
        best = self._readings[0].confidence if self._readings else 0
        share = 0 if self._scope.keeps or self._scope.box else LEAST_SHARE_OF_BEST
        for each in self._readings[: 4 * self._scope.pool]:
            if whole_text_only and self._typed.share(each.explained) < 1:
                continue
            if each.confidence >= max(LEAST_CONFIDENCE, share * best):
                note = self._typed.note(each.explained, each.missing_number)
                make, row = (
                    (entry_match, each.entry) if each.house is None else (house_match, each.house)
                )
                found.append(make(gazetteer, row, language, confidence=each.confidence, note=note))
        return found

    def _read(self) -> None:
        merged = mentions.merged(self._mentions)
        self.context = Context(self._gazetteer, merged)
        readings = [
            reading
            for mention in merged
            for entry, quality in self._likeliest(mention)
            for reading in self._readings_of(entry, mention.span, quality)
        ]
        self._readings = sorted(readings, key=lambda each: -each.confidence)

    def _likeliest(self, mention: Mention) -> Iterator[tuple[int, float]]:
        """A country has thousands of High Streets, so most are ruled out all at once."""
        gazetteer, scope, (span, entries, quality) = self._gazetteer, self._scope, mention
        if len(entries) > scope.pool:
            wanted = [k in scope.kinds or (k == "street" and "house" in scope.kinds) for k in KINDS]
            fit = quality * np.array(wanted)[gazetteer.entries.level[entries]]
            if scope.box is not None:
                fit *= scope.box.overlaps(*(gazetteer.entries.box[entries] / UNITS_PER_DEGREE).T)
            away_m = straight_line_m(
                *scope.bias, *(gazetteer.entries.point[entries] / UNITS_PER_DEGREE).T
            )
            fit *= 1 + scope.bias_weight / (1 + away_m / scope.bias_radius_m)
            fit *= 1 + self.context.counts(entries, span.bits)
            for number in self._typed.numbers(span, number_first=False)[:1]:
                has_it = is_among(pairs(entries, self._code(number)), gazetteer.numbers.key)
                fit *= np.where(has_it, 1, NUMBER_NOT_MAPPED)
            best = np.argpartition(-fit, scope.pool)[: scope.pool]
            entries, quality = entries[best], quality[best]
        return zip(entries.tolist(), quality.tolist(), strict=True)

    def _readings_of(self, entry: int, span: Span, quality: float) -> Sequence[_Reading]:
        gazetteer, typed, within = self._gazetteer, self._typed, self._gazetteer.entries.within
        is_area = entry < gazetteer.area_count
        if is_area and gazetteer.entries.certainty[entry] == UNKNOWN:
            return []
        first, last = within.searchsorted([entry << 32, entry + 1 << 32])
        areas = (within[first:last] & 0xFFFFFFFF).tolist()
        explained, fit = self.context.explain(span.bits, areas, gazetteer.position(entry))
        missing = None
        if not is_area and span.bits != typed.everything:
            country = locality_of(gazetteer, gazetteer.entries.zone[entry], None).country_code
            for number in typed.numbers(span, number_first=writes_number_first(country)):
                if houses := self._houses(entry, span, number, quality, areas):
                    return houses
                if not number.bits & (explained | self.context.postcodes):
                    missing, explained, fit = (
                        number,
                        explained | number.bits,
                        fit * NUMBER_NOT_MAPPED,
                    )
                    break
        return [_Reading(quality * fit * typed.share(explained), explained, entry, None, missing)]

    def _houses(
        self, street: int, name: Span, number: Span, quality: float, areas: list[int]
    ) -> list[_Reading]:
        gazetteer, found = self._gazetteer, []
        for span, house, fit in self._numbered(street, name, number):
            taken, position = name.bits | span.bits, house_position(gazetteer, house)
            zone = gazetteer.entries.zones[gazetteer.houses.zone[house]].tolist()
            here, fit_here = self.context.explain(taken, zone, position)
            explained, fit_elsewhere = self.context.explain(here, areas, position)
            fit *= fit_here * fit_elsewhere * (1 if explained == here else ELSEWHERE_ON_THE_STREET)
            fit *= NUMBER_INTERPOLATED if gazetteer.houses.carrier[house] == INTERPOLATED else 1
            found.append(
                _Reading(quality * fit * self._typed.share(explained), explained, street, house)
            )
        return found

    def _numbered(self, street: int, name: Span, number: Span) -> list[tuple[Span, int, float]]:
        """The street's houses with the number: the words that it took, the house, and the fit."""
        numbers, spans = self._gazetteer.numbers, list(self._typed.around(number, name))
        keys = pairs(street, np.array([self._code(span) for span in spans]))
        starts, ends = numbers.key.searchsorted(keys), numbers.key.searchsorted(keys, "right")
        found = []
        for at in np.flatnonzero(ends > starts)[:1].tolist():
            for row in range(starts[at], ends[at])[:MOST_HOUSES_WITH_A_NUMBER]:
                fit = NUMBER_AMONG_OTHERS if numbers.is_part[row] else 1
                found.append((spans[at], int(numbers.house[row]), fit))
        if self._scope.unfinished and number.end == len(self._typed.words):
            found += [(number, house, NUMBER_BEGUN) for house in self._begun(street, number)]
        return found

    def _begun(self, street: int, number: Span) -> list[int]:
        """A house for each of the street's numbers that start with this one, the lowest first."""
        gazetteer, start = self._gazetteer, "".join(self._typed.words[number.start : number.end])
        first, last = gazetteer.numbers.key.searchsorted([street << 32, street + 1 << 32])
        houses: Array = gazetteer.numbers.house[first:last]
        rows, firsts = np.unique(gazetteer.houses.number[houses], return_index=True)
        texts = (gazetteer.number_texts.at(row).decode().lower() for row in rows.tolist())
        begun = zip(texts, houses[firsts].tolist(), strict=True)
        ordered = sorted(
            (len(text), text, house) for text, house in begun if text.startswith(start)
        )
        return [house for _, text, house in ordered if text != start][: self._scope.limit]

    def _code(self, span: Span) -> int:
        return number_code(self._typed.words[span.start : span.end])
