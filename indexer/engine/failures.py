"""The client's exceptions, each as one sentence that names the cause and holds no credentials."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import elasticsearch
from elasticsearch.helpers import BulkIndexError, ScanError

from indexer.engine.access import UnprovenError
from indexer.errors import EngineError

LONGEST_REASON = 300
FULL_DISK = "The disk of the {engine} is full: free some space and try again."


@contextmanager
def engine_errors(url: str | None = None) -> Iterator[None]:
    """Turn the client's exceptions into EngineError. Use `with engine_errors():` or as a decorator.

    The client's own exception stays as `__cause__`.
    """
    engine = f"engine at {url}" if url else "engine"
    try:
        yield
    except BulkIndexError as error:
        (first,) = error.errors[0].values()
        raise EngineError(describe_refusal(engine, first.get("status"), first)) from error
    except ScanError as error:
        raise EngineError(f"The {engine} lost a shard while it was being read.") from error
    except elasticsearch.AuthenticationException:
        # Not chained: a gateway's refusal may quote what it was sent.
        raise EngineError(
            f"The {engine} did not accept the credentials: check WORTHWALK_ES_API_KEY, "
            "or WORTHWALK_ES_USER and WORTHWALK_ES_PASSWORD."
        ) from None
    except elasticsearch.ApiError as error:
        raise EngineError(describe_refusal(engine, error.status_code, error.body)) from error
    except elasticsearch.TransportError as error:
        raise EngineError(describe_silence(engine, error)) from error


def describe_silence(engine: str, error: elasticsearch.TransportError) -> str:
    if isinstance(error, elasticsearch.ConnectionTimeout):
        return f"The {engine} did not answer in time: check that it is up and not overloaded."
    if isinstance(error, elasticsearch.SSLError):
        if "CERTIFICATE_VERIFY_FAILED" in str(error.message):
            return (
                f"The certificate of the {engine} is not trusted for that host name: check the "
                "name, and set WORTHWALK_ES_CA_FILE to the authority that signed it."
            )
        return f"The {engine} did not complete a TLS handshake: check that it serves https."
    if isinstance(error, elasticsearch.SerializationError):
        return f"A request to the {engine}, or its answer, was not valid JSON."
    # urllib3 keeps what a connection raised among the arguments of its own error.
    if any(isinstance(each, UnprovenError) for each in getattr(error.__cause__, "args", ())):
        return (
            f"The {engine} does not know the secret in this URL, so nothing was sent to it: "
            "take the URL from `worthwalk engine status` again."
        )
    return (
        f"The {engine} cannot be reached: check WORTHWALK_ES_URL, its http or https, "
        "and `worthwalk engine status`."
    )


def describe_refusal(engine: str, status: int | None, body: Any) -> str:
    reason = deepest_reason(body)
    # OpenSearch stops creating indices once every node is above its high watermark.
    if any(sign in reason for sign in ("flood-stage", "No space left", "create-index blocked")):
        return FULL_DISK.format(engine=engine)
    if "blocked by" in reason:
        return f"The {engine} holds the index read-only or closed ({reason})."
    if "Data too large" in reason:
        return (
            f"The {engine} is out of memory: give it a larger heap "
            "(WORTHWALK_ENGINE_HEAP_MB for the embedded one)."
        )
    if status == 403:
        return f"This account lacks a privilege on the {engine} ({reason})."
    return f"The {engine} answered with status {status} ({reason})."


def deepest_reason(body: Any) -> str:
    """The innermost cause in an error body. A proxy's page is never quoted: it may echo headers."""
    cause = body.get("error") if isinstance(body, dict) else None
    while isinstance(cause, dict):
        failed_shards = cause.get("failed_shards") or [{}]
        inner = failed_shards[0].get("reason") or cause.get("caused_by")
        cause = inner or cause.get("reason") or cause.get("type")
    return " ".join(str(cause or "no reason given").split())[:LONGEST_REASON].rstrip(".;")
