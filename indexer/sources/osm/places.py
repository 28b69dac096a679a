"""A map's places, with those that are mapped twice made one."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import shapely

from indexer.geometry import METRES_PER_DEGREE
from indexer.kinds.groups import groups_of
from indexer.kinds.of_places import is_map_feature, is_minor, kinds_of_place
from indexer.kinds.osm_tags import BUILDING, MAP_FEATURE, categories_of_tags
from indexer.records import Place, Position
from indexer.sources.formats.shapes import centre_of
from indexer.sources.merging.merged_place import combined
from indexer.sources.osm.objects import MapObject
from indexer.sources.osm.tags import place_from_tags
from indexer.sources.report import FileReport
from indexer.sources.rows import names
from indexer.sources.rows.positions import NO_POSITION
from indexer.text.folding import close_up

# A point is often put at the door or on the pavement, just outside its outline.
TOUCHING_M = 20.0
# A station is often a point for each line, and an outline too.
ONE_STATION_M = 250.0
_STATION = "public_transport/station"
_NOT_TRAINS = {
    f"{_STATION}_subway",
    f"{_STATION}_light_rail",
    f"{_STATION}_tram",
    "amenity/bus_station",
}


def read_osm_places(objects: list[MapObject], report: FileReport) -> Iterator[Place]:
    """The caller counts the places that this yields; `report` gains the rest."""
    by_name: dict[str, list[tuple[Place, shapely.Geometry]]] = defaultdict(list)
    for found in objects:
        shape = found.shape
        if shape is None:
            if MAP_FEATURE in categories_of_tags(found.tags):
                continue  # An extract names many a far sea or forest, which nobody will miss.
            report.places.read += 1
            name = found.tags.get("name", "")
            report.reject(0, "place", NO_POSITION, found.id, name, "outside the extract")
            continue
        position = (
            Position(shape.y, shape.x) if isinstance(shape, shapely.Point) else centre_of(shape)
        )
        place = place_from_tags(found.id, found.tags, position, found.entrances)
        place = _with_area(place, shape)
        if place.unnamed:  # Two benches side by side are two benches.
            yield place
            continue
        by_name["".join(names.core_words(place.name)) or place.name].append((place, shape))
    stations: list[tuple[Place, shapely.Geometry]] = []
    for namesakes in by_name.values():
        for group in _mapped_twice(namesakes, TOUCHING_M, _is_one_place):
            place = _made_one(group, report)
            if _STATION in kinds_of_place(place).is_a and not (is_minor(place) or place.closed):
                stations.append((place, shapely.Point(place.lon, place.lat)))
            else:
                yield place
    for group in _mapped_twice(stations, ONE_STATION_M, _is_one_station):
        yield _made_one(group, report)


def _made_one(group: list[Place], report: FileReport) -> Place:
    report.places.read += len(group) - 1
    report.places.merged += len(group) - 1
    # A signboard or a plot of land says nothing of the place that it is named for.
    return combined([each for each in group if not is_map_feature(each)] or group[:1])


def _with_area(place: Place, shape: shapely.Geometry) -> Place:
    area_m2 = round(shape.area * METRES_PER_DEGREE**2 * math.cos(math.radians(place.lat)))
    return replace(place, area_m2=min(area_m2, 2**31 - 1)) if area_m2 else place


def _mapped_twice(
    namesakes: list[tuple[Place, shapely.Geometry]],
    within_m: float,
    is_one: Callable[[Place, Place], bool],
) -> list[list[Place]]:
    """Groups whose shapes are close and that are one place, each led by the id that it keeps."""
    namesakes.sort(key=lambda each: _precedence(each[0]))
    groups = {number: [place] for number, (place, _) in enumerate(namesakes)}
    if len(groups) < 2:
        return list(groups.values())
    east_scale = np.cos(np.radians(np.median([place.lat for place, _ in namesakes])))
    to_metres = np.array([east_scale, 1.0]) * METRES_PER_DEGREE
    shapes = shapely.transform([shape for _, shape in namesakes], lambda points: points * to_metres)
    leaders = list(groups)
    pairs = shapely.STRtree(shapes).query(shapes, "dwithin", within_m)
    for one, other in sorted(pairs[:, pairs[0] < pairs[1]].T.tolist()):
        ours, theirs = sorted((_leader(leaders, one), _leader(leaders, other)))
        if ours != theirs and is_one(groups[ours][0], groups[theirs][0]):
            groups[ours] += groups.pop(theirs)
            leaders[theirs] = ours
    return list(groups.values())


def _leader(leaders: list[int], number: int) -> int:
    while leaders[number] != number:
        number = leaders[number]
    return number


def _precedence(place: Place) -> tuple[bool, bool, bool, int, int]:
    """The point keeps its id when someone later draws the outline, and the oldest point first."""
    kind, number = place.id[4], int(place.id[5:])
    return is_map_feature(place), place.closed, _is_bare_building(place), "nrw".index(kind), number


def _is_bare_building(place: Place) -> bool:
    return place.categories[-1:] in ((), (BUILDING,))


def _is_shell(place: Place) -> bool:
    """An outline that does not say what is in it."""
    is_vague = _is_bare_building(place) or place.categories == ("attraction",)
    return is_vague and not place.id.startswith("osm-n")


def _is_one_station(ours: Place, theirs: Place) -> bool:
    """The metro's station stays apart from the railway's above it."""
    our_sort, their_sort = (
        _NOT_TRAINS.intersection(kinds_of_place(p).is_a) for p in (ours, theirs)
    )
    our_names, their_names = ({*map(close_up, (p.name, *p.other_names))} for p in (ours, theirs))
    shares_a_name = close_up(ours.name) in their_names or close_up(theirs.name) in our_names
    return our_sort == their_sort and shares_a_name


def _is_one_place(ours: Place, theirs: Place) -> bool:
    if is_map_feature(theirs):
        is_host = is_map_feature(ours) or not (ours.closed or is_minor(ours))
        return is_host and close_up(ours.name) == close_up(theirs.name)
    if (
        ours.closed != theirs.closed
        or is_minor(ours) != is_minor(theirs)  # A stop is named after what it stands beside.
        or names.name_similarity(ours.name, theirs.name) <= names.SIMILAR
    ):
        return False
    if any(map(_is_shell, (ours, theirs))):
        return True
    shares_group = not groups_of(ours.categories).isdisjoint(groups_of(theirs.categories))
    return shares_group or not set(ours.categories).isdisjoint(theirs.categories)
