import re

from playwright.sync_api import expect

from tests.support.town import FROM_HOME


def test_two_rankers_are_compared_and_their_query_can_be_copied(new_visit):
    visit = new_visit(permissions=["clipboard-read", "clipboard-write"])
    page = visit.open(f"/analysts?{FROM_HOME}")
    page.get_by_label("Query", exact=True).fill("coffee")
    page.get_by_label("Second ranker").select_option("distance")
    answer = page.request.get(f"/api/compare?q=coffee&second=distance&{FROM_HOME}").json()
    for column, side in enumerate(("first", "second")):
        names = [each["properties"]["name"] for each in answer[side]["features"]]
        expect(page.locator(".ranking").nth(column).get_by_role("link")).to_have_text(names)
    measures = [f"{answer['measures'][name]:.2f}" for name in "FGM"]
    assert page.locator(".figure").all_inner_texts()[1:] == measures

    visit.button("Copy query").first.click()
    expect(visit.button("Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == answer["first"]["engine_query"]
    visit.check_accessibility()
    visit.button("Dark theme").click()
    visit.check_accessibility()

    page.go_back()
    expect(page.get_by_label("Second ranker")).to_have_value("paper")
    expect(page.get_by_label("Query", exact=True)).to_have_value("")


def test_sentiment_is_mapped_and_can_be_read_without_the_map(new_visit):
    visit = new_visit(map=True)
    page = visit.open("/analysts?category=cafe")
    page.get_by_text("1 positive and 1 negative place in view").click()
    expect(page.locator(".cell-table tbody tr")).to_have_count(2)
    page.get_by_label("Category").select_option("pizza")
    expect(page.locator("#cells")).to_contain_text("2 positive and 0 negative places")

    visit.wait_for_map()
    before = page.locator("#map").screenshot()
    page.get_by_label("Category").select_option("museum")
    expect(page.locator("#cells")).to_contain_text("No place here has a sentiment")
    assert any(page.locator("#map").screenshot() != before for _ in range(30))

    visit.button("Zoom in").click()
    expect(page).to_have_url(re.compile("box="))
