"""Whole journeys on a phone held both ways and on a desktop, in Chromium and in Firefox.

Each journey meets every width and both browsers, and each browser every width.
"""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness import serving
from tests.support.streets import at
from tests.support.town import FROM_HOME, HOME, venue
from tests.support.visits import DESKTOP, SIDEWAYS, UPRIGHT
from tests.support.worlds import index_world

LONG_HEBREW_NAME = " ".join(["בית הקפה הישן שליד הנמל"] * 7)


def in_browsers(**widths_by_browser):
    cases = [(name, width) for name, widths in widths_by_browser.items() for width in widths]
    return pytest.mark.parametrize(("browser_name", "new_visit"), cases, indirect=["new_visit"])


@in_browsers(chromium=[UPRIGHT, SIDEWAYS], firefox=[DESKTOP])
def test_a_visitor_asks_narrows_and_finds_the_way(new_visit):
    visit = new_visit(
        geolocation={"latitude": HOME.lat, "longitude": HOME.lon}, permissions=["geolocation"]
    )
    page = visit.open("/")
    expect(page.get_by_role("combobox", name="Start")).to_have_value("My location")
    visit.search("Café mit WLAN, jetzt geöffnet")
    expect(visit.names.first).to_have_text("Juniper Coffee")
    visit.button("Remove: Wi-Fi").click()
    expect(page.get_by_label("Search places")).to_have_value("Café, jetzt geöffnet")
    visit.button("Remove: Open now").click()
    expect(visit.card("Kettle")).to_contain_text("150 m")

    lat, lon = at(700, 600)
    visit.context.set_geolocation({"latitude": lat, "longitude": lon})
    page.reload()
    expect(visit.card("Summit").locator(".travel span")).to_have_text("50 m")
    expect(page.locator(".card").first).to_be_in_viewport(ratio=0.5)

    visit.card("Juniper").click()
    if visit.button("Expand the list").is_visible():
        visit.button("Expand the list").click()
        expect(page.locator("#sheet")).to_have_attribute("data-size", "full")
    page.locator("#directions summary").click()
    page.locator(".steps button").last.click()
    expect(page.locator("#sheet")).to_have_attribute("data-size", "half")

    page.route("**/api/route?*format=gpx*", lambda route: route.fulfill(status=503, body="down"))
    page.get_by_role("link", name="GPX").click()
    expect(page.get_by_role("status")).to_contain_text("did not work")
    visit.forgive_failed_requests()
    visit.button("Back to results").click()
    expect(visit.card("Juniper").get_by_role("link")).to_be_focused()


