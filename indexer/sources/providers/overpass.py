"""OpenStreetMap objects as Overpass answers in JSON, and as Overpass Turbo exports GeoJSON."""

import re
from dataclasses import asdict

from indexer import values
from indexer.records import Position
from indexer.sources.formats.files import Record
from indexer.sources.osm.tags import place_from_tags
from indexer.sources.providers.nested import dig
from indexer.sources.rows.positions import position_of


def place(record: Record) -> Record | None:
    if isinstance(record.get("tags"), dict) and "type" in record:
        centre = record.get("center", record)
        point = [dig(centre, "lon"), dig(centre, "lat")]
        record = record["tags"] | {"@id": f"{record['type']}/{record.get('id')}", "geometry": point}
    found = re.fullmatch(r"(node|way|relation)/(\d+)", values.label(record.get("@id")))
    if found is None:
        return None
    id = f"osm-{found[1][0]}{found[2]}"
    tags = {"name": ""} | {key: value for key, value in record.items() if isinstance(value, str)}
    position = position_of(None, None, record.get("geometry"))
    if not isinstance(position, Position):
        return {"id": id, "name": tags["name"], "geometry": None}
    return asdict(place_from_tags(id, tags, position, ()))
