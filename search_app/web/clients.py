"""Who a request comes from."""

import re
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address

from flask import request

from search_app.web.publishing import Network

Address = IPv4Address | IPv6Address

_WITH_PORT = re.compile(r"\[(.*)\](?::\d+)?|([\d.]+):\d+")


def peer() -> Address:
    """The other end of the connection. A Unix socket has no address, and is as near as loopback."""
    return _address(request.remote_addr or "") or IPv4Address("127.0.0.1")


def client(trusted_proxies: Sequence[Network]) -> bytes:
    """The nearest sender that is no trusted proxy. Whatever it says of others may be made up."""
    sender = peer()
    forwarded = request.headers.get("X-Forwarded-For", "").split(",")
    while forwarded and any(sender in network for network in trusted_proxies):
        if (earlier := _address(forwarded.pop())) is None:
            break
        sender = earlier
    # With IPv6 a subscriber has a whole /64 network to choose addresses from.
    return sender.packed[:8]


def _address(text: str) -> Address | None:
    text = text.strip()
    if found := _WITH_PORT.fullmatch(text):
        text = found[1] or found[2] or ""
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address
