"""Clusters that the test engine cannot be, played by a relay."""

from threading import Timer

import orjson
import pytest

from indexer.engine import connect
from indexer.engine.indices import FIRST_WAIT_S, check_disks, create_index
from indexer.errors import EngineError
from tests.support.proxy import refusal, relayed


@pytest.mark.parametrize(("zones", "most", "cap"), [(3, 1, 2), (2, 2, 3), (2, 1, 1), (4, 2, 3)])
def test_copies_suit_a_cluster_that_balances_zones(client, settings, zones, most, cap):
    asked = []

    def balanced(method, path, body, forward):
        if method != "PUT":
            return forward(body)
        asked.append(orjson.loads(body)["settings"]["auto_expand_replicas"])
        if (int(asked[-1][2:]) + 1) % zones == 0:
            return 200, {"acknowledged": True, "shards_acknowledged": True}
        wanted = f"a multiple of total awareness attributes [{zones}]"
        reason = f"Validation Failed: 1: expected max cap on auto expand to be {wanted};"
        return refusal(400, "illegal_argument_exception", reason)

    with relayed(client, settings, balanced) as zoned, connect(zoned) as relay:
        create_index(relay, settings.name, {}, {}, replicas=None, most_replicas=most)
    assert asked[-1] == f"0-{cap}"


def test_a_shard_that_no_disk_takes_is_not_waited_for(client, settings):
    def full(method, path, body, forward):
        status, answer = forward(body)
        if "allocation/explain" in path:
            answer["node_allocation_decisions"][0]["deciders"][0]["decider"] = "disk_threshold"
        if "_nodes" in path:
            for node in answer["nodes"].values():
                node["fs"]["total"]["available_in_bytes"] = 4096
        return status, answer

    nowhere = {"routing.allocation.require._name": "no such node"}
    check_disks(client)
    with relayed(client, settings, full) as short, connect(short) as relay:
        with pytest.raises(EngineError, match="disk of the engine is full"):
            create_index(relay, settings.name, nowhere, {}, replicas=0)
        with pytest.raises(EngineError, match="disk of the engine is full"):
            check_disks(relay)
    assert not client.indices.exists(index=settings.name)


def test_a_shard_that_starts_late_is_waited_for(client, settings):
    allocation = "routing.allocation.enable"
    allow = {"index": settings.name, "settings": {allocation: "all"}}
    late = Timer(FIRST_WAIT_S + 1, client.indices.put_settings, kwargs=allow)
    late.start()
    create_index(client, settings.name, {allocation: "none"}, {}, replicas=0)
    active = client.cluster.health(index=settings.name)["active_primary_shards"]
    late.join()
    assert active == 1
