import re

from playwright.sync_api import expect

from tests.support.streets import at
from tests.support.town import FROM_HOME
from tests.support.visits import on_a_desktop, on_a_phone

AT_THE_SUMMIT = at(700, 600)


def located(position):
    return {"geolocation": {"latitude": position.lat, "longitude": position.lon}}


def test_the_browser_s_position_enters_a_link_only_when_asked(new_visit):
    visit = new_visit(
        **located(AT_THE_SUMMIT), permissions=["geolocation", "clipboard-read", "clipboard-write"]
    )
    page = visit.open("/?q=coffee&sort=nearest")
    expect(page.get_by_role("combobox", name="Start")).to_have_value("My location")
    expect(visit.card("Summit")).to_contain_text("50 m")
    visit.card("Summit").click()
    expect(page.locator(".route-option").first).to_contain_text("50 m")
    assert visit.address == {"q": "coffee", "sort": "nearest", "place": "summit"}
    assert not any("lat=" in each.get_attribute("href") for each in visit.names.all())
    assert page.evaluate("localStorage.length") == 0

    visit.button("Share").click()
    centre = page.request.get("/api/status").json()["centre"]
    from_the_centre = re.compile(f"lat={centre['lat']}&lon={centre['lon']}&")
    expect(page.get_by_role("textbox", name="Link")).to_have_value(from_the_centre)
    visit.check_accessibility()
    page.get_by_label("Include my location").check()
    visit.button("Copy link").click()
    expect(visit.button("Copied")).to_be_visible()
    assert f"lat={AT_THE_SUMMIT.lat:.5f}" in page.evaluate("navigator.clipboard.readText()")
    assert "lat" not in visit.address


@on_a_phone
def test_a_refused_or_distant_position_leaves_the_start_at_the_centre(new_visit):
    visit = new_visit(**located(at(900_000, 0)), permissions=[])
    page = visit.open("/?q=coffee")
    expect(visit.names).to_have_count(3)
    visit.button("Use my location").click()
    expect(page.get_by_role("status")).to_contain_text("did not give your location")
    visit.context.grant_permissions(["geolocation"])
    visit.button("Use my location").click()
    expect(page.get_by_role("status")).to_contain_text("outside the area")
    expect(page.get_by_role("combobox", name="Start")).to_have_value("Town centre")
    expect(visit.names).to_have_count(3)


@on_a_phone
def test_a_typed_street_or_position_becomes_the_start(visit):
    page = visit.open(f"/?q=coffee&sort=nearest&{FROM_HOME}")
    expect(visit.names.first).to_have_text("Kettle Coffee")
    start = page.get_by_role("combobox", name="Start")
    start.fill("avenue 8")
    page.get_by_role("option", name="Avenue 8").click()
    expect(start).to_have_value("Avenue 8")
    assert abs(float(visit.address["lon"]) - at(700, 0).lon) < 1e-4

    start.fill(f"{AT_THE_SUMMIT.lat}, {AT_THE_SUMMIT.lon}")
    start.press("Enter")
    expect(visit.card("Summit")).to_contain_text("50 m")
    start.fill("qqqqq")
    start.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Try a street name")


@on_a_desktop
def test_enter_takes_a_whole_name_and_asks_about_a_look_alike(visit):
    page = visit.open(f"/?q=coffee&{FROM_HOME}")
    start, before = page.get_by_role("combobox", name="Start"), visit.address
    for typed, offered in (("Loom Musuem", "Loom Museum"), ("Avenue 8 999", "Avenue 8")):
        start.fill(typed)
        start.press("Enter")
        expect(page.get_by_role("listbox").get_by_role("option").first).to_contain_text(offered)
        expect(start).to_have_value(typed)
        assert visit.address == before
    start.fill("avenue 8")
    start.press("Enter")
    expect(start).to_have_value("Avenue 8")


def test_on_my_way_finds_what_lies_along_the_route(visit):
    page = visit.open(f"/?q=pizza&{FROM_HOME}")
    expect(visit.names).to_have_count(2)
    visit.button("On my way to").click()
    page.keyboard.type("Loom Museum")
    page.keyboard.press("Enter")
    expect(visit.names.first).to_have_text("Forge Pizza")
    expect(visit.card("Forge")).to_contain_text("on the way")
    expect(page.locator("#count")).to_contain_text("on the way")
    visit.check_accessibility()

    visit.card("Forge").click()
    expect(page.get_by_text("Then on to your destination")).to_be_visible()
    visit.button("Back to results").click()
    visit.button("Remove destination").click()
    expect(page.locator("#count")).to_have_text("2 places")
    assert "to_lat" not in visit.address
