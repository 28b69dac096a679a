"""Where two streets meet, as in "Main St & 5th Ave"."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product

import numpy as np
import shapely

from indexer.addresses.gazetteer import Gazetteer
from indexer.addresses.grid import metres_per_degree
from indexer.records import Position
from indexer.streets.weights import UNITS_PER_DEGREE
from search_app.answers import LocationKind
from search_app.geocoding.mapped import segments_of
from search_app.geocoding.matches import Match, Scope
from search_app.geocoding.reading import Reader
from search_app.geocoding.typed import ENGLISH_ORDINAL, Typed

# Streets that meet at a roundabout or a square do not quite touch.
WIDEST_GAP_M = 30
MOST_CUTS, MOST_NAMESAKES = 3, 10
_ONLY_STREETS: tuple[LocationKind, ...] = ("street",)
_BETWEEN = re.compile(
    r"[&/@+]|\s(?:and|at|und|ecke|et|y|e|con|esquina|angolo|hoek)\s", re.IGNORECASE
)
_CORNER_OF = re.compile(r"^\s*(?:(?:the )?(?:corner|intersection) of|ecke|esquina)\s", re.I)
_BARE_ORDINAL = re.compile(rf"\s*{ENGLISH_ORDINAL.pattern}(?=\s*(?:,|$))", re.IGNORECASE)


def corners(gazetteer: Gazetteer, text: str, scope: Scope) -> Iterator[Match]:
    text = _CORNER_OF.sub("", text)
    for cut in islice(_BETWEEN.finditer(text), MOST_CUTS):
        if not (firsts := _streets(gazetteer, text[: cut.start()], scope)):
            continue
        for one, other in product(firsts, _streets(gazetteer, text[cut.end() :], scope)):
            if one.name != other.name and (position := _meeting(gazetteer, one, other)):
                yield Match(
                    kind="street",
                    name=f"{one.name} & {other.name}",
                    position=position,
                    confidence=min(one.confidence, other.confidence),
                    street=one.name,
                    locality=gazetteer.localities_at(np.array([position]), scope.language)[0],
                    tag=("highway", "junction"),
                )


def _streets(gazetteer: Gazetteer, text: str, scope: Scope) -> list[Match]:
    """Those that account for the whole text."""
    if ordinal := _BARE_ORDINAL.match(text):  # Only at a corner is "5th" surely a street.
        typed_out = (f"{ordinal[0]} {each}{text[ordinal.end() :]}" for each in ("Street", "Avenue"))
        return [match for each in typed_out for match in _streets(gazetteer, each, scope)]
    if not (typed := Typed(text)).words:
        return []
    scope = replace(scope, kinds=_ONLY_STREETS, limit=MOST_NAMESAKES, box=None, keeps=None)
    reader = Reader(gazetteer, typed, scope)
    if not reader.accounts_for_all:
        reader.allow_a_typo()
    return scope.best_of(each for each in reader.matches() if not each.note)


def _meeting(gazetteer: Gazetteer, one: Match, other: Match) -> Position | None:
    scale = metres_per_degree(one.position.lat)
    lines = []
    for street in (one, other):
        if not len(rows := segments_of(gazetteer, street)):
            return None
        ends = gazetteer.segments.ends[rows] / UNITS_PER_DEGREE
        lines.append(shapely.multilinestrings((ends - one.position) * scale))
    gap = shapely.shortest_line(*lines)
    if gap.length > WIDEST_GAP_M:
        return None
    middle = shapely.get_coordinates(gap).mean(axis=0) / scale + one.position
    return Position(*middle.round(7).tolist())
