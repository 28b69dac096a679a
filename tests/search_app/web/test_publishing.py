"""No engine is needed: a request with an unknown parameter gets 400 once it is let through."""

import multiprocessing
import random
import re

import pytest

from indexer.errors import InputError
from indexer.settings import Settings
from search_app import Worthwalk
from search_app.web import palette
from search_app.web.allowances import Allowances
from search_app.web.app import create_app
from search_app.web.server import listening_on, serve

SHOP, TOKEN = "https://shop.example", "a-long=operator:token"
ANALYSTS = ["compare", *(f"sentiment-{each}" for each in ("map", "ranking", "trend", "places"))]
PRIVATE = [
    "/analysts",
    *(f"/api/{name}?x=1" for name in ANALYSTS),
    *(f"/api/search?x=1&show_query={yes}" for yes in ("true", "1", "YES", "on", "t")),
]
SVG = b'<?xml version="1.0"?>\n<!-- A logo -->\n<svg xmlns="http://www.w3.org/2000/svg"/>'


def web(**settings):
    return create_app(Worthwalk(Settings(**settings), wait_for_engine=False)).test_client()


def statuses(http, paths, **options):
    return {http.get(path, **options).status_code for path in paths}


def admitted(http, path="/api/geocode?x=1", *, peer="127.0.0.1", via=None, tries=12):
    options = {"environ_base": {"REMOTE_ADDR": peer}, "headers": {"X-Forwarded-For": via or ""}}
    return sum(http.get(path, **options).status_code != 429 for _ in range(tries))


def test_by_default_no_other_site_may_call_or_frame():
    http = web()
    for ask in (http.get, http.options):
        assert not ask("/api/search?x=1", headers={"Origin": SHOP}).access_control_allow_origin
    assert http.get("/").content_security_policy.frame_ancestors == "'none'"


def test_named_origins_may_call_and_frame():
    http = web(allowed_origins="HTTPS://Shop.example:443/, http://localhost:3000", public=True)
    for path in ("/api/plan", "/api/compare", "/photon/api", "/tiles/a/0/0/0.mvt"):
        preflight = http.options(path, headers={"Origin": SHOP})
        assert (preflight.status_code, preflight.access_control_allow_origin) == (200, SHOP)
        assert "content-type" in preflight.access_control_allow_headers
        assert not preflight.access_control_allow_credentials
    for path in ("/api/openapi.json", "/api/nothing", "/photon/api?x=1"):
        assert http.get(path, headers={"Origin": SHOP}).access_control_allow_origin == SHOP
        for other in (f"{SHOP}.other.example", "http://shop.example", f"{SHOP}:8443", "null"):
            answer = http.get(path, headers={"Origin": other})
            assert not answer.access_control_allow_origin
            assert "origin" in answer.vary
    assert http.get("/").content_security_policy.frame_ancestors == f"{SHOP} http://localhost:3000"
    assert web(allowed_origins="*").get("/api/nothing").access_control_allow_origin == "*"


@pytest.mark.parametrize("asked_under", ["/town/a", ""])
def test_links_have_the_prefix_whether_or_not_a_proxy_strips_it(asked_under):
    http = web(url_prefix="town/a/", colour="#b0306a")
    links = re.findall(r'(?:href|src|root)="(/[^"]*)"', http.get(f"{asked_under}/").text)
    assert {link[:8] for link in links} == {"/town/a/"}
    assert statuses(http, (link for link in links if "/api/" not in link)) == {200}
    assert http.get(f"{asked_under}/api/openapi.json").json["servers"] == [{"url": "/town/a"}]
    assert "/town/a/api/openapi.json" in http.get("/town/aanalysts").json["error"]


def test_the_operator_s_title_stays_text_and_the_logo_runs_nothing(tmp_path):
    (tmp_path / "logo").write_bytes(SVG)
    http = web(title='Köln "</title><b>{{ 1 }}', logo=tmp_path / "logo")
    for html in (http.get("/").text, http.get("/analysts").text):
        assert "Köln &#34;&lt;/title&gt;&lt;b&gt;{{ 1 }}</title>" in html
        assert not re.search(r"<b>\{|>Worthwalk<|logo\.svg", html)
    logo = http.get(re.search(r'<img src="([^"]+)"', html)[1])
    assert (logo.data, logo.mimetype) == (SVG, "image/svg+xml")
    assert "sandbox" in logo.headers["Content-Security-Policy"]


def test_any_colour_gives_accents_that_can_be_read():
    assert palette.contrast(b"\x76\x76\x76", palette.WHITE) == pytest.approx(4.54, abs=0.005)
    assert "--accent: light-dark(#b0306a," in palette.accent_rules(b"\xb0\x30\x6a")
    chance = random.Random(1)
    for colour in [palette.WHITE, palette.BLACK, *(chance.randbytes(3) for _ in range(50))]:
        shades = [
            bytes.fromhex(each) for each in re.findall(r"#(\w+)", palette.accent_rules(colour))
        ]
        for accent, *grounds in (shades[0::2], shades[1::2]):
            assert min(palette.contrast(accent, each) for each in grounds) >= 4.5


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("public", ["perhaps"]),
        ("allowed_origins", ["shop.example", f"{SHOP}/a", f"{SHOP};a", f"{SHOP}:99999", "null"]),
        ("url_prefix", ["/a b", "/a/../b", "/a//b", '/a"', SHOP]),
        ("rate_limit", ["-1", "10/s", "1.5"]),
        ("trusted_proxies", ["localhost", "*"]),
        ("open_parts", ["analyst"]),
        ("operator_token", ["short", "long enough but with spaces"]),
        ("title", [" ", "a\nb", "a" * 61, "\udcff"]),
        ("logo", ["missing.png", ".", __file__]),
        ("colour", ["red", "#12345", "#fff;}"]),
    ],
)
def test_a_bad_value_is_refused_at_the_start(name, values, monkeypatch):
    for value in values:
        monkeypatch.setenv(variable := f"WORTHWALK_{name.upper()}", value)
        with pytest.raises(InputError, match=variable):
            serve(Settings.from_environment(), port=0)


