import math
from collections import Counter
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.support.streets import at
from tests.support.town import FROM_HOME, MARKUP, SCRIPT_ADDRESS
from tests.support.visits import on_a_desktop, on_a_phone


def test_a_place_s_panel_has_its_routes_reviews_details_and_rank(visit):
    page = visit.open(f"/?q=coffee&{FROM_HOME}")
    visit.card("Juniper").click()
    panel = page.locator("#place")
    for text in ("invented venue", "Praise", "Friendly staff", "Complaints", "all day, every day"):
        expect(panel).to_contain_text(text)
    phone = panel.get_by_role("link", name="+358 (0)9 5550")
    expect(phone).to_have_attribute("href", "tel:+35895550")
    expect(panel).to_contain_text("Dogs allowed, Wi-Fi")
    website = panel.get_by_role("link", name="juniper.example")
    expect(website).to_have_attribute("href", "https://juniper.example/menu")
    expect(panel).to_contain_text("Built in <b>1911.")
    expect(panel.locator(".credit")).to_have_text(
        "From en.wikipedia.org, shortened, under CC BY-SA 4.0"
    )

    expect(panel.locator(".reviews li")).to_have_count(5)
    visit.button("More reviews").click()
    expect(panel.locator(".reviews li")).to_have_count(9)
    expect(visit.button("More reviews")).to_be_hidden()

    expect(panel.get_by_role("heading", name="Why this rank")).to_be_visible()
    shown = [
        float(text.lstrip("×"))
        for text in panel.locator(".factors td:last-child").all_inner_texts()
    ]
    found = page.request.get(f"/api/search?q=coffee&{FROM_HOME}").json()["features"]
    [score] = [each["properties"]["score"] for each in found if each["id"] == "juniper"]
    assert math.prod(shown) == pytest.approx(score, rel=0.02)

    panel.locator("summary").click()
    expect(panel.locator(".steps li").last).to_contain_text("Arrive")
    first_way = panel.locator(".steps").inner_text()
    panel.locator(".route-option").nth(1).click()
    expect(panel.locator(".steps")).not_to_have_text(first_way, use_inner_text=True)
    assert visit.address["route"] == "1"
    visit.check_accessibility()

    with page.expect_download() as download:
        panel.get_by_role("link", name="GPX").click()
    gpx = ElementTree.parse(download.value.path())
    assert len(gpx.findall("{*}trk")) == 1
    turns = [each.text for each in gpx.findall("{*}wpt/{*}name")]
    assert turns == panel.locator(".steps span").all_inner_texts()

    page.reload()
    expect(panel.locator(".route-option").nth(1)).to_have_attribute("aria-pressed", "true")
    page.go_back()
    expect(visit.card("Juniper")).to_be_visible()


@on_a_desktop
def test_a_route_is_named_for_the_street_it_uses_most(visit):
    with visit.page.expect_response("**/api/route?*") as answer:
        page = visit.open(f"/?q=coffee&{FROM_HOME}&place=juniper")
    metres = Counter()
    for step in answer.value.json()["features"][0]["properties"]["steps"]:
        metres[step["street"]] += step["distance_m"]
    expect(page.locator(".route-option").first).to_contain_text(
        f"via {max(metres, key=metres.get)}"
    )


@on_a_phone
def test_markup_and_script_addresses_stay_text(new_visit):
    visit = new_visit(map=True)
    page = visit.open(f"/?{FROM_HOME}&from={MARKUP}&q=trick")

    def check_inert():
        visit.settle()
        assert (
            page.locator("img[src=x], body script, b:text-is('Bold'), [href^=javascript]").count()
            == 0
        )
        assert page.evaluate("window.ran") is None

    expect(visit.names).to_have_text([f"Trick {MARKUP}"])
    expect(page.locator(".passage")).to_contain_text("<img src=x")
    expect(page.locator(".pin")).to_have_attribute("title", f"Trick {MARKUP}")
    page.get_by_label("Search places").fill("tric")
    expect(page.get_by_role("listbox").get_by_role("option").first).to_contain_text(MARKUP)
    check_inert()

    page.keyboard.press("Escape")
    visit.card("Trick").click()
    expect(page.locator(".reviews")).to_contain_text("<script>window.ran=1</script>")
    expect(page.locator(".steps")).to_contain_text(MARKUP)
    page.get_by_text(SCRIPT_ADDRESS).click()
    visit.button("Like: Trick").click()
    check_inert()

    visit.open(f"/analysts?q=trick&{FROM_HOME}")
    expect(page.locator(".ranking a")).to_have_text([f"Trick {MARKUP}"] * 2)
    check_inert()


@on_a_phone
def test_directions_say_when_they_begin_far_from_the_start(visit):
    lat, lon = at(0, -200)
    page = visit.open(f"/?place=forge&lat={lat}&lon={lon}")
    expect(page.get_by_text("The route begins 200 m from your start.")).to_be_attached()


@on_a_desktop
def test_the_policy_stops_a_script_that_got_into_the_page(visit):
    page = visit.open("/")
    refused = page.evaluate("""() => new Promise((resolve) => {
        addEventListener("securitypolicyviolation", (event) => resolve(event.violatedDirective));
        const script = document.createElement("script");
        script.text = "window.ran=1";
        document.body.append(script);
    })""")
    assert (refused, page.evaluate("window.ran")) == ("script-src-elem", None)
    visit.errors[:] = [each for each in visit.errors if "Content Security Policy" not in each]


def test_for_you_follows_a_profile_that_only_the_browser_keeps(visit):
    page = visit.open(f"/?place=forge&{FROM_HOME}")
    visit.button("Like: Forge Pizza").click()
    visit.button("For you").click()
    expect(visit.names.first).to_have_text("Oven Pizza")
    expect(visit.card("Oven").locator(".reason")).to_contain_text("Forge Pizza")
    with page.expect_request("**/api/suggest") as asked:
        page.get_by_label("Company").select_option("family")
    assert asked.value.post_data_json.items() >= {"like": ["forge"], "group": "family"}.items()
    visit.check_accessibility()

    visit.button("Not for me: Oven Pizza").click()
    expect(visit.card("Oven")).to_have_count(0)
    page.reload()
    expect(page.locator("#rated li")).to_have_text(["Oven Pizza", "Forge Pizza"])
    expect(page.get_by_label("Company")).to_have_value("family")
    assert "forge" not in page.url
    assert visit.context.cookies() == []

    visit.button("Clear all").click()
    expect(visit.card("Oven")).to_have_count(1)
    assert page.evaluate("localStorage.length") == 0
