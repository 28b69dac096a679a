"""Which places suit a trip, and which it rules out."""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from indexer.kinds.pursuits import all_pursuits
from indexer.suggestions.store import Attractions
from indexer.suggestions.traits import Trait
from indexer.suggestions.vectors.kernels import Floats

Piece = tuple[str, str]  # ("group", "family")
Mask = NDArray[np.bool_]

ADULT = "pursuit:adult"


@dataclass(frozen=True)
class Rules:
    """data/trips.toml says what each part means."""

    called: str
    suits: Mapping[Trait, float]
    never: tuple[Trait, ...]
    never_just: tuple[Trait, ...]
    only: tuple[Trait, ...]


@cache
def trip_rules() -> dict[Piece, Rules]:
    def traits(names: Iterable[str]) -> tuple[Trait, ...]:
        return tuple(name if ":" in name else f"pursuit:{name}" for name in names)

    tables = tomllib.loads((files(__package__) / "data/trips.toml").read_text("utf-8"))
    return {
        (piece, value): Rules(
            row["called"],
            dict(zip(traits(row["suits"]), row["suits"].values(), strict=True)),
            *(traits(row.get(key, ())) for key in ("never", "never_just", "only")),
        )
        for piece, values in tables.items()
        for value, row in values.items()
    }


class Trips:
    """Each answer is for every row, and is the same for everyone, so it is remembered."""

    def __init__(self, attractions: Attractions) -> None:
        self._attractions, self._traits = attractions, attractions.traits
        self.is_adult = self._traits.having([ADULT])
        self.has_pursuit = self._traits.having(f"pursuit:{name}" for name in all_pursuits())
        self.fit, self.forbids = cache(self._fit), cache(self._forbids)
        self.has_no_use_for = cache(self._has_no_use_for)

    @cached_property
    def is_outing(self) -> Mask:
        """Whether anything says that people go out for it. A bare name may be that of a firm."""
        facts = self._attractions.facts
        return np.asarray(self.has_pursuit | (facts["category_appeal"] + facts["name_appeal"] > 0))

    def _fit(self, piece: Piece) -> Floats:
        """From -1 to 1. An operator's own words for the piece take the place of our table."""
        attractions = self._attractions
        if piece in attractions.operators_pieces:
            words = np.zeros(len(attractions.terms), np.float32)
            words[attractions.trip_terms[piece]] = 1
            every_row = np.arange(len(attractions.facts), dtype=np.int32)
            return np.minimum(attractions.fields["kind"].products(every_row, words), 1)
        suits = rules.suits if (rules := trip_rules().get(piece)) else {}
        good = self._traits.best({trait: each for trait, each in suits.items() if each > 0})
        return good - self._traits.best({t: -each for t, each in suits.items() if each < 0})

    def _forbids(self, piece: Piece) -> Mask:
        if (rules := trip_rules().get(piece)) is None:
            return np.zeros_like(self.is_adult)
        having = self._traits.having
        feeds = having(["pursuit:meals", "pursuit:treats", "feature:children"])
        return having(rules.never) | (having(rules.never_just) & ~feeds)

    def _has_no_use_for(self, piece: Piece) -> Mask:
        rules = trip_rules().get(piece)
        if rules is None or not rules.only:
            return np.zeros_like(self.is_adult)
        is_named = piece in self._attractions.operators_pieces and self.fit(piece) > 0
        return self.has_pursuit & ~(self._traits.having(rules.only) | is_named)
