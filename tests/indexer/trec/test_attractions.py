import io
import json

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from indexer.crawling import pages
from indexer.errors import InputError
from indexer.sources import read_catalog
from indexer.trec.attractions import prepare_attractions
from indexer.trec.collection import read_attractions, url_kind

COLLECTION = """\
TRECCS-1-151,151,http://www.shipmuseum.example/,Ship Museum
TRECCS-2-151,151,http://www.yelp.com/biz/juniper-town,"Juniper - Portham, ME | Yelp"
TRECCS-3-151,151,http://news.example/2014/05/ten-things,Ten things
TRECCS-4-151,151,http://kite.example,Kite Hall
TRECCS-5-152,152,http://kite-west.example,Kite Hall
"""
CONTEXTS = "id,name,state,lat,lng\n151,Portham,ME,43.6,-70.2\n152,Westley,OR,45.5,-122.6\n"
STORY = (
    "The museum shows old ships from three centuries of coastal trade. "
    "Children may climb the ships that stand in the museum yard all year. "
    "Our newsletter goes out on Fridays unless somebody forgets. "
    "A museum guide explains every hour how the ships were built."
)


def html(title, head="", body=STORY):
    menu = "<nav><a href='/'>Login</a> <a href='/cart'>Basket</a></nav>"
    content = f"<body>{menu}<article><p>{body}</p></article></body>"
    return f"<html><head><title>{title}</title>{head}</head>{content}</html>".encode()


def write_warc(path, responses):
    with path.open("wb") as file:
        writer = WARCWriter(file, gzip=path.suffix == ".gz")
        for url, status, content in responses:
            headers = StatusAndHeaders(status, [("Content-Type", "text/html")], "HTTP/1.1")
            writer.write_record(
                writer.create_warc_record(
                    url, "response", io.BytesIO(content), len(content), http_headers=headers
                )
            )
    return path


@pytest.fixture
def prepare(tmp_path):
    (tmp_path / "collection.csv").write_text(COLLECTION)
    (tmp_path / "contexts.csv").write_text(CONTEXTS)
    (tmp_path / "pages").mkdir()

    def run(**options):
        files = {"attractions": tmp_path / "collection.csv", "contexts": tmp_path / "contexts.csv"}
        counts = prepare_attractions(tmp_path / "out.jsonl", **files | options)
        with read_catalog([tmp_path / "out.jsonl"]) as catalog:
            places = {place.id: place for place in catalog.places}
            return places, dict(zip(places, catalog.reviews_of(list(places)), strict=True)), counts

    return run


@pytest.mark.parametrize(
    ("url", "kind"),
    [
        ("https://foursquare.com/v/juniper/4b0", "tourist"),
        ("http://www.yelp.com/biz/juniper", "tourist"),
        ("http://www.tripadvisor.com/Attraction_Review-g1-d2.html", "tourist"),
        ("http://www.yelp.com/search/a/b", "noisy"),
        ("http://juniper.example/", "home"),
        ("http://juniper.example/menu", "home"),
        ("http://juniper.example/menu/", "noisy"),
        ("juniper.example/menu/lunch", "noisy"),
    ],
)
def test_the_papers_url_rules(url, kind):
    assert url_kind(url) == kind


def test_ratings_of_each_site_are_mapped_to_five_stars(tmp_path):
    path = tmp_path / "rated.csv"
    path.write_text(
        "ID;Context;URL;Title;Rating\na;1;https://foursquare.com/v/a/1;A;4,8\n"
        "b;1;http://www.yelp.com/biz/b;B;4,5\nc;1;;C;8/10\nd;1;;D;\n"
    )
    assert [each.place.rating for each in read_attractions(path)] == [2.4, 4.5, 4.0, None]


def test_a_title_above_the_collection_is_no_attraction(tmp_path):
    (tmp_path / "titled.csv").write_text(f"Spring crawl\n\n{COLLECTION}")
    assert [each.city for each in read_attractions(tmp_path / "titled.csv")] == [151] * 4 + [152]


def test_attractions_lie_at_their_citys_centre_and_noisy_urls_are_left_out(prepare):
    places, _, counts = prepare()
    assert len(places) == 4
    assert counts["other URLs, left out"] == 1
    assert (places["TRECCS-5-152"].lat, places["TRECCS-5-152"].address) == (45.5, "Westley, OR")
    assert "TRECCS-3-151" in prepare(all_urls=True)[0]


@pytest.mark.parametrize("name", ["crawl.warc", "crawl.warc.gz"])
def test_an_archived_page_is_joined_by_url_and_summarised(prepare, tmp_path, name):
    responses = [
        ("https://shipmuseum.example/index.html", "200 OK", html("Welcome")),
        ("http://kite.example/", "404 Not Found", html("Lost")),
    ]
    places, _, counts = prepare(pages=[write_warc(tmp_path / name, responses)])
    summary = places["TRECCS-1-151"].description
    assert summary.startswith("The museum shows")
    assert "newsletter" not in summary
    assert "Login" not in summary
    assert places["TRECCS-4-151"].description == ""
    assert counts["pages joined"] == 1


