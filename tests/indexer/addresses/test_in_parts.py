"""A country's addresses are worked through in parts, which must change nothing."""

from tests.support.addresses import gazetteer_from, write_two_towns


def addresses_of(gazetteer):
    houses = gazetteer.houses
    return sorted(
        (osm, gazetteer.records.at(street), gazetteer.entries.zones[zone].tolist())
        for osm, street, zone in zip(houses.osm, houses.street, houses.zone, strict=True)
    )


def test_houses_get_the_same_streets_and_areas(tmp_path, monkeypatch):
    write_two_towns(path := tmp_path / "towns.osm")
    whole = gazetteer_from(path)
    monkeypatch.setattr("indexer.osm_files.SHAPES_AT_ONCE", 3)
    monkeypatch.setattr("indexer.addresses.streets.SEGMENTS_AT_ONCE", 10)
    monkeypatch.setattr("indexer.addresses.build.SPOTS_AT_ONCE", 7)
    parts = gazetteer_from(path)
    assert len(whole.segments.street) > 30
    assert len(parts.entries.level) == len(whole.entries.level)
    assert addresses_of(parts) == addresses_of(whole) != []