@in_browsers(chromium=[UPRIGHT, SIDEWAYS, DESKTOP], firefox=[UPRIGHT])
def test_a_day_follows_likes_and_is_changed_shared_saved_and_printed(new_visit, browser_name):
    visit = new_visit()
    page = visit.open(f"/?place=oven&{FROM_HOME}")
    visit.button("Not for me: Oven Pizza").click()
    visit.button("Plan my day").click()
    visit.button("Plan for the morning").click()
    assert visit.address["start"].endswith("T10:00")
    page.get_by_label("Set out").fill("2030-05-17T11:00")
    expect(page.locator(".plan-summary")).to_contain_text("17 May 11:00")
    expect(visit.card("Forge")).to_contain_text("Lunch")
    visit.button("Swap: Forge Pizza").click()
    expect(page.get_by_role("status")).to_contain_text("Nothing else like it")
    visit.forgive_failed_requests()

    visit.button("Keep: Loom Museum").click()
    expect(visit.button("Keep: Loom Museum")).to_have_attribute("aria-pressed", "true")
    before = visit.names.all_inner_texts()
    turn = next(row for row, name in enumerate(before) if "Coffee" in name)
    visit.button(f"Swap: {before[turn]}").press("Enter")
    expect(visit.card(before[turn])).to_have_count(0)
    stops = [*before[:turn], visit.names.nth(turn).inner_text(), *before[turn + 1 :]]
    expect(visit.names).to_have_text(stops)
    assert "Coffee" in stops[turn]
    expect(visit.button(f"Swap: {stops[turn]}")).to_be_focused()

    visit.button("Drop: Forge Pizza").press("Enter")
    expect(visit.names).to_have_text([name for name in stops if name != "Forge Pizza"])
    visit.button("Undo").click()
    expect(visit.names).to_have_text(stops)
    if browser_name == "chromium":  # Playwright does not hear of a download that Firefox makes.
        with page.expect_download() as download:
            visit.button("Add to calendar").click()
        assert download.value.path().read_text().count("BEGIN:VEVENT") == len(stops)

    visit.button("Share plan").click()
    link = page.get_by_role("textbox", name="Link").input_value()
    assert "oven" not in link
    friend = new_visit()
    page = friend.open(link)
    expect(friend.names).to_have_text(stops)
    expect(friend.names.first).to_be_in_viewport()

    if browser_name == "chromium":  # Firefox cannot be told to lay a page out for paper.
        friend.check_accessibility()
        page.evaluate("addEventListener('beforeprint', () => { document.title = 'Printing' })")
        friend.button("Print").click()
        expect(page).to_have_title("Printing")
        page.emulate_media(media="print")
        expect(page.locator("#map:visible, .card button:visible, #search:visible")).to_have_count(0)
        assert page.locator("#scroller").evaluate("e => e.scrollHeight <= e.clientHeight")
        expect(friend.names.last).to_be_visible()


@pytest.fixture(scope="module")
def bare_site(module_settings):
    """Its places have a name and a category, and no other fact."""
    kiosks = [venue(f"k{n}", f"Kiosk {n}", 5 * n, 100, "kiosk") for n in range(105)]
    index_world(module_settings, [*kiosks, venue("long", LONG_HEBREW_NAME, 0, 50, "cafe")])
    with serving(module_settings) as port:
        yield f"http://127.0.0.1:{port}"


@in_browsers(chromium=[UPRIGHT, DESKTOP], firefox=[SIDEWAYS])
def test_bare_data_with_long_lists_and_long_names(new_visit, bare_site):
    visit = new_visit(bare_site)
    page = visit.open(f"/?q=kiosk&limit=90&{FROM_HOME}")
    visit.button("Show more").click()
    expect(page.get_by_text("These are the first 100.")).to_be_attached()
    expect(visit.names).to_have_count(100)
    expect(visit.button("Show more")).to_have_count(0)
    visit.button("Filters").click()
    expect(page.locator("#filters label:visible")).to_have_text(["Sort by", "Category"])
    expect(page.get_by_role("checkbox", name="Open now")).to_have_count(0)

    visit.search("cafe")
    expect(visit.names).to_have_text([LONG_HEBREW_NAME])
    expect(visit.names).to_have_css("direction", "rtl")
    visit.names.click()
    name = page.locator("#place-name")
    expect(name).to_have_css("direction", "rtl")
    expect(name).to_be_in_viewport(ratio=0.99)
    assert name.bounding_box()["height"] < 100
    assert page.locator("#scroller").evaluate("e => e.scrollWidth <= e.clientWidth")

    visit.button("Like").click()
    page.evaluate("""() => {
        const key = Object.keys(localStorage).find((each) => each.includes("profile"));
        const profile = JSON.parse(localStorage[key]);
        profile.places.push({ id: "old", name: "Old Mill", verdict: "like" });
        localStorage[key] = JSON.stringify(profile);
    }""")
    visit.open(f"/?view=for-you&{FROM_HOME}")
    expect(page.get_by_text(re.compile("No longer listed.*Old Mill"))).to_be_attached()
    visit.button("Forget", exact=True).click()
    expect(page.locator("#rated li")).to_have_text([LONG_HEBREW_NAME])
