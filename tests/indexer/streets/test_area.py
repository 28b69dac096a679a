from importlib.metadata import version

import osmnx
import pytest

from indexer.errors import InputError, WorthwalkError
from indexer.streets.area import fetch_area
from indexer.streets.build import build_streets
from tests.support.overpass import elements_of, stand_in
from tests.support.streets import grid_town, restriction, write_osm


@pytest.fixture
def server(tmp_path):
    ways = grid_town(3)
    nodes = {(50, 50): {"amenity": "cafe", "name": "Juniper"}, (0, 0): {"barrier": "bollard"}}
    ban = restriction("no_left_turn", ways[0], (100, 0), ways[6])
    with stand_in(write_osm(tmp_path / "a.osm", ways, nodes=nodes, relations=[ban]), "Åby") as it:
        yield it


def fetch(name, server, folder, **options):
    urls = {"overpass_url": server.url, "nominatim_url": server.url}
    return fetch_area(name, folder / "areas", **urls, **options)


def test_an_area_is_fetched_whole_and_once(server, tmp_path):
    before = osmnx.settings.overpass_url
    [path] = fetch("Åby", server, tmp_path)
    assert list(elements_of(path)) == server.elements
    assert build_streets([path]).summary["turn_restrictions"] == 1
    assert fetch(" åby ", server, tmp_path) == [path] and len(server.queries) == 1
    assert 'relation["type"~"^restriction"](poly:"4' in server.queries[0]
    assert osmnx.settings.overpass_url == before


@pytest.mark.parametrize(("contact", "said"), [(None, ""), ("a@example.org", " (a@example.org)")])
def test_both_servers_are_told_who_asks(server, tmp_path, contact, said):
    fetch("Åby", server, tmp_path, contact=contact)
    agents = [headers["User-Agent"] for headers in server.headers_seen]
    assert agents == [f"Worthwalk/{version('worthwalk')}{said}"] * 2
    assert not any("OSMnx" in str(headers) for headers in server.headers_seen)


def test_an_unknown_area_is_named(server, tmp_path):
    with pytest.raises(InputError, match='no area named "Atlantis"'):
        fetch("Atlantis", server, tmp_path)


def test_a_partial_answer_is_not_kept(server, tmp_path):
    server.extra["remark"] = "runtime error: Query timed out"
    with pytest.raises(WorthwalkError, match="could not send all"):
        fetch("Åby", server, tmp_path)
    assert not list(tmp_path.glob("areas/*"))
