"""Which objects of a map answer a question, judged by none of the product's code.

A question is a row of a CSV file. `lat`, `lon` and the local time `now` say where and when it is
asked. The other columns are its rule, and a right answer meets all that are filled in:

tags      Conditions joined by " & ". One holds if any of its tests does or, after "!", if none
          does. `key=a|b` tests for a value, and `key~pattern` searches the value. `id` is a key.
near      The object to measure from, in place of the start.
inside    The district that holds the answer.
within_m  The longest straight line to the answer. Limits in minutes assume a brisk pace.
open      A local time at which the answer is open, or FROM/TO for any time between the two.

The answer must also be reasonably near, unless the question asks for a whole district.
"""

import csv
import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import osmium
import shapely
from opening_hours import OpeningHours, validate

COUNTRIES = {"munich": "DE", "aachen": "DE", "helsinki": "FI"}
KEYS = (
    "name", "amenity", "shop", "tourism", "leisure", "craft", "healthcare", "railway", "sport",
    "public_transport", "boundary", "aerialway", "man_made", "industrial",
)  # fmt: skip
METRES_PER_DEGREE = 111_195
# Reasonably near is this many times as far as the nearest right answer, plus some slack.
FURTHER_BY = 1.5
SLACK_FROM_START_M = 500
SLACK_FROM_ANCHOR_M = 250


@dataclass(frozen=True)
class Mapped:
    tags: dict[str, str]
    shape: shapely.Geometry


@dataclass(frozen=True)
class Question:
    sort: str
    city: str
    lang: str
    text: str
    lat: str
    lon: str
    now: str
    tags: str
    near: str
    inside: str
    within_m: str
    open: str


def read_questions(half: str) -> list[Question]:
    path = Path(__file__).with_name(f"questions_{half}.csv")
    with path.open(encoding="utf-8", newline="") as stream:
        return [Question(**row) for row in csv.DictReader(stream)]


def in_metres(shape: shapely.Geometry, *, at_lat: float) -> shapely.Geometry:
    scale = METRES_PER_DEGREE * np.array([np.cos(np.radians(at_lat)), 1])
    return shapely.transform(shape, lambda degrees: degrees * scale)


def read_map(path: Path) -> dict[str, Mapped]:
    """By ids such as n123, with shapes in degrees."""
    found, factory = {}, osmium.geom.WKBFactory()
    for each in osmium.FileProcessor(path).with_areas().with_filter(osmium.filter.KeyFilter(*KEYS)):
        if isinstance(each, osmium.osm.Node):
            key, shape = f"n{each.id}", shapely.Point(each.lon, each.lat)
        elif isinstance(each, osmium.osm.Area) and each.num_rings()[0]:
            key = f"{'w' if each.from_way() else 'r'}{each.orig_id()}"
            shape = shapely.from_wkb(factory.create_multipolygon(each))
        elif isinstance(each, osmium.osm.Way) and f"w{each.id}" not in found:
            # The extract's edge may have cut a way, so only its remaining nodes count.
            corners = [(node.lon, node.lat) for node in each.nodes if node.location.valid()]
            key, shape = f"w{each.id}", shapely.MultiPoint(corners)
        else:
            continue
        if not shape.is_empty:
            found[key] = Mapped(dict(each.tags) | {"id": key}, shape)
    return found


def right_answers(question: Question, city: dict[str, Mapped]) -> set[str]:
    fitting = list(city.values())
    for condition in question.tags.split(" & "):
        fitting = _meeting(condition, fitting)
    if question.open:
        fitting = [each for each in fitting if _is_open(each, question)]
    if question.inside:
        district = city[question.inside].shape
        return {each.tags["id"] for each in fitting if district.intersects(each.shape)}
    if not (fitting and question.lat):
        return {each.tags["id"] for each in fitting}

    lat, lon = float(question.lat), float(question.lon)
    origin = city[question.near].shape if question.near else shapely.Point(lon, lat)
    origin = in_metres(origin, at_lat=lat)
    away_m = {e.tags["id"]: origin.distance(in_metres(e.shape, at_lat=lat)) for e in fitting}
    slack_m = SLACK_FROM_ANCHOR_M if question.near else SLACK_FROM_START_M
    limit_m = FURTHER_BY * min(away_m.values()) + slack_m
    if question.within_m:
        # A district that is mapped only as a point is a circle, and all of it is right.
        stated_m = float(question.within_m)
        limit_m = stated_m if question.near else min(limit_m, stated_m)
    return {key for key, distance_m in away_m.items() if distance_m <= limit_m}


def _meeting(condition: str, candidates: list[Mapped]) -> list[Mapped]:
    passing = set()
    for test in condition.removeprefix("!").split():
        key, sign, wanted = re.split("([=~])", test, maxsplit=1)
        pattern = re.compile(wanted if sign == "~" else rf"(^|[;,]) *({wanted}) *($|[;,])", re.I)
        passing |= {
            e.tags["id"] for e in candidates if key in e.tags and pattern.search(e.tags[key])
        }
    is_negated = condition.startswith("!")
    return [each for each in candidates if (each.tags["id"] in passing) != is_negated]


def _is_open(place: Mapped, question: Question) -> bool:
    raw = place.tags.get("opening_hours")
    if not raw or not validate(raw):
        return False
    hours = OpeningHours(raw, country=COUNTRIES[question.city])
    span = [datetime.fromisoformat(each) for each in question.open.split("/")]
    step = timedelta(minutes=15)
    return any(hours.is_open(span[0] + n * step) for n in range((span[-1] - span[0]) // step + 1))
