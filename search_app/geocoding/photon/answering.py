"""Answers Photon's requests in its own shape."""

from dataclasses import replace
from typing import Any

from shapely import intersects_xy
from shapely.geometry import mapping

from indexer.geometry import Box
from search_app.answers import Collection, Feature, collection, feature, point
from search_app.dataset.clauses import none_of, term
from search_app.dataset.snapshot import Snapshot
from search_app.geocoding import backward
from search_app.geocoding.asking import best_places, nearest_places
from search_app.geocoding.forward import geocode, locate, outline_of, scope_around
from search_app.geocoding.mapped import gazetteer_of
from search_app.geocoding.matches import NEARNESS_WEIGHT, Match, Scope, apart_m, without_repeats
from search_app.geocoding.photon.filters import LAYER_OF, Filters
from search_app.geocoding.photon.requests import (
    Backward,
    Biased,
    Forward,
    PhotonRequest,
    Structured,
)
from search_app.geocoding.places import Candidate
from search_app.queries import language_of

USUAL_BIAS_SCALE = 0.4
WIDEST_BIASED_ZOOM = 4
# The search for what is nearest widens through these, so a wide radius costs no more than it must.
RINGS_M = (100, 1_000, 10_000)


def answer_photon(snapshot: Snapshot, request: PhotonRequest) -> Collection[dict[str, Any]]:
    filters = Filters(request)
    language = None if request.lang == "default" else language_of(request.lang)
    scope = replace(
        _scope_of(snapshot, request),
        limit=request.limit,
        language=language,
        kinds=filters.kinds,
        keeps=filters.keeps,
        is_picky=filters.asks_by_tag,
        preferred=filters.preferred_places,
    )
    if isinstance(request, Backward):
        found = _nearest(snapshot, scope, request.radius * 1000, unnamed=filters.asks_for_a_tag)
    elif isinstance(request, Structured):
        kinds = [kind for kind in scope.kinds if kind != "place"]
        found = geocode(snapshot, ", ".join(request.parts), replace(scope, kinds=kinds))
    elif isinstance(request, Forward) and request.q.strip():
        found = geocode(snapshot, request.q, replace(scope, unfinished=True))
        if filters.asks_for_a_tag and len(found) < scope.limit:
            found = without_repeats(found + _inside(snapshot, request.q, scope))[: scope.limit]
    else:
        found = scope.best_of(_best_places(snapshot, scope))
    return collection([_feature(snapshot, each, request.geometry) for each in found])


def _scope_of(snapshot: Snapshot, request: PhotonRequest) -> Scope:
    if isinstance(request, Backward):
        return Scope(bias=request.origin)
    assert isinstance(request, Biased)
    if request.position is None or request.zoom <= WIDEST_BIASED_ZOOM:
        return replace(scope_around(snapshot, None), box=request.box)
    return Scope(
        bias=request.position,
        bias_weight=NEARNESS_WEIGHT * (1 - request.location_bias_scale) / (1 - USUAL_BIAS_SCALE),
        bias_radius_m=100 * 2.2 ** (18 - request.zoom),
        box=request.box,
    )


def _best_places(snapshot: Snapshot, scope: Scope) -> list[Match]:
    return [each.as_place() for each in Candidate.of(snapshot, best_places(snapshot, scope), scope)]


def _inside(snapshot: Snapshot, text: str, scope: Scope) -> list[Match]:
    """The places of the area that the text names, as in `q=Berlin&osm_tag=tourism:museum`."""
    area = locate(snapshot, text, scope.bias)
    if not area or area.note or (shape := outline_of(snapshot, area, guessed=True)) is None:
        return []
    places = _best_places(snapshot, replace(scope, box=scope.box or Box(*shape.bounds)))
    return scope.best_of(each for each in places if intersects_xy(shape, *each.position[::-1]))


def _nearest(snapshot: Snapshot, scope: Scope, radius_m: float, *, unnamed: bool) -> list[Match]:
    """Houses, places and streets by distance, and then the areas round the position."""
    gazetteer, found = gazetteer_of(snapshot), []
    if "place" in scope.kinds:
        # A bench says nothing of where a position is.
        wanted = scope.preferred if unnamed else [none_of([term("unnamed", True)])]
        sources = nearest_places(snapshot, scope.bias, radius_m, scope.pool, wanted)
        for place in Candidate.of(snapshot, sources, scope):
            found.append(place.as_place(distance_m=apart_m(scope.bias, place.position)))
    found, mapped = [each for each in found if scope.allows(each)], []
    wide = replace(scope, limit=scope.pool) if scope.is_picky else scope
    for ring_m in sorted({min(each, radius_m) for each in RINGS_M}):
        mapped = backward.streets_near(gazetteer, wide, ring_m) if "street" in scope.kinds else []
        mapped += backward.houses_near(gazetteer, wide, ring_m) if "house" in scope.kinds else []
        mapped = [each for each in mapped if scope.allows(each)]
        if sum((each.distance_m or 0) <= ring_m for each in found + mapped) >= scope.limit:
            break
    # In whole metres, so that a place comes before the house that it shares a point with.
    found = sorted(found + mapped, key=lambda each: round(each.distance_m or 0))
    return [*found, *filter(scope.allows, backward.areas_round(gazetteer, scope))][: scope.limit]


def _feature(snapshot: Snapshot, match: Match, with_outline: bool) -> Feature[dict[str, Any]]:
    locality, box = match.locality, match.box
    properties = {
        "osm_type": match.osm[:1].upper(),
        "osm_id": match.osm and int(match.osm[1:]),
        "osm_key": match.tag[0],
        "osm_value": match.tag[1],
        "type": LAYER_OF[match.kind],
        "housenumber": match.housenumber,
        "name": None if match.kind == "house" else match.name,
        "street": None if match.kind == "street" else match.street,
        "locality": None if locality.neighbourhood == locality.district else locality.neighbourhood,
        "district": locality.district,
        "city": locality.city,
        "county": locality.county,
        "state": locality.state,
        "country": locality.country,
        "postcode": locality.postcode,
        "countrycode": locality.country_code,
        "extent": box and [box.west, box.north, box.east, box.south],
        "extra": _extra(match),
    }
    outline = outline_of(snapshot, match) if with_outline else None
    geometry = point(match.position._asdict()) if outline is None else mapping(outline)
    return feature(geometry, {key: value for key, value in properties.items() if value})


def _extra(match: Match) -> dict[str, str]:
    """What the protocol has no field for, and a client should still be able to tell."""
    extra = {
        "note": match.note,
        "interpolated": "yes" if match.interpolated else None,
        "sample": "yes" if match.place and match.place["sample"] else None,
    }
    return {key: value for key, value in extra.items() if value}
