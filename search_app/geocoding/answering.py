"""Matches as GeoJSON."""

from dataclasses import replace

from shapely.geometry import mapping

from indexer.countries import town_line
from search_app.answers import Collection, Feature, Location, collection, feature, point
from search_app.dataset.snapshot import Snapshot
from search_app.geocoding.backward import reverse
from search_app.geocoding.forward import geocode, outline_of, scope_around
from search_app.geocoding.matches import Match, apart_m
from search_app.queries import GeocodeQuery, ReverseQuery


def answer_geocode(snapshot: Snapshot, query: GeocodeQuery) -> Collection[Location]:
    scope = scope_around(snapshot, query.position)
    scope = replace(scope, limit=query.limit, language=query.language, box=query.box)
    features = []
    for match in geocode(snapshot, query.q, scope):
        away_m = apart_m(query.position, match.position) if query.position else None
        features.append(as_feature(replace(match, distance_m=away_m)))
        if query.outline and (shape := outline_of(snapshot, match)) is not None:
            features[-1]["properties"]["outline"] = mapping(shape)
    return collection(features)


def answer_reverse(snapshot: Snapshot, query: ReverseQuery) -> Collection[Location]:
    match = reverse(snapshot, query.origin, query.language)
    return collection([as_feature(match)] if match else [])


def as_feature(match: Match) -> Feature[Location]:
    locality = match.locality
    properties: Location = {
        "kind": match.kind,
        "name": match.name,
        "label": label_of(match),
        "housenumber": match.housenumber,
        "street": match.street,
        "postcode": match.name if match.kind == "postcode" else locality.postcode,
        "district": match.name if match.kind == "district" else locality.district,
        "city": match.name if match.kind == "town" else locality.city,
        "state": locality.state,
        "country": locality.country,
        "country_code": locality.country_code,
        "confidence": round(match.confidence, 2),
        "interpolated": match.interpolated,
        "note": match.note,
    }
    if match.place is not None:
        properties["id"], properties["sample"] = match.place["id"], match.place["sample"]
        properties["categories"] = match.place.get("categories", [])
    if match.distance_m is not None:
        properties["straight_line_m"] = round(match.distance_m)
    if match.box is not None:
        properties["bounds"] = list(match.box)
    return feature(point(match.position._asdict()), properties)


def label_of(match: Match) -> str:
    return ", ".join(filter(None, (match.name, whereabouts_of(match))))


def whereabouts_of(match: Match) -> str:
    """What tells a match from its namesakes."""
    locality = match.locality
    if match.place is not None and match.place.get("address"):
        return str(match.place["address"])
    postcode = locality.postcode if match.kind in ("house", "place") else None
    town = None if match.kind == "town" else locality.city
    return town_line(town, postcode, locality.country_code)
