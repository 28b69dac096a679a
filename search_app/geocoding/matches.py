"""What a look-up is limited to, and what it finds."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from math import cos, hypot, radians
from typing import get_args

from indexer.addresses.gazetteer import Locality
from indexer.addresses.words import name_key
from indexer.geometry import METRES_PER_DEGREE, Box
from indexer.records import Position
from search_app.answers import LocationKind
from search_app.dataset.clauses import Json

EVERY_KIND: tuple[LocationKind, ...] = get_args(LocationKind)
# From here on, every typed word is accounted for and none needed correcting.
SURE = 0.86
LEAST_CONFIDENCE = 0.4
# A match is listed only if it is nearly as good as the best.
LEAST_SHARE_OF_BEST = 0.7
# What being the most prominent, and being right here, add to a score of 1.
PROMINENCE_WEIGHT, NEARNESS_WEIGHT = 0.06, 0.05
# The middle of the data says less than a position that the asker gave.
CENTRE_WEIGHT = NEARNESS_WEIGHT / 5
# Two matches of one kind and name are one thing if they are this near.
SAME_WITHIN_M = {"house": 150, "street": 1_000, "town": 10_000, "postcode": 10_000}


@dataclass(frozen=True, kw_only=True)
class Match:
    kind: LocationKind
    name: str
    position: Position
    confidence: float = 1.0  # 0 to 1: how well the words fit
    prominence: float = 0.0
    mistyped: bool = False  # it fits only once a typo is allowed
    note: str | None = None  # what was asked for and not found
    street: str | None = None
    housenumber: str | None = None
    interpolated: bool = False
    locality: Locality = field(default_factory=Locality)
    box: Box | None = None
    entry: int | None = None  # in the gazetteer, for a street or an area
    osm: str = ""  # such as "w123"
    tag: tuple[str, str] = ("", "")
    place: Json | None = None  # the stored place, for the kind "place"
    distance_m: float | None = None  # from the position, in a reverse look-up


@dataclass(frozen=True, kw_only=True)
class Scope:
    bias: Position
    bias_weight: float = NEARNESS_WEIGHT
    bias_radius_m: float = 2_000  # where half of the weight is left
    spelling: str | None = None  # A name that is written just so gains more than the middle gives.
    limit: int = 10
    language: str | None = None
    kinds: Collection[LocationKind] = EVERY_KIND
    box: Box | None = None
    unfinished: bool = False  # the text may stop in the middle of a name
    keeps: Callable[[Match], bool] | None = None
    is_picky: bool = False  # `keeps` refuses most matches
    preferred: Sequence[Json] = ()  # conditions on places that `keeps` is likely to keep

    @property
    def pool(self) -> int:
        """How many candidates to look at closely."""
        return 300 if self.is_picky else max(12, self.limit + 5)

    def allows(self, match: Match) -> bool:
        is_inside = self.box is None or self.box.holds(match.position)
        return match.kind in self.kinds and is_inside and (not self.keeps or self.keeps(match))

    def score(self, match: Match) -> float:
        nearness = 1 / (1 + apart_m(self.bias, match.position) / self.bias_radius_m)
        lead = PROMINENCE_WEIGHT * match.prominence + self.bias_weight * nearness
        return match.confidence * (1 + lead + CENTRE_WEIGHT * (match.name == self.spelling))

    def best_of(self, matches: Iterable[Match]) -> list[Match]:
        """In order. Of two that are the same thing, the better or else the earlier is kept."""
        allowed = [m for m in matches if m.confidence >= LEAST_CONFIDENCE and self.allows(m)]
        distinct = without_repeats(sorted(allowed, key=lambda each: -each.confidence))
        least = LEAST_SHARE_OF_BEST * distinct[0].confidence if distinct else 0
        good = [each for each in distinct if each.confidence >= least]
        return sorted(good, key=self.score, reverse=True)[: self.limit]


def without_repeats(matches: Iterable[Match]) -> list[Match]:
    kept: list[Match] = []
    seen: dict[tuple[str, str], list[Match]] = {}
    for match in matches:
        key = match.kind, match.place["id"] if match.place else name_key(match.name)
        if not any(_is_same(match, each) for each in seen.setdefault(key, [])):
            seen[key].append(match)
            kept.append(match)
    return kept


def apart_m(one: Position, other: Position) -> float:
    """Roughly, but in a twentieth of the time that arrays take for one pair."""
    east = ((one.lon - other.lon + 180) % 360 - 180) * cos(radians(one.lat))
    return float(hypot(one.lat - other.lat, east) * METRES_PER_DEGREE)


def _is_same(one: Match, other: Match) -> bool:
    if one.entry is not None and other.entry is not None:
        return one.entry == other.entry
    return apart_m(one.position, other.position) <= SAME_WITHIN_M.get(one.kind, 0)
