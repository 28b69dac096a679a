"""Longer journeys, each at one width."""

import re

from playwright.sync_api import expect

from tests.support.town import FROM_HOME, HOME
from tests.support.visits import on_a_phone


@on_a_phone
def test_words_chips_and_controls_stay_in_step(visit):
    page = visit.open(f"/?q=cafe+with+wifi,+open+now+by+bike&{FROM_HOME}")
    box, start = page.get_by_label("Search places"), page.get_by_role("combobox", name="Start")
    expect(page.get_by_role("radio", name="Bike")).to_be_checked()
    visit.button("Remove: Wi-Fi").click()
    expect(box).to_have_value("cafe, open now by bike")
    page.get_by_role("checkbox", name="Open now").and_(page.locator(":checked")).click()
    expect(box).to_have_value("cafe, by bike")

    box.fill("pizza")
    page.get_by_role("radio", name="Drive").check()
    expect(visit.names).to_have_text([re.compile("Pizza")] * 2)
    start.fill("Loom Museum")
    box.focus()
    expect(page).to_have_url(re.compile("from=Loom"))

    page.set_viewport_size({"width": 667, "height": 375})
    expect(page.locator(".card").first).to_be_in_viewport(ratio=0.9)


@on_a_phone
def test_a_place_that_is_gone_leaves_the_list_and_a_rating_can_be_undone(visit):
    page = visit.open(f"/?q=coffee&{FROM_HOME}")
    visit.card("Kettle").click()
    expect(page.locator(".hours dd")).to_have_text(["Closed"] * 7)
    visit.button("Back to results").click()
    gone = {
        "status": 404,
        "json": {"error": "There is no place with that id.", "code": "unknown_place"},
    }
    page.route("**/api/places/summit?*", lambda route: route.fulfill(**gone))
    with page.expect_request(lambda asked: "search?" in asked.url and "facets" in asked.url):
        visit.card("Summit").click()
    expect(page.get_by_role("alert")).to_contain_text("no longer listed")
    expect(visit.button("Try again")).to_have_count(0)
    visit.forgive_failed_requests()

    visit.button("For you").click()
    visit.button("Not for me").first.dblclick(delay=100)
    expect(page.locator("#rated li")).to_have_count(1)
    visit.settle()
    visit.button("Not for me").first.press("Enter")
    expect(visit.names.first).to_be_focused()
    visit.button("Undo").click()
    expect(page.locator("#rated li")).to_have_count(1)


@on_a_phone
def test_a_linked_place_is_judged_for_the_time_of_a_list_that_comes_later(visit):
    held = []
    visit.page.route("**/api/search?*facets*", lambda route: held.append(route))
    page = visit.open(f"/?q=coffee+on+saturday&{FROM_HOME}&place=juniper")
    expect(page.get_by_text("Open all day, every day")).to_be_attached()
    held[0].continue_()
    expect(page.locator("#place-summary")).to_contain_text("Open at that time")


@on_a_phone
def test_a_moved_map_is_searched_and_stays_in_the_link(new_visit):
    visit = new_visit(map=True)
    page = visit.open(f"/?q=coffee&{FROM_HOME}&map=16/{HOME.lat}/{HOME.lon}")
    visit.wait_for_map()
    page.mouse.move(370, 180)
    page.mouse.down()
    page.mouse.move(20, 390, steps=3)
    page.wait_for_timeout(300)  # A map that is let go at rest does not glide on.
    page.mouse.up()
    expect(page).not_to_have_url(re.compile("map=16(/|%2F)"))
    view = visit.address["map"]
    visit.button("Search this area").click()
    expect(visit.button("Remove: In the chosen area")).to_be_attached()
    expect(visit.card("Kettle")).to_have_count(0)
    assert visit.address["map"] == view
    assert float(visit.address["lon"]) > HOME.lon
