"""Where data lives and which engine serves it."""

import os
import re
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

import platformdirs

from indexer.errors import InputError

# Safe as an alias, in a URL, and as a folder's name on any file system.
DATA_SET_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")
SMALLEST_HEAP_MB = 256
NO_MODEL = "none"


def default_cache() -> Path:
    # Started by root, the engine runs as another user, who cannot enter root's home.
    if os.geteuid() == 0:
        return platformdirs.site_cache_path("worthwalk")
    return platformdirs.user_cache_path("worthwalk")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Each field has a variable of its own: `es_url` is WORTHWALK_ES_URL.

    Raises InputError for a value that cannot work. No message repeats a credential.
    """

    name: str = "places"
    home: Path = field(default_factory=lambda: platformdirs.user_data_path("worthwalk"))
    es_url: str | None = field(default=None, repr=False)
    es_api_key: str | None = field(default=None, repr=False)
    es_user: str | None = None
    es_password: str | None = field(default=None, repr=False)
    es_ca_file: Path | None = None
    engine_cache: Path = field(default_factory=default_cache)
    engine_heap_mb: int | None = None
    # The address of a hosted MapLibre style, and the further origins it loads from.
    map_style: str | None = field(default=None, repr=False)
    map_hosts: str | None = None
    # Where --area asks, in place of the public servers.
    overpass_url: str | None = field(default=None, repr=False)
    nominatim_url: str | None = field(default=None, repr=False)
    # Where `crawl` asks, in place of Wikimedia. In the first, {lang} stands for the language.
    wikipedia_url: str | None = None
    wikidata_url: str | None = None
    # An email or web address at which those servers' operators can reach whoever runs this.
    contact: str | None = None
    # For builds: a folder with the sentence model, in place of its hub, or NO_MODEL.
    sentence_model: str | Path | None = None
    # For publishing. The server checks these when it starts, and lists are separated by commas.
    public: bool | str | None = None
    allowed_origins: str | None = None
    url_prefix: str | None = None
    rate_limit: int | str | None = None
    trusted_proxies: str | None = None
    open_parts: str | None = None
    operator_token: str | None = field(default=None, repr=False)
    title: str | None = None
    logo: Path | None = None
    colour: str | None = None
    translations: Path | None = None  # a folder of language files

    def __post_init__(self) -> None:
        for name in ("home", "es_ca_file", "engine_cache", "logo", "translations"):
            if (path := getattr(self, name)) is not None:
                object.__setattr__(self, name, Path(path).expanduser().absolute())
        if not DATA_SET_NAME.fullmatch(self.name):
            raise InputError(
                f"The data set's name {self.name!r} must be 1 to 64 lower-case letters, digits, "
                "- or _, and start with a letter or digit."
            )
        heap_mb = self.engine_heap_mb
        if heap_mb is not None and (not isinstance(heap_mb, int) or heap_mb < SMALLEST_HEAP_MB):
            raise InputError(
                f"WORTHWALK_ENGINE_HEAP_MB must be a whole number, {SMALLEST_HEAP_MB} or more."
            )
        if self.contact and not re.fullmatch(r"[ -~]{1,200}", self.contact):
            raise InputError("WORTHWALK_CONTACT must be an email or web address, in plain ASCII.")
        if self.es_url is not None:
            self._check_cluster(self.es_url)

    def _check_cluster(self, url: str) -> None:
        if not is_cluster_url(url):
            raise InputError(
                "WORTHWALK_ES_URL (--es-url) must be one address like https://host:9200, "
                "with any / ? # or space in a password percent-encoded."
            )
        parts = urlsplit(url)
        if self.es_api_key and (self.es_user or parts.username):
            raise InputError("Give either WORTHWALK_ES_API_KEY or a user and password, not both.")
        if self.es_api_key and not re.fullmatch(r"[!-~]+", self.es_api_key):
            raise InputError("WORTHWALK_ES_API_KEY must be the encoded key alone, with no spaces.")
        if bool(self.es_user or parts.username) != bool(self.es_password or parts.password):
            raise InputError("Give WORTHWALK_ES_USER and WORTHWALK_ES_PASSWORD together.")
        if self.es_ca_file and parts.scheme != "https":
            raise InputError("WORTHWALK_ES_CA_FILE is set, so WORTHWALK_ES_URL must use https.")

    @classmethod
    def from_environment(cls, **overrides: Any) -> Self:
        """Settings from WORTHWALK_* variables. Overrides other than None win."""
        values: dict[str, Any] = {
            each.name: os.environ[variable]
            for each in fields(cls)
            if os.environ.get(variable := f"WORTHWALK_{each.name.upper()}")
        }
        if values.get("engine_heap_mb", "").isdecimal():
            values["engine_heap_mb"] = int(values["engine_heap_mb"])
        values |= {name: value for name, value in overrides.items() if value is not None}
        return cls(**values)


def user_agent(contact: str | None) -> str:
    from importlib.metadata import version  # slow to import, and no search needs it

    return f"Worthwalk/{version('worthwalk')}" + (f" ({contact})" if contact else "")


def is_cluster_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        return False
    # An unescaped / ? or # ends the host early, and would leave a password where messages show it.
    return (
        parts.scheme in ("http", "https")
        and re.fullmatch(r"[\w.:-]+", parts.hostname or "") is not None
        and port != 0
        and re.fullmatch(r"[\w/.~%-]*", parts.path) is not None
        and re.search(r"[\s?#]", url) is None
    )
