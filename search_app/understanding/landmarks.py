"""Finds the place that words such as "near the station" or "in Schwabing" mean."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import shapely

from indexer.arrays import Array
from indexer.geometry import within_bounds
from indexer.kinds.lexicon import best_of, is_listed, meanings_of
from indexer.kinds.presets import Kind
from indexer.kinds.prominence import FAMOUS
from indexer.kinds.words import Strength, label
from indexer.records import Position
from indexer.text.folding import close_up, fold, words_of
from indexer.text.word_lists import DESCRIBING, SMALL_WORDS
from search_app.dataset.clauses import NOTHING, STILL_TRADING, Json, any_of, scored_by, times_all
from search_app.dataset.kinds import HeldKinds, is_of_kind
from search_app.dataset.names import names_hold
from search_app.dataset.snapshot import Snapshot
from search_app.geocoding.forward import complete, locate, outline_of, scope_around
from search_app.geocoding.mapped import gazetteer_of
from search_app.geocoding.matches import SURE, Match
from search_app.geocoding.mentions import whole_mentions
from search_app.geocoding.places import Candidate
from search_app.geocoding.typed import Typed
from search_app.understanding.errands import is_food
from search_app.understanding.names import REMEMBERED, Names, likeliest
from search_app.understanding.phrases import phrases
from search_app.understanding.reading import Where
from search_app.understanding.real_words import is_common

TRAINS, STATIONS = "public_transport/station_train", "public_transport/station"
METRO, AS_A_STATION = "public_transport/station_subway", 0.02
CHURCHES = "amenity/place_of_worship"
# Of a kind, "the" one is the best known nearby: fame and a telling name make up for distance.
FAME, CALLED_SO, HALVING_M, HALVING_FOR_MAIN_M = 30, 20, 700, 10_000
LONGEST_PART_WORDS = 4
BIAS_DECIMALS = 3  # of a degree. Askers within about 100 m share an answer.


@dataclass(frozen=True, eq=False)
class Landmark:
    where: Where
    match: Match
    is_sure: bool  # Otherwise the words may as well mean something else.
    outline: shapely.Geometry | None = None  # of an area to stay inside
    slots: Array | None = None  # of the places inside it
    positions: Array | None = None  # of the same

    def holds(self, position: Position) -> bool:
        return bool(self.outline and shapely.contains_xy(self.outline, position.lon, position.lat))


class Landmarks:
    """Remembers its answers. Use it through `snapshot.cached`."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._remembered = lru_cache(REMEMBERED)(self._find)
        self._inside = lru_cache(64)(self._slots_inside)
        self.mapped_kind = lru_cache(REMEMBERED)(self._mapped_kind)

    def find(
        self, where: Where, asker: Position | None, languages: tuple[str, ...]
    ) -> Landmark | None:
        lat, lon = asker or self._snapshot.generation.centre
        bias = Position(round(lat, BIAS_DECIMALS), round(lon, BIAS_DECIMALS))
        return self._remembered(where, bias, languages)

    def _mapped_kind(self, name: str) -> str | None:
        """Whether it is the whole name of a street, a district or the like. It needs no engine."""
        gazetteer = gazetteer_of(self._snapshot)
        if not whole_mentions(gazetteer, Typed(name)):  # Most words are not, and this is quick.
            return None
        found = complete(gazetteer, name, scope_around(self._snapshot, None), allow_typo=False)
        return next((m.kind for m in found if m.confidence > SURE), None)

    def _find(self, where: Where, bias: Position, languages: tuple[str, ...]) -> Landmark | None:
        if match := self._usual(where, bias):
            return Landmark(where, match, is_sure=True)
        meanings = meanings_of(where.name, languages)
        kinds = best_of(meanings, self._snapshot.cached(HeldKinds).counts)
        strength = meanings[kinds[0]] if kinds else Strength.TERM
        if where.is_any or not self.mapped_kind(where.name):
            if where.relation == "in" and is_food(where.name, languages):
                return None  # A "bar à sushi" is not beside a sushi restaurant.
            # A word that is narrower than its kind, as "abbey" is, may be in the name.
            names = [where.name] if strength < Strength.ALIAS else []
            if strength > Strength.TERM and (match := self._of_kind(kinds, names, where, bias)):
                is_famous = match.prominence >= FAMOUS
                # "Qualcosa da mangiare" names no restaurant to start from.
                is_goods = bool(names) and where.relation == "in"
                is_goods &= not (is_famous and self._snapshot.cached(Names).bearers(where.name))
                return None if is_goods else Landmark(where, match, is_sure=is_famous)
            best = likeliest(self._snapshot.cached(Names).bearers(where.name))
            if best and not best.is_exact:
                return Landmark(where, self._as_match(best.source, bias), is_sure=True)
        match = locate(self._snapshot, where.name, bias)
        if match is None or _is_alike_by_chance(match, where.name, languages):
            match = None if where.relation == "in" else self._by_its_parts(where, bias, languages)
            return Landmark(where, match, is_sure=True) if match else None
        is_named = match.confidence >= SURE or (match.mistyped and match.kind != "place")
        if not is_named and where.relation == "in":
            return None
        landmark = Landmark(where, match, match.kind != "place" or match.prominence >= FAMOUS)
        outline = outline_of(self._snapshot, match, guessed=match.kind == "postcode")
        if where.relation != "in" or outline is None:
            return landmark
        slots, positions = self._inside(outline)
        return (
            replace(landmark, outline=outline, slots=slots, positions=positions)
            if len(slots)
            else landmark
        )

    def _by_its_parts(
        self, where: Where, bias: Position, languages: tuple[str, ...]
    ) -> Match | None:
        """A word for a kind, beside a name ("Lello bookshop") or a trait ("football stadium")."""
        words, held = where.name.split(), self._snapshot.cached(HeldKinds).counts
        for named, sought in halves(len(words)):
            meanings, others = meanings_of(" ".join(words[sought]), languages), words[named]
            kinds = [kind for kind in best_of(meanings, held) if meanings[kind] > Strength.TERM]
            if not kinds or (name := " ".join(others)).lower() in SMALL_WORDS:
                continue
            if close_up(name) in DESCRIBING or is_listed(name, languages):
                return self._of_kind(kinds, [name], where, bias)
            bearers = self._snapshot.cached(Names).bearers(name)
            of_kind = (each for each in bearers if each.is_one_of(kinds))
            if best := next(of_kind, None) or likeliest(bearers):
                return self._as_match(best.source, bias)
        return None

    def _usual(self, where: Where, bias: Position) -> Match | None:
        """What most towns have one of."""
        if where.landmark == "centre":
            if self.mapped_kind(where.name) == "district":  # It has an Altstadt of its own.
                return None
            gazetteer = gazetteer_of(self._snapshot)
            zone = tuple(gazetteer.zones_at(np.array([bias]))[0].tolist())
            town = gazetteer.locality(zone, None).city
            match = locate(self._snapshot, town, bias) if town else None
            centre = self._snapshot.generation.centre
            return match or Match(kind="town", name="the centre", position=centre)
        if where.landmark == "cathedral":
            return self._of_kind([CHURCHES], phrases().names_of("cathedral"), where, bias)
        if where.landmark:
            held = self._snapshot.cached(HeldKinds).counts
            kind = TRAINS if held[TRAINS] else STATIONS
            match = self._of_kind([kind], phrases().names_of("main_station"), where, bias)
            if match and match.name == match.locality.city:  # "Near Helsinki" would mislead.
                return replace(match, name=f"{match.name} ({label(kind)})")
            return match
        return None

    def _of_kind(
        self, kinds: list[Kind], names: list[str], where: Where, bias: Position
    ) -> Match | None:
        is_main = where.landmark in ("main_station", "cathedral")
        scale = f"{HALVING_FOR_MAIN_M if is_main else HALVING_M}m"
        functions: list[Json] = [{"exp": {"location": {"origin": bias._asdict(), "scale": scale}}}]
        if not where.is_any:
            called = [names_hold(n) for n in names]
            functions += [
                scored_by("fame", {"weight": FAME}),
                {"filter": any_of([*called, NOTHING]), "weight": CALLED_SO},
            ]
        if TRAINS in kinds:  # The map counts the metro's stations among them.
            functions.append({"filter": is_of_kind([METRO]), "weight": AS_A_STATION})
        query = times_all({"match_all": {}}, [is_of_kind(kinds), STILL_TRADING], functions)
        del query["function_score"]["min_score"]  # The only one may be very far.
        hits = self._snapshot.search({"query": query, "size": 1})["hits"]["hits"]
        return self._as_match(hits[0]["_source"], bias) if hits else None

    def _as_match(self, source: Json, bias: Position) -> Match:
        scope = scope_around(self._snapshot, bias)
        return Candidate.of(self._snapshot, [source], scope)[0].as_place()

    def _slots_inside(self, outline: shapely.Geometry) -> tuple[Array, Array]:
        positions = self._snapshot.generation.positions()
        shapely.prepare(outline)
        west, south, east, north = outline.bounds
        slots = np.flatnonzero(within_bounds(positions, (south, west, north, east)))
        slots = slots[shapely.contains_xy(outline, *positions[slots].T[::-1])]
        return slots, positions[slots]


def _is_alike_by_chance(match: Match, name: str, languages: tuple[str, ...]) -> bool:
    """The river is not the garage Driver, and home is not the Home & Beauty Store."""
    is_doubtful = match.kind == "place" and match.confidence < SURE and match.prominence < FAMOUS
    if not is_doubtful or not name.isalpha() or not is_common(name.lower(), languages):
        return False
    return name.islower() or fold(name) not in words_of(match.name)


def halves(count: int) -> Iterator[tuple[slice, slice]]:
    """Each way to cut so many words in two. The second part is the end, or else the start."""
    lengths = range(min(LONGEST_PART_WORDS, count - 1), 0, -1)
    yield from ((slice(0, count - each), slice(count - each, count)) for each in lengths)
    yield from ((slice(each, count), slice(0, each)) for each in lengths)
