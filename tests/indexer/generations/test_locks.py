import threading
import time
from dataclasses import replace

import pytest

from indexer.errors import RefusedError
from indexer.generations import locks
from indexer.generations.lifecycle import claim_name


@pytest.fixture
def other_host(client, settings, tmp_path, monkeypatch):
    monkeypatch.setattr(locks, "RENEWAL_S", 0.1)
    monkeypatch.setattr(locks, "POLL_S", 0.02)
    claim_name(client, settings.name)
    return replace(settings, home=tmp_path)


def test_a_second_build_is_told_who_is_writing(client, settings, other_host):
    with locks.hold(client, settings, "build", "index"):
        for contender in (settings, other_host):
            with (
                pytest.raises(RefusedError, match=r"written by `index` on .*process"),
                locks.hold(client, contender, "build", "reindex"),
            ):
                pass
    with locks.hold(client, other_host, "build", "reindex") as lease:
        lease.confirm()


def test_changes_from_several_hosts_take_turns(client, settings, other_host):
    events = []

    def change(host):
        with locks.hold(client, host, "change", "update"):
            events.append("in")
            time.sleep(0.05)
            events.append("out")

    threads = [threading.Thread(target=change, args=[h]) for h in (settings, other_host) * 3]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert events == ["in", "out"] * 6


def test_a_silent_holder_loses_its_lease_and_learns_of_it(
    client, settings, other_host, monkeypatch
):
    silent = locks.Lease(client, settings.name, "build")
    silent.acquire("index", dead_token="")
    assert locks.holders(client, settings.name) == {}
    monkeypatch.setattr(locks, "LEASE_S", 2)

    with locks.hold(client, other_host, "build", "index") as lease:
        with pytest.raises(RefusedError, match="another writer took over"):
            silent.confirm()
        silent.release()
        lease.confirm()
