import json
import re
import signal
import socket
import subprocess
import time
from dataclasses import replace
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from search_app import Worthwalk
from tests.support.commands import WORTHWALK, environment_for, run_worthwalk
from tests.support.searching import HERE, ids
from tests.support.worlds import index_world, place, reviews_of

AT = ("--lat", HERE["lat"], "--lon", HERE["lon"])


@pytest.fixture(scope="module")
def indexed(module_settings):
    places = [place("forno", "Forno \x1b[31mPizza", north_m=300, sample=True)]
    index_world(module_settings, places, reviews_of("forno", "Lovely crisp pizza.", stars=5))
    return module_settings


def test_json_is_the_python_answer(indexed):
    printed = json.loads(run_worthwalk(indexed, "search", "pizza", *AT, "--json").stdout)
    with Worthwalk(indexed) as worthwalk:
        assert printed == worthwalk.search("pizza", **HERE)


def test_a_search_does_not_wait_for_the_query_builder(indexed, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    imports = run_worthwalk(indexed, "search", "crsip", *AT).stderr
    assert "elasticsearch.serializer" in imports and "elasticsearch.dsl" not in imports


def test_the_listing_tells_all_and_gives_the_terminal_no_orders(indexed):
    text = run_worthwalk(indexed, "search", "crsip", *AT, "--explain").stdout
    for said in ('"crisp"', "[sample]", "300 m in a straight line", "“Lovely crisp", "w_dist"):
        assert said in text
    assert "\x1b" not in text


@pytest.mark.parametrize(
    ("changes", "arguments", "status", "said"),
    [
        ({}, ("--lat", 0, "--lon", 0), 2, "outside the data"),
        ({}, (*AT, "--mode", "fly"), 2, "mode"),
        ({"name": "never-built"}, AT, 3, "no data set named"),
        ({"es_url": "http://127.0.0.1:{port}"}, AT, 3, "cannot be reached"),
    ],
)
def test_a_failure_is_one_line_and_a_failing_status(indexed, changes, arguments, status, said):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        changes = {key: each.format(port=silent.getsockname()[1]) for key, each in changes.items()}
        done = run_worthwalk(replace(indexed, **changes), "search", "pizza", *arguments)
    (line,) = done.stderr.splitlines()
    assert done.returncode == status
    assert said in line


def test_a_server_starts_empty_follows_builds_and_logs_no_visitor(settings):
    command = [WORTHWALK, "serve", "--port", "0", "--workers", "2"]
    with subprocess.Popen(
        command, env=environment_for(settings), stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            url = next(m[0] for line in server.stderr if (m := re.search(r"http://\S+\d$", line)))

            def search():
                try:
                    with urlopen(f"{url}/api/search?q=pizza&lat=48.137&lon=11.575") as answer:
                        return ids(json.load(answer))
                except HTTPError as error:
                    error.close()
                    return error.code

            assert search() == 503
            for id in ("first", "second"):
                index_world(settings, [place(id, "Pizza")])
                deadline = time.monotonic() + 60
                while search() != [id]:
                    assert time.monotonic() < deadline
                    time.sleep(0.1)
            taken = run_worthwalk(settings, "serve", "--port", url.rpartition(":")[2])
            assert (taken.returncode, "already in use" in taken.stderr) == (2, True)
        finally:
            server.send_signal(signal.SIGTERM)
            log = server.stderr.read()
    assert server.returncode == 0
    assert not re.search(r"pizza|48\.137|Traceback", log)
