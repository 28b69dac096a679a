"""Real engines of their own. A start takes seconds, so these tests share one home."""

import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import psutil
import pytest
from elasticsearch import AuthorizationException

from indexer.engine import connect, launch
from indexer.engine.embedded import EmbeddedEngine
from indexer.errors import EngineError
from indexer.settings import Settings
from tests.support.commands import run_worthwalk
from tests.support.servers import serving


def embedded_settings(home):
    return replace(Settings.from_environment(home=home), es_url=None, engine_heap_mb=300)


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    private = tmp_path_factory.mktemp("private")
    private.chmod(0o700)
    settings = replace(embedded_settings(private / "my höme, 100% #1"), es_password="s3cret")
    engine = EmbeddedEngine(settings)
    yield engine
    engine.stop()


@pytest.fixture
def embedded(engine):
    with connect(engine.settings) as client:
        client.index(index="kept", id="1", document={"name": "Juniper"}, refresh=True)
        yield client


@pytest.fixture
def unstarted(tmp_path):
    engine = EmbeddedEngine(embedded_settings(tmp_path / "home"))
    yield engine
    engine.stop()


def documents_kept(engine):
    with connect(engine.settings) as client:
        return client.count(index="kept")["count"]


def test_two_commands_at_once_share_one_engine(engine):
    engine.stop()
    with ThreadPoolExecutor() as pool:
        starts = [
            pool.submit(run_worthwalk, engine.settings, "engine", "start", "--json") for _ in "ab"
        ]
    assert [each.result().returncode for each in starts] == [0, 0], starts[0].result().stderr
    first, second = (json.loads(each.result().stdout) for each in starts)
    assert first == second
    assert first["pid"] == engine.running().pid
    assert first["url"] in run_worthwalk(engine.settings, "engine", "status").stdout


def test_it_is_unprivileged_alone_and_on_loopback(engine, embedded):
    process = psutil.Process(engine.running().pid)
    assert 0 not in process.uids()
    assert engine.settings.home.parent.stat().st_mode & 0o777 == 0o700
    [node] = embedded.nodes.info()["nodes"].values()
    addresses = node["http"]["bound_address"] + node["transport"]["bound_address"]
    assert {address.rpartition(":")[0] for address in addresses} == {"127.0.0.1"}
    assert node["settings"]["discovery"]["type"] == "single-node"
    assert node["jvm"]["mem"]["heap_max_in_bytes"] == 300 * 2**20
    assert list(engine.folder.glob("node/data/nodes/0/indices/*"))


def test_free_bytes_decide_when_the_disk_is_full_and_not_shares(embedded):
    settings = embedded.cluster.get_settings(include_defaults=True, flat_settings=True)["defaults"]
    for level in ("low", "high", "flood_stage"):
        assert settings[f"cluster.routing.allocation.disk.watermark.{level}"].endswith("mb")


@pytest.mark.outside_specification
def test_a_web_page_cannot_write(engine, embedded):
    page = embedded.options(headers={"origin": "http://localhost:8000"})
    with pytest.raises(AuthorizationException):
        page.perform_request("POST", "/kept/_delete_by_query", params={"q": "*", "refresh": True})
    assert documents_kept(engine) == 1


def test_a_copy_of_the_home_does_not_take_the_original_engine_for_its_own(
    engine, embedded, unstarted
):
    unstarted.folder.mkdir(parents=True)
    shutil.copy(engine.folder / "state.json", unstarted.folder)
    assert unstarted.running() is None
    assert not unstarted.stop()
    assert embedded.ping()


def test_after_a_kill_it_returns_on_its_port_with_its_data(engine, embedded):
    before = engine.running()
    process = psutil.Process(before.pid)
    process.kill()
    while engine.running():
        psutil.wait_procs([process], timeout=0.01)
    assert documents_kept(engine) == 1
    assert engine.running().port == before.port
    assert engine.running().pid != before.pid


def test_a_stranger_with_its_port_and_pid_is_left_alone(engine, embedded):
    port = engine.running().port
    assert "has stopped" in run_worthwalk(engine.settings, "engine", "stop").stdout
    requests = []
    with (
        serving(lambda *request: requests.append(request), port=port),
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as stranger,
    ):
        state = {"format": 1, "port": port, "pid": stranger.pid}
        (engine.folder / "state.json").write_text(json.dumps(state))
        assert engine.running() is None
        assert documents_kept(engine) == 1
        assert engine.running().port != port
        assert engine.stop()
        assert stranger.poll() is None
        stranger.kill()
    assert not requests


def test_status_and_stop_start_nothing(unstarted):
    status = run_worthwalk(unstarted.settings, "engine", "status", "--json")
    assert (status.returncode, json.loads(status.stdout)["running"]) == (3, False)
    assert run_worthwalk(unstarted.settings, "engine", "stop").returncode == 0
    assert not unstarted.settings.home.exists()


def test_a_failed_start_names_its_cause(unstarted, monkeypatch):
    monkeypatch.setitem(launch.NODE_SETTINGS, "path.shared_data", "${UNSET}")
    with pytest.raises(EngineError, match=r"stopped as it started .*UNSET"):
        unstarted.start()
    assert unstarted.running() is None


def test_a_home_that_is_no_folder_is_refused(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(EngineError, match="WORTHWALK_HOME"):
        connect(embedded_settings(tmp_path / "file"))


def test_a_newer_state_is_refused(tmp_path):
    (tmp_path / "engine").mkdir()
    (tmp_path / "engine" / "state.json").write_text('{"format": 2, "sockets": []}')
    with pytest.raises(EngineError, match="newer Worthwalk"):
        connect(embedded_settings(tmp_path))
