import re
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from tests.support.streets import at
from tests.support.town import FROM_HOME
from tests.support.visits import on_a_desktop, on_a_phone

COFFEE = f"/?q=coffee&{FROM_HOME}"
NEAREST_FIRST = ["Kettle Coffee", "Juniper Coffee", "Summit Coffee"]


def test_a_search_gives_cards_in_the_api_s_order_and_back_undoes_it(visit):
    page = visit.open(f"/?ranker=tuned&{FROM_HOME}")
    expect(page.locator("#count")).to_have_text("20 places nearby")
    visit.button("Show more").click()
    expect(visit.names).to_have_count(20)
    expect(visit.names.nth(10)).to_be_focused()

    visit.search("coffee")
    answer = page.request.get(f"/api/search?q=coffee&{FROM_HOME}").json()
    expect(visit.names).to_have_text([each["properties"]["name"] for each in answer["features"]])
    for fact in ("Sample", "Open", "Well liked", "6 min", "510 m"):
        expect(visit.card("Juniper")).to_contain_text(fact)
    for fact in ("Closed", "Poorly reviewed", "150 m"):
        expect(visit.card("Kettle")).to_contain_text(fact)
    expect(visit.card("Summit")).not_to_contain_text(re.compile("Open|Closed|Sample"))
    expect(page.get_by_text("The map needs WebGL")).to_be_attached()
    visit.check_accessibility()

    visit.search("cinnamon")
    expect(page.locator(".passage mark")).to_have_text(["cinnamon"])  # after two emoji
    page.go_back()
    expect(page.get_by_label("Search places")).to_have_value("coffee")
    expect(visit.names).to_have_count(3)


@on_a_phone
def test_the_first_screen_shows_the_best_places_until_the_list_is_sorted(visit):
    page = visit.open("/")
    expect(page.locator("#count")).to_have_text("Worth a visit nearby")
    assert "Shop" not in " ".join(visit.names.all_inner_texts()[:4])
    visit.button("Filters").click()
    page.get_by_label("Sort by").select_option("nearest")
    expect(page.locator("#count")).to_have_text("20 places nearby")
    expect(page.locator(".card .travel").first).to_have_text("Here")


@on_a_desktop
def test_the_keyboard_alone_completes_opens_and_closes_a_place(visit):
    page = visit.open(f"/?{FROM_HOME}")
    expect(visit.names.first).to_be_visible()
    page.keyboard.press("/")
    page.keyboard.type("junip")
    expect(page.get_by_role("listbox").get_by_role("option")).to_contain_text(
        ["Juniper CoffeeSample"]
    )
    page.keyboard.press("ArrowDown")
    visit.check_accessibility()
    page.keyboard.press("Enter")
    expect(page.locator("#place-name")).to_be_focused()
    expect(page).to_have_title("Juniper Coffee (sample) · Worthwalk")
    visit.settle()

    page.keyboard.press("Escape")
    expect(visit.names.first).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#place-name")).to_be_focused()


def test_chips_filters_and_mode_narrow_the_list_and_travel_in_the_link(visit, new_visit):
    page = visit.open(f"/?{FROM_HOME}")
    visit.button("Cafe").click()
    visit.button("Filters").click()
    page.get_by_label("Sort by").select_option("nearest")
    expect(visit.names).to_have_text(NEAREST_FIRST)
    visit.check_accessibility()
    page.get_by_label("Price").select_option("2")
    expect(visit.names).to_have_text(NEAREST_FIRST[:2])
    for control, use, undo in [
        ("Open now", lambda box: box.check(), lambda box: box.uncheck()),
        ("Well liked", lambda box: box.check(), lambda box: box.uncheck()),
        ("Wheelchair", lambda box: box.check(), lambda box: box.uncheck()),
        ("Rating", lambda menu: menu.select_option("4"), lambda menu: menu.select_option("")),
        ("Open at", lambda field: field.fill("2030-05-17T19:30"), lambda field: field.fill("")),
    ]:
        use(page.get_by_label(control))
        expect(visit.names).to_have_text(["Juniper Coffee"])
        undo(page.get_by_label(control))
        expect(visit.names).to_have_count(2)
    page.get_by_role("radio", name="Bike").check()
    expect(visit.card("Juniper")).to_contain_text("2 min")

    friend = new_visit()
    friend.open(page.url)
    expect(friend.names).to_have_text(NEAREST_FIRST[:2])
    expect(friend.page.get_by_role("radio", name="Bike")).to_be_checked()
    expect(friend.button("Cafe")).to_have_attribute("aria-pressed", "true")


