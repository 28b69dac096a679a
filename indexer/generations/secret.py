"""The secret that keys a data set's reviewers, in an index that only its writers may read.

The control index holds a check of it. So a secret that a restore left behind is missed, where a
new one would double reviews and undo take-downs without a word.
"""

import secrets
from collections.abc import Sequence
from contextlib import suppress

from elasticsearch import AuthorizationException, ConflictError, Elasticsearch, NotFoundError

from indexer.errors import EngineError
from indexer.generations.lifecycle import create_lasting_index
from indexer.generations.manifest import Manifest
from indexer.generations.names import control_index, secret_index
from indexer.sources.merging.pseudonyms import Pseudonyms
from indexer.sources.merging.review_ids import PLAIN_PREFIX

SECRET_BYTES = 32
SECRET_ID, CHECK_ID = "secret", "secret-check"


class LostSecretError(EngineError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"The secret of '{name}' is lost, so restore the index {secret_index(name)} from a "
            "snapshot, or run `worthwalk upgrade --new-secret`."
        )


def read_pseudonyms(client: Elasticsearch, name: str) -> Pseudonyms | None:
    """None if the data set has never had a secret. Raises LostSecretError if it has lost it."""
    if (check := _value(client, control_index(name), CHECK_ID)) is None:
        return None
    pseudonyms = _stored(client, name)
    if pseudonyms is None or pseudonyms.check != check:
        raise LostSecretError(name)
    return pseudonyms


def ensure_pseudonyms(client: Elasticsearch, name: str) -> Pseudonyms:
    return read_pseudonyms(client, name) or adopt_secret(client, name)


def pseudonyms_of(client: Elasticsearch, name: str, live: Manifest | None) -> Pseudonyms | None:
    """Those that the live generation's reviews are keyed with. Format 1 has none."""
    return None if live is None or live.format == 1 else read_pseudonyms(client, name)


def current_review_ids(client: Elasticsearch, name: str, ids: Sequence[str]) -> list[str]:
    """The ids as they are stored now, where some were noted down under format 1."""
    is_needed = any(str(id).startswith(PLAIN_PREFIX) for id in ids)
    pseudonyms = read_pseudonyms(client, name) if is_needed else None
    return [pseudonyms.review_id(str(id)) if pseudonyms else id for id in ids]


def adopt_secret(client: Elasticsearch, name: str) -> Pseudonyms:
    """Make the stored secret the data set's own, or a new one if none is stored."""
    while (pseudonyms := _stored(client, name)) is None:
        create_lasting_index(client, name, secret_index(name), {"dynamic": False})
        with suppress(ConflictError):
            fresh = {"value": secrets.token_hex(SECRET_BYTES)}
            client.create(index=secret_index(name), id=SECRET_ID, document=fresh)
    client.index(index=control_index(name), id=CHECK_ID, document={"value": pseudonyms.check})
    return pseudonyms


def _stored(client: Elasticsearch, name: str) -> Pseudonyms | None:
    try:
        secret = _value(client, secret_index(name), SECRET_ID)
    except AuthorizationException:
        raise EngineError(
            f"A writer of '{name}' needs the privilege `all` on the index {secret_index(name)}, "
            "so grant it to this account, or run deploy/accounts.py again."
        ) from None
    return None if secret is None else Pseudonyms(bytes.fromhex(secret))


def _value(client: Elasticsearch, index: str, document_id: str) -> str | None:
    try:
        return str(client.get(index=index, id=document_id)["_source"]["value"])
    except NotFoundError:
        return None
