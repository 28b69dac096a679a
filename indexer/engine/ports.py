"""A loopback port for the engine to keep."""

import random
import socket
import time

from indexer.errors import EngineError

HOST = "127.0.0.1"
# Below the range that systems lend to outgoing connections, so it is still free the next day.
PORTS = range(20_000, 32_000)
RELEASE_S = 2


def choose_port(kept: int | None) -> int:
    """The kept port, unless something else holds it now."""
    # An engine that was killed a moment ago has not let go of it yet.
    deadline = time.monotonic() + RELEASE_S
    while kept is not None and time.monotonic() < deadline:
        if is_free(kept):
            return kept
        time.sleep(0.1)
    for port in random.SystemRandom().sample(PORTS, 100):
        if is_free(port):
            return port
    raise EngineError(f"The engine found no free port on {HOST}: check that loopback is up.")


def is_free(port: int) -> bool:
    try:
        socket.create_server((HOST, port)).close()
    except OSError:
        return False
    return True
