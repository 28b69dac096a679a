import gzip
import io
import ssl
import threading
import time
from contextlib import suppress
from email.utils import formatdate
from itertools import pairwise

import pytest
import trustme

from indexer.crawling.fetching import exchange
from indexer.crawling.fetching.archive import open_archive
from indexer.crawling.fetching.rounds import fetch_all
from indexer.crawling.fetching.visitor import Limits, Visitor
from indexer.crawling.saved import read_saved
from indexer.errors import InputError, RefusedError
from tests.support.sites import HTML

PAGE = b"<html><body>Hello</body></html>"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "pages.warc.gz"


@pytest.fixture
def crawl(sites, file):
    def run(*urls, max_age_s=0, compact=True, **limits):
        limits = Limits(**{"pause_s": 0, "most_bytes": 10_000} | limits)
        visitor = Visitor(sites.guard, "Worthwalk/1 (me@example.org)", limits)
        with open_archive(file, "town") as archive:
            visitor.resume(archive.rests)
            done = fetch_all(
                {url: url for url in urls}, visitor, archive, max_age_s, lambda _: None
            )
            if compact:
                archive.compact(done, visitor.rests())
        return [done[url] for url in urls]

    return run


def moved(to):
    return 302, {"Location": to}, b""


def held(file):
    return [each.content for each in read_saved(file) if each.is_html]


@pytest.mark.parametrize(
    ("robots", "outcome"),
    [
        ((404, {}, b""), "fetched"),
        ((403, {}, b""), "fetched"),
        ((500, {}, b""), "failed"),
        ((429, {}, b""), "put off"),
        (moved("/robots.txt"), "fetched"),
        (moved("/rules"), "forbidden by robots.txt"),
        (b"\xef\xbb\xbfUser-agent: *\nDisallow: /*ome$", "forbidden by robots.txt"),
        (b"User-agent: *\nDisallow: /\nAllow: /home", "fetched"),
        (b"User-agent: worthwalk\nDisallow: /\nUser-agent: *\nAllow: /", "forbidden by robots.txt"),
        (b"User-agent: *\nDisallow: /\n" + b"#\n" * 400_000, "forbidden by robots.txt"),
        (
            b"User-agent: *\nDisallow: //[\nCrawl-delay: nan\nRequest-rate: 1/0x\nVisit-time: 9",
            "fetched",
        ),
    ],
    ids=range(11),
)
def test_robots_txt_decides(sites, crawl, robots, outcome):
    pages = {"/robots.txt": robots, "/rules": b"User-agent: *\nDisallow: /", "/home": PAGE}
    assert crawl(sites.serve("a.test", pages) + "/home") == [outcome]
    assert ("/home" in sites.paths()) == (outcome == "fetched")


def test_each_redirect_is_checked_by_robots_txt_and_by_the_guard(sites, crawl):
    other = sites.serve("b.test", {"/robots.txt": b"User-agent: *\nDisallow: /no", "/yes": PAGE})
    sites.names["inner.test"] = ["10.0.0.7"]
    onward = [
        f"{other}/yes",
        f"{other}/no",
        "http://inner.test/",
        "http://[::1]/",
        "file:///x",
        "/5",
    ]
    site = sites.serve("a.test", {f"/{n}": moved(to) for n, to in enumerate(onward)})
    assert crawl(*(f"{site}/{n}" for n in range(6))) == [
        "fetched", "forbidden by robots.txt", "refused", "refused", "refused", "too many redirects",
    ]  # fmt: skip
    assert sites.paths("b.test") == ["/robots.txt", "/yes"]


def test_a_redirect_of_robots_txt_passes_the_guard_too(sites, crawl):
    sites.names["inner.test"] = ["192.168.0.1"]
    site = sites.serve("a.test", {"/robots.txt": moved("http://inner.test/"), "/": PAGE})
    assert crawl(site) == ["refused"]


def test_a_request_names_us_and_takes_nothing_from_the_environment(
    sites, crawl, monkeypatch, tmp_path
):
    sites.serve("proxy.test", {})
    for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(name, f"http://127.0.0.1:{min(sites.ports)}")
    (tmp_path / ".netrc").write_text("default login me password made-up\n")
    monkeypatch.setenv("NETRC", str(tmp_path / ".netrc"))
    assert crawl(sites.serve("a.test", {"/": PAGE})) == ["fetched"]
    assert sites.paths("proxy.test") == []
    for _, _, headers, _ in sites.asked:
        assert headers["User-Agent"] == "Worthwalk/1 (me@example.org)"
        assert "Authorization" not in headers


def test_a_certificate_must_be_for_the_name(sites, crawl, monkeypatch):
    authority, server = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("a.test").configure_cert(server)
    authority.configure_trust(trusting := exchange.tls_context.__wrapped__())
    monkeypatch.setattr(exchange, "tls_context", lambda: trusting)
    urls = [sites.serve(host, {"/": PAGE}, tls=server) for host in ("a.test", "b.test")]
    assert crawl(*urls) == ["fetched", "failed"]


