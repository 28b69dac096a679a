"""Real engines of their own. A start takes seconds, so these tests share one home."""

import json
import re
import shutil
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import psutil
import pytest
import requests
import urllib3
from elasticsearch import AuthorizationException

from indexer.engine import connect, guard, launch
from indexer.engine import embedded as embedded_module
from indexer.engine.access import Access
from indexer.engine.embedded import EmbeddedEngine
from indexer.engine.processes import carries, is_alive
from indexer.engine.revival import CHECK_INTERVAL_S
from indexer.errors import EngineError
from indexer.settings import Settings
from search_app import Worthwalk
from search_app.web.app import UNAVAILABLE
from tests.support.commands import WORTHWALK, environment_for, run_worthwalk
from tests.support.servers import serving
from tests.support.worlds import index_world, place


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


def kill(engine):
    process = psutil.Process(engine.running().pid)
    process.kill()
    while is_alive(process):
        time.sleep(0.01)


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
    listening = [each.laddr for each in process.net_connections() if each.status == "LISTEN"]
    assert [(ip.removeprefix("::ffff:"), port) for ip, port in listening] == [
        ("127.0.0.1", engine.running().port)
    ]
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


@pytest.mark.parametrize("method", ["GET", "HEAD", "POST", "PUT", "DELETE", "OPTIONS", "BREW"])
def test_without_the_secret_every_request_is_refused(engine, embedded, method):
    access = engine.access()
    wrong = Access(access.port, access.secret[:-1]).authorization
    attempts = [
        {},
        {"Authorization": wrong},
        {"Origin": access.url, "Access-Control-Request-Method": "DELETE"},
        {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": ""},
        {"Worthwalk-Challenge": "1"},
    ]
    for path in ("/", "/kept", "/kept/_doc/1", "/_cat/indices", "/favicon.ico", "/_no/such/path"):
        for headers in attempts:
            with urllib3.HTTPConnectionPool("127.0.0.1", access.port) as pool:
                answer = pool.request(method, path, body=b"{}", headers=headers)
            assert answer.status == 401
    assert documents_kept(engine) == 1


def test_one_request_with_the_secret_admits_no_other(engine, embedded):
    access = engine.access()
    with urllib3.HTTPConnectionPool("127.0.0.1", access.port) as pool:
        admitted = pool.request("GET", "/kept", headers={"Authorization": access.authorization})
        assert (admitted.status, pool.request("GET", "/kept").status) == (200, 401)
        assert pool.num_connections == 1
    with socket.create_connection(("127.0.0.1", access.port)) as plain:
        plain.sendall(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n")
        assert plain.recv(12) in (b"HTTP/1.1 400", b"HTTP/1.1 401")


def test_only_engine_status_tells_the_secret(engine, embedded, tmp_path):
    access = engine.access()
    url = json.loads(run_worthwalk(engine.settings, "engine", "status", "--json").stdout)["url"]
    assert requests.get(f"{url}/kept/_count").json()["count"] == 1
    elsewhere = Settings(home=tmp_path, es_url=url)
    assert url in run_worthwalk(elsewhere, "engine", "status").stdout

    seen = [str(psutil.Process(engine.running().pid).cmdline()), str(embedded.nodes.info())]
    seen += [str(run_worthwalk(each, "status")) for each in (engine.settings, elsewhere)]
    assert not any(access.secret in each for each in seen)
    files = [each for each in engine.folder.glob("**/*") if "data" not in each.parts]
    holders = [f for f in files if f.is_file() and access.secret.encode() in f.read_bytes()]
    assert holders == [engine.folder / "secret"]
    for private in (*holders, engine.folder / "node/config/guard.key"):
        assert private.stat().st_mode & 0o077 == 0
    assert engine.folder.stat().st_mode & 0o067 == 0


def test_a_server_that_relays_the_challenge_gets_no_secret(engine, embedded):
    real, seen = engine.access(), []

    def relay(request, body):
        seen.append(request.headers.get("Authorization"))
        challenge = {"Worthwalk-Challenge": request.headers["Worthwalk-Challenge"]}
        proof = requests.get(real.url, headers=challenge).headers["Worthwalk-Proof"]
        return 401, {"Worthwalk-Proof": proof}, b""

    with serving(relay) as port, pytest.raises(EngineError, match="does not know the secret"):
        connect(Settings(es_url=Access(port, real.secret).secret_url))
    assert set(seen) == {None}


def test_an_engine_without_the_guard_is_restarted_with_it(engine, embedded, monkeypatch):
    engine.stop()
    with monkeypatch.context() as patch:
        patch.setattr(embedded_module, "GUARD_ARGUMENTS", ("-Ehttp.type=netty4",))
        patch.setattr(guard, "install_guard", lambda installation: installation.opensearch)
        patch.setattr(embedded_module, "wait_until_ready", lambda *args, **options: None)
        url = engine.start().url
    assert status_after_start(f"{url}/kept/_doc/1") == 200
    assert documents_kept(engine) == 1
    assert requests.get(f"{url}/kept/_doc/1").status_code == 401


def test_without_its_guard_the_engine_does_not_start(unstarted, monkeypatch):
    monkeypatch.setattr(guard, "install_guard", lambda installation: installation.opensearch)
    with pytest.raises(EngineError, match="stopped as it started"):
        unstarted.start()


def status_after_start(url):
    patience = urllib3.Retry(600, status_forcelist=[503], backoff_factor=1, backoff_max=0.2)
    return urllib3.request("GET", url, retries=patience).status


def test_a_server_and_a_library_outlive_the_engine_but_respect_a_stop(engine, embedded):
    index_world(engine.settings, [place("juniper")])
    command = [WORTHWALK, "serve", "--port", "0", "--workers", "2"]
    options = {"env": environment_for(engine.settings), "stderr": subprocess.PIPE, "text": True}
    with Worthwalk(engine.settings) as library, subprocess.Popen(command, **options) as server:
        try:
            site = next(m[0] for line in server.stderr if (m := re.search(r"http://\S+\d$", line)))
            assert status_after_start(f"{site}/api/health") == 200
            assert library.health()["status"] == "ok"
            before, stranger_saw = engine.access(), []
            kill(engine)
            with serving(lambda *request: stranger_saw.append(request), port=before.port):
                assert requests.get(f"{site}/api/health").json()["error"] == UNAVAILABLE
                assert status_after_start(f"{site}/api/health") == 200
                assert library.health()["status"] == "ok"
            assert not stranger_saw
            assert engine.access().secret != before.secret

            engine.stop()
            with pytest.raises(EngineError):
                library.health()
            time.sleep(2 * CHECK_INTERVAL_S)
            assert not any(carries(pid, engine._name_argument) for pid in psutil.pids())
        finally:
            server.terminate()
            log = server.stderr.read()
    assert log.count("had died") == 1


def test_a_copy_of_the_home_does_not_take_the_original_engine_for_its_own(
    engine, embedded, unstarted
):
    unstarted.folder.mkdir(parents=True)
    shutil.copy(engine.folder / "state.json", unstarted.folder)
    assert unstarted.running() is None
    assert not unstarted.stop()
    assert embedded.ping()


def test_after_a_kill_it_returns_on_its_port_with_its_data(engine, embedded):
    before, url = engine.running(), engine.access().secret_url
    with connect(engine.settings, revival="in_call") as client:
        kill(engine)
        assert client.count(index="kept")["count"] == 1
    assert engine.access().secret_url == url
    assert engine.running().port == before.port
    assert engine.running().pid != before.pid


def test_a_stranger_with_its_port_and_pid_is_left_alone(engine, embedded):
    port = engine.running().port
    assert "has stopped" in run_worthwalk(engine.settings, "engine", "stop").stdout
    seen = []
    with (
        serving(lambda *request: seen.append(request), port=port),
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
    assert not seen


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
