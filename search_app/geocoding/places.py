"""Matches among the indexed places: by their names, and by the addresses that they carry.

The engine offers candidates, which are then judged as the gazetteer's entries are. Asking it
each time keeps the answers in step with updates and take-downs.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from indexer.addresses.nations import country_names
from indexer.addresses.numbers import codes_of, number_code
from indexer.addresses.words import (
    PARTICLES,
    address_words,
    area_keys,
    in_latin_too,
    keys_of,
    postcode_keys,
    street_keys,
)
from indexer.countries import countries_in
from indexer.kinds.presets import tags_of
from indexer.kinds.prominence import FAMOUS
from indexer.records import Position
from indexer.text.town_names import without_town
from search_app.dataset.clauses import Json
from search_app.dataset.kinds import borrows_its_name
from search_app.dataset.names import name_in
from search_app.dataset.snapshot import Snapshot
from search_app.geocoding.mapped import gazetteer_of
from search_app.geocoding.matches import Match, Scope
from search_app.geocoding.mentions import JUST_BEGUN, Context
from search_app.geocoding.reading import NUMBER_NOT_MAPPED
from search_app.geocoding.typed import Span, Typed
from search_app.geocoding.written import taken_apart

OTHER_NAME = 0.97
# Some words of a name: from the first of these for next to none, to the second for all.
FEW_WORDS, ALL_WORDS = 0.55, 0.85
# The map's own house or street is preferred to one that a place's address implies.
FROM_A_PLACE = 0.96
# "High Street 8" is the house, rather than the High Street Cafe at number 8.
BY_ITS_ADDRESS = 0.92
# Only a very well-known place comes before a street of its name.
MOST_PROMINENCE = 0.9
# A stop or a car park borrows the name of what people are looking for.
BORROWED = -0.5
_OSM_ID = re.compile(r"osm-([nwr]\d{1,17})")


class Candidate:
    """A stored place, with the areas round it."""

    def __init__(self, snapshot: Snapshot, source: Json, zone: Sequence[int], scope: Scope) -> None:
        self._source, self._zone, self._scope = source, zone, scope
        self._gazetteer = gazetteer_of(snapshot)
        self.position = Position(source["location"]["lat"], source["location"]["lon"])
        self.written = taken_apart(source.get("address", ""))

    @classmethod
    def of(cls, snapshot: Snapshot, sources: Sequence[Json], scope: Scope) -> list["Candidate"]:
        degrees = np.array([(each["location"]["lat"], each["location"]["lon"]) for each in sources])
        zones = gazetteer_of(snapshot).zones_at(degrees).tolist()
        return [cls(snapshot, *each, scope) for each in zip(sources, zones, strict=True)]

    def as_place(self, **fields: Any) -> Match:
        source = self._source
        ids = (_OSM_ID.fullmatch(each) for each in (source["id"], *source.get("other_ids", ())))
        osm = next((found[1] for found in ids if found), "")
        return self._match(
            kind="place",
            name=name_in(source, self._scope.language),
            prominence=BORROWED
            if borrows_its_name(source)
            else MOST_PROMINENCE * source.get("prominence", 0),
            street=self.written.street,
            housenumber=self.written.number,
            osm=osm,
            tag=self._main_tag(osm),
            place=source,
            **fields,
        )

    def _main_tag(self, osm: str) -> tuple[str, str]:
        """The gazetteer knows those of named objects. For the others, their kind tells."""
        if osm and (tag := self._gazetteer.main_tag(osm)):
            return tag
        category = "".join(self._source.get("categories", ())[:1]).replace(" ", "_")
        if not osm or "kind" not in self._source:
            return "", category
        key, value = next(iter(tags_of(self._source["kind"]).items()))
        return key, category if value == "*" else value

    def as_house(self, **fields: Any) -> Match:
        street, number, name = self.written.street, self.written.number, self.written.house
        fields |= {"street": street, "housenumber": number, "tag": ("place", "house")}
        return self._match(kind="house", name=name, **fields)

    def as_street(self, **fields: Any) -> Match:
        name = self.written.street
        return self._match(kind="street", name=name, street=name, tag=("highway", "road"), **fields)

    def by_name(self, typed: Typed, context: Context) -> Match | None:
        names = (self._source["name"], *self._source.get("other_names", ()))
        town = self._gazetteer.locality(tuple(self._zone)).city
        is_famous = self._source.get("prominence", 0) >= FAMOUS
        names += (*without_town(names[0], town, is_famous=is_famous),)
        fits: dict[int, float] = {}
        for number, name in enumerate(in_latin_too(names)):
            for bits, quality in _fits(typed, address_words(name), self._scope.unfinished):
                fits[bits] = max(fits.get(bits, 0), quality * (OTHER_NAME if number else 1))
        judged = [self._judged(typed, context, *each) for each in fits.items()]
        if not judged:
            return None
        confidence, explained = max(judged)
        return self.as_place(confidence=confidence, note=typed.note(explained))

    def by_address(self, typed: Typed, context: Context) -> Iterator[Match]:
        written = self.written
        for span, quality in typed.spans_meeting(street_keys(address_words(written.street or ""))):
            numbers = typed.numbers(span, number_first=written.number_first)
            postcode = _spans_of(typed, postcode_keys(written.postcode or ""))
            number = next((each for each in numbers if not each.bits & postcode), None)
            code = number and number_code(typed.words[number.start : number.end])
            is_ours = code in codes_of(written.number or "")
            quality *= FROM_A_PLACE * (NUMBER_NOT_MAPPED if number and not is_ours else 1)
            taken = span.bits | (number.bits if number else 0)
            confidence, explained = self._judged(typed, context, taken, quality)
            note = typed.note(explained, None if is_ours else number)
            yield (self.as_house if is_ours else self.as_street)(confidence=confidence, note=note)
        areas = ("postcode", written.postcode, postcode_keys), ("town", written.town, area_keys)
        for kind, name, keys in areas:
            for span, quality in typed.spans_meeting(keys(name)) if name else ():
                if typed.share(taken := span.bits | self._locality_bits(typed)) == 1 and taken:
                    confidence = quality * FROM_A_PLACE
                    yield self._match(
                        kind=kind, name=name, confidence=confidence, tag=("place", kind)
                    )

    def _judged(self, typed: Typed, context: Context, taken: int, fit: float) -> tuple[float, int]:
        """The confidence, once all that is known of the place has explained the other words."""
        if taken != typed.everything:
            taken, quality = context.explain(taken, self._zone, self.position)
            own = " ".join([self._source.get("address", ""), *self._source.get("categories", ())])
            known = set(address_words(own))
            more = sum(1 << at for at, word in enumerate(typed.words) if word in known)
            more |= _spans_of(typed, street_keys(address_words(self.written.street or "")))
            more |= self._locality_bits(typed)
            taken, fit = taken | more, fit * quality * (BY_ITS_ADDRESS if more & ~taken else 1)
        return fit * typed.share(taken), taken

    def _locality_bits(self, typed: Typed) -> int:
        keys = postcode_keys(self.written.postcode or "") | area_keys(self.written.town or "")
        return _spans_of(typed, keys) | _country_bits(typed, self._source["time_zone"])

    def _match(self, **fields: Any) -> Match:
        locality = self._gazetteer.locality(tuple(self._zone), self._scope.language)
        locality = locality._replace(
            postcode=self.written.postcode or locality.postcode,
            city=locality.city or self.written.town,
            country_code=locality.country_code
            or next(iter(countries_in(self._source["time_zone"])), None),
        )
        return Match(position=self.position, locality=locality, **fields)


def _spans_of(typed: Typed, keys: dict[str, float]) -> int:
    bits = 0
    for span, _ in typed.spans_meeting(keys):
        bits |= span.bits
    return bits


@lru_cache(maxsize=16)  # Each candidate of a request asks the same.
def _country_bits(typed: Typed, time_zone: str) -> int:
    codes = countries_in(time_zone)
    names = (n for code in codes for each in country_names(code).values() for n in each.split(";"))
    keys = {key: 1.0 for name in (*codes, *names) for key in keys_of(address_words(name))}
    return _spans_of(typed, keys)


def _fits(typed: Typed, name: tuple[str, ...], unfinished: bool) -> Iterator[tuple[int, float]]:
    """The typed words that may be this name or some of it, and how well."""
    keys = keys_of(name)
    yield from ((span.bits, quality) for span, quality in typed.spans_meeting(keys))
    bits = letters = 0
    for word in dict.fromkeys(name):
        spans = [span for span, _ in typed.spans_meeting({word: 1})]
        last = Span(len(typed.words) - 1, len(typed.words))
        if not spans and unfinished and word.startswith(typed.words[-1]):
            spans = [last]
        if spans:
            bits, letters = bits | spans[0].bits, letters + len(word) * (word not in PARTICLES)
    if letters and not all(
        word.isdecimal() for at, word in enumerate(typed.words) if bits >> at & 1
    ):
        share = letters / sum(len(word) for word in name if word not in PARTICLES)
        yield bits, FEW_WORDS + (ALL_WORDS - FEW_WORDS) * share
    if unfinished and "".join(name).startswith("".join(typed.words)):
        yield typed.everything, JUST_BEGUN
