"""How often the word for a kind of place finds one first, in several languages.

python -m benchmarks.kinds --data FOLDER [--development] [--misses]

The phrases are Nominatim's, each with its tag. The right answer is a place with that tag in the
map. "Nearby" is counted in two ways: a place of ours has the tag, or anything on the map has it,
be that a road or a waste basket. --development uses another city, and two of the languages.
"""

import argparse
import csv
from collections import defaultdict
from pathlib import Path

import osmium

from benchmarks.harness import print_table, scratch_data_set
from indexer import build_index
from indexer.geometry import straight_line_m
from indexer.osm_files import read_objects
from indexer.records import Position
from search_app import Worthwalk
from search_app.dataset.clauses import STILL_TRADING, all_of

Tag = tuple[str, str]

NEARBY_M = 2_000
REPORT = ("aachen.osm.pbf", ("it", "nl", "fi", "pl", "sv"))
DEVELOPMENT = ("munchen.osm.pbf", ("it", "nl"))


def phrases_in(path: Path) -> dict[str, set[Tag]]:
    """A phrase may stand for several tags, and any of them is right."""
    tags = defaultdict(set)
    with path.open(encoding="utf-8", newline="") as stream:
        for row in csv.DictReader(stream, delimiter="\t"):
            tags[row["phrase"]].add((row["key"], row["value"]))
    return tags


def tags_of_nearby_places(worthwalk: Worthwalk, city: Path) -> dict[str, set[Tag]]:
    """By id, with the tags of every object that was merged into the place."""
    entities = osmium.osm.NODE | osmium.osm.WAY | osmium.osm.RELATION
    mapped = {
        f"osm-{each.type_str()}{each.id}": set(tags.items())
        for each, tags in read_objects(city, entities, osmium.filter.EmptyTagFilter())
    }
    snapshot = worthwalk.snapshot()
    near = {"distance": NEARBY_M, "location": snapshot.generation.centre._asdict()}
    query = all_of([{"geo_distance": near}, STILL_TRADING])
    hits = snapshot.search({"query": query, "size": 10_000})["hits"]["hits"]
    ids = ([hit["_id"], *hit["_source"].get("other_ids", ())] for hit in hits)
    return {each[0]: set().union(*map(mapped.__getitem__, each)) for each in ids}


def tags_on_the_map(city: Path, centre: Position) -> set[Tag]:
    """Of every node and way that starts within reach."""
    tags: set[Tag] = set()
    for each in (
        osmium.FileProcessor(city).with_locations().with_filter(osmium.filter.EmptyTagFilter())
    ):
        if isinstance(each, osmium.osm.Node | osmium.osm.Way):
            at = each.location if isinstance(each, osmium.osm.Node) else each.nodes[0].location
            if at.valid() and straight_line_m(at.lat, at.lon, *centre) <= NEARBY_M:
                tags.update((tag.k, tag.v) for tag in each.tags)
    return tags


def first_is_right(
    worthwalk: Worthwalk,
    tags_by_id: dict[str, set[Tag]],
    mapped: set[Tag],
    path: Path,
    show_misses: bool,
) -> list[object]:
    nearby = set().union(*tags_by_id.values())
    asked = {phrase: tags for phrase, tags in phrases_in(path).items() if tags & nearby}
    centre, right = worthwalk.snapshot().generation.centre._asdict(), 0
    for phrase, tags in asked.items():
        answer = worthwalk.search(phrase, **centre, lang=path.stem, limit=1, radius_m=NEARBY_M)
        first = [each["properties"] for each in answer["features"]]
        if first and tags & tags_by_id.get(first[0]["id"], set()):
            right += 1
        elif show_misses:
            got = [(each["name"], each["kind"]) for each in first]
            print(phrase, *map("=".join, tags), answer["searched_for"] or "", *got, sep=" | ")
    on_map = sum(bool(tags & (nearby | mapped)) for tags in phrases_in(path).values())
    return [path.stem, len(asked), f"{right / len(asked):.0%}", on_map, f"{right / on_map:.0%}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--development", action="store_true")
    parser.add_argument("--misses", action="store_true", help="Print each miss.")
    options = parser.parse_args()
    file, languages = DEVELOPMENT if options.development else REPORT
    city, folder = options.data / "osm" / file, options.data / "kind-phrases"
    with scratch_data_set() as settings:
        build_index(settings, places=city)
        with Worthwalk(settings) as worthwalk:
            tags = tags_of_nearby_places(worthwalk, city)
            mapped = tags_on_the_map(city, worthwalk.snapshot().generation.centre)
            rows = [
                first_is_right(worthwalk, tags, mapped, folder / f"{language}.tsv", options.misses)
                for language in languages
            ]
    print_table(
        ["Language", "With a place", "Right kind first", "On the map", "Right kind first"], rows
    )


if __name__ == "__main__":
    main()
