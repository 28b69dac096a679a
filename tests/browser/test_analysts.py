import json
import os
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.harness import serving
from tests.conftest import fresh_data_set
from tests.support.chains import FORMULA, PLACES, REVIEWS
from tests.support.town import FROM_HOME, HOME
from tests.support.visits import on_a_desktop
from tests.support.worlds import index_world


@pytest.fixture(scope="module")
def chains(client, engine_url, tmp_path_factory):
    with fresh_data_set(client, engine_url, tmp_path_factory.mktemp("home")) as settings:
        index_world(settings, PLACES, REVIEWS)
        with serving(settings) as port:
            yield f"http://127.0.0.1:{port}"


def test_two_rankers_are_compared_and_their_query_runs_with_curl(new_visit, engine_url):
    visit = new_visit(permissions=["clipboard-read", "clipboard-write"])
    page = visit.open(f"/analysts?{FROM_HOME}")
    typed = "coffee '$HOME"
    page.get_by_label("Query", exact=True).fill(typed)
    page.get_by_label("Second ranker").select_option("distance")
    asked = {"q": typed, "second": "distance", **HOME._asdict()}
    answer = page.request.get("/api/compare", params=asked).json()
    for column, side in enumerate(("first", "second")):
        names = [each["properties"]["name"] for each in answer[side]["features"]]
        expect(page.locator(".ranking").nth(column).get_by_role("link")).to_have_text(names)
    measures = [f"{answer['measures'][name]:.2f}" for name in "FGM"]
    assert page.locator(".figure").all_inner_texts()[1:] == measures

    visit.button("Copy for curl").first.click()
    expect(visit.button("Copied")).to_be_visible()
    command = page.evaluate("navigator.clipboard.readText()")
    assert command.isascii()
    assert "://" not in command
    ran = subprocess.check_output(["sh", "-c", command], env=os.environ | {"ES": engine_url})
    hits = [hit["_id"] for hit in json.loads(ran)["hits"]["hits"]]
    assert hits == [each["id"] for each in answer["first"]["features"]] != []
    visit.button("Copy for Kibana").first.click()
    page.wait_for_function("async () => (await navigator.clipboard.readText()).startsWith('GET')")
    visit.check_accessibility()

    page.go_back()
    expect(page.get_by_label("Second ranker")).to_have_value("paper")


@on_a_desktop
def test_the_comparison_says_what_it_searched_for_and_from_where(visit):
    page = visit.open(f"/analysts?{FROM_HOME}&q=cofee&limit=7")
    shown, start = page.locator("#comparison"), page.get_by_label("From (an address")
    expect(shown).to_contain_text("tuned searched for coffee")
    expect(page.locator(".figure")).to_have_text(["0%", "–", "0.00", "0.00"])
    expect(page.get_by_label("Depth")).to_have_value("7")
    for typed, said in [
        (str(HOME.lat), "is one number"),
        ("Loom Museum", "From Loom Museum"),
        ("Nowhere Lane", "is neither a position"),
        (f"{HOME.lat}° N {HOME.lon}° E", "Kettle Coffee"),
    ]:
        start.fill(typed)
        start.blur()
        expect(shown).to_contain_text(said)
        expect(start).to_have_value(typed)
    visit.forgive_failed_requests()


def test_the_worst_service_is_ranked_and_a_chain_opens_to_its_years_and_places(new_visit, chains):
    visit = new_visit(chains)
    page = visit.open("/analysts")
    ranked = page.locator("#groups tbody a")
    page.get_by_label("About").select_option("service")
    expect(ranked).to_have_text(["Fast Food", "Bar", "Cafe"])
    page.get_by_label("Rank", exact=True).select_option("brand")
    page.get_by_label("Order").select_option("best")
    expect(ranked).to_have_text(["Bean There", "Barn"])

    ranked.last.press("Enter")
    expect(page.get_by_role("heading", name="Barn", exact=True)).to_be_focused()
    expect(page.locator("#places tbody a")).to_have_text(["Burger Barn"] * 11)
    expect(page.get_by_role("img", name="From 2019: +1.00")).to_be_visible()
    with page.expect_download() as saved:
        page.get_by_role("link", name="CSV: Service over the years").click()
    lines = Path(saved.value.path()).read_text("utf-8-sig").splitlines()
    assert [line.split(",")[:2] for line in lines[1:]] == [["2019", "1.0"], ["2021", "-1.0"]]
    visit.check_accessibility()
    visit.button("Dark theme").click()
    visit.check_accessibility()

    page.get_by_label("Rank", exact=True).select_option("district")
    expect(page.locator("#places")).to_contain_text("24 places")
    page.go_back()
    expect(page.locator("#groups [aria-current=true]")).to_have_text("Barn")

    page.get_by_role("link", name="Mill Lane, Hill, near Bean There").first.click()
    expect(page.locator("#places tbody a").first).to_have_text("Bean There")
    expect(page.locator("#groups [aria-current=true]")).to_have_count(0)


def test_the_map_counts_what_is_in_view_and_a_cell_opens(new_visit, chains):
    visit = new_visit(chains, map=True)
    # The map is far wider than this box, which holds one cafe.
    page = visit.open("/analysts?category=cafe&box=11.588,48.1332,11.589,48.1732")
    expect(page.locator("#cells")).to_contain_text("12 positive and 0 negative places in view")

    visit.open("/analysts?category=bar&box=11.574,48.1441,11.576,48.1461")
    expect(page.locator("#cells")).to_contain_text("0 positive and 1 negative place in view")
    corners = page.request.get(visit.asked("sentiment-map")).json()["features"][0]["geometry"]
    (west, north), _, (east, south), *_ = corners["coordinates"][0]
    lon, lat = (west + east) / 2, (south + north) / 2
    visit.open(f"/analysts?category=bar&box={lon - 1e-3},{lat - 1e-3},{lon + 1e-3},{lat + 1e-3}")
    visit.settle()
    for _ in range(30):  # The cell may not be drawn yet.
        page.locator("#map canvas").click()
        if "cell" in visit.address:
            break
        page.wait_for_timeout(400)
    expect(page.locator("#chosen h3")).to_contain_text(f"near {FORMULA}")

    page.locator("#map canvas").hover(position={"x": 30, "y": 30})
    for _ in range(0 if visit.is_phone else 3):
        before = visit.asked("sentiment-map")
        with page.expect_request("**/api/sentiment-map?*"):
            page.mouse.wheel(0, 100)
        assert visit.address["box"].split(",")[0] in visit.asked("sentiment-map") != before
