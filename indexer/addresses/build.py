"""Builds the gazetteer from what was read of the map, and from the street graph."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import shapely

from indexer.addresses.area_list import Area
from indexer.addresses.areas import Areas
from indexer.addresses.gazetteer import Gazetteer, record_of
from indexer.addresses.grid import cells_of, distinct_rows, in_units
from indexer.addresses.houses import SurveyedHouses
from indexer.addresses.lexicon import Lexicon
from indexer.addresses.streets import NamedWays, Pieces, join_ways, streets_of_houses, ways_of_graph
from indexer.addresses.survey import Survey
from indexer.addresses.tables import (
    GUESSED,
    LEVELS,
    NONE,
    TOWN,
    Blobs,
    Entries,
    MainTags,
    Segments,
    pairs,
)
from indexer.arrays import Array, batches, starts_of
from indexer.progress import Advance, Progress, counted, silent
from indexer.spilling import release, return_freed_memory
from indexer.streets.boxes import boxes_of_runs
from indexer.streets.model import Streets

SPOTS_AT_ONCE = 2_000_000


def build_gazetteer(
    surveys: Sequence[Survey], graph: Streets | None = None, progress: Progress = silent
) -> Gazetteer:
    """The graph adds the streets that came from files other than OpenStreetMap's."""
    with progress("Finding towns and streets") as advance:
        sources = [each.streets for each in surveys]
        if graph is not None:
            sources.append(ways_of_graph(graph, {t["name"] for s in sources for t in s.tags}))
            release(graph)
        ways, houses = NamedWays.of(sources, advance), SurveyedHouses.of(surveys)
        advance(1)
        mapped = list({each.osm: each for survey in surveys for each in survey.areas}.values())
        seen = np.vstack([ways.pieces.middles, houses.degrees])
        areas = Areas(mapped, houses.degrees, houses.postals, houses.postal, seen)
        certainty = np.array([each.certainty for each in areas.found], np.uint8)
        advance(1)

        # Each area is one spot, and each street has a spot for every segment and every house.
        centres = np.array([_centre(each) for each in areas.found]).reshape(-1, 2)
        degrees, first_street = np.vstack([centres, seen]), len(centres)
        of_pieces = slice(first_street, len(degrees) - len(houses.degrees))
        del seen
        zones, zone = _zones(areas, centres, degrees[of_pieces], advance)
        towns = zones[zone[of_pieces], TOWN]
        is_sure = np.r_[certainty, GUESSED][towns] < GUESSED
        streets, street_of_piece = join_ways(ways, np.where(is_sure, towns, NONE), advance)

    with progress("Indexing addresses") as advance:
        return_freed_memory()
        names = [each.street for each in houses.postals]
        spots = Pieces(ways.pieces.ends, street_of_piece)
        street_of_house = streets_of_houses(houses.degrees, names, houses.postal, streets, spots)
        advance(1)
        entries = [*(each.entry for each in areas.found), *streets]
        house_streets = first_street + street_of_house
        owner = np.r_[:first_street, first_street + street_of_piece, house_streets].astype(np.int32)
        is_house = np.arange(len(owner)) >= of_pieces.stop
        middle = _middle_spots(owner, degrees, is_house)
        return_freed_memory()
        advance(1)
        return Gazetteer(
            entries=Entries(
                level=np.array([each.level for each in entries], np.uint8),
                point=in_units(degrees[middle]),
                box=_boxes(areas.found, owner, degrees),
                zone=zone[middle],
                certainty=certainty,
                within=_within(owner, zone, zones),
                zones=zones,
            ),
            records=Blobs.of(map(record_of, counted(entries, advance))),
            shapes=Blobs.of(each.shape.wkb for each in areas.found),
            houses=houses.table(house_streets, zone[is_house]),
            number_texts=Blobs.of(each.encode() for each in houses.numbers),
            numbers=houses.keys(house_streets),
            segments=_segments(ways.pieces, owner[of_pieces], len(entries)),
            lexicon=Lexicon.of(counted(entries, advance)),
            main_tags=_main_tags(surveys),
            tag_texts=Blobs.of("=".join(tag).encode() for s in surveys for tag in s.main_tags),
        )


def _zones(areas: Areas, centres: Array, middles: Array, advance: Advance) -> tuple[Array, Array]:
    """The distinct zones, and that of each area's centre, each segment's middle and each house."""
    of_pieces = (areas.zones_at(middles[rows]) for rows in batches(len(middles), SPOTS_AT_ONCE))
    tables, rows, count = [], [], 0
    for each in chain([_zones_round(areas, centres)], of_pieces, [areas.of_houses]):
        kept, row = distinct_rows(each)
        tables.append(each[kept])
        rows.append((count + row).astype(np.int32))
        count += len(kept)
        advance(1)
    kept, zone = distinct_rows(table := np.vstack(tables))
    return table[kept], zone.astype(np.int32)[np.concatenate(rows)]


def _centre(area: Area) -> tuple[float, float]:
    if area.shape.is_empty:
        return 0, 0
    point = area.centre or area.shape.centroid
    if not area.shape.intersects(point):
        point = area.shape.representative_point()
    return point.y, point.x


def _zones_round(areas: Areas, centres: Array) -> Array:
    """An area lies only in larger ones."""
    levels = np.array([each.entry.level for each in areas.found]).reshape(-1, 1)
    is_larger = np.arange(LEVELS) > np.where(levels, levels, TOWN - 1)
    return np.where(is_larger, areas.zones_at(centres), NONE).astype(np.int32)


def _middle_spots(owner: Array, degrees: Array, is_house: Array) -> Array:
    """Each entry's spot that is nearest to its middle: on the street itself, if that is mapped."""
    mean = np.c_[np.bincount(owner, degrees[:, 0]), np.bincount(owner, degrees[:, 1])]
    mean = mean / np.bincount(owner)[:, None]
    order = np.lexsort((np.hypot(*(degrees - mean[owner]).T), is_house, owner))
    return order[starts_of(np.bincount(owner))[:-1]]


def _boxes(areas: Sequence[Area], owner: Array, degrees: Array) -> Array:
    boxes = boxes_of_runs(in_units(degrees[owner.argsort()]), starts_of(np.bincount(owner)))
    bounds = shapely.bounds(np.array([each.shape for each in areas], object)).reshape(-1, 4)
    boxes[: len(areas)] = in_units(np.nan_to_num(bounds[:, [1, 0, 3, 2]]))
    return boxes


def _within(owner: Array, zone: Array, zones: Array) -> Array:
    distinct = np.unique(pairs(owner, zone))
    areas = zones[distinct & 0xFFFFFFFF]
    return np.unique(pairs(distinct[:, None] >> 32, areas)[areas != NONE])


def _main_tags(surveys: Sequence[Survey]) -> MainTags:
    tables, earlier = [np.zeros((0, 2), np.int64)], 0
    for survey in surveys:
        tables.append(np.array(survey.tagged, np.int64).reshape(-1, 2) + np.array([0, earlier]))
        earlier += len(survey.main_tags)
    osm, tag = np.concatenate(tables).T
    return MainTags(np.sort(osm), tag[osm.argsort()].astype(np.int32))


def _segments(pieces: Pieces, streets: Array, entry_count: int) -> Segments:
    cells = cells_of(pieces.middles)
    order = cells.argsort(kind="stable")
    streets = streets[order].astype(np.int32)
    first_of_entry = starts_of(np.bincount(streets, minlength=entry_count))
    by_entry = streets.argsort(kind="stable").astype(np.int32)
    return Segments(cells[order], in_units(pieces.ends)[order], streets, first_of_entry, by_entry)