@on_a_desktop
def test_a_slow_answer_never_replaces_a_newer_one(visit):
    # The worst case: the slow request cannot be called off, and arrives whole.
    visit.context.add_init_script("""
        const plainFetch = fetch;
        const gate = new Promise((resolve) => { window.release = resolve; });
        window.fetch = async (url, options) => {
          if (!url.includes("search?") || !url.includes("q=pizza")) return plainFetch(url, options);
          const answer = await (await plainFetch(url)).json();
          window.held = true;
          await gate;
          return { ok: true, json: async () => answer };
        };""")
    page = visit.open(COFFEE)
    expect(visit.names).to_have_count(3)
    visit.search("pizza")
    expect(page.locator("#results")).to_have_attribute("aria-busy", "true")
    visit.search("museum")
    expect(visit.names).to_have_text(["Loom Museum"])
    page.evaluate("""async () => {
        while (!window.held) await new Promise(requestAnimationFrame);
        release();
        await new Promise(requestAnimationFrame);
    }""")
    assert visit.names.all_inner_texts() == ["Loom Museum"]


def test_empty_and_failed_states_offer_a_way_on(visit):
    page = visit.open(f"{COFFEE}&min_rating=4.5")
    expect(page.get_by_text("Your filters or time limit may be too tight.")).to_be_visible()
    visit.check_accessibility()
    visit.button("Remove filters").click()
    expect(visit.names).to_have_count(3)

    page.route("**/api/search?*", lambda route: route.abort(), times=1)
    visit.search("pizza")
    expect(page.get_by_role("alert")).to_contain_text("Check your connection")
    visit.check_accessibility()
    visit.button("Try again").click()
    expect(visit.names).to_have_count(2)

    visit.open("/?q=pizza&lat=10&lon=10")
    expect(page.get_by_role("alert")).to_contain_text("outside")
    visit.button("Start over from the centre").click()
    expect(visit.names).to_have_count(2)

    down = {"status": 503, "json": {"error": "The engine is not running."}}
    page.route("**/api/status?*", lambda route: route.fulfill(**down), times=1)
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("The engine is not running.")
    visit.button("Try again").click()
    expect(visit.names).to_have_count(2)
    visit.forgive_failed_requests()


@on_a_phone
def test_the_theme_follows_the_system_until_one_is_chosen(new_visit):
    visit = new_visit(color_scheme="dark")
    page = visit.open(COFFEE)
    expect(visit.names).to_have_count(3)
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 25, 29)")
    visit.check_accessibility()
    visit.card("Juniper").click()
    expect(page.get_by_role("heading", name="Why this rank")).to_be_attached()
    visit.check_accessibility()
    visit.button("Dark theme").click()
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")


@on_a_desktop
def test_a_question_is_shown_as_understood_and_routes_start_where_it_says(visit):
    page = visit.open(f"/?q=cafe+with+wifi+near+Loom+Museum+by+bike&{FROM_HOME}")
    chips = page.get_by_label("Understood as").get_by_role("button")
    expect(chips).to_have_text(["Cafe", "Near Loom Museum", "Wi-Fi", "By bike"])
    expect(visit.names.first).to_contain_text("Juniper Coffee")
    expect(visit.card("Summit")).to_contain_text("Not confirmed: Wi-Fi")
    with page.expect_request(re.compile("api/route")) as route:
        visit.names.first.click()
    asked = dict(parse_qsl(urlsplit(route.value.url).query))
    assert asked["mode"] == "bike"
    assert float(asked["from_lon"]) == pytest.approx(at(700, 5).lon, abs=1e-5)

    visit.button("Back to results").click()
    visit.card("Summit").click()
    rank = page.locator("#place-rank")
    expect(rank).to_contain_text("For this one, that is not confirmed.")
    expect(rank).not_to_contain_text("0.000")

    visit.button("Plan my day").click()
    expect(page.locator("#plan")).to_be_visible()
    visit.settle()
    assert (visit.address["from"], visit.address["mode"]) == ("Loom Museum", "bike")
    assert float(visit.address["lon"]) == pytest.approx(at(700, 5).lon, abs=1e-5)