def test_a_server_is_public_beyond_loopback_unless_told_otherwise():
    for address, public in {"127.0.0.1": None, "::1": None, "0.0.0.0": True, "::": True}.items():
        assert listening_on(address, Settings()).public is public
    assert statuses(web(public=listening_on("::", Settings(public="no")).public), PRIVATE[:1]) == {
        200
    }
    assert statuses(web(), PRIVATE) == {200, 400}
    assert statuses(web(), PRIVATE, environ_base={"REMOTE_ADDR": "192.0.2.1"}) == {403}
    assert statuses(web(trusted_proxies="127.0.0.1"), PRIVATE) == {403}


def test_a_public_server_keeps_the_operator_s_parts_until_they_are_opened():
    closed = web(public="yes")
    assert statuses(closed, [*PRIVATE, "/metrics"]) == {403}
    assert statuses(closed, ["/", "/api/search?x=1&show_query=false"]) == {200, 400}
    assert '"/analysts"' not in closed.get("/").text
    opened = web(public="yes", open_parts="analysts")
    assert statuses(opened, PRIVATE[:6]) == {200, 400}
    assert statuses(opened, [*PRIVATE[6:], "/metrics"]) == {403}
    assert '"/analysts"' in opened.get("/").text


def test_the_token_reaches_those_parts_with_no_limit():
    http = web(public=True, operator_token=TOKEN, rate_limit=4)
    assert statuses(http, PRIVATE, headers={"Authorization": f"Bearer {TOKEN}"}) == {200, 400}
    assert statuses(http, PRIVATE, auth=("anyone", TOKEN)) == {200, 400}
    assert http.get("/analysts").www_authenticate.type == "basic"
    wrong = [f"Bearer {TOKEN}x", "Bearer", "Bearer ö", "Basic ?"]
    answers = [http.get("/analysts", headers={"Authorization": each}) for each in wrong]
    assert [each.status_code for each in answers] == [401, 401, 401, 429]


def test_the_limit_is_on_only_in_public_and_dear_requests_reach_it_sooner():
    def plans(http):
        return sum(http.post("/api/plan", data="?").status_code == 400 for _ in range(120))

    assert 80 <= plans(web(public=True)) < 100
    assert plans(web()) == plans(web(public=True, rate_limit="0")) == 120
    assert admitted(web(public=True), "/api/autocomplete?x=1", tries=120) == 120


def test_a_refusal_says_how_long_to_wait_and_spares_health_checks():
    http = web(rate_limit=4, allowed_origins=SHOP)
    assert admitted(http) == 4
    refusal = http.get("/api/geocode", headers={"Origin": SHOP})
    assert 10 <= int(refusal.headers["Retry-After"]) <= 15
    assert "Too many requests" in refusal.json["error"]
    assert refusal.access_control_allow_origin == SHOP
    assert "Too many requests" in http.get("/photon/api").json["message"]
    assert admitted(http, "/api/health?x=1") == 12
    assert refusal.json["code"] == "rate_limited"


def test_a_refused_page_is_a_page_that_loads_itself_again():
    http = web(rate_limit=4)
    admitted(http)
    refusal = http.get("/?q=coffee")
    assert (refusal.status_code, refusal.mimetype) == (429, "text/html")
    assert f'http-equiv="refresh" content="{refusal.headers["Retry-After"]}"' in refusal.text
    [style] = re.findall(r'"stylesheet" href="(.*?)"', refusal.text)
    assert http.get(style).status_code == 200


def test_only_a_named_proxy_says_who_the_client_is():
    http = web(rate_limit=4, trusted_proxies="127.0.0.1, 10.0.0.0/8")
    assert admitted(http, via="192.0.2.1") == 4
    for same in ("192.0.2.9, 192.0.2.1", "192.0.2.1:80, 10.1.1.1", "[::ffff:192.0.2.1]:80"):
        assert admitted(http, via=same) == 0
    assert admitted(http, peer="192.0.2.1", via="192.0.2.8") == 0
    assert [admitted(http, via=each) for each in ("2001:db8::1", "2001:db8::2")] == [4, 0]
    assert [admitted(http, via=each) for each in ("unknown", "192.0.2.7, other")] == [4, 0]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_workers_share_points_which_come_back_in_the_time_given():
    allowances = Allowances()

    def spend(points, now_s):
        return allowances.spend(b"a", points, per_minute=60, now_s=now_s)

    worker = multiprocessing.get_context("fork").Process(target=spend, args=(60, 100))
    worker.start()
    worker.join()
    assert [spend(15, 100), spend(15, 114), spend(15, 115), spend(15, 115)] == [15, 1, 0, 15]
    assert [spend(999, 5_000), spend(1, 5_000)] == [0, 1]
