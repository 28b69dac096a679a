"""The page in German, in American and British units, and from right to left."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness import serving
from search_app.locales.catalogues import PLACEHOLDER, catalogues
from tests.support.town import FROM_HOME, PLACES, REVIEWS
from tests.support.visits import on_a_desktop

PLAN = f"/?view=plan&start=2030-05-06T13:00&{FROM_HOME}"

_ALL_TEXT = """() => [document.title, ...[...document.body.querySelectorAll(":not(noscript)")]
  .flatMap((each) => [
    ...["aria-label", "title", "placeholder"].map((name) => each.getAttribute(name)),
    ...[...each.childNodes].map((node) => node.nodeType === Node.TEXT_NODE && node.data),
  ])].filter(Boolean).join(" ")"""


def words_of(text):
    return set(re.findall(r"[^\W\d_]{3,}", PLACEHOLDER.sub("", text).lower()))


def english_on(page):
    """The words of English templates, less those that German or the town's own texts have."""
    german = catalogues()["de"]
    forms = [each if isinstance(each, str) else each["other"] for each in german.values()]
    own = [f"{each.name} {each.address} {each.from_pages}" for each in PLACES]
    fine = " ".join([*forms, *own, *(each.text for each in REVIEWS), "Avenue"])
    return words_of(page.evaluate(_ALL_TEXT)) & words_of(" ".join(german)) - words_of(fine)


@on_a_desktop
def test_a_german_visitor_meets_no_english(new_visit):
    visit = new_visit(locale="de-DE")
    page = visit.open(f"/?q=günstiges+Café+mit+WLAN+am+Samstag&{FROM_HOME}")

    def check(sign):
        expect(page.get_by_text(sign).first).to_be_visible()
        visit.settle()
        assert english_on(page) == set()

    check("Nicht bestätigt: günstige Preise")
    expect(visit.button("Entfernen: Samstag geöffnet")).to_be_visible()
    visit.card("Juniper").click()
    page.get_by_text("Anweisungen").click()
    check("Richtung Osten auf Street 1")
    visit.button("Gefällt mir").click()
    visit.button("Für dich", exact=True).click()
    check("Weil dir Juniper Coffee (ein Beispiel) gefällt")
    visit.open(f"{PLAN}&wishes=Museum,+Frühstück")
    check("Die Zeit für das Frühstück, 07:00-10:00, liegt außerhalb des Plans")
    check("Montag, 6. Mai")
    with page.expect_download() as saved:
        visit.button("In den Kalender").click()
    assert "Für deinen Wunsch" in saved.value.path().read_text("utf-8")
    visit.open("/?q=pizza&limit=0")
    check("Ein Teil dieses Links oder Formulars ist ungültig.")
    assert "limit" not in page.get_by_role("alert").inner_text()
    visit.forgive_failed_requests()


@on_a_desktop
def test_the_link_s_language_overrules_the_browser_s_and_stays(visit):
    page = visit.open(f"/?q=pizza&{FROM_HOME}")
    expect(visit.names).to_have_count(2)
    assert {"filters", "places", "walk"} <= english_on(page)
    page.get_by_role("link", name="Deutsch").click()
    expect(page.locator("#count")).to_have_text("2 Orte")
    visit.card("Forge").click()
    expect(page.locator(".steps")).to_contain_text("Ziel erreicht")
    assert (visit.address["lang"], visit.address["q"]) == ("de", "pizza")


@on_a_desktop
@pytest.mark.parametrize(
    ("locale", "radius", "near", "far", "time"),
    [
        ("en-US", "1.2 mi", "490 ft", "0.8 mi", "1:00 PM"),
        ("en-GB", "1.2 mi", "160 yd", "0.8 mi", "13:00"),
        ("de-DE", "2 km", "150 m", "1,4 km", "13:00"),
        ("fr-FR", "2 km", "150 m", "1.4 km", "13:00"),
    ],
)
def test_distances_and_times_are_as_locals_expect(new_visit, locale, radius, near, far, time):
    visit = new_visit(locale=locale)
    page = visit.open(f"/?q=coffee+within+2+km&{FROM_HOME}")
    expect(page.locator(".understood")).to_contain_text(radius)
    expect(visit.card("Kettle")).to_contain_text(near)
    expect(visit.card("Summit")).to_contain_text(far)
    visit.open(PLAN)
    expect(page.locator(".plan-summary")).to_contain_text(f"{time}–")


@on_a_desktop
def test_hebrew_runs_from_the_right_within_an_english_page(visit):
    def in_hebrew(route):
        body = route.fetch().text().replace("Kettle Coffee", "קפה 7!").replace("Awful", "נורא")
        route.fulfill(body=body, content_type="application/json")

    visit.page.route(re.compile("/api/(search|places)"), in_hebrew)
    page = visit.open(f"/?q=coffee&{FROM_HOME}")
    expect(visit.names.filter(has_text="קפה")).to_have_css("direction", "rtl")
    expect(visit.names.filter(has_text="Summit")).to_have_css("direction", "ltr")
    visit.card("קפה").click()
    expect(page.locator(".review-text", has_text="נורא")).to_have_css("direction", "rtl")
    visit.button("Like").click()
    expect(page.locator("#toast")).to_contain_text("Liked: \u2068קפה 7!\u2069")


@on_a_desktop
def test_arabic_mirrors_the_page_and_not_the_map(new_visit, town, tmp_path, monkeypatch):
    (tmp_path / "ar.toml").write_text('Filters = "تصفية"', "utf-8")
    monkeypatch.setenv("WORTHWALK_TRANSLATIONS", str(tmp_path))
    with serving(town) as port:
        visit = new_visit(f"http://127.0.0.1:{port}", locale="ar-EG", map=True)
        page = visit.open(f"/?q=pizza&{FROM_HOME}")
        expect(visit.button("تصفية")).to_be_visible()
        visit.wait_for_map()

        def lefts(*selectors):
            return [page.locator(each).first.bounding_box()["x"] for each in selectors]

        mirrored = lefts("#map", "#plan-day", "#for-you", ".travel", ".about", ".number")
        west_to_east = lefts(".pin[title^=Oven]", ".pin[title^=Forge]", "#sheet")
        assert (mirrored, west_to_east) == (sorted(mirrored), sorted(west_to_east))
        visit.check_accessibility()
