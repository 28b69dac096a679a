import re
from importlib.metadata import version

import numpy as np
import pytest
import shapely

from indexer.errors import InputError, WorthwalkError
from indexer.streets import area
from indexer.streets.area import fetch_area
from indexer.streets.build import build_streets
from tests.support.overpass import elements_of, stand_in
from tests.support.streets import at, grid_town, restriction, write_osm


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
    [path] = fetch("Åby", server, tmp_path)
    assert list(elements_of(path)) == server.elements
    assert build_streets([path]).summary["turn_restrictions"] == 1
    assert fetch(" åby ", server, tmp_path) == [path] and len(server.queries) == 1
    assert 'relation["type"~"^restriction"](poly:"4' in server.queries[0]


@pytest.mark.parametrize(("contact", "said"), [(None, ""), ("a@example.org", " (a@example.org)")])
def test_both_servers_are_told_who_asks(server, tmp_path, contact, said):
    fetch("Åby", server, tmp_path, contact=contact)
    agents = [headers["User-Agent"] for headers in server.headers_seen]
    assert agents == [f"Worthwalk/{version('worthwalk')}{said}"] * 2


def test_an_unknown_area_is_named(server, tmp_path):
    with pytest.raises(InputError, match='no area named "Atlantis"'):
        fetch("Atlantis", server, tmp_path)


def test_a_partial_answer_is_not_kept(server, tmp_path):
    server.extra["remark"] = "runtime error: Query timed out"
    with pytest.raises(WorthwalkError, match="could not send all"):
        fetch("Åby", server, tmp_path)
    assert not list(tmp_path.glob("areas/*"))


def test_the_pieces_of_a_large_area_cover_it_with_its_margin(server, tmp_path, monkeypatch):
    monkeypatch.setattr(area, "PIECE_M", 500)
    [path] = fetch("Åby", server, tmp_path)
    assert list(elements_of(path)) == server.elements
    rings = [re.search('poly:"(.*?)"', query)[1].split() for query in server.queries]
    asked = shapely.union_all([shapely.Polygon(np.array(r, float).reshape(-1, 2)) for r in rings])
    assert len(rings) == 4
    for metres, is_asked in ((-190, True), (-310, False)):
        assert asked.contains(shapely.Point(at(metres, 50))) == is_asked


def test_a_busy_server_is_asked_again_but_not_for_ever(server, tmp_path, monkeypatch):
    monkeypatch.setattr(area, "BUSY_PAUSE_S", 0)
    server.statuses = [200, *[429] * area.BUSY_TRIES, 504, 200, 429]
    with pytest.raises(WorthwalkError, match="try again later"):
        fetch("Åby", server, tmp_path)
    assert list(elements_of(*fetch("Åby", server, tmp_path))) == server.elements