def test_hosts_go_at_once_and_each_at_its_own_pace(sites, crawl):
    together = threading.Barrier(2, timeout=20)

    def page(_):
        together.wait()
        return PAGE

    slow = {"/robots.txt": b"User-agent: *\nCrawl-delay: 0.3", "/1": page, "/2": PAGE}
    both = sites.serve("a.test", slow), sites.serve("b.test", {"/1": page, "/2": PAGE})
    assert set(crawl(*(site + n for site in both for n in ("/1", "/2")), pause_s=0.1)) == {
        "fetched"
    }
    for host, pause_s in (("a.test", 0.3), ("b.test", 0.1)):
        times = [at for name, *_, at in sites.asked if name == host]
        assert min(b - a for a, b in pairwise(times)) >= pause_s


def test_a_short_retry_after_is_waited_for(sites, crawl):
    answers = iter([(503, {"Retry-After": "1"}, b""), PAGE])
    assert crawl(sites.serve("a.test", {"/": lambda _: next(answers)})) == ["fetched"]
    assert sites.asked[2][-1] - sites.asked[1][-1] >= 1


@pytest.mark.parametrize("wait", ["7200", "9" * 400, "date", "soon"], ids=lambda wait: wait[:4])
@pytest.mark.parametrize("compact", [True, False])
def test_a_long_retry_after_holds_for_the_host_and_the_next_crawl(sites, crawl, wait, compact):
    wait = formatdate(time.time() + 7200, usegmt=True) if wait == "date" else wait
    site = sites.serve("a.test", {"/1": (429, {"Retry-After": wait}, b""), "/2": PAGE})
    for _ in range(2):
        assert crawl(f"{site}/1", f"{site}/2", compact=compact) == ["put off"] * 2
    assert sites.paths() == ["/robots.txt", "/1"]


def test_size_is_capped_after_decompression_too(sites, crawl, file):
    zipped = HTML | {"Content-Encoding": "gzip"}
    pages = {
        "/long": b"x" * 10_001,
        "/bomb": (200, zipped, gzip.compress(b"x" * 5_000_000)),
        "/torn": (200, zipped, gzip.compress(PAGE)[:-12]),
        "/pdf": (200, {"Content-Type": "application/pdf"}, b"%PDF"),
        "/zipped": (200, zipped, gzip.compress(PAGE)),
    }
    site = sites.serve("a.test", pages)
    outcomes = crawl(*(site + path for path in pages))
    assert outcomes == ["too large", "too large", "failed", "not a page", "fetched"]
    assert held(file) == [PAGE]


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\nX: ", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_a_slow_drip_is_cut_off(sites, crawl, start):
    def drip(request):
        with suppress(OSError):
            request.wfile.write(start)
            for _ in range(600):
                request.wfile.write(b"x")
                time.sleep(0.05)
        request.wfile = io.BytesIO()  # the client has gone
        return b""

    site, started = sites.serve("a.test", {"/": drip}), time.time()
    assert crawl(site, timeout_s=1) == ["too slow"]
    assert time.time() - started < 15


@pytest.mark.parametrize(
    ("header", "asks"), [("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since")]
)
def test_only_what_changed_is_fetched_again(sites, crawl, file, header, asks):
    def version(mark, body):
        whole = 200, HTML | {header: mark, "Set-Cookie": "session=1"}, body
        return lambda request: (304, {}, b"") if request.headers[asks] == mark else whole

    site = sites.serve("a.test", pages := {"/": moved("/en"), "/en": version("1", PAGE)})
    assert crawl(site) == ["fetched"]
    assert b"session" not in gzip.decompress(file.read_bytes())
    sites.asked.clear()
    assert (crawl(site, max_age_s=600), sites.asked) == (["still fresh"], [])
    for page, outcome, copies in [
        (version("1", b"unsent"), "unchanged", [PAGE]),
        (version("2", b"new"), "fetched", [b"new"]),
        ((500, {}, b""), "failed", [b"new"]),
        ((410, {}, b""), "gone", []),
    ]:
        pages["/en"] = page
        assert (crawl(site), held(file)) == ([outcome], copies)


@pytest.mark.parametrize("lost_bytes", [1, 9, 150])
def test_a_killed_crawl_goes_on_from_its_last_whole_record(sites, crawl, file, lost_bytes):
    site = sites.serve("a.test", {"/1": b"one", "/2": b"two"})
    crawl(f"{site}/1", f"{site}/2", compact=False)
    file.write_bytes(file.read_bytes()[:-lost_bytes])
    assert crawl(f"{site}/1", f"{site}/2", max_age_s=600) == ["still fresh", "fetched"]
    assert held(file) == [b"one", b"two"]
    crawl(f"{site}/2", max_age_s=600)
    assert held(file) == [b"two"]


def test_an_address_in_any_script_is_known_again(sites, crawl, file):
    url = sites.serve("a.test", {"/%E8%8C%B6": PAGE}) + "/茶"
    assert crawl(url) + crawl(url, max_age_s=600) == ["fetched", "still fresh"]
    assert [each.asked for each in read_saved(file)] == [url]


def test_a_file_that_is_not_this_crawls_is_left_alone(crawl, file):
    with open_archive(file, "other"), pytest.raises(RefusedError):
        crawl()
    for content in (file.read_bytes(), b"notes", gzip.compress(b"notes")):
        file.write_bytes(content)
        with pytest.raises(InputError, match="not a crawl of 'town'"):
            crawl()
        assert file.read_bytes() == content
