import osmium
import pytest

from indexer import build_index
from indexer.osm_files import UNSHARED, Consumer, SharedPasses
from tests.support.streets import grid_town, way, write_osm


@pytest.fixture
def opened(monkeypatch):
    """Gains an entry whenever osmium opens a file."""
    calls, reader = [], osmium.io.Reader
    monkeypatch.setattr(osmium.io, "Reader", lambda *args: calls.append(args) or reader(*args))
    return calls


@pytest.fixture
def town(tmp_path):
    """Streets, a café, a house, and a park and a square whose outlines have no tags."""
    park, square, house = (
        way((x, 10), (x + 20, 10), (x + 20, 90), (x, 90), (x, 10), highway=None, **tags)
        for x, tags in ((10, {}), (40, {}), (70, {"building": "yes", "addr__housenumber": "7"}))
    )
    relations = [
        ({"type": "multipolygon", "leisure": "park", "name": "Green"}, [(park, "outer")]),
        ({"type": "multipolygon", "highway": "pedestrian"}, [(square, "outer")]),
    ]
    nodes = {(150, 50): {"amenity": "cafe", "name": "Corner"}}
    ways = [*grid_town(3), park, square, house]
    return write_osm(tmp_path / "town.osm.pbf", ways, nodes=nodes, relations=relations)


class HouseNumbers(Consumer):
    way_keys = ("addr:housenumber",)

    def __init__(self):
        self.seen = []

    def way(self, way, tags):
        self.seen.append((tags["addr:housenumber"], way.nodes[0].location.valid()))


class Parks(Consumer):
    relation_types = ("multipolygon",)

    def relation(self, relation, tags, way_ids):
        return "leisure" in tags

    def outline(self, way):
        return [node.location.valid() for node in way.nodes]

    def finish(self, outlines):
        self.outlines = list(outlines.values())


def test_a_build_opens_its_map_twice_for_places_streets_and_base_map(settings, town, opened):
    summary = build_index(settings, places=town, streets=str(town))

    assert len(opened) == 2
    assert summary.places == 2
    assert summary.streets["edges"] > 0


def test_consumers_share_the_passes_and_get_only_what_they_ask_for(town, opened):
    passes = SharedPasses({HouseNumbers: [town], Parks: [town]})

    assert passes.read(town, Parks()).outlines == [[True] * 5]
    assert passes.read(town, HouseNumbers()).seen == [("7", True)]
    assert len(opened) == 2


def test_a_consumer_that_was_not_planned_reads_for_itself(town, opened):
    for _ in range(2):
        assert UNSHARED.read(town, HouseNumbers()).seen == [("7", True)]
    assert len(opened) == 4
