"""From a crawl of stand-in sites to what visitors see."""

import json
from dataclasses import replace

import pytest
from click.testing import CliRunner

import indexer
from indexer.crawling.fetching.guard import Guard
from indexer.crawling.fetching.visitor import Limits
from indexer.errors import InputError
from indexer.maintenance import crawl as crawling
from indexer.settings import Settings
from search_app import Worthwalk
from search_app.cli.main import worthwalk as command
from tests.support.catalogs import read
from tests.support.sites import html

HERE = {"lat": 50.77, "lon": 6.08}
JSON = {"Content-Type": "application/json"}
LUNA = "Café Luna roasts its own beans among old typewriters."
TOWER = "The Long Tower is a part of the medieval wall, with a view."
MILL = "The Old Mill is a watermill that has ground mustard since 1720."


@pytest.mark.parametrize(
    ("changes", "options", "message"),
    [
        ({"contact": None}, {}, "WORTHWALK_CONTACT"),
        ({"wikipedia_url": "wiki"}, {}, "WORTHWALK_WIKIPEDIA_URL"),
        ({}, {"output": "places.csv"}, "warc.gz"),
        ({}, {"allow_networks": ["office"]}, "network"),
        ({}, {"max_age_days": float("nan")}, "0 days"),
    ],
)
def test_a_slip_is_named_before_anything_starts(changes, options, message):
    with pytest.raises(InputError, match=message):
        settings = Settings(**{"contact": "me@example.org"} | changes)
        indexer.crawl(settings, **{"output": "pages.warc.gz"} | options)


def test_what_a_crawl_finds_is_shown_credited_and_kept(sites, settings, tmp_path, monkeypatch):
    guard = sites.guard
    monkeypatch.setattr(crawling, "Guard", lambda nets: Guard(nets, guard.resolve, guard.connect))
    monkeypatch.setattr(crawling, "LIMITS", Limits(pause_s=0))
    body = "<p>Dogs welcome.</p><h2>Hours</h2><p>Mon-Fri 9am-5pm</p>"
    home = {"/": html("Café Luna", body, f'<meta name="description" content="{LUNA}">')}
    summary = {"type": "standard", "title": "Long Tower", "extract": TOWER}
    entity = {"entities": {"Q7": {"sitelinks": {"enwiki": {"title": "Old Mill"}}}}}
    lead = (
        MILL.replace("Mill", "Mill</b> (German: <i>Alte Mühle</i>)") + '<sup class="reference">[1]'
    )
    wiki = {
        "/robots.txt": b"User-agent: *\nDisallow: /en/api/rest_v1/page/summary/Old",
        "/en/api/rest_v1/page/summary/Long_Tower": (200, JSON, json.dumps(summary).encode()),
        "/wiki/Special:EntityData/Q7.json": (200, JSON, json.dumps(entity).encode()),
        "/en/wiki/Old_Mill": html(
            "", f'<h1>Old Mill</h1><div class="mw-parser-output"><p><b>{lead}'
        ),
    }
    site, wiki = sites.serve("luna.test", home) + "/", sites.serve("wiki.test", wiki)
    settings = replace(
        settings, contact="me@example.org", wikipedia_url=wiki + "/{lang}", wikidata_url=wiki
    )
    monkeypatch.setattr(Settings, "from_environment", lambda **_: settings)
    rows = [
        {"id": "luna", "name": "Café Luna", "website": site, **HERE},
        {"id": "tower", "name": "Long Tower", "wikipedia": "en:Long Tower", **HERE},
        {"id": "mill", "name": "Old Mill", "wikidata": "Q7", **HERE},
        {
            "id": "museum",
            "name": "Museum",
            "description": "Old beans, and who roasts them.",
            **HERE,
        },
        {"id": "shut", "name": "Shut", "website": site + "shut", "closed": True, **HERE},
    ]
    file = tmp_path / "pages.warc.gz"

    def run(*arguments):
        return (
            CliRunner().invoke(command, [*map(str, arguments), "-q"], catch_exceptions=False).output
        )

    def shown(id):
        with Worthwalk(settings) as worthwalk:
            return worthwalk.place(id)["features"][0]["properties"]

    indexer.build_index(settings, places=rows)
    assert (indexer.crawl(settings, file).outcomes, sites.asked) == ({"refused": 3}, [])
    assert "holds 4 pages" in run("crawl", "--output", file, "--allow-network", "127.0.0.1")
    assert sites.paths("luna.test") == ["/robots.txt", "/"]
    assert all("(me@example.org)" in each[2]["User-Agent"] for each in sites.asked)

    assert "to 3 places, features to 1 and opening hours to 1" in run("reindex", "--pages", file)
    indexer.update_index(settings, places=[{"id": "luna", "phone": "0241 123456"}])
    indexer.update_index(settings, places=[{"id": "tower", "description": "Ours."}])
    indexer.reindex(settings)
    luna, mill, tower = map(shown, ("luna", "mill", "tower"))
    assert (luna["description"], luna["features"]) == (LUNA, ["dogs"])
    assert luna["opening_hours"] == "Mo-Fr 09:00-17:00"
    assert [each["url"] for each in luna["credits"]] == [site] * 3
    url = "https://en.wikipedia.org/wiki/Old_Mill"
    assert mill["description"] == MILL
    assert mill["credits"] == [{"field": "description", "url": url, "licence": "CC BY-SA 4.0"}]
    assert (tower["description"], tower["credits"]) == ("Ours.", [])
    with Worthwalk(settings) as worthwalk:
        assert [e["id"] for e in worthwalk.search("typewriters", **HERE)["features"]] == ["luna"]
        assert [e["id"] for e in worthwalk.search(feature=["dogs"], **HERE)["features"]] == ["luna"]
        alike = worthwalk.suggest(like=["luna"], model="irkm1", **HERE)["features"]
        assert alike[0]["id"] == "museum"
    indexer.export_index(settings, exported := tmp_path / "out.csv")
    line = f"description from {url} (CC BY-SA 4.0): {MILL}"
    assert read([exported]).places["mill"].from_pages == (line,)

    # A site that shuts robots out loses its text, and so does a place that an update clears.
    home["/robots.txt"] = b"User-agent: *\nDisallow: /"
    indexer.crawl(settings, file, max_age_days=0, allow_networks=["127.0.0.1"])
    indexer.update_index(settings, places=[{"id": "mill", "from_pages": ""}])
    indexer.reindex(settings, pages=file)
    assert shown("luna")["description"] == shown("mill")["description"] == ""
