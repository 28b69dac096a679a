"""The operator's settings for publishing, checked once and in the form that requests need."""

import re
from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import Self
from urllib.parse import urlsplit

from indexer.errors import InputError
from indexer.settings import Settings
from search_app.locales.catalogues import catalogues
from search_app.web.branding import Brand

ANY_ORIGIN = "*"
PRIVATE_PARTS = ("analysts", "queries", "metrics")
SHORTEST_TOKEN = 16

Network = IPv4Network | IPv6Network

_ANSWERS = dict.fromkeys(["yes", "true", "on", "1"], True) | dict.fromkeys(
    ["no", "false", "off", "0"], False
)
_USUAL_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True, kw_only=True)
class Publishing:
    public: bool | None  # None leaves it to the address that a request comes from.
    allowed_origins: tuple[str, ...]
    url_prefix: str
    points_per_minute: int | None  # None asks for the default, and 0 for no limit.
    trusted_proxies: tuple[Network, ...]
    open_parts: frozenset[str]
    token: str | None = field(repr=False)
    brand: Brand

    @classmethod
    def of(cls, settings: Settings) -> Self:
        """Raises InputError for a value that cannot work."""
        catalogues(settings.translations)  # A faulty file is to stop the server, not a request.
        proxies = tuple(map(_network, _listed(settings.trusted_proxies)))
        return cls(
            public=_public(settings.public, has_proxies=bool(proxies)),
            allowed_origins=tuple(map(_origin, _listed(settings.allowed_origins))),
            url_prefix=_url_prefix(settings.url_prefix or ""),
            points_per_minute=_points_per_minute(settings.rate_limit),
            trusted_proxies=proxies,
            open_parts=_open_parts(settings.open_parts),
            token=_token(settings.operator_token),
            brand=Brand.of(settings),
        )


def _listed(text: str | None) -> list[str]:
    return (text or "").replace(",", " ").split()


def _public(given: bool | str | None, *, has_proxies: bool) -> bool | None:
    if given is None:
        return True if has_proxies else None
    if (answer := _ANSWERS.get(str(given).strip().lower())) is None:
        raise InputError("WORTHWALK_PUBLIC must be yes or no.")
    return answer


def _origin(given: str) -> str:
    """As a browser writes it in the Origin header."""
    if given == ANY_ORIGIN:
        return given
    refusal = InputError(
        "WORTHWALK_ALLOWED_ORIGINS takes origins such as https://www.example.org, "
        "with no path and with the host name in ASCII, or * alone for all."
    )
    if not re.fullmatch(r"https?://[a-z0-9_.-]+(:[0-9]+)?/?", given.lower()):
        raise refusal
    parts = urlsplit(given.lower())
    try:
        port = "" if parts.port in (None, _USUAL_PORTS[parts.scheme]) else f":{parts.port}"
    except ValueError:
        raise refusal from None
    return f"{parts.scheme}://{parts.hostname}{port}"


def _url_prefix(given: str) -> str:
    prefix = f"/{given.strip('/')}".rstrip("/")
    if not re.fullmatch(r"(/(?!\.+(/|$))[A-Za-z0-9_.~-]+)*", prefix):
        raise InputError(
            "WORTHWALK_URL_PREFIX must be a path such as /places, "
            "of ASCII letters, digits and - _ . ~ between its slashes."
        )
    return prefix


def _points_per_minute(given: int | str | None) -> int | None:
    if given is None:
        return None
    if not re.fullmatch(r"[0-9]{1,9}", str(given).strip()):
        raise InputError(
            "WORTHWALK_RATE_LIMIT must be a whole number of points a minute, or 0 for no limit."
        )
    return int(given)


def _network(given: str) -> Network:
    try:
        return ip_network(given, strict=False)
    except ValueError:
        raise InputError(
            "WORTHWALK_TRUSTED_PROXIES takes addresses or networks such as 127.0.0.1 or 10.0.0.0/8."
        ) from None


def _open_parts(given: str | None) -> frozenset[str]:
    parts = frozenset(part.lower() for part in _listed(given))
    if not parts.issubset(PRIVATE_PARTS):
        raise InputError(f"WORTHWALK_OPEN_PARTS takes any of {', '.join(PRIVATE_PARTS)}.")
    return parts


def _token(given: str | None) -> str | None:
    if given is not None and (len(given) < SHORTEST_TOKEN or not re.fullmatch(r"[!-~]+", given)):
        raise InputError(
            f"WORTHWALK_OPERATOR_TOKEN must be {SHORTEST_TOKEN} or more ASCII characters, "
            "with no spaces."
        )
    return given