@pytest.mark.parametrize(
    ("file", "page", "owners"),
    [
        ("a.html", html("Kite Hall | Home", '<meta name="ICBM" content="45.52, -122.61">'), [5]),
        ("a.html", html("KITE HALL", body=f"{STORY} Find us in Portham."), [4]),
        ("a.html", html("Kite Hall"), []),
        ("a.htm", html("Hi", '<link rel="canonical" href="https://kite.example/">'), [4]),
        ("TRECCS-5-152.html", html("Hi"), [5]),
    ],
    ids=["position", "city", "ambiguous", "canonical", "file name"],
)
def test_a_saved_page_finds_its_place(prepare, tmp_path, file, page, owners):
    (tmp_path / "pages" / file).write_bytes(page)
    places = prepare(pages=[tmp_path / "pages"])[0]
    assert [int(each.id[7]) for each in places.values() if each.description] == owners


def test_a_review_sites_page_gives_its_name_rating_and_reviews(prepare, tmp_path):
    about = {
        "name": "Juniper",
        "aggregateRating": {"ratingValue": "9", "bestRating": 10, "reviewCount": 31},
        "review": [{"reviewBody": "Fine buns.", "reviewRating": {"ratingValue": 4}}],
    }
    head = f'<script type="application/ld+json">{json.dumps(about)}</script>'
    response = ("http://www.yelp.com/biz/juniper-town", "200 OK", html("Yelp", head))
    places, reviews, _ = prepare(pages=[write_warc(tmp_path / "a.warc", [response])])
    juniper = places["TRECCS-2-151"]
    assert (juniper.name, juniper.rating, juniper.rating_count) == ("Juniper", 4.5, 31)
    assert juniper.other_names == ("Juniper - Portham, ME | Yelp",)
    assert [(each.text, each.stars) for each in reviews[juniper.id]] == [("Fine buns.", 4)]


def test_a_sites_record_is_joined_by_title_and_location_unless_two_fit(prepare, tmp_path):
    (tmp_path / "known.csv").write_text(
        "id,name,lat,lon,rating\nk,Kite Hall,43.61,-70.21,4.2\n"
        "j1,Juniper,43.62,-70.2,3\nj2,Juniper,43.65,-70.2,5\n"
    )
    (tmp_path / "said.csv").write_text("place_id,text,stars\nk,Windy fun,5\n")
    places, reviews, counts = prepare(
        places=[tmp_path / "known.csv"], reviews=[tmp_path / "said.csv"]
    )
    assert (places["TRECCS-4-151"].lat, places["TRECCS-4-151"].rating) == (43.61, 4.2)
    assert [each.text for each in reviews["TRECCS-4-151"]] == ["Windy fun"]
    assert places["TRECCS-5-152"].rating is places["TRECCS-2-151"].rating is None
    assert counts["with several records that fit"] == 1


def test_ordinary_places_gain_their_pages(prepare, tmp_path):
    known = tmp_path / "known.csv"
    known.write_text("id,name,lat,lon,website\nm,Ships,43.61,-70.21,ships.example\n")
    warc = write_warc(tmp_path / "a.warc", [("http://ships.example/", "200 OK", html("Hi"))])
    assert (
        "old ships" in prepare(attractions=None, places=[known], pages=[warc])[0]["m"].description
    )


def test_an_oversized_or_empty_page_is_counted_and_passed_over(prepare, tmp_path, monkeypatch):
    monkeypatch.setattr(pages, "MAX_PAGE_BYTES", 100)
    (tmp_path / "pages" / "TRECCS-1-151.html").write_bytes(html("Ship Museum"))
    (tmp_path / "pages" / "empty.html").touch()
    assert prepare(pages=[tmp_path / "pages"])[2]["pages unreadable"] == 2


def test_mistakes_are_named_and_nothing_is_written(prepare, tmp_path):
    (tmp_path / "bad.warc").write_text("not an archive")
    (tmp_path / "few.csv").write_text(CONTEXTS.rpartition("152")[0])
    for options, complaint in (
        ({"pages": [tmp_path / "bad.warc"]}, "not a whole WARC"),
        ({"pages": [tmp_path / "pages"]}, "holds no .html"),
        ({"contexts": None}, "need its contexts"),
        ({"contexts": tmp_path / "few.csv"}, "city of TRECCS-5-152"),
        ({"places": [tmp_path / "out.jsonl"]}, "one of the inputs"),
    ):
        with pytest.raises(InputError, match=complaint):
            prepare(**options)
    assert not (tmp_path / "out.jsonl").exists()
