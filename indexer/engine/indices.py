"""Creating an index with as many copies as the cluster allows, and naming a disk with no room."""

import re
from contextlib import suppress
from typing import Any

from elasticsearch import AuthorizationException, BadRequestError, Elasticsearch

from indexer.engine.failures import FULL_DISK
from indexer.errors import EngineError

FIRST_WAIT_S, SECOND_WAIT_S = 2, 60
# With less than this a node fails its own writes, and falls silent instead of refusing ours.
LEAST_FREE_BYTES = 16 << 20
# From OpenSearch's AwarenessReplicaBalance, which wants a whole number of copies in each zone.
_ZONES = re.compile(r"multiple of total awareness attributes \[(\d+)\]")


def create_index(
    client: Elasticsearch,
    index: str,
    settings: dict[str, Any],
    mappings: dict[str, Any],
    *,
    replicas: int | None,
    most_replicas: int = 1,
) -> None:
    """`replicas=None` means up to `most_replicas`, as far as there are nodes for them."""

    def create(most: int) -> bool:
        growing = {"auto_expand_replicas": f"0-{most}"}
        copies = growing if replicas is None else {"number_of_replicas": replicas}
        answer = client.indices.create(
            index=index, settings=settings | copies, mappings=mappings, timeout=f"{FIRST_WAIT_S}s"
        )
        return bool(answer["shards_acknowledged"])

    try:
        has_started = create(most_replicas)
    except BadRequestError as error:
        if replicas is not None or not (found := _ZONES.search(str(error.body))):
            raise
        zones = int(found[1])
        has_started = create((most_replicas // zones + 1) * zones - 1)
    if has_started:
        return
    if _no_disk_has_room(client, index):
        client.indices.delete(index=index)
        raise EngineError(FULL_DISK.format(engine="engine"))
    wait_for_shards(client, index)


def wait_for_shards(client: Elasticsearch, index: str) -> None:
    """Its colour is no guide: a new index is yellow even before its primaries have started."""
    client.options(ignore_status=408).cluster.health(
        index=index,
        wait_for_active_shards=1,
        wait_for_no_initializing_shards=True,
        timeout=f"{SECOND_WAIT_S}s",
    )


def check_disks(client: Elasticsearch) -> None:
    """Raises EngineError if no node can write. An account that may not ask learns nothing."""
    with suppress(AuthorizationException):
        nodes = client.nodes.stats(node_id="data:true", metric="fs")["nodes"].values()
        free = [each["fs"]["total"].get("available_in_bytes", LEAST_FREE_BYTES) for each in nodes]
        if max(free, default=LEAST_FREE_BYTES) < LEAST_FREE_BYTES:
            raise EngineError(FULL_DISK.format(engine="engine"))


def _no_disk_has_room(client: Elasticsearch, index: str) -> bool:
    """Above its high watermark a node takes no new shard, and the engine just waits."""
    asking = client.options(ignore_status=(400, 403, 404))
    why = asking.cluster.allocation_explain(index=index, shard=0, primary=True).body
    return why.get("can_allocate") == "no" and any(
        (decider["decider"], decider["decision"]) == ("disk_threshold", "NO")
        for node in why.get("node_allocation_decisions", ())
        for decider in node.get("deciders", ())
    )
