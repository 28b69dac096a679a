import pytest
from playwright.sync_api import expect

from benchmarks.harness import serving
from tests.conftest import fresh_data_set
from tests.support.visits import on_a_desktop, on_a_phone
from tests.support.worlds import index_world, place, reviews_of

LONGITUDES = {"reef": 179.97, "palm": 179.995, "lagoon": -179.995, "jetty": -179.97}


@pytest.fixture(scope="module")
def island(client, engine_url, tmp_path_factory):
    places = [place(id, lat=-16.8, lon=lon) for id, lon in LONGITUDES.items()]
    reviews = [r for id in LONGITUDES for r in reviews_of(id, "Lovely food, great staff", stars=5)]
    with fresh_data_set(client, engine_url, tmp_path_factory.mktemp("home")) as settings:
        index_world(settings, places, reviews)
        with serving(settings) as port:
            yield f"http://127.0.0.1:{port}"


@on_a_phone
def test_the_map_frames_the_short_way_to_a_place(new_visit, island):
    visit = new_visit(island, map=True)
    page = visit.open("/?lat=-16.8&lon=179.995&place=lagoon")
    expect(page.locator(".route-option")).to_contain_text("1.1 km")
    expect(page.locator(".maplibregl-ctrl-scale")).to_contain_text("0 m")


@on_a_desktop
def test_the_sentiment_map_covers_both_sides_with_small_cells(new_visit, island):
    page = new_visit(island).open("/analysts")
    expect(page.get_by_text("4 positive and 0 negative places in view")).to_be_visible()
    assert page.request.get("/api/status").json()["bounds"] == [179.97, -16.8, -179.97, -16.8]
    assert len(page.request.get("/api/sentiment-map").json()["features"]) == 4
