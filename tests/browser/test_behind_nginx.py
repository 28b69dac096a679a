import http.client
import ssl
from contextlib import closing

import pytest
import trustme
from playwright.sync_api import expect

from benchmarks.harness import serving
from tests.support import nginx, servers
from tests.support.town import FROM_HOME
from tests.support.visits import Visit

TOKEN = "the-operator-s-own-token"
AUTHORITY = trustme.CA()


@pytest.fixture(scope="module")
def other_site():
    with servers.serving(lambda *_: (200, {"content-type": "text/html"}, b"<p>Shop")) as port:
        yield f"http://127.0.0.1:{port}"


@pytest.fixture(scope="module")
def port(town, other_site, tmp_path_factory):
    own = {"TITLE": "Our <Town>", "COLOUR": "#b0306a", "OPERATOR_TOKEN": TOKEN}
    with pytest.MonkeyPatch.context() as patch:
        for name, value in nginx.example_settings().items():
            patch.setenv(name, value)
        for name, value in (own | {"ALLOWED_ORIGINS": other_site}).items():
            patch.setenv(f"WORTHWALK_{name}", value)
        certificate, folder = AUTHORITY.issue_cert("127.0.0.1"), tmp_path_factory.mktemp("nginx")
        with serving(town) as upstream, nginx.proxying(upstream, certificate, folder) as port:
            yield port


def connected(port, source):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    AUTHORITY.configure_trust(context)
    return closing(
        http.client.HTTPSConnection(
            "127.0.0.1", port, source_address=(source, 0), context=context, timeout=60
        )
    )


def status(connection, path, method="GET", **headers):
    connection.request(method, f"/places{path}", headers=headers)
    with connection.getresponse() as answer:
        answer.read()
        return answer.status


def test_another_site_frames_the_page_and_calls_the_api(browser, port, other_site):
    site = f"https://127.0.0.1:{port}/places/"
    visit = Visit(browser, other_site, 1440, map=True, ignore_https_errors=True)
    visit.allowed_hosts.add(f"127.0.0.1:{port}")
    page = visit.open("/")
    with visit.context.expect_event("response", lambda each: "/places/tiles/" in each.url) as tile:
        page.set_content(f'<iframe width=800 height=500 src="{site}?{FROM_HOME}"></iframe>')
    assert tile.value.status == 200
    frame = page.frames[1]
    expect(frame.locator(".card").first).to_be_visible()
    expect(frame.locator(".brand")).to_have_text("Our <Town>")
    assert frame.title() == "Our <Town>"
    accent = "getComputedStyle(document.documentElement).getPropertyValue('--accent')"
    assert "#b0306a" in frame.evaluate(accent)
    # The header calls for a preflight.
    call = "([url, headers]) => fetch(url, { headers }).then((answer) => answer.json())"
    asked = [f"{site}api/search?show_query=true", {"Authorization": f"Bearer {TOKEN}"}]
    assert "engine_query" in page.evaluate(call, asked)
    # Chromium remarks on any autofocus in such a frame, even in a dialog that is closed.
    visit.errors[:] = [each for each in visit.errors if "Blocked autofocusing" not in each]
    visit.finish()


def test_the_example_is_public(port):
    with connected(port, "127.0.0.1") as visitor:
        for path in ("/metrics", "/analysts", "/api/sentiment-ranking"):
            assert status(visitor, path) == 401
            assert status(visitor, path, Authorization=f"Bearer {TOKEN}") == 200


def test_each_visitor_has_a_limit_whoever_they_claim_to_be(port):
    with connected(port, "127.0.0.2") as greedy, connected(port, "127.0.0.3") as other:
        claims = ({"X-Forwarded-For": f"192.0.2.{n}"} for n in range(250))
        assert any(status(greedy, "/api/plan", "POST", **each) == 429 for each in claims)
        assert status(greedy, "/api/health") == 200
        assert status(other, "/api/plan", "POST") == 400
