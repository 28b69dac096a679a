"""Where the crawler may connect. Anyone can edit a map, so a website may point at our network."""

import re
import socket
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from typing import Self
from urllib.parse import quote, urlsplit

import idna

from indexer.crawling.outcomes import NotFetchedError
from indexer.links import MAX_LINK_LENGTH

Address = IPv4Address | IPv6Address
Network = IPv4Network | IPv6Network

WEB_PORTS = {"http": 80, "https": 443}

_GLOBAL_UNICAST = IPv6Network("2000::/3")
_NAT64 = IPv6Network("64:ff9b::/96")
# Some releases of Python call these global: protocols' own, 6to4, examples and Azure's host agent.
_SPECIAL: tuple[Network, ...] = (
    *map(IPv4Network, ("192.0.0.0/24", "192.88.99.0/24", "168.63.129.16/32")),
    *map(IPv6Network, ("2001::/23", "2002::/16", "3fff::/20")),
)
# No top-level domain is a number, so 2130706433, 0x7f.1 and 0177.0.0.1 are addresses in disguise.
_HOST_NAME = re.compile(r"([\w-]{1,63}\.)*(?!(\d+|0x[\da-f]*)$)[\w-]{1,63}", re.ASCII)
_KEPT_IN_A_PATH = "%/?:@!$&'()*+,;=[]"


@dataclass(frozen=True)
class Target:
    """A URL read once, so that the guard, robots.txt and the request cannot differ about it."""

    scheme: str
    host: str  # in ASCII
    port: int
    path: str  # with the query

    @classmethod
    def of(cls, url: str) -> Self:
        try:
            parts = urlsplit(url)
            host, port = _plain_host(parts.hostname or ""), parts.port
            path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
            path = quote(path, _KEPT_IN_A_PATH, errors="surrogateescape")
        except ValueError:
            raise NotFetchedError("refused") from None
        if parts.scheme not in WEB_PORTS or "@" in parts.netloc or len(url) > MAX_LINK_LENGTH:
            raise NotFetchedError("refused")
        return cls(parts.scheme, host, WEB_PORTS[parts.scheme] if port is None else port, path)

    @property
    def authority(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == WEB_PORTS[self.scheme] else f"{host}:{self.port}"

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.authority}"

    @property
    def url(self) -> str:
        return self.origin + self.path

    @property
    def site(self) -> str:
        """What counts as one host when pausing between requests."""
        return self.host.removeprefix("www.")


def _plain_host(host: str) -> str:
    host = (host if host.isascii() else idna.encode(host, uts46=True).decode()).removesuffix(".")
    if "%" in host:
        raise ValueError("An address with a zone is never a public one.")
    return host if _HOST_NAME.fullmatch(host) else str(ip_address(host))


def is_public(address: Address) -> bool:
    if address in _NAT64:
        return is_public(IPv4Address(address.packed[-4:]))
    if address.version == 6 and address not in _GLOBAL_UNICAST:
        return False
    is_special = address.is_multicast or any(address in each for each in _SPECIAL)
    return address.is_global and not is_special


def resolve_name(host: str) -> list[str]:
    return [str(each[4][0]) for each in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def connect_to(address: str, port: int, timeout_s: float) -> socket.socket:
    return socket.create_connection((address, port), timeout_s)


@dataclass(frozen=True)
class Guard:
    allowed: Sequence[Network] = ()  # private networks that the operator named, on any port
    resolve: Callable[[str], Sequence[str]] = resolve_name
    connect: Callable[[str, int, float], socket.socket] = connect_to

    def open(self, target: Target, timeout_s: float) -> socket.socket:
        """Connects by number, since a second look-up of the name could give another address."""
        found = self.resolve(target.host) if _HOST_NAME.fullmatch(target.host) else [target.host]
        addresses = [*map(ip_address, found)]
        if not addresses or not all(self._permits(each, target.port) for each in addresses):
            raise NotFetchedError("refused")
        # The first of each family, since many networks carry only one of them.
        first = addresses[0]
        others = [each for each in addresses if each.version != first.version]
        try:
            return self.connect(str(first), target.port, timeout_s / 3)
        except OSError:
            if not others:
                raise
            return self.connect(str(others[0]), target.port, timeout_s / 3)

    def _permits(self, address: Address, port: int) -> bool:
        if is_public(address):
            return port in WEB_PORTS.values()
        return any(address in network for network in self.allowed)
