import json

import pytest

from indexer import delete_from_index, update_index
from indexer.records import Position
from search_app import Worthwalk
from search_app.web.app import create_app
from tests.support.tiles import mercator_m, read_tile, tile_at
from tests.support.worlds import index_world, place

KNOWN = {"wikidata": "Q1", "wikipedia": "en:Tower", "translations": ("de:Turm",)}
PLACES = [
    place("tower", name="Tower", categories=("castle",), **KNOWN),
    place("beside", name="Beside", categories=("cafe",), north_m=12),
    place("cafe", name="Far Cafe", categories=("cafe",), north_m=2000),
    place("dentist", name="Dentist", categories=("dentist",), north_m=3000),
    place("bench", name="Bench", categories=("bench",), unnamed=True, north_m=4000),
    place("shut", name="Shut", categories=("cafe",), closed=True, north_m=5000),
    place("gone", name="Gone", categories=("cafe",), north_m=8000),
]
AT = {each.id: Position(each.lat, each.lon) for each in PLACES}


@pytest.fixture(scope="module")
def worthwalk(module_settings):
    index_world(module_settings, PLACES)
    with Worthwalk(module_settings) as opened:
        yield opened


@pytest.fixture
def get(worthwalk, tmp_path):
    """The answer for the tile at a place, and its features by name."""
    web = create_app(worthwalk).test_client()

    def tile_of(id, zoom, source="places", **headers):
        tile = tile_at(AT[id], zoom)
        answer = web.get("/tiles/{}/{}/{}/{}.mvt".format(source, *tile), headers=headers)
        assert answer.status_code in (200, 304)
        drawn = read_tile(answer.data, tile, tmp_path)
        return answer, {name: shape for (_, name), shape in drawn.items()}

    return tile_of


def test_places_appear_by_prominence_as_the_map_zooms_in(get):
    def first_zoom(id, name):
        return next((zoom for zoom in range(9, 20) if name in get(id, zoom)[1]), None)

    named = {
        "tower": "Tower",
        "cafe": "Far Cafe",
        "dentist": "Dentist",
        "bench": "",
        "shut": "Shut",
    }
    assert [first_zoom(*each) for each in named.items()] == [12, 14, 16, 18, None]
    assert first_zoom("beside", "Beside") > 15
    assert get("tower", 17)[1]["Tower"].distance(mercator_m(AT["tower"])) < 0.5
    assert "Turm" in get("tower", 17, **{"Accept-Language": "de"})[1]


def test_badges_and_dots_follow_a_take_down_and_an_update(get, worthwalk, tmp_path):
    before, drawn = get("gone", 16)
    unless_changed = {"If-None-Match": before.headers["ETag"]}
    assert (list(drawn), before.cache_control.no_cache) == (["Gone"], True)
    assert get("gone", 16, **unless_changed)[0].status_code == 304

    delete_from_index(worthwalk.settings, places=["gone"])
    changes = tmp_path / "changes.jsonl"
    changes.write_text(json.dumps({"id": "cafe", "name": "Renamed"}))
    update_index(worthwalk.settings, places=changes)
    worthwalk.refresh()
    after, drawn = get("gone", 16, **unless_changed)
    assert (after.status_code, drawn) == (200, {})
    assert list(get("cafe", 16)[1]) == ["Renamed"]
    # With no streets, the base map has a dot for each place.
    assert [len(get(id, 15, "any")[1]) for id in ("cafe", "gone")] == [1, 0]
