"""OpenStreetMap features as Overpass Turbo exports them to GeoJSON, with tags for properties."""

import re
from dataclasses import asdict

from indexer.records import Position
from indexer.sources import values
from indexer.sources.files import Record
from indexer.sources.osm.tags import place_from_tags
from indexer.sources.positions import position_of


def place(record: Record) -> Record | None:
    found = re.fullmatch(r"(node|way|relation)/(\d+)", values.label(record.get("@id")))
    if found is None:
        return None
    id = f"osm-{found[1][0]}{found[2]}"
    tags = {"name": ""} | {key: value for key, value in record.items() if isinstance(value, str)}
    position = position_of(None, None, record.get("geometry"))
    if not isinstance(position, Position):
        return {"id": id, "name": tags["name"], "geometry": record.get("geometry")}
    return asdict(place_from_tags(id, tags, position, ()))
