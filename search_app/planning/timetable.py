"""Chosen visits with their times, legs and reasons, as an answer shows them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from indexer.errors import EngineError
from search_app.answers import Feature, Leg, PlaceFacts, Stop, point
from search_app.dataset.clauses import Json, all_of
from search_app.dataset.snapshot import Snapshot
from search_app.locales.saying import say
from search_app.planning.candidates import Fits
from search_app.planning.choosing import doors_of, leg_minutes
from search_app.planning.day import Day, span
from search_app.planning.requests import PlanRequest
from search_app.planning.visits import Visit, Visits
from search_app.presenting import place_facts, this_minute
from search_app.routing.lines import line_string
from search_app.routing.route import Route
from search_app.suggestions.appraisal import Appraisal

LINGERING_SHARE = 0.5  # of its usual length, that a stay may grow by in place of a wait


@dataclass(frozen=True)
class Timed:
    visit: Visit
    route: Route
    depart: int  # from the stop before, in minutes from the start
    arrive: int
    leave: int


def timed(
    snapshot: Snapshot, request: PlanRequest, listing: Visits, chosen: Sequence[Visit]
) -> tuple[list[Timed], Route]:
    """The stops as early as can be, and the last leg. Nobody is sent to wait at a shut door."""
    doors = doors_of(snapshot, request, [visit.place.slot for visit in chosen])
    routes = [
        snapshot.router.route(origin, end, mode=request.mode)[0]
        for origin, end in pairwise([request.origin, *doors, request.end])
    ]
    stops: list[Timed] = []
    for visit, route in zip(chosen, routes, strict=False):
        way_minutes = int(leg_minutes(route.duration_s, request.mode))
        arrive = max((stops[-1].leave if stops else 0) + way_minutes, visit.earliest)
        depart = arrive - way_minutes
        if stops:
            stops[-1] = _lingering(stops[-1], listing, depart)
        stops.append(Timed(visit, route, depart, arrive, arrive + visit.stay_minutes))
    return stops, routes[-1]


def _lingering(stop: Timed, listing: Visits, until: int) -> Timed:
    visit, leave = stop.visit, stop.leave
    open_minutes = listing.open_minutes(visit.place, visit.theme, is_asked_for=visit.is_asked_for)
    until = min(until, leave + int(LINGERING_SHARE * visit.stay_minutes))
    while leave < until and open_minutes >> leave & 1:
        leave += 1
    return replace(stop, leave=leave)


def leg_of(route: Route, day: Day, depart: int) -> Leg:
    return {
        "depart": day.moment(depart).isoformat(),
        "distance_m": round(route.distance_m),
        "duration_s": round(route.duration_s),
        "route": line_string(route.coordinates) if route.streets else None,
    }


def as_features(
    snapshot: Snapshot,
    request: PlanRequest,
    day: Day,
    stops: Sequence[Timed],
    appraisal: Appraisal,
    fits: Fits,
) -> list[Feature[Stop]]:
    sources = _stored(snapshot, [stop.visit.place.slot for stop in stops])
    offered = [each for each in sources if fits.at(each["slot"]) is not None]
    reasons = appraisal.reasons(offered) if offered else []
    reason_of = {each["slot"]: reason for each, reason in zip(offered, reasons, strict=True)}
    features: list[Feature[Stop]] = []
    for stop, source in zip(stops, sources, strict=True):
        visit, stay = stop.visit, span(stop.arrive, stop.leave)
        facts: Stop = {
            **place_facts(source, this_minute(), PlaceFacts, request.lang),
            "arrive": day.moment(stop.arrive, source["time_zone"]).isoformat(),
            "leave": day.moment(stop.leave, source["time_zone"]).isoformat(),
            "leg": leg_of(stop.route, day, stop.depart),
            "reason": _reason(visit, source, reason_of.get(source["slot"], ""), appraisal),
            "hours_known": day.hours_of(source).sure & stay == stay,
            "meal": visit.meal.name if visit.meal else None,
            "wish": visit.wish.text if visit.wish else None,
            "must": visit.is_must,
        }
        where = point(source["location"])
        features.append(
            {"type": "Feature", "id": source["id"], "geometry": where, "properties": facts}
        )
    return features


def _reason(visit: Visit, source: Json, suggested_because: str, appraisal: Appraisal) -> str:
    if visit.is_must:
        return say("You asked for this place")
    if visit.wish:
        return say('For your wish "{wish}"', wish=visit.wish.text)
    if visit.meal:
        return say(f"For {visit.meal.name}.") + f" {suggested_because}"
    if suggested_because and visit.place.is_only_looked_at(visit.theme):
        return say("For a look.") + f" {appraisal.merit(source)}"  # and not for its shows or food
    is_a_treat = visit.theme.family == "table" and not visit.theme.only_meals
    if suggested_because and (is_a_treat or visit.theme is not visit.place.themes[0]):
        return say(f"For {visit.theme.purpose}.") + f" {suggested_because}"
    return suggested_because or say("You asked for this place")


def _stored(snapshot: Snapshot, slots: list[int]) -> list[Json]:
    query = all_of([{"terms": {"slot": slots}}])
    hits = snapshot.search({"query": query, "size": len(slots)})["hits"]["hits"]
    found = {hit["_source"]["slot"]: hit["_source"] for hit in hits}
    if len(found) < len(slots):
        raise EngineError("A stop was taken down while the plan was made, so try again.")
    return [found[slot] for slot in slots]
