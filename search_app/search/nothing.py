"""What to say when no place in reach fits."""

from collections.abc import Sequence
from dataclasses import replace

from indexer.geometry import straight_line_m
from indexer.kinds.chains import Chain
from indexer.kinds.presets import Kind, with_broader
from indexer.kinds.stand_ins import stand_ins
from indexer.kinds.words import Strength
from search_app.dataset.clauses import STILL_TRADING, Json, all_of, any_of
from search_app.dataset.kinds import HeldKinds, houses_kind, is_of_kind
from search_app.dataset.names import name_in
from search_app.dataset.snapshot import Snapshot
from search_app.locales.saying import distance, name_of, say
from search_app.queries import SearchQuery
from search_app.ranking.kinds import are_loosely_tagged
from search_app.ranking.request import Ranking
from search_app.ranking.surroundings import Surroundings


def why_nothing(snapshot: Snapshot, ranking: Ranking) -> list[str]:
    """Names the nearest place that fits, or else the nearest that would but for a condition."""
    query, subjects = ranking.query, ranking.question.subjects
    if all(each.chain and not each.bearers for each in subjects):
        return [_no_branch(snapshot, query, each.chain) for each in subjects if each.chain]
    if nearest := snapshot.nearest(ranking.matches(), query.origin):
        return [_too_far(snapshot, query, nearest)]
    if ranking.conditions and (
        nearest := snapshot.nearest(replace(ranking, conditions=()).matches(), query.origin)
    ):
        asked = ", ".join(each.label for each in ranking.conditions)
        return [
            say(
                "No match fits what was asked for ({asked}). The nearest that does not is {place}.",
                asked=asked,
                place=_described(nearest, query),
            )
        ]
    if ranking.question.is_literal:
        return []
    instead = stand_ins(subjects[0].absent_kinds, snapshot.cached(HeldKinds).counts)
    return [_with_nearest(snapshot, query, say("Nothing in this data set fits."), instead)]


def why_none_of_its_kind(
    snapshot: Snapshot, ranking: Ranking, around: Surroundings, found: Sequence[Json]
) -> list[str]:
    """Where "zoo" has found only places that speak of one, names the nearest zoo."""
    subject, *others = ranking.question.subjects
    if others or len(subject.kinds) != 1 or not subject.is_only_kinds or ranking.query.offset:
        return []
    kinds = subject.kinds[0].foremost
    if are_loosely_tagged(kinds) or subject.kinds[0].strength < Strength.NAME or subject.bearers:
        return []
    if not with_broader(each["kind"] for each in found if each.get("kind")).isdisjoint(kinds):
        return []
    of_its_kind = any_of([is_of_kind(kinds), houses_kind(kinds)])
    nearest = snapshot.nearest(all_of([ranking.matches(), of_its_kind]), ranking.query.origin)
    if nearest is None or nearest["slot"] in around.reach.slots:
        return []
    return [_too_far(snapshot, ranking.query, nearest)]


def _no_branch(snapshot: Snapshot, query: SearchQuery, chain: Chain) -> str:
    held = snapshot.cached(HeldKinds).counts
    kinds = [chain.kind] if held[chain.kind] else stand_ins([chain.kind], held)
    note = say("Nothing in this data set is called “{name}”.", name=chain.name)
    return _with_nearest(snapshot, query, note, kinds)


def _with_nearest(snapshot: Snapshot, query: SearchQuery, note: str, kinds: Sequence[Kind]) -> str:
    alike = all_of([STILL_TRADING, is_of_kind(kinds)])
    if kinds and (nearest := snapshot.nearest(alike, query.origin)):
        note += " " + say("The nearest like it is {place}.", place=_described(nearest, query))
    return note


def _too_far(snapshot: Snapshot, query: SearchQuery, nearest: Json) -> str:
    place = _described(nearest, query)
    if snapshot.router.distance_kind == "straight_line":
        return say("The nearest match is {place}: too far for this search.", place=place)
    return say(
        "The nearest match is {place}: too far or off the streets for this search.", place=place
    )


def _described(place: Json, query: SearchQuery) -> str:
    away_m = straight_line_m(*query.origin, place["location"]["lat"], place["location"]["lon"])
    name = name_of(name_in(place, query.lang), place["sample"])
    return say("{name}, {way} away in a straight line", name=name, way=distance(float(away_m)))
