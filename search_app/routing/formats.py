"""Routes as GeoJSON and GPX."""

import re
from collections.abc import Iterable, Sequence
from xml.etree import ElementTree

from indexer.errors import InputError
from search_app.answers import Feature, RouteFacts, RouteStep
from search_app.locales.saying import say
from search_app.routing.lines import line_string
from search_app.routing.route import Route

LonLat = Sequence[float]

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def route_feature(route: Route) -> Feature[RouteFacts]:
    steps: list[RouteStep] = [
        {
            "instruction": step.instruction,
            "maneuver": step.maneuver,
            "street": step.street,
            "distance_m": step.distance_m,
            "duration_s": step.duration_s,
            "location": list(step.location),
        }
        for step in route.steps
    ]
    return {
        "type": "Feature",
        "geometry": line_string(route.coordinates),
        "properties": {
            "distance_m": route.distance_m,
            "duration_s": round(route.duration_s, 1),
            "start_gap_m": route.start_gap_m,
            "end_gap_m": route.end_gap_m,
            "distance_kind": "street" if route.streets else "straight_line",
            "steps": steps,
        },
    }


def to_gpx(routes: Sequence[Route]) -> str:
    """GPX 1.1: a waypoint for each step of the first route, and a track for each route."""
    if not all(route.streets for route in routes):
        raise InputError("format=gpx needs streets, and this data set has none.", code="no_streets")
    waypoints = [(step.instruction, step.location) for step in routes[0].steps] if routes else []
    tracks = []
    for number, route in enumerate(routes):
        title = say("Alternative {number}", number=number) if number else say("Route")
        title += f": {route.distance_m:.0f} m, {route.duration_s / 60:.0f} min"
        tracks.append((title, route.coordinates.tolist()))
    return gpx_of(waypoints, tracks)


def gpx_of(
    waypoints: Iterable[tuple[str, LonLat]], tracks: Iterable[tuple[str, Iterable[LonLat]]]
) -> str:
    """Each waypoint and track comes with its name."""
    gpx = ElementTree.Element(
        "gpx", version="1.1", creator="Worthwalk", xmlns="http://www.topografix.com/GPX/1/1"
    )
    for name, location in waypoints:
        _name(_point(gpx, "wpt", *location), name)
    for name, line in tracks:
        track = ElementTree.SubElement(gpx, "trk")
        _name(track, name)
        segment = ElementTree.SubElement(track, "trkseg")
        for lon, lat in line:
            _point(segment, "trkpt", lon, lat)
    ElementTree.indent(gpx)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(gpx, "unicode")}\n'


def _point(parent: ElementTree.Element, tag: str, lon: float, lat: float) -> ElementTree.Element:
    return ElementTree.SubElement(parent, tag, lat=f"{lat:.6f}", lon=f"{lon:.6f}")


def _name(parent: ElementTree.Element, text: str) -> None:
    ElementTree.SubElement(parent, "name").text = NOT_IN_XML.sub("", text)
