"""From words to matches. Each further source is asked only while no match is sure."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import shapely

from indexer.addresses.gazetteer import Gazetteer
from indexer.addresses.tables import GUESSED
from indexer.records import Position
from search_app.dataset.clauses import Json
from search_app.dataset.snapshot import Snapshot
from search_app.geocoding.asking import addressed_like, holding_every_word, named_like
from search_app.geocoding.backward import reverse
from search_app.geocoding.corners import corners
from search_app.geocoding.mapped import gazetteer_of
from search_app.geocoding.matches import CENTRE_WEIGHT, SURE, Match, Scope
from search_app.geocoding.places import Candidate
from search_app.geocoding.reading import Reader
from search_app.geocoding.typed import ONE_TYPO, Typed

# Below this a match is worth listing, but not worth acting on unseen.
LEAST_TO_LOCATE = 0.55
_WHOLE_BUT_FOR_A_TYPO = 0.9 * ONE_TYPO
# As maps copy them. Without decimals, "12, 14" is likelier two house numbers.
_LAT_LON = re.compile(r"[\s(]*(-?\d{1,2}\.\d+)(?:\s*[,;]\s*|\s+)(-?\d{1,3}\.\d+)[\s)]*")


def scope_around(snapshot: Snapshot, bias: Position | None) -> Scope:
    if bias is None:
        return Scope(bias=snapshot.generation.centre, bias_weight=CENTRE_WEIGHT)
    return Scope(bias=bias)


def geocode(snapshot: Snapshot, text: str, scope: Scope) -> list[Match]:
    """Addresses, streets, areas and named places, best first."""
    if degrees := _LAT_LON.fullmatch(text):
        return _at_position(snapshot, Position(*map(float, degrees.groups())), scope)
    typed = Typed(text)
    if not typed.words:
        return []
    reader = Reader(gazetteer_of(snapshot), typed, scope)
    found = reader.matches()

    def judged(ask: Callable[[Snapshot, Typed, Scope], list[Json]]) -> list[Match]:
        sources = ask(snapshot, typed, scope) if "place" in scope.kinds else []
        candidates = Candidate.of(snapshot, sources, scope) if sources else []
        return [match for each in candidates if (match := each.by_name(typed, reader.context))]

    def fitting(matches: Sequence[Match], least: float) -> list[Match]:
        return [m for m in matches if m.confidence >= least and not m.note and scope.allows(m)]

    def has(least: float, kind: str | None = None) -> bool:
        return any(kind in (None, each.kind) for each in fitting(found, least))

    if not has(SURE, "house"):
        places = judged(holding_every_word)
        found += places if fitting(places, SURE) else judged(named_like)
    if not has(SURE):
        found += corners(gazetteer_of(snapshot), text, scope)
    if not has(SURE) and not reader.accounts_for_all:
        reader.allow_a_typo()
        found += reader.matches()
    if not has(SURE) and not has(_WHOLE_BUT_FOR_A_TYPO, "house"):
        for each in Candidate.of(snapshot, addressed_like(snapshot, typed, scope), scope):
            found += each.by_address(typed, reader.context)
        if not has(_WHOLE_BUT_FOR_A_TYPO) and not reader.accounts_for_all:
            found += judged(partial(named_like, mistyped=True))
    # Beside a given position, the nearest branch matters more than its capitals and accents.
    is_unplaced = scope.bias == snapshot.generation.centre
    return (replace(scope, spelling=text.strip()) if is_unplaced else scope).best_of(found)


def _at_position(snapshot: Snapshot, position: Position, scope: Scope) -> list[Match]:
    """The position itself, named after what is there."""
    if abs(position.lat) > 90 or abs(position.lon) > 180:
        return []
    if (match := reverse(snapshot, position, scope.language)) is None:
        return []
    # With no entry, a search starts right here and not somewhere else on that street.
    return scope.best_of([replace(match, position=position, entry=None, distance_m=None)])


def locate(snapshot: Snapshot, text: str, bias: Position | None = None) -> Match | None:
    """What the text most likely names, if anything does so well enough. See `outline_of`."""
    found = geocode(snapshot, text, replace(scope_around(snapshot, bias), limit=1))
    return found[0] if found and found[0].confidence >= LEAST_TO_LOCATE else None


def outline_of(
    snapshot: Snapshot, match: Match, *, guessed: bool = False
) -> shapely.Geometry | None:
    """An area's boundary in lon, lat. With `guessed`, also the rough shape of one that has none."""
    gazetteer = gazetteer_of(snapshot)
    if match.entry is None or match.entry >= gazetteer.area_count:
        return None
    is_known = guessed or gazetteer.entries.certainty[match.entry] < GUESSED
    return gazetteer.shape(match.entry) if is_known else None


def complete(
    gazetteer: Gazetteer, text: str, scope: Scope, *, allow_typo: bool = True
) -> Sequence[Match]:
    """Streets, addresses and areas that begin as the text does, with one typo if none does.

    It needs no engine. A confidence is above SURE for a whole name, and less for a start or a typo.
    """
    typed, scope = Typed(text), replace(scope, unfinished=True)
    if not typed.words:
        return []
    reader = Reader(gazetteer, typed, scope)
    if reader.accounts_for_all:
        return scope.best_of(reader.matches(whole_text_only=True))
    if not allow_typo:
        return []
    reader.allow_a_typo()
    return [replace(m, mistyped=True) for m in scope.best_of(reader.matches(whole_text_only=True))]
