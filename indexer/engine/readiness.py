"""Waiting for an engine that has just been started."""

import re
import time
from contextlib import suppress
from pathlib import Path

import elasticsearch
import psutil

from indexer.engine.access import Access
from indexer.engine.processes import POLL_S, is_alive
from indexer.engine.transport import embedded_client
from indexer.errors import EngineError

START_TIMEOUT_S = 600


def wait_until_ready(pid: int, access: Access, *, log: Path, console: Path) -> None:
    """Raises EngineError, with the cause, if the process ends first."""
    deadline = time.monotonic() + START_TIMEOUT_S
    with suppress(psutil.NoSuchProcess), embedded_client(access, max_retries=0) as client:
        process = psutil.Process(pid)
        while is_alive(process):
            if has_recovered(client):
                return
            if time.monotonic() > deadline:
                raise EngineError(f"The engine was not ready after {START_TIMEOUT_S} s: see {log}.")
            time.sleep(POLL_S)
    output = console.read_text(errors="replace").strip()
    causes = re.findall(r"^(?:Caused by: )?\S*(?:Exception|Error)\b.*", output, re.MULTILINE)
    cause = (causes or output.splitlines() or ["killed, perhaps for lack of memory"])[-1]
    raise EngineError(f"The engine stopped as it started ({cause[:300]}): see {console}.")


def has_recovered(client: elasticsearch.Elasticsearch) -> bool:
    """Whether the node answers, and has opened each index that it can. A damaged one stays red."""
    try:
        patient = client.options(ignore_status=408, request_timeout=10)
        health = patient.cluster.health(wait_for_status="yellow", timeout="3s").body
    except (elasticsearch.ApiError, elasticsearch.TransportError):
        return False
    work = ("initializing_shards", "number_of_in_flight_fetch", "number_of_pending_tasks")
    has_given_up = health["unassigned_shards"] > 0 and not any(health[each] for each in work)
    return bool(health["status"] != "red" or has_given_up)
