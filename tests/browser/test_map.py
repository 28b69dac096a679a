import json
import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness import serving
from tests.support import servers
from tests.support.streets import at
from tests.support.town import FROM_HOME, HOME, index_town
from tests.support.visits import PARK_GREEN, ROUTE_BLUE, SIDEWAYS, UPRIGHT, on_a_desktop, on_a_phone

DARK_PARK = (0x1C, 0x30, 0x29)
DARK_ROUTE = (0x6A, 0xA9, 0xFF)
SHADED_LAND = (0xDE, 0xE3, 0xEB)
PLACE_DOT = (0xB9, 0xB4, 0xA8)
FADED_MUSEUM = (0xB6, 0x9A, 0xC2)
START_PIN_PIXELS = 200


def centre_of(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_the_map_shows_streets_pins_and_the_chosen_route_in_both_themes(new_visit):
    visit = new_visit(map=True)
    page = visit.open(f"/?q=coffee&sort=nearest&{FROM_HOME}")
    expect(page.locator(".pin")).to_have_text(["1", "2", "3"])
    visit.wait_for_pixels(PARK_GREEN, 50)
    expect(page.get_by_role("link", name="OpenStreetMap contributors")).to_be_in_viewport()
    assert visit.map_pixels(ROUTE_BLUE) < START_PIN_PIXELS
    visit.check_accessibility()

    visit.card("Kettle").hover()
    expect(page.locator(".pin.raised")).to_have_text("1")
    visit.button("2. Juniper Coffee (sample)").locator(".drop").click()
    expect(page.locator("#place-name")).to_contain_text("Juniper Coffee")
    visit.wait_for_pixels(ROUTE_BLUE, 3 * START_PIN_PIXELS)

    visit.button("Dark theme").click()
    visit.wait_for_pixels(DARK_PARK, 50)
    visit.wait_for_pixels(DARK_ROUTE, 2 * START_PIN_PIXELS)


@on_a_desktop
def test_a_click_or_a_dragged_pin_moves_the_start_and_the_slider_shades_its_reach(new_visit):
    visit = new_visit(map=True)
    page = visit.open(f"/?q=coffee&{FROM_HOME}")
    pin = page.get_by_role("img", name="Start")
    visit.wait_for_map()
    x, y = centre_of(pin)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, y - 120, steps=3)
    page.mouse.up()
    expect(page).not_to_have_url(re.compile(f"lat={HOME.lat}&"))
    assert float(visit.address["lat"]) > HOME.lat + 0.0005
    visit.settle()

    x, y = centre_of(pin)
    page.mouse.click(x + 150, y + 70)
    visit.button("Start here").click()
    assert float(visit.address["lon"]) > HOME.lon + 0.001

    page.go_back()
    page.go_back()
    expect(visit.card("Kettle")).to_contain_text("150 m")
    unshaded = visit.map_pixels(SHADED_LAND)
    visit.context.set_offline(True)
    page.get_by_role("slider").fill("2")
    expect(page.get_by_role("alert")).to_contain_text("Check your connection")
    visit.context.set_offline(False)
    expect(visit.names).to_have_text(["Kettle Coffee"])
    visit.wait_for_pixels(SHADED_LAND, unshaded + 5000)
    visit.forgive_failed_requests()


@pytest.mark.parametrize("new_visit", [UPRIGHT, SIDEWAYS], indirect=True)
def test_a_tap_opens_a_badge_or_gives_an_address_or_says_that_it_is_outside(new_visit):
    def tap_the_middle():
        expect(page.locator(".menu")).to_have_count(0)  # It closes once the map has moved.
        page.wait_for_timeout(600)  # Any sooner, two taps are a double tap, which zooms.
        visit.wait_for_map()
        page.touchscreen.tap(*centre_of(page.locator("#map")))

    def look_at(zoom, position):
        view = f"{zoom}/{position.lat}/{position.lon}"
        page.evaluate(
            "url => history.pushState(null, '', url)", f"?q=coffee&{FROM_HOME}&map={view}"
        )
        page.evaluate("dispatchEvent(new PopStateEvent('popstate'))")

    visit = new_visit(map=True)
    page = visit.open(f"/?q=coffee&{FROM_HOME}")
    visit.wait_for_map()
    if visit.button("Expand the list").is_visible():
        page.mouse.move(*centre_of(visit.button("Expand the list")))
        page.mouse.down()
        page.mouse.move(195, 800, steps=2)
        page.mouse.up()
    look_at(17, at(9000, 0))
    tap_the_middle()
    expect(page.locator(".menu")).to_have_text("That is outside the area that this map covers.")
    visit.forgive_failed_requests()
    look_at(17, at(250, 600))
    tap_the_middle()
    expect(page.locator(".menu")).to_contain_text(re.compile(r"Street \d.*Start here"))

    look_at(17, at(700, 5))
    visit.wait_for_pixels(FADED_MUSEUM, 30)
    tap_the_middle()
    expect(page.locator("#place-name")).to_have_text("Loom Museum")
    page.locator(".pin.raised .drop").click(trial=True)  # The rising sheet has not covered it.
    assert float(visit.address["map"].split("/")[0]) == 17


