import json
from dataclasses import replace

import pytest

from indexer.crawling.facts import filled_from_pages
from indexer.crawling.learning.articles import article_in, facts_in
from indexer.crawling.learning.reading import learn_from_pages
from indexer.crawling.saved import Saved
from indexer.progress import silent
from indexer.records import Place
from tests.support.sites import html

LUNA = Place(
    id="luna", name="Café Luna", lat=50.77, lon=6.08, categories=("cafe",),
    address="Pontstraße 12, 52062 Aachen", city="Aachen", website="https://cafe-luna.test/",
)  # fmt: skip
ABOUT = "Café Luna roasts its own beans in a former print shop."
OWN_URL = '<link rel="canonical" href="http://www.cafe-luna.test">'
META = f'<meta name="description" content="{ABOUT}">'
HOURS = "<h2>Opening hours</h2><p>Mon-Fri 9am-5pm</p>"


def marked(**business):
    thing = {"@type": "CafeOrCoffeeShop", "name": "Café Luna", **business}
    return f'<script type="application/ld+json">{json.dumps({"@graph": [thing]})}</script>'


@pytest.fixture
def learn(tmp_path):
    def run(body="", head=META, *, title="Café Luna", places=(LUNA,), url=OWN_URL, lang="en"):
        (tmp_path / "page.html").write_bytes(html(title, body, url + head, lang))
        learnt = learn_from_pages([tmp_path], places, silent)
        found = [filled_from_pages(learnt.on(each)).place for each in places]
        return found if len(found) > 1 else found[0]

    return run


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("cafe-luna.test", "<p>Related links for cafe-luna.test</p>"),
        ("Café Luna", "<p>This domain may be for sale.</p>"),
        ("Café Luna - 404 Not Found", ""),
        ("Café Luna", "<h1>Hier entsteht eine neue Website</h1>"),
        ("Before you continue to Café Luna", ""),
        ("Lucky Casino", "<p>Slots, and free wifi.</p><a>Café Luna</a>"),
        ("Café Luna", "<p>Domplatz 3, 50667 Köln</p>"),
        ("Café Luna", marked(geo={"latitude": 50.94, "longitude": 6.96})),
        ("Café Luna", marked(address={"streetAddress": "Markt 40"})),
        ("Café Luna", '<meta name="robots" content="nosnippet">'),
    ],
)
def test_a_page_that_is_not_the_places_own_adds_nothing(learn, title, body):
    head = '<meta name="description" content="All that you have been looking for is right here.">'
    assert learn(HOURS, head).opening_hours
    assert learn(body + HOURS, head, title=title) == LUNA


def test_of_a_chains_branches_only_the_one_on_the_page_gains(learn):
    other = replace(LUNA, id="other", address="Markt 40, 52062 Aachen", lat=50.79)
    assert learn(HOURS, places=[LUNA, other]) == [LUNA, other]
    here, there = learn(f"<p>Pontstr. 12</p>{HOURS}", places=[LUNA, other])
    assert (here.opening_hours, there) == ("Mo-Fr 09:00-17:00", other)
    both = marked(address="Pontstr. 12", openingHours="Mo 08:00-12:00")
    both += marked(address="Markt 40", openingHours="Tu 08:00-12:00")
    hours = [each.opening_hours for each in learn(HOURS, both, places=[LUNA, other])]
    assert hours == ["Mo 08:00-12:00", "Tu 08:00-12:00"]


def test_a_page_with_no_url_needs_the_name_and_the_address(learn):
    assert learn(url="") == LUNA
    assert learn("<p>Pontstrasse 12</p>", url="").description == ABOUT


def test_an_article_on_the_site_is_not_a_description(learn):
    place = replace(LUNA, website="https://cafe-luna.test/blog/ten-trends")
    url = (
        f'<link rel="canonical" href="{place.website}"><meta property="og:type" content="article">'
    )
    assert learn("<h1>Ten trends</h1><p>Vegan food.</p>", places=[place], url=url) == place


def test_given_values_are_never_overruled(learn):
    own = replace(LUNA, description="Ours.", opening_hours="Sa 10:00-12:00", lacks=("wifi",))
    found = learn(f"<p>Free wifi. Dogs welcome.</p>{HOURS}", places=[own])
    assert replace(found, from_pages=()) == replace(own, features=("dogs",))


def test_a_description_is_text(learn):
    said = f"&lt;b&gt;{ABOUT}&lt;/b&gt;<script>alert(1) <img src=x onerror=alert(1)>"
    assert learn(head=marked(address="Pontstr. 12", description=said)).description == ABOUT


def test_a_page_with_no_summary_gives_its_paragraph_about_the_place(learn):
    cookies = "Café Luna uses cookies to give you the best experience, and you agree by reading on."
    story = f"{ABOUT} It has done so since the presses stopped in 1998."
    assert learn(f"<article><p>{cookies}</p><p>{story}</p></article>", "").description == story


