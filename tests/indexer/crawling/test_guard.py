"""Nothing here opens a socket or looks a name up: both are stubs."""

from ipaddress import ip_network

import pytest

from indexer.crawling.fetching.guard import Guard, Target
from indexer.crawling.outcomes import NotFetchedError

PUBLIC, PUBLIC_6 = "93.184.215.14", "2606:2800:21f::1"
NOT_PUBLIC = """0.0.0.0 10.0.0.1 100.100.100.200 127.8.8.8 169.254.169.254 172.16.0.1 192.168.1.1
192.0.0.192 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 168.63.129.16 :: ::1 fe80::1 fec0::1
fd00:ec2::254 ff02::1 ::ffff:10.0.0.1 ::ffff:7f00:1 ::10.0.0.1 64:ff9b::a00:1 64:ff9b:1::1
2002:7f00:1:: 2001::1 2001:db8::1""".split()  # noqa: SIM905


def connection_for(url, *addresses, allowed=()):
    """Where the guard would connect, or its outcome."""
    guard = Guard([*map(ip_network, allowed)], lambda _: addresses, lambda *where: where[:2])
    try:
        return guard.open(Target.of(url), 1)
    except NotFetchedError as failure:
        return failure.outcome


@pytest.mark.parametrize("address", NOT_PUBLIC)
def test_an_address_that_is_not_public_is_refused_however_it_is_reached(address):
    literal = f"[{address}]" if ":" in address else address
    assert connection_for(f"http://{literal}/", PUBLIC) == "refused"
    assert connection_for("http://cafe.test/", address) == "refused"
    assert connection_for("http://cafe.test/", PUBLIC, address) == "refused"


@pytest.mark.parametrize(
    "url",
    [
        *(
            f"http://{host}/"
            for host in ("2130706433", "0x7f.1", "0177.0.0.1", "127.1", "0x7f000001")
        ),
        *(
            "http://１２７。０。０。１/",
            "http://127.0.0.1./",
            "http://[fe80::1%25eth0]/",
            "http://[/",
        ),
        *(
            "file:///etc/passwd",
            "ftp://cafe.test/",
            "gopher://cafe.test/",
            "http:///",
            "//cafe.test",
        ),
        *(f"http://cafe.test:{port}/" for port in (0, 22, 8080, 9200, 70000)),
        *("http://me:pw@cafe.test/", "http://cafe.test\\@other.test/", "http://ca fe.test/"),
    ],
)
def test_disguises_schemes_ports_and_credentials_are_refused(url):
    assert connection_for(url, PUBLIC) == "refused"


@pytest.mark.parametrize("address", [PUBLIC, PUBLIC_6, "64:ff9b::5db8:d70e"])
def test_the_connection_is_to_the_address_that_was_checked(address):
    assert connection_for("https://cafe.test/", address) == (address, 443)


def test_an_allowed_network_opens_nothing_else():
    allowed = ["10.1.0.0/16"]
    assert connection_for("http://a.test:81/", "10.1.2.3", allowed=allowed) == ("10.1.2.3", 81)
    assert connection_for("http://a.test/", "10.2.2.3", allowed=allowed) == "refused"
    assert connection_for("http://a.test:81/", PUBLIC, allowed=allowed) == "refused"


def test_a_url_is_sent_in_ascii_and_without_its_fragment():
    target = Target.of("HTTPS://Straße.test:443/menü karte?a=%20#top")
    assert target.url == "https://xn--strae-oqa.test/men%C3%BC%20karte?a=%20"