@on_a_phone
def test_the_sheet_follows_a_tap_a_drag_and_a_swipe(visit):
    page = visit.open("/")
    expect(visit.names.first).to_be_visible()
    sheet, handle = page.locator("#sheet"), visit.button("Expand the list")
    handle.tap()
    expect(sheet).to_have_attribute("data-size", "full")
    page.mouse.move(*centre_of(handle))
    page.mouse.down()
    page.mouse.move(195, 800, steps=4)
    page.mouse.up()
    expect(sheet).to_have_attribute("data-size", "peek")

    handle.tap()
    expect(sheet).to_have_attribute("data-size", "half")
    finger = visit.context.new_cdp_session(page)
    for kind, heights in [("Start", [780]), *(("Move", [y]) for y in (740, 600, 420)), ("End", [])]:
        touch = {"type": f"touch{kind}", "touchPoints": [{"x": 195, "y": y} for y in heights]}
        finger.send("Input.dispatchTouchEvent", touch)
    expect(sheet).to_have_attribute("data-size", "full")


@pytest.fixture(scope="module")
def site_without_streets(module_settings):
    index_town(module_settings)
    with serving(module_settings) as port:
        yield f"http://127.0.0.1:{port}"


@on_a_phone
def test_a_data_set_with_no_streets_shows_its_places_and_says_so(new_visit, site_without_streets):
    visit = new_visit(site_without_streets, map=True)
    page = visit.open(f"/?q=coffee&{FROM_HOME}")
    expect(visit.card("Juniper")).to_contain_text("370 mstraight line")
    expect(page.locator(".pin")).to_have_count(3)
    visit.wait_for_pixels(PLACE_DOT, 50)
    visit.card("Juniper").click()
    expect(page.locator(".route-option")).to_contain_text("in a straight line")
    expect(page.get_by_role("link", name="GPX")).to_have_count(0)


@pytest.fixture(scope="module")
def hosted_style(town):
    """A site whose style comes from another port, and that port."""
    layer = {"id": "plain", "type": "background", "paint": {"background-color": "#ffe0f0"}}
    style = json.dumps({"version": 8, "sources": {}, "layers": [layer]}).encode()
    with (
        servers.serving(lambda *_: (200, {"access-control-allow-origin": "*"}, style)) as host,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setenv("WORTHWALK_MAP_STYLE", f"http://127.0.0.1:{host}/style.json")
        with serving(town) as port:
            yield f"http://127.0.0.1:{port}", f"127.0.0.1:{host}"


@on_a_phone
def test_a_setting_swaps_in_a_hosted_style(new_visit, hosted_style):
    site, style_host = hosted_style
    visit = new_visit(site, map=True)
    visit.allowed_hosts.add(style_host)
    visit.open(f"/?place=juniper&{FROM_HOME}")
    visit.wait_for_pixels((0xFF, 0xE0, 0xF0), 10_000)
    visit.wait_for_pixels(ROUTE_BLUE, 3 * START_PIN_PIXELS)
    assert not any("/tiles/" in url and "/places/" not in url for url in visit.requests)


@on_a_phone
def test_tiles_that_failed_are_drawn_once_the_connection_is_back(new_visit):
    visit = new_visit(map=True)
    visit.context.route("**/tiles/**", lambda route: route.abort())
    with visit.context.expect_event("requestfailed", lambda asked: "/tiles/" in asked.url):
        page = visit.open(f"/?q=coffee&sort=nearest&{FROM_HOME}")
    expect(page.locator(".pin")).to_have_count(3)
    assert visit.map_pixels(PARK_GREEN) == 0
    visit.context.unroute("**/tiles/**")
    page.evaluate("dispatchEvent(new Event('online'))")
    visit.wait_for_pixels(PARK_GREEN, 50)
    visit.forgive_failed_requests()
