"""Documents go to the engine from other threads while the caller prepares the next ones."""

import time
from collections import deque
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import orjson
from elasticsearch import ApiError, Elasticsearch

from indexer.engine.failures import describe_refusal
from indexer.errors import EngineError

BATCH_BYTES = 4 << 20
SENDERS = 2
BATCHES_WAITING = 6
RETRY_DELAYS_S = (0.1, 0.5, 1, 2, 4, 8, 15, 30, 60)
BULK_TIMEOUT_S = 300
# The engine is busy, or a shard is changing nodes.
PASSING_STATUSES = (429, 503)


class BulkWriter:
    """Every action names its document, so sending one twice does no harm.

    Two actions on one document keep their order only with a `flush` between them.
    """

    def __init__(self, client: Elasticsearch, senders: ThreadPoolExecutor) -> None:
        self._client = client.options(request_timeout=BULK_TIMEOUT_S)
        self._senders = senders
        self._sent: deque[Future[None]] = deque()
        self._batch: list[bytes] = []
        self._batch_bytes = 0

    def index(self, index: str, document_id: str, document: Mapping[str, Any]) -> None:
        self.add(index_action(index, document_id, document))

    def delete(self, index: str, document_id: str) -> None:
        self.add(orjson.dumps({"delete": {"_index": index, "_id": document_id}}) + b"\n")

    def add(self, action: bytes) -> None:
        self._batch.append(action)
        self._batch_bytes += len(action)
        if self._batch_bytes >= BATCH_BYTES:
            self._hand_over(leaving=BATCHES_WAITING)

    def flush(self) -> None:
        """Return once the engine has everything. Raises EngineError if it refused anything."""
        self._hand_over(leaving=0)

    def _hand_over(self, *, leaving: int) -> None:
        if self._batch:
            self._sent.append(self._senders.submit(self._send, self._batch))
            self._batch, self._batch_bytes = [], 0
        while self._sent and (len(self._sent) > leaving or self._sent[0].done()):
            self._sent.popleft().result()

    def _send(self, actions: list[bytes]) -> None:
        for delay_s in RETRY_DELAYS_S:
            if not (actions := self._attempt(actions)):
                return
            time.sleep(delay_s)
        raise EngineError(
            f"The engine kept rejecting writes as too busy for {sum(RETRY_DELAYS_S):.0f} s, "
            "so give it more memory or try again later."
        )

    def _attempt(self, actions: list[bytes]) -> list[bytes]:
        """Send the actions, and return those worth sending again."""
        try:
            answer = self._client.bulk(
                operations=b"".join(actions),  # type: ignore[arg-type]
                filter_path="errors,items.*.status,items.*.error",
            )
        except ApiError as error:
            if error.status_code in PASSING_STATUSES and "block" not in error.error:
                return actions
            raise
        if not answer["errors"]:
            return []
        again = []
        for action, item in zip(actions, answer["items"], strict=True):
            (outcome,) = item.values()
            if "error" not in outcome:
                continue
            # A full disk is a 429 too, but waiting will not mend it.
            if outcome["status"] not in PASSING_STATUSES or "block" in outcome["error"]["type"]:
                raise EngineError(describe_refusal("engine", outcome["status"], outcome))
            again.append(action)
        return again


@contextmanager
def bulk_writer(client: Elasticsearch) -> Iterator[BulkWriter]:
    """Flushes when the block ends well. Either way, nothing is in flight afterwards."""
    senders = ThreadPoolExecutor(SENDERS, thread_name_prefix="bulk")
    try:
        writer = BulkWriter(client, senders)
        yield writer
        writer.flush()
    finally:
        senders.shutdown(cancel_futures=True)


def index_action(index: str, document_id: str, document: Mapping[str, Any]) -> bytes:
    return b'{"index":{"_index":"%b","_id":%b}}\n%b\n' % (
        index.encode(),
        orjson.dumps(document_id),
        orjson.dumps(document, option=orjson.OPT_SERIALIZE_NUMPY),
    )
