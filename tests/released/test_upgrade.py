"""The upgrade of a release's data set: who does it, and what it leaves."""

import json
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

import indexer
from indexer.errors import EngineError
from indexer.generations.inventory import take_inventory
from search_app import Worthwalk
from tests.released.facts import HERE, catalog_of
from tests.released.test_stored_data import keyed
from tests.support.commands import environment_for
from tests.support.proxy import is_write, refusal, relayed
from tests.support.stored_bytes import holding, stored_bytes

KILLED_UPGRADE = """
import os, sys
from indexer import Settings
from indexer.building import upgrade

setattr(upgrade, sys.argv[1], lambda *_, **__: os.kill(os.getpid(), 9))
upgrade.upgrade_index(Settings.from_environment())
"""


def assert_upgraded(client, settings, release):
    assert catalog_of(settings) == keyed(settings, release.facts["stored"])["export"]
    inventory = take_inventory(client, settings.name)
    assert [each.is_old for each in inventory.whole.values()] == [False, False]
    assert not inventory.leftovers
    plain = re.compile(rb"\brv?-[0-9a-f]{16}")
    assert [k for k, held in stored_bytes(client, settings).items() if plain.search(held)] == []


def test_looking_changes_nothing_and_a_reader_is_told_what_to_run(release, client, restored):
    def read_only(method, path, body, forward):
        if is_write(method, path):
            return refusal(403, "security_exception", "action is unauthorized")
        return forward(body)

    before = take_inventory(client, restored.name)
    with relayed(client, restored, read_only) as reader:
        assert indexer.index_status(reader).format == 1
        assert any("worthwalk upgrade" in each.repair for each in indexer.diagnose(reader))
        told = pytest.raises(EngineError, match=f"run `worthwalk upgrade --name {restored.name}`")
        with told, Worthwalk(reader) as worthwalk:
            worthwalk.search("pizza", **HERE)
        late = indexer.update_index(
            reader, reviews=release.inputs / "late-reviews.csv", dry_run=True
        )
        assert late.reviews == {"unchanged": 3}
        indexer.build_index(reader, places=release.inputs / "places.csv", dry_run=True)
    assert take_inventory(client, restored.name) == before


def test_hosts_that_meet_it_at_once_wait_for_one_upgrade(release, client, restored, tmp_path):
    for path in restored.home.rglob("*.npy"):
        path.write_bytes(bytes(path.stat().st_size))  # What this host holds is not trusted.
    hosts = [restored, restored, replace(restored, home=tmp_path)]
    with ThreadPoolExecutor(len(hosts)) as pool:
        assert len({each.generation for each in pool.map(indexer.upgrade_index, hosts)}) == 1
    assert_upgraded(client, restored, release)
    assert holding(client, restored, "großartig") == holding(client, restored, "grossartig") == []
    stored = [restored.home / "data-sets", *(restored.home / "data-sets").rglob("*")]
    assert {each.stat().st_mode & 0o777 for each in stored} == {0o700, 0o600}

    lines = (release.outputs / "export.jsonl").read_bytes().splitlines()
    ids = [review["review_id"] for line in lines for review in json.loads(line)["reviews"]]
    old_id = next(each for each in ids if each.startswith("rv-"))
    assert indexer.delete_from_index(restored, reviews=[old_id]).reviews == {"deleted": 1}
    assert indexer.clear_journal(restored, ids=[old_id]) == 1


@pytest.mark.parametrize("step", ["publish_in_turn", "erase_take_downs"])
def test_a_killed_upgrade_is_finished_by_the_next_command(release, client, restored, step):
    command = [sys.executable, "-c", KILLED_UPGRADE, step]
    assert subprocess.run(command, env=environment_for(restored)).returncode == -signal.SIGKILL
    assert_upgraded(client, restored, release)
    assert holding(client, restored, "Quill Books") == []
