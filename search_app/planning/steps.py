"""A plan from start to end: measure, score, shortlist, choose, time, present."""

from dataclasses import replace
from itertools import compress

import numpy as np

from indexer.errors import InputError, NotFoundError
from search_app.answers import PlanAnswer
from search_app.dataset.snapshot import Snapshot
from search_app.planning import shortfalls
from search_app.planning.candidates import Candidate, Fits, by_id, shortlist
from search_app.planning.choosing import choose, fits_alone, leg_minutes, travel_minutes
from search_app.planning.day import Day
from search_app.planning.given_stops import GivenStops
from search_app.planning.requests import PlanRequest
from search_app.planning.timetable import as_features, leg_of, timed
from search_app.planning.visits import Visit, Visits
from search_app.planning.wishes import Wishes
from search_app.ranking.surroundings import DEFAULT_RADIUS_M
from search_app.ranking.weights import Weights
from search_app.routing.protocol import ReachProtocol
from search_app.routing.router import SPEED_M_PER_S
from search_app.suggestions.appraisal import Appraisal


def plan(snapshot: Snapshot, request: PlanRequest, weights: Weights) -> PlanAnswer:
    reach, way_m = _measure(snapshot, request)
    day = Day(request.start, request.minutes, _time_zone(snapshot, request), request.origin)
    appraisal = Appraisal(snapshot, request)
    fits = Fits.of(appraisal, reach)

    wishes = Wishes(snapshot, request, day, appraisal, way_m, weights)
    request = request.model_copy(update={"wheelchair": wishes.need_access})
    needed = musts = _musts(snapshot, request)
    offered = shortlist(snapshot, request, day, appraisal, fits)
    found = [place for place, _ in offered]
    found += (place for each in wishes.for_stops for place in each.places)
    places = {place.slot: place for place in found if not wishes.refuse(place)} | musts
    given = None
    if request.stops:
        given = GivenStops.of(snapshot, request, places.values(), wishes.for_stops)
        places = needed = given.places

    listing = Visits(day, fits, appraisal.keenness([*places]), chose_kinds=bool(request.category))
    listed: list[Visit] = []
    for place, theme in offered:
        if place.slot in places and place.slot not in needed:
            listed += listing.offered(place, theme)
    for slot, place in sorted(places.items()):
        granted = [each for each in wishes.for_stops if each.share_of(place)]
        listed += listing.asked_for(place, granted, is_must=slot in needed)
    travel = travel_minutes(snapshot, request, listed)
    travel = given.forwards_only(travel, listed) if given else travel
    is_possible = fits_alone(request, listed, travel)
    possible = list(compress(listed, is_possible))
    rows = np.flatnonzero([True, True, *is_possible])
    chosen = choose(request, day, possible, np.ascontiguousarray(travel[np.ix_(rows, rows)]))
    shortfalls.refuse_missing_musts(day, list(musts.values()), possible, chosen)
    left_out = given.left_out(chosen) if given else []
    chosen = [replace(visit, is_must=visit.place.slot in musts) for visit in chosen]

    stops, last_route = timed(snapshot, request, listing, chosen)
    last_departure = stops[-1].leave if stops else 0
    end = last_departure + int(leg_minutes(last_route.duration_s, request.mode))
    unmet = shortfalls.unmet_wishes(wishes, day, listed, possible, chosen)
    return {
        "type": "FeatureCollection",
        "features": as_features(snapshot, request, day, stops, appraisal, fits),
        "start": day.moment(0).isoformat(),
        "end": day.moment(end).isoformat(),
        "time_zone": day.zone,
        "last_leg": leg_of(last_route, day, last_departure),
        "distance_m": round(last_route.distance_m + sum(stop.route.distance_m for stop in stops)),
        "mode": request.mode,
        "distance_kind": snapshot.router.distance_kind,
        "unmet_wishes": list(unmet),
        "unknown_ids": appraisal.unknown_ids + (given.unknown_ids if given else []),
        "notes": [
            *left_out,
            *unmet.values(),
            *shortfalls.other_notes(request, day, chosen, end),
            *(shortfalls.barriers(stops, last_route) if request.wheelchair else ()),
            *reach.notes,
        ],
        "generation": snapshot.generation.id,
    }


def _measure(snapshot: Snapshot, request: PlanRequest) -> tuple[ReachProtocol, float]:
    """The places in reach, and the radius or, if the plan ends elsewhere, the longest detour."""
    destination = None if request.end == request.origin else request.end
    whole_way_m = request.minutes * 60 * SPEED_M_PER_S[request.mode]
    way_m = min(whole_way_m if destination else whole_way_m / 2, DEFAULT_RADIUS_M[request.mode])
    way_m = request.radius_m or way_m
    reach = snapshot.router.reach(
        request.origin, mode=request.mode, max_m=way_m, max_s=request.max_s, destination=destination
    )
    if destination:
        direct_s = snapshot.router.travel_s([request.origin], [destination], mode=request.mode)
        if (direct_minutes := leg_minutes(direct_s, request.mode).item()) > request.minutes:
            raise InputError(
                f"The way to to_lat and to_lon alone takes {direct_minutes} minutes, "
                f"and the plan has {request.minutes}.",
                code="destination_too_far",
            )
    return reach, way_m


def _time_zone(snapshot: Snapshot, request: PlanRequest) -> str:
    """That of the place nearest to the start."""
    zones = snapshot.generation.time_zones
    if len(zones) == 1:
        return zones[0]
    nearest = {"_geo_distance": {"location": request.origin._asdict()}}
    hits = snapshot.search({"sort": [nearest], "size": 1, "_source": ["time_zone"]})["hits"]["hits"]
    return str(hits[0]["_source"]["time_zone"]) if hits else "UTC"


def _musts(snapshot: Snapshot, request: PlanRequest) -> dict[int, Candidate]:
    named = by_id(snapshot, request.must)
    for name in request.must:
        if name not in named:
            raise NotFoundError(
                f"must holds {name[:80]}, and there is no place with that id.", code="unknown_place"
            )
        if not set(request.refuse).isdisjoint(named[name].ids):
            raise InputError(f"The place {name[:80]} is in both must and refuse.")
    return {named[name].slot: named[name] for name in request.must}
