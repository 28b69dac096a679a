"""The check itself: that it refuses wrong requests, and that no request gets round it."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.specification.requests import violations

ALL = {"match_all": {}}


def lines(*values):
    return "".join(f"{json.dumps(each)}\n" for each in values)


def search(**body):
    return "POST", "/places/_search", lines(body)


def index(**body):
    return "PUT", "/places", lines(body)


def field(**definition):
    return index(mappings={"properties": {"name": definition}})


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        (search(size=1), search(sise=1), "body.sise is an unknown field"),
        (search(size=3), search(size="3"), "body.size must be a whole number"),
        (search(size=1), search(size=True), "body.size must be a whole number"),
        (search(query=ALL), search(query=ALL | {"match_none": {}}), "holds several variants"),
        (search(query=ALL), search(query={}), "holds no variant"),
        (search(query={"exists": {"field": "a"}}), search(query={"exists": {}}), "lacks field"),
        (search(query={"term": {"a": 1}}), search(query={"term": {"a": 1, "b": 1}}), "one key"),
        (
            search(query={"match": {"a": {"query": "b", "operator": "and"}}}),
            search(query={"match": {"a": {"query": "b", "operator": "both"}}}),
            "operator is no Operator",
        ),
        (
            search(query={"function_score": {"functions": [{"random_score": {}}]}}),
            search(query={"function_score": {"random_score": {}}}),
            "random_score is an unknown field",
        ),
        (
            search(suggest={"words": {"term": {"field": "a"}}}),
            search(suggest={"text": {"term": {"field": "a"}}}),
            "suggest.text must be a string",
        ),
        (field(type="keyword"), field(type="knn_vector"), "name.type is no Property"),
        (field(type="text", analyzer="a"), field(type="long", analyzer="a"), "unknown field"),
        (("GET", "/places/_count"), ("DELETE", "/places/_count"), "is no endpoint"),
        (("GET", "/places"), ("GET", "/_plugins"), "is no endpoint"),
        (("GET", "/_search?size=1"), ("GET", "/_search?sise=1"), "unknown parameter"),
        (("GET", "/_search?size=1"), ("GET", "/_search?size=one"), "cannot be 'one'"),
        (
            ("PUT", "/_bulk", lines({"delete": {"_id": "a"}}, {"index": {}}, {"any": 1})),
            ("PUT", "/_bulk", lines({"delete": {"_id": "a"}}, {"index": {"_type": "a"}}, {})),
            "line 2.index._type is an unknown field",
        ),
        (
            ("PUT", "/_bulk", lines({"update": {"_id": "a"}}, {"doc": {"any": 1}})),
            ("PUT", "/_bulk", lines({"update": {"_id": "a"}}, {"any": 1})),
            "line 2.any is an unknown field",
        ),
        (
            ("POST", "/_msearch", lines({}, {"size": 1})),
            ("POST", "/_msearch", lines({}, {"size": 1}, {"size": 1}, {})),
            "line 3.size is an unknown field",
        ),
    ],
)
def test_both_versions_tell_a_wrong_request_from_its_right_twin(right, wrong, complaint):
    assert violations(*right) == []
    eight, nine = violations(*wrong)
    assert complaint in eight and complaint in nine


def test_the_manual_s_backup_requests_are_in_the_specification():
    page = Path("docs/operations.md").read_text(encoding="utf-8")
    what = re.search(r"(?m)^what='(.*)'", page)[1]
    commands = [shlex.split(each) for each in re.findall(r'(?m)^curl -X \w+ "\$URL.*', page)]
    assert commands
    for _, _, method, url, *_, body in commands:
        assert violations(method, url.removeprefix("$URL"), body.replace("$what", what)) == []


CARELESS_TESTS = """
import subprocess, sys
from tests.support.servers import serving

SEND = '''
from indexer.engine.transport import client_for
with client_for("http://127.0.0.1:%d") as client:
    client.search(index="%s", body={"sise": 1})
'''

def accept(request, body):
    return 200, {"content-type": "application/json"}, b"{}"

def test_here():
    with serving(accept) as port:
        exec(SEND % (port, "here"))

def test_in_a_child():
    with serving(accept) as port:
        subprocess.run([sys.executable, "-c", SEND % (port, "child")], check=True)
"""


def test_a_wrong_request_from_any_process_fails_the_run_and_is_named(tmp_path):
    (tmp_path / "test_careless.py").write_text(CARELESS_TESTS)
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "tests.specification.plugin"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and "2 passed, 2 errors" in done.stdout
    for name in ("here", "child"):
        assert f"body.sise is an unknown field, in POST /{name}/_search" in done.stdout