@pytest.mark.parametrize(
    ("said", "lang", "features"),
    [
        ("We have a terrace and free Wi-Fi.", "en", "free_wifi outdoor_seating wifi"),
        ("Vegane Kuchen, auch zum Mitnehmen.", "de", "takeaway vegan vegetarian"),
        ("Sorry, we have no wifi. We don’t do takeaway.", "en", ""),
        ("Leider kein WLAN.", "de", ""),
        ("<h3>Do you offer delivery?</h3><p>Not yet.</p>", "en", ""),
        ("<table><tr><td>Wifi</td><td>No</td></tr></table>", "en", ""),
        ("Free parking nearby. A quiet place to go for hot dogs, at 3 Mill Terrace.", "en", ""),
        ("<blockquote>I wish for live music</blockquote>", "en", ""),
    ],
)
def test_only_plain_statements_are_features(learn, said, lang, features):
    assert learn(f"<div>{said}</div>", lang=lang).features == tuple(features.split())


def test_markup_gives_features_and_hours(learn):
    week = [
        {
            "dayOfWeek": ["https://schema.org/Monday", "Tuesday"],
            "opens": "9:00",
            "closes": "17:00:00",
        },
        {"dayOfWeek": "Sunday", "opens": "00:00", "closes": "00:00"},
        {"dayOfWeek": "Friday", "opens": "10:00", "closes": "11:00", "validFrom": "2020-12-25"},
    ]
    wifi = {"name": "Wi-Fi", "value": "http://schema.org/True"}
    found = learn(
        head=marked(openingHoursSpecification=week, petsAllowed=False, amenityFeature=wifi)
    )
    assert found.opening_hours == "Mo-Tu 09:00-17:00"
    assert (found.features, found.lacks) == (("wifi",), ("dogs",))
    times = "".join(
        f'<time itemprop="openingHours" datetime="{each}">Open</time>'
        for each in ("Mo-Fr 08:00-18:00", "Sa 09:00-13:00")
    )
    assert (
        learn(f"<div itemscope>{times}</div>").opening_hours == "Mo-Fr 08:00-18:00; Sa 09:00-13:00"
    )


@pytest.mark.parametrize(
    ("lines", "hours"),
    [
        ("Öffnungszeiten|Di. bis Fr.|9 – 18 Uhr|Samstag 10.00 - 14.00 Uhr|0241 123456",
         "Tu-Fr 09:00-18:00; Sa 10:00-14:00"),
        ("Öffnungszeiten|Di–Sa ab 18 Uhr bis 1 Uhr", "Tu-Sa 18:00-01:00"),
        ("Öffnungszeiten|Mo-Fr 9-17 Uhr|Sa ab 10:00", None),
        ("Hours: Daily 7am-3pm|We love coffee", "Mo-Su 07:00-15:00"),
        ("Hours|Monday|Closed|Tuesday - Sunday|11am - 9pm", "Mo closed; Tu-Su 11:00-21:00"),
        ("Hours|Mon-Sat 9am-5pm|Closed Sundays", "Mo-Sa 09:00-17:00; Su closed"),
        ("Hours|Mon-Fri 9-5", None),
        ("Hours|Mon-Fri 9am-5pm|Saturday by appointment", None),
        ("Hours|Mon-Fri 11am-2pm|Mon-Fri 5pm-9pm", None),
        ("Hours|Mon-Fri 11am-2pm|Mon-Sat 5pm-9pm", None),
        ("Hours|Mon-Fri 11am-2pm|Dinner|Mon-Sat 5pm-9pm", None),
        ("Hours|Kitchen|Mon-Fri 11am-2pm", None),
        ("Happy hour|Mon-Fri 4pm-6pm", None),
        ("Hours|Mon 9am-5pm|Our other shop|Hours|Tue 9am-5pm", None),
    ],
)  # fmt: skip
def test_hours_in_text_are_read_only_when_sure(learn, lines, hours):
    assert learn("".join(f"<p>{each}</p>" for each in lines.split("|"))).opening_hours == hours


@pytest.mark.parametrize(
    "odd", [None, 7, "x", [], [[]], {"a": [1]}, [{"name": {}}], "\ud800"], ids=ascii
)
def test_markup_of_any_shape_is_survived(learn, odd):
    keys = """address geo openingHours openingHoursSpecification amenityFeature petsAllowed review
    description servesCuisine aggregateRating mainEntity telephone @type"""
    assert learn(head=META + marked(**dict.fromkeys(keys.split(), odd))).description == ABOUT


def test_wikipedia_is_believed_only_of_the_place_itself():
    def facts(place=LUNA, *, is_shared=False, **changes):
        summary = {"type": "standard", "title": "Café Luna", "extract": ABOUT} | changes
        article = article_in(Saved(content=json.dumps(summary).encode(), content_type="json"))
        return facts_in(article, "de:Luna", place, is_shared=is_shared) if article else []

    url = "https://de.wikipedia.org/wiki/Caf%C3%A9_Luna"
    assert facts() == [("description", ABOUT, url, "CC BY-SA 4.0")]
    assert facts(title="Alte Druckerei", coordinates={"lat": 50.771, "lon": 6.08})
    assert not facts(type="disambiguation")
    assert not facts(coordinates={"lat": 48.1, "lon": 11.5})
    assert not facts(title="List of coffee houses")
    assert not facts(is_shared=True)
    assert not facts(replace(LUNA, brand="Luna"))
