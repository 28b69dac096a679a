"""A client of the embedded engine that outlives the engine's process."""

import logging
import threading
import weakref
from typing import TYPE_CHECKING, Literal

from elasticsearch import Elasticsearch

from indexer.engine.transport import embedded_client, node_of
from indexer.errors import EngineError
from indexer.progress import Progress

if TYPE_CHECKING:
    from indexer.engine.embedded import EmbeddedEngine

# What a client does once the engine has died: leave it so, start it within the call that finds
# it dead, or start it from a thread while calls fail at once.
Revival = Literal["never", "in_call", "in_background"]

CHECK_INTERVAL_S = 1
LONGEST_PAUSE_S = 120

log = logging.getLogger("worthwalk.engine")


def lasting_client(engine: "EmbeddedEngine", revival: Revival, progress: Progress) -> Elasticsearch:
    """Starts the engine. The client follows it to any later port, whoever starts it there."""
    client = embedded_client(engine.start(progress=progress), engine.access)
    node = node_of(client)
    if revival == "in_call":
        node.on_unreachable = engine.revive
    elif revival == "in_background":
        weakref.finalize(node, node.closed.set)
        threading.Thread(target=keep_alive, args=(engine, node.closed), daemon=True).start()
    return client


def keep_alive(engine: "EmbeddedEngine", done: threading.Event) -> None:
    pause_s = CHECK_INTERVAL_S
    while not done.wait(pause_s):
        try:
            if engine.revive():
                log.warning("The embedded engine had died, and runs again: see %s.", engine.log)
            pause_s = CHECK_INTERVAL_S
        except EngineError as error:
            pause_s = min(4 * pause_s, LONGEST_PAUSE_S)
            log.error("%s The next try is in %d s.", error, pause_s)
