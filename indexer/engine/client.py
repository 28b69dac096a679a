"""A client for the cluster that the settings name, or else for the embedded engine."""

import base64
import ssl
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote, urlsplit

from elasticsearch import ApiError, AuthorizationException, Elasticsearch, SerializationError

from indexer.engine.access import Access
from indexer.engine.failures import engine_errors
from indexer.engine.revival import Revival, lasting_client
from indexer.engine.transport import client_for, embedded_client
from indexer.errors import EngineError, InputError
from indexer.progress import Progress, silent
from indexer.settings import Settings

GREETING_TIMEOUT_S = 10
OLDEST_MAJOR_VERSION = {"Elasticsearch": 8, "OpenSearch": 2}


@dataclass(frozen=True)
class EngineInfo:
    """`kind` is Elasticsearch or OpenSearch. An account that may not ask gets no `version`."""

    kind: str
    version: str | None
    url: str


def connect(
    settings: Settings, *, progress: Progress = silent, revival: Revival = "never"
) -> Elasticsearch:
    """A client that the engine has just answered. Installs and starts the embedded one if needed.

    Raises EngineError when the engine is unreachable, refuses the credentials or is too old.
    """
    if settings.es_url is None:
        from indexer.engine.embedded import EmbeddedEngine

        return lasting_client(EmbeddedEngine(settings), revival, progress)
    client = cluster_client(settings)
    try:
        engine_info(client)
    except EngineError:
        client.close()
        raise
    return client


def embedded_access_in(es_url: str | None) -> Access | None:
    """What the URL holds, if it is one that `worthwalk engine status` gave."""
    url = urlsplit(es_url or "")
    access = Access(url.port or 0, url.password or "")
    return access if url.geturl().rstrip("/") == access.secret_url else None


def cluster_client(settings: Settings) -> Elasticsearch:
    if access := embedded_access_in(settings.es_url):
        return embedded_client(access)
    url = urlsplit(settings.es_url or "")
    options: dict[str, Any] = {}
    if settings.es_api_key:
        options["api_key"] = settings.es_api_key
    elif user := settings.es_user or unquote(url.username or ""):
        # Given the pair, the client would accept ASCII alone.
        pair = f"{user}:{settings.es_password or unquote(url.password or '')}"
        options["basic_auth"] = base64.b64encode(pair.encode(errors="surrogateescape")).decode()
    if url.scheme == "https":
        try:
            options["ssl_context"] = ssl.create_default_context(cafile=settings.es_ca_file)
        except OSError:
            raise InputError(
                f"WORTHWALK_ES_CA_FILE must be a readable PEM file, not {settings.es_ca_file}."
            ) from None
    # The client would keep credentials in the URL, and has no default for the port of http.
    address = url.netloc.rpartition("@")[2].rstrip(":")
    if url.port is None:
        address += ":443" if url.scheme == "https" else ":80"
    return client_for(f"{url.scheme}://{address}{url.path.rstrip('/')}", **options)


def engine_info(client: Elasticsearch) -> EngineInfo:
    """Ask the engine what it is. Raises EngineError when it is none that we can work with."""
    (node,) = client.transport.node_pool.all()
    url = node.base_url
    stranger = EngineError(f"The server at {url} does not answer as Elasticsearch or OpenSearch.")
    with engine_errors(url):
        try:
            body = client.options(request_timeout=GREETING_TIMEOUT_S, max_retries=1).info().body
            version = str(body["version"]["number"])
            major = int(version.partition(".")[0])
        except AuthorizationException:
            # Searching needs no `monitor` privilege, so neither does connecting.
            version = None
        except (LookupError, TypeError, ValueError, SerializationError):
            raise stranger from None
        except ApiError as error:
            if error.status_code in (404, 405):
                raise stranger from None
            raise
    if getattr(node, "is_elasticsearch", True):
        kind = "Elasticsearch"
    elif version is None or "OpenSearch" in str(body.get("tagline")):
        kind = "OpenSearch"
    else:
        raise stranger
    if version is not None and major < OLDEST_MAJOR_VERSION[kind]:
        raise EngineError(
            f"The engine at {url} is {kind} {version}, "
            f"and Worthwalk needs {kind} {OLDEST_MAJOR_VERSION[kind]} or later."
        )
    return EngineInfo(kind, version, url)
