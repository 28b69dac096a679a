"""The client's side of Guard.java: the secret, and a connection that gives it to no stranger."""

import base64
import hashlib
import hmac
import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from urllib3.connection import HTTPConnection

from indexer.engine.ports import HOST


@dataclass(frozen=True)
class Access:
    """Where an embedded engine listens, and the secret that it asks for."""

    port: int
    secret: str = field(repr=False)

    @property
    def user(self) -> str:
        """Names the port, by which a URL is known to lead straight to an embedded engine."""
        return f"embedded-{self.port}"

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.port}"

    @property
    def secret_url(self) -> str:
        return f"http://{self.user}:{self.secret}@{HOST}:{self.port}"

    @property
    def authorization(self) -> str:
        pair = f"{self.user}:{self.secret}".encode(errors="surrogateescape")
        return "Basic " + base64.b64encode(pair).decode()

    @property
    def guard_key(self) -> bytes:
        """All that the engine is told. It can check the secret with this, but not work it out."""
        return hashlib.sha256(self.authorization.encode()).digest()

    def proof(self, challenge: str) -> str:
        return hmac.new(self.guard_key, f"{self.port} {challenge}".encode(), "sha256").hexdigest()


class UnprovenError(ConnectionError):
    """Whatever listens on the engine's port does not know the secret."""


class ProvingConnection(HTTPConnection):
    """Sends neither the secret nor any request until the other end has shown that it is the engine.

    Any user of the machine can take the port of an engine that has died.
    """

    def __init__(self, *args: Any, find: Callable[[], Access], **options: Any) -> None:
        super().__init__(*args, **options)
        self._find = find

    def request(  # type: ignore[override]  # As urllib3's own does, this differs from the base's.
        self,
        method: str,
        url: str,
        body: Any = None,
        headers: Mapping[str, str] | None = None,
        **options: Any,
    ) -> None:
        if self.is_closed:
            self.connect()
        headers = {**(headers or {}), "authorization": self._access.authorization}
        super().request(method, url, body, headers, **options)

    def connect(self) -> None:
        self._access = self._find()
        self.port = self._access.port
        super().connect()
        try:
            self._ask_for_proof()
        except BaseException:
            self.close()
            raise

    def _ask_for_proof(self) -> None:
        challenge = secrets.token_hex(16)
        super().request(
            "GET", "/", headers={"Worthwalk-Challenge": challenge}, preload_content=False
        )
        with self.getresponse() as answer:
            given = answer.headers.get("Worthwalk-Proof", "").encode()
            if not hmac.compare_digest(given, self._access.proof(challenge).encode()):
                raise UnprovenError("The server did not prove that it is the embedded engine.")
            answer.read()
